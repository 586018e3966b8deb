#include "physics/mhd/step/hydrostatic_balance.hpp"

#include <algorithm>

#include "mesh/blocks/block_reduction.hpp"
#include "physics/mhd/equilibrium.hpp"
#include "physics/mhd/gravity.hpp"
#include "physics/mhd/step/cellwise.hpp"

namespace quintet::mhd {
namespace {

/// The relative amplitude of the waves that the truncation error may set off, above which it is
/// cancelled.
constexpr double tolerated_amplitude = 1e-4;
/// The largest mismatch at a face that is cancelled. It keeps the edge states positive.
constexpr double max_mismatch = 0.9;
/// The factor by which a cell's density may differ from the equilibrium's.
constexpr double max_disturbance = 2;

/// The edge states of the equilibrium at one face.
struct FaceAtRest {
  double mismatch = 0;
  double total_pressure = 0;  ///< on both sides, once the mismatch is cancelled
};

/// The truncation error of the equilibrium that is the input of `stage`.
struct EquilibriumError {
  Stage stage;
  /// By face of the domain, whether its ghost cells may rightly set the gas in motion.
  std::array<bool, faces_per_block> may_drive;

  template <bool magnetic>
  [[nodiscard]] KOKKOS_FUNCTION FaceAtRest low_face_with(int block, const Index3& cell,
                                                         int axis) const {
    const auto [left, right] =
        FaceFlux<magnetic>(stage, block, cell, axis, FirstOrder::none).edge_states();
    const double below = left.pressure + 0.5 * transverse_dot(left.field, left.field);
    const double above = right.pressure + 0.5 * transverse_dot(right.field, right.field);
    const double share = lanes::clamp((below - above) / (left.pressure + right.pressure),
                                      -max_mismatch, max_mismatch);
    return {share, 0.5 * ((below + above) + share * (right.pressure - left.pressure))};
  }

  [[nodiscard]] KOKKOS_FUNCTION FaceAtRest face_of(int block, const Index3& cell, int face) const {
    const Index3 above = moved(cell, face / 2, face % 2);
    return stage.gas.magnetic ? low_face_with<true>(block, above, face / 2)
                              : low_face_with<false>(block, above, face / 2);
  }

  /// Whether a face of a cell is out of reach of such ghost cells, on any level.
  [[nodiscard]] KOKKOS_FUNCTION bool is_undriven(int block, const Index3& cell, int face) const {
    const BlockInfo& info = stage.blocks[block];
    const int axis = face / 2;
    const int reach = stage.method.ghost_depth() << info.level;
    const int index = info.first[axis] + cell[axis] + face % 2;
    return !(may_drive[face - face % 2] && index < reach) &&
           !(may_drive[face | 1] && index > info.level_cells[axis] - reach);
  }

  /// The force that balances a cell between these total pressures.
  [[nodiscard]] KOKKOS_FUNCTION double force(int block, const Index3& cell, int axis, double low,
                                             double high) const {
    if (!is_undriven(block, cell, 2 * axis) || !is_undriven(block, cell, 2 * axis + 1)) return 0;
    return (high - low) * stage.blocks[block].inverse_width[axis] -
           stage.input.inside(block, cell)[variable::density] * stage.gravity.at(block, axis, cell);
  }
};

/// The largest value is that of the error in a cell's pressure over its square root. A wave keeps
/// that as it climbs.
struct MeasureEquilibriumError {
  EquilibriumError error;

  KOKKOS_FUNCTION void operator()(int block, const Index3& cell,
                                  SumsAndMax<double, 0>& reduction) const {
    const Stage& stage = error.stage;
    const BlockReader::CellRef u = stage.input.inside(block, cell);
    const double pressure = read_primitive(u.address, u.variable_stride, stage.gas).pressure;
    for (int axis = 0; axis < 3; ++axis) {
      if (!stage.input.layout.active[axis] || stage.gravity.at(block, axis, cell) == 0) continue;
      const double force =
          error.force(block, cell, axis, error.face_of(block, cell, 2 * axis).total_pressure,
                      error.face_of(block, cell, 2 * axis + 1).total_pressure);
      reduction.largest =
          math::max(reduction.largest,
                    math::abs(force) * stage.blocks[block].width[axis] / math::sqrt(pressure));
    }
  }
};

/// The largest value is that of one over the pressure.
struct FindLeastPressure {
  Stage stage;

  KOKKOS_FUNCTION void operator()(int block, const Index3& cell,
                                  SumsAndMax<double, 0>& reduction) const {
    const BlockReader::CellRef u = stage.input.inside(block, cell);
    reduction.largest = math::max(
        reduction.largest, 1 / read_primitive(u.address, u.variable_stride, stage.gas).pressure);
  }
};

/// Records the total pressures on the faces that coarser blocks share.
struct RecordFacePressures {
  EquilibriumError error;

  KOKKOS_FUNCTION void operator()(int block, const Index3& cell,
                                  SumsAndMax<double, 0>& /*unused*/) const {
    const Stage& stage = error.stage;
    for (int face = 0; face < faces_per_block; ++face) {
      if (stage.blocks[block].across[face] == NeighbourKind::coarser &&
          is_block_face(stage.input.layout, cell, face))
        stage.recorded[stage.faces.indexer(block, face).at(0, cell)] =
            error.face_of(block, cell, face).total_pressure;
    }
  }
};

struct WriteBalanceTerms {
  EquilibriumError error;
  const double* from_finer;
  BlockLayout layout;
  double* values;

  KOKKOS_FUNCTION void operator()(int block, const Index3& cell,
                                  SumsAndMax<double, 0>& /*unused*/) const {
    const Stage& stage = error.stage;
    values[layout.at(block, BalanceTerms::density, cell)] =
        stage.input.inside(block, cell)[variable::density];
    for (int axis = 0; axis < 3; ++axis) {
      if (!layout.active[axis]) continue;
      std::array<double, 2> pressures{};
      for (int side = 0; side < 2; ++side) {
        const int face = 2 * axis + side;
        const FaceAtRest found = error.face_of(block, cell, face);
        const bool is_outer = is_block_face(stage.input.layout, cell, face);
        pressures[side] = is_outer && stage.blocks[block].across[face] == NeighbourKind::finer
                              ? from_finer[stage.faces.indexer(block, face).at(0, cell)]
                              : found.total_pressure;
        if ((side == 0 || is_outer) && error.is_undriven(block, cell, face))
          values[layout.at(block, BalanceTerms::mismatch + axis, moved(cell, axis, side))] =
              found.mismatch;
      }
      values[layout.at(block, BalanceTerms::force + axis, cell)] =
          error.force(block, cell, axis, pressures[0], pressures[1]);
    }
  }
};

/// The largest value is positive if a cell is far from the equilibrium.
struct FindDisturbance {
  BalanceTerms terms;
  BlockLayout layout;
  const double* state;

  KOKKOS_FUNCTION void operator()(int block, const Index3& cell,
                                  SumsAndMax<Pack, 0>& reduction) const {
    const Pack now = load(state + layout.at(block, variable::density, cell));
    const Pack first = terms.at<Pack>(block, BalanceTerms::density, cell);
    const Pack excess = lanes::max(now, first) - max_disturbance * lanes::min(now, first);
    const auto in_row = lanes::indices() < static_cast<double>(layout.cells[0] - cell[0]);
    reduction.largest = lanes::max(reduction.largest, in_row ? excess : Pack{});
  }
};

template <class Value, class Visit>
double largest_over_cells(const BlockMesh& mesh, const Visit& visit) {
  BlockReduction<0> reduction;
  reduction.add<Value>("mhd::hydrostatic_balance", mesh.cells(), all_blocks(mesh), visit);
  return reduction.total(mesh.ranks()).largest;
}

EquilibriumError error_of_initial_state(const Options& options, Flow& flow) {
  const Array1<double>& cells = flow.work_array(0);
  write_initial_state(options, flow.mesh(), cells);
  flow.with_ghosts(cells, /*time=*/0, [](const BlockReader&, const Array1<int>&) {});
  flow.gravity().update(/*time=*/0);
  EquilibriumError error{.stage = {.gas = options.gas,
                                   .method = options.method,
                                   .blocks = flow.mesh().device_blocks().data(),
                                   .input = flow.reader(cells),
                                   .gravity = flow.gravity().field()}};
  for (int face = 0; face < faces_per_block; ++face) {
    const FaceCondition& condition = options.faces[face];
    const bool is_open = condition.has(FaceKind::outflow);
    error.may_drive[face] =
        !options.roots.periodic[face / 2] &&
        (condition.has(FaceKind::inflow) || (is_open && !condition.is_outflow_hydrostatic));
  }
  return error;
}

}  // namespace

HydrostaticBalance::HydrostaticBalance(const Options& options, Flow& flow) {
  if (options.gravity.empty() || any_depends_on(options.gravity, Variable::t)) return;
  const BlockMesh& mesh = flow.mesh();
  EquilibriumError error = error_of_initial_state(options, flow);
  const double amplitude =
      largest_over_cells<double>(mesh, MeasureEquilibriumError{error}) *
      std::sqrt(largest_over_cells<double>(mesh, FindLeastPressure{error.stage}));
  // A face that forbids inflow turns any waves into a steady loss of gas.
  const bool is_rectified = std::ranges::any_of(options.faces, &FaceCondition::forbids_inflow);
  if ((amplitude < tolerated_amplitude && !is_rectified) || !starts_in_equilibrium(options, mesh))
    return;

  FluxRegisters pressures(mesh, /*variables=*/1);
  error.stage.faces = pressures.layout();
  error.stage.recorded = pressures.recorded().data();
  largest_over_cells<double>(mesh, RecordFacePressures{error});
  pressures.restrict_to_coarse();
  Index3 faces = mesh.cells();
  for (int axis = 0; axis < 3; ++axis) faces[axis] += mesh.grid().active[axis] ? 1 : 0;
  layout_ = BlockLayout(faces, mesh.grid().active, BalanceTerms::variables);
  values_ = Array1<double>("mhd::balance_terms", layout_.size(mesh.block_count()));
  largest_over_cells<double>(
      mesh, WriteBalanceTerms{error, pressures.from_finer().data(), layout_, values_.data()});
}

void HydrostaticBalance::drop_if_disturbed(const Flow& flow) {
  if (!terms().acts()) return;
  const FindDisturbance find{terms(), flow.layout(), flow.state().data()};
  if (largest_over_cells<Pack>(flow.mesh(), find) > 0) values_ = {};
}

}  // namespace quintet::mhd
