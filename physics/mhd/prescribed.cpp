// Kernels that evaluate the deck's expressions for the initial and the inflowing gas, and the
// messages for states that are not physical.

#include "physics/mhd/prescribed.hpp"

#include <fmt/format.h>

#include <cmath>

#include "physics/mhd/pointwise/floors.hpp"

namespace quintet::mhd {
namespace {

/// The results of a batch are the primitive variables without psi, and then the scalars.
constexpr int first_scalar_result = variable::psi;

/// `keeps_terms` is as in BatchOptions.
BatchExpressions compile_state(const std::string& label, const GasExpressions& state,
                               const Options& options, bool keeps_terms) {
  std::vector<Expression> formulas = state.values;
  for (int axis = 0; axis < 3; ++axis) formulas[variable::field + axis] = state.field(axis);
  formulas.erase(formulas.begin() + GasExpressions::potential,
                 formulas.begin() + GasExpressions::first_scalar);
  // The inputs are the cell's widths. The spare register flags the cells that are physical.
  return {label,
          formulas,
          {.inputs = 3, .fixed_inputs = 3, .spare_registers = 1, .keeps_terms = keeps_terms},
          options.seed};
}

/// Sets a batch of the cells of a box to the mean of the conserved variables over `samples` points
/// along each axis. All `boxes` of the face `face` have `batches_per_box` batches. It returns the
/// largest `outcome(box, cell, is_physical, state)`.
template <class Outcome>
struct WritePrescribedState {
  Array1<PrescribedGhosts> boxes;
  int face;
  int batches_per_box;
  Array1<BlockInfo> blocks;
  Array1<double> values;
  Gas gas;
  Index3 samples;
  Outcome outcome;

  KOKKOS_FUNCTION double operator()(std::int64_t number, Batch& batch) const {
    const PrescribedGhosts& target = boxes(number / batches_per_box);
    if (target.face != face) return 0;
    const int first = static_cast<int>(number % batches_per_box) * batch.size();
    const int count = math::min(batch.size(), static_cast<int>(target.box.size()) - first);
    const auto for_cells = [&](const auto& visit) {
      Index3 cell = target.box.cell(first);
      for (int i = 0; i < count; ++i) {
        visit(i, cell, &values(target.indexer.at(0, cell)));
        if (++cell[0] < target.box.end[0]) continue;
        cell[0] = target.box.begin[0];
        if (++cell[1] == target.box.end[1]) cell = {cell[0], target.box.begin[1], cell[2] + 1};
      }
    };
    const std::int64_t stride = target.indexer.variable_stride;
    const int sample_count = samples[0] * samples[1] * samples[2];
    for (int sample = 0; sample < sample_count; ++sample) {
      const Index3 place = cell_in(samples, sample);
      for_cells([&](int i, const Index3& cell, double* /*state*/) {
        write_arguments(batch, i, blocks(target.block), cell, place);
      });
      batch.evaluate(count);
      for_cells([&](int i, const Index3& /*cell*/, double* state) {
        add_sample(batch, i, sample == 0, state, stride);
      });
    }
    double largest = 0;
    for_cells([&](int i, const Index3& cell, double* state) {
      bool is_valid = batch.spare(0)[i] != 0;
      for (int v = 0; v < gas.variables(); ++v) {
        if (sample_count > 1) state[v * stride] /= sample_count;
        is_valid &= math::isfinite(state[v * stride]);
      }
      const Primitive<double> w = read_primitive(state, stride, gas);
      largest = math::max(largest, outcome(target.block, cell, is_valid && is_physical(w), w));
    });
    return largest;
  }

  KOKKOS_FORCEINLINE_FUNCTION void write_arguments(const Batch& batch, int i,
                                                   const BlockInfo& block, const Index3& cell,
                                                   const Index3& place) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (double* widths = batch.input(axis)) widths[i] = block.width[axis];
      double* positions = batch.argument(batch_argument::position + axis);
      if (positions == nullptr) continue;
      const double offset = (place[axis] + 0.5 - 0.5 * samples[axis]) / samples[axis];
      positions[i] = block.position(axis, cell[axis] + 0.5) + offset * block.width[axis];
    }
    if (batch.argument(batch_argument::cell) != nullptr)
      batch.set_cell(i, block.point(cell, /*time=*/0, /*seed=*/0).cell);
  }

  /// Adds the conserved variables at one point to a cell's `state`.
  KOKKOS_FORCEINLINE_FUNCTION void add_sample(const Batch& batch, int i, bool is_first,
                                              double* state, std::int64_t stride) const {
    const auto value = [&](int index) { return batch.result(index)[i]; };
    const auto add = [&](int v, double amount) {
      state[v * stride] = (is_first ? 0 : state[v * stride]) + amount;
    };
    const Primitive<double> w{
        value(0), {value(1), value(2), value(3)}, value(4), {value(5), value(6), value(7)}};
    std::array<double, fluid_variables(true)> u{};
    write_state<true>(u.data(), 1, to_conserved(w, gas));
    for (int v = 0; v < gas.first_scalar(); ++v) add(v, u[v]);
    for (int scalar = 0; scalar < gas.scalars; ++scalar)
      add(gas.first_scalar() + scalar, w.density * value(first_scalar_result + scalar));
    double& is_physical = batch.spare(0)[i];
    const bool is_positive = w.density > 0 && (gas.is_isothermal() || w.pressure > 0);
    is_physical = is_positive && (is_first || is_physical != 0) ? 1 : 0;
  }
};

/// The outcome of an initial cell: its id if it is not physical.
struct UnphysicalCell {
  CellIds cell_ids;

  KOKKOS_FUNCTION double operator()(int block, const Index3& cell, bool is_valid,
                                    const Primitive<double>& /*state*/) const {
    return is_valid ? 0 : cell_ids(block, cell);
  }
};

/// The outcome of a ghost cell: its crossing rate, or infinity if it is not physical.
struct InflowRate {
  Array1<BlockInfo> blocks;
  std::array<bool, 3> active;
  Gas gas;

  KOKKOS_FUNCTION double operator()(int block, const Index3& /*cell*/, bool is_valid,
                                    const Primitive<double>& state) const {
    return is_valid ? crossing_rate<true>(state, blocks(block).inverse_width, active, gas)
                    : unbounded;
  }
};

/// Collective. Writes the `cells` of each of the `boxes` that belong to `face`. Returns the largest
/// outcome on any rank.
template <class Outcome>
double write_boxes(BatchExpressions& state, const Options& options, const BlockMesh& mesh,
                   double time, const Array1<PrescribedGhosts>& boxes, int face, int cells,
                   const Array1<double>& values, const Outcome& outcome) {
  Index3 samples{};
  for (int axis = 0; axis < 3; ++axis)
    samples[axis] = mesh.grid().active[axis] ? options.samples : 1;
  const int batches = (cells + state.batch_size() - 1) / state.batch_size();
  return mesh.ranks().max(
      state.for_each_batch(static_cast<std::int64_t>(boxes.size()) * batches, time,
                           WritePrescribedState<Outcome>{boxes, face, batches, mesh.device_blocks(),
                                                         values, options.gas, samples, outcome}));
}

/// Throws an InputError for an unphysical initial cell. It names the expression that is out of
/// range at the cell's centre, if one is.
[[noreturn]] void refuse_initial(const Options& options, const BlockMesh& mesh, double cell_id) {
  const auto [block, cell] = mesh.find_cell(cell_id);
  const FieldPoint point = block.point(cell, /*time=*/0, options.seed);
  const GasExpressions& initial = options.initial;
  for (std::size_t i = 0; i < initial.values.size(); ++i) {
    const double value = initial.values[i](point);
    // The expressions are primitive variables, so the index variable::energy is the pressure.
    const bool must_be_positive = i == variable::density || i == variable::energy;
    if (initial.origins[i] == nullptr || (std::isfinite(value) && (value > 0 || !must_be_positive)))
      continue;
    initial.origins[i]->fail(fmt::format("is {:g} at {}, but must be finite{}", value,
                                         name_point(mesh.grid(), point),
                                         must_be_positive ? " and above zero" : ""));
  }
  throw InputError(
      initial.origins[variable::density]->where(),
      fmt::format("mhd.initial: the gas in {} is not physical. An expression is out of "
                  "range near its centre, or the pressure is lost in round-off beside "
                  "the kinetic and magnetic energy",
                  mesh.name_cell(cell_id)));
}

}  // namespace

void write_initial_state(const Options& options, const BlockMesh& mesh,
                         const Array1<double>& state) {
  constexpr int no_face = -1;
  const BlockLayout layout = mesh.layout(options.gas.variables());
  std::vector<PrescribedGhosts> boxes(mesh.block_count());
  for (int block = 0; block < mesh.block_count(); ++block)
    boxes[block] = {block, no_face, {{}, mesh.cells()}, layout.indexer(block)};
  BatchExpressions initial =
      compile_state("mhd::initial_state", options.initial, options, /*keeps_terms=*/false);
  const double cell_id =
      write_boxes(initial, options, mesh, /*time=*/0, to_device("mhd::initial_boxes", boxes),
                  no_face, mesh.cells_per_block(), state, UnphysicalCell{mesh.cell_ids()});
  if (cell_id > 0) refuse_initial(options, mesh, cell_id);
}

Inflow::Inflow(const Options& options) : options_(options) {
  for (const std::optional<GasExpressions>& inflow : options.inflow)
    depends_on_time_ = depends_on_time_ || (inflow && any_depends_on(inflow->values, Variable::t));
  for (int face = 0; face < faces_per_block; ++face) {
    // With several samples, a batch has other points at each evaluation.
    if (const std::optional<GasExpressions>& inflow = options.inflow[face])
      states_[face] =
          compile_state("mhd::inflow", *inflow, options, depends_on_time_ && options.samples == 1);
  }
}

void Inflow::forget_mesh() {
  for (std::optional<BatchExpressions>& state : states_) {
    if (state) state->forget_kept_terms();
  }
}

/// Returns the largest crossing rate, (|v| + fast speed) / cell width, in the inflow's ghost cells
/// on all ranks.
double Inflow::write(const BlockMesh& mesh, const FaceGhosts& face_ghosts, double time) {
  double fastest = 0;
  for (int face = 0; face < faces_per_block; ++face) {
    std::optional<BatchExpressions>& state = states_[face];
    if (!state) continue;
    const int cells =
        mesh.cells_per_block() / mesh.cells()[face / 2] * options_.method.ghost_depth();
    fastest = std::max(
        fastest, write_boxes(*state, options_, mesh, time, face_ghosts.prescribed(), face, cells,
                             face_ghosts.values(),
                             InflowRate{mesh.device_blocks(), mesh.grid().active, options_.gas}));
    if (std::isfinite(fastest)) continue;
    throw InputError(
        options_.inflow_locations[face],
        fmt::format("the gas beyond {}_{} is not physical at t = {:g}. Its expressions "
                    "must be finite, and its density and pressure above zero, up to {} "
                    "cells outside the mesh",
                    "xyz"[face / 2], face % 2 == 0 ? "low" : "high", time,
                    options_.method.ghost_depth()));
  }
  return fastest;
}

}  // namespace quintet::mhd
