#include "physics/mhd/step/hydrostatic_balance.hpp"

#include <algorithm>
#include <utility>

#include "mesh/blocks/block_reduction.hpp"
#include "mesh/blocks/remap.hpp"
#include "physics/mhd/equilibrium.hpp"
#include "physics/mhd/gas_prolongation.hpp"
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

  /// The force that leaves a cell between these total pressures with the `net` force of the deck.
  [[nodiscard]] KOKKOS_FUNCTION double force(int block, const Index3& cell, int axis, double low,
                                             double high, double net = 0) const {
    if (!is_undriven(block, cell, 2 * axis) || !is_undriven(block, cell, 2 * axis + 1)) return 0;
    return net + (high - low) * stage.blocks[block].inverse_width[axis] -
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

  KOKKOS_FUNCTION void operator()(int block, const Index3& cell) const {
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
  const Vector3* unbalanced;  ///< by block and cell; null in an exact equilibrium
  BlockLayout layout;
  double* values;

  KOKKOS_FUNCTION void operator()(int block, const Index3& cell) const {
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
      const Index3& cells = stage.input.layout.cells;
      const std::int64_t number =
          ((std::int64_t{block} * cells[2] + cell[2]) * cells[1] + cell[1]) * cells[0] + cell[0];
      values[layout.at(block, BalanceTerms::force + axis, cell)] =
          error.force(block, cell, axis, pressures[0], pressures[1],
                      unbalanced != nullptr ? unbalanced[number][axis] : 0);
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

template <class Visit>
void visit_mesh_cells(const BlockMesh& mesh, const Visit& visit) {
  const Index3 cells = mesh.cells();
  const int count = mesh.layout(1).cell_count();
  Kokkos::parallel_for(
      "mhd::hydrostatic_balance", Range(0, std::int64_t{count} * mesh.block_count()),
      KOKKOS_LAMBDA(std::int64_t number) {
        visit(static_cast<int>(number / count), cell_in(cells, static_cast<int>(number % count)));
      });
}

Array1<double> equilibrium_array(const Flow& flow) {
  return Array1<double>("mhd::equilibrium", flow.layout().size(flow.mesh().block_count()));
}

EquilibriumError error_of(const Options& options, Flow& flow, const Array1<double>& cells) {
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

void HydrostaticBalance::start(Flow& flow) {
  if (options_.gravity.empty() || any_depends_on(options_.gravity, Variable::t)) return;
  const BlockMesh& mesh = flow.mesh();
  write_initial_state(options_, mesh, flow.work_array(0));
  const EquilibriumError error = error_of(options_, flow, flow.work_array(0));
  const double amplitude =
      largest_over_cells<double>(mesh, MeasureEquilibriumError{error}) *
      std::sqrt(largest_over_cells<double>(mesh, FindLeastPressure{error.stage}));
  // A face that forbids inflow turns any waves into a steady loss of gas.
  const bool is_rectified = std::ranges::any_of(options_.faces, &FaceCondition::forbids_inflow);
  if (amplitude >= tolerated_amplitude || is_rectified) resume(flow);
}

void HydrostaticBalance::resume(Flow& flow, const Array1<double>& saved) {
  if (options_.gravity.empty() || any_depends_on(options_.gravity, Variable::t)) return;
  is_exact_ = starts_in_equilibrium(options_, flow.mesh());
  if (saved.size() > 0 && is_adaptive_) {
    find_terms(flow, saved);
    return;
  }
  const Array1<double> cells = is_adaptive_ ? equilibrium_array(flow) : flow.work_array(0);
  write_initial_state(options_, flow.mesh(), cells);
  find_terms(flow, cells);
}

void HydrostaticBalance::follow_regrid(Flow& flow) {
  if (!mesh_) return;
  const Array1<double> cells = equilibrium_array(flow);
  remap(*mesh_, equilibrium_, flow.mesh(), cells, options_.gas.variables(), options_.boundary_rules,
        prolongation_for(options_, flow.scalars().limits()));
  find_terms(flow, cells);
}

bool HydrostaticBalance::find_unbalanced_forces(const BlockMesh& mesh) {
  auto known = std::exchange(unbalanced_, {});
  const bool is_near = std::ranges::all_of(mesh.blocks(), [&](const BlockInfo& block) {
    const std::pair key{block.level, block.first};
    const auto found = known.find(key);
    unbalanced_[key] =
        found != known.end() ? std::move(found->second) : unbalanced_forces(options_, mesh, block);
    return !unbalanced_[key].empty();
  });
  return !mesh.ranks().any(!is_near);
}

void HydrostaticBalance::find_terms(Flow& flow, const Array1<double>& cells) {
  const BlockMesh& mesh = flow.mesh();
  if (!is_exact_ && !find_unbalanced_forces(mesh)) {
    drop();
    return;
  }
  if (is_adaptive_) {
    equilibrium_ = cells;
    mesh_.emplace(mesh);
  }
  std::vector<Vector3> forces;
  for (int block = 0; !is_exact_ && block < mesh.block_count(); ++block) {
    const BlockInfo& info = mesh.blocks()[block];
    const std::vector<Vector3>& own = unbalanced_.at({info.level, info.first});
    forces.insert(forces.end(), own.begin(), own.end());
  }
  const Array1<Vector3> unbalanced = to_device("mhd::unbalanced_forces", forces);
  EquilibriumError error = error_of(options_, flow, cells);
  FluxRegisters pressures(mesh, /*variables=*/1);
  error.stage.faces = pressures.layout();
  error.stage.recorded = pressures.recorded().data();
  visit_mesh_cells(mesh, RecordFacePressures{error});
  pressures.restrict_to_coarse();
  Index3 faces = mesh.cells();
  for (int axis = 0; axis < 3; ++axis) faces[axis] += mesh.grid().active[axis] ? 1 : 0;
  layout_ = BlockLayout(faces, mesh.grid().active, BalanceTerms::variables);
  values_ = Array1<double>("mhd::balance_terms", layout_.size(mesh.block_count()));
  visit_mesh_cells(
      mesh, WriteBalanceTerms{error, pressures.from_finer().data(),
                              is_exact_ ? nullptr : unbalanced.data(), layout_, values_.data()});
}

void HydrostaticBalance::drop_if_disturbed(const Flow& flow) {
  if (!terms().acts()) return;
  const FindDisturbance find{terms(), flow.layout(), flow.state().data()};
  if (largest_over_cells<Pack>(flow.mesh(), find) > 0) drop();
}

void HydrostaticBalance::drop() {
  values_ = {};
  equilibrium_ = {};
  mesh_.reset();
  unbalanced_.clear();
}

}  // namespace quintet::mhd
