#include "physics/pic/fields/prescribed.hpp"

#include <cassert>
#include <utility>

#include <fmt/format.h>

#include "physics/common/fail_on_all_ranks.hpp"

namespace quintet::pic {
namespace {

/// The inputs that replace the position: 2 * axis is the low face of the cell along one of the
/// solver's axes, and the next is its centre.
constexpr int yee_coordinates = 6;

/// The components, each at its own place on the Yee grid.
std::vector<Expression> staggered(const Expressions& expressions, const SolverFrame& frame) {
  std::vector<Expression> components = expressions.values;
  for (int which = 0; which < std::ssize(components); ++which) {
    for (int axis = 0; axis < 3; ++axis) {
      components[which] = components[which].substituted(
          Expression::variable(static_cast<Variable>(frame.deck_axis(axis))),
          Expression::input(2 * axis + (is_staggered(which, axis) ? 1 : 0)));
    }
  }
  return components;
}

BatchOptions yee_batch_options(const Expressions& expressions) {
  return {.inputs = yee_coordinates,
          .fixed_inputs = yee_coordinates,
          .keeps_terms = any_depends_on(expressions.values, Variable::t)};
}

/// Evaluates the fields in a batch of consecutive cells of `box`, which every block has.
struct WritePrescribedFields {
  SolverFrame frame;
  Array1<BlockInfo> blocks;
  IndexBox box;
  int batches_per_block;
  PaddedArray array;
  FaultReport report;

  KOKKOS_FUNCTION double operator()(std::int64_t number, Batch& batch) const {
    const auto block = static_cast<int>(number / batches_per_block);
    const int first = static_cast<int>(number % batches_per_block) * batch.size();
    const int count = math::min(batch.size(), static_cast<int>(box.size()) - first);
    const auto for_rows = [&](const auto& visit) {
      for (int i = 0, length = 0; i < count; i += length) {
        const Index3 cell = box.cell(first + i);
        length = math::min(count - i, box.end[0] - cell[0]);
        visit(i, cell, length);
      }
    };
    for_rows([&](int start, const Index3& cell, int length) {
      write_row_arguments(batch, start, blocks(block).first + cell, length);
    });
    batch.evaluate(count);
    for_rows([&](int start, const Index3& cell, int length) {
      for (int which = 0; which < variable::count; ++which)
        store_row(batch.result(which) + start, block, which, cell, length);
    });
    return 0;
  }

  KOKKOS_FUNCTION void write_row_arguments(const Batch& batch, int start, const Index3& cell,
                                           int length) const {
    for (int input = 0; input < yee_coordinates; ++input) {
      double* values = batch.input(input);
      if (values == nullptr) continue;
      const int axis = input / 2;
      const int step = axis == 0 ? 1 : 0;
      const SolverFrame own = frame;  // a local copy, which no store can alter
      for (int i = 0; i < length; ++i)
        values[start + i] = own.coordinate(axis, cell[axis] + step * i, 0.5 * (input % 2));
    }
    for (int i = 0; batch.argument(batch_argument::cell) != nullptr && i < length; ++i)
      batch.set_cell(start + i, frame.lab_cell_id(moved(cell, 0, i)));
  }

  KOKKOS_FUNCTION void store_row(const double* values, int block, int which, const Index3& cell,
                                 int length) const {
    const double unit = which < variable::magnetic ? frame.electric_unit() : frame.magnetic_unit();
    double* row = &array(block, which, cell);
    int faults = 0;
    for (int i = 0; i < length; ++i) {
      const bool is_finite = 0 * values[i] == 0;
      faults += is_finite ? 0 : 1;
      row[i] = is_finite ? values[i] / unit : 0;
    }
    // An expression need not be finite outside the domain.
    for (int i = 0; faults > 0 && i < length; ++i) {
      const Index3 in_mesh = moved(blocks(block).first + cell, 0, i);
      if (!math::isfinite(values[i]) && frame.domain.contains(in_mesh))
        report.raise(which, values[i], in_mesh, yee_offset(which));
    }
  }
};

}  // namespace

void throw_on_fault(const FaultReport& report, const Expressions& expressions,
                    const Plasma& plasma) {
  std::string complaint;
  if (const auto fault = report.first()) {
    // `which` is the index of the expression. A finite value is at fault only as a negative density
    // or temperature.
    const deck::Value& origin = *expressions.origins[fault->which];
    complaint =
        fmt::format("{}: {}: is {:g} at {}, {}", origin.where().text(), origin.path(), fault->value,
                    plasma.describe_position(fault->cell, fault->offset),
                    std::isfinite(fault->value)
                        ? "but must not be negative; write max(0, ...)"
                        : "so look for a division by zero or a function outside its domain");
  }
  fail_on_all_ranks(plasma.ranks(), {}, complaint);
}

std::array<double, variable::count> guide_fields(const Options& options) {
  const auto has_face = [&](int axis, FaceBoundary::Fields kind) {
    return options.faces[axis % 3][0].fields == kind || options.faces[axis % 3][1].fields == kind;
  };
  std::array<double, variable::count> guide{};
  if (!options.has_guide_fields) return guide;
  for (int which = 0; which < std::ssize(options.initial.values); ++which) {
    using enum FaceBoundary::Fields;
    const Expression& part = options.initial.values[which];
    const bool is_electric = which < variable::magnetic;
    // Without a window, only a corner between two layers damps both split parts of a component.
    const bool would_decay =
        options.window || (has_face(which + 1, absorb) && has_face(which + 2, absorb));
    const bool is_shorted =
        is_electric && (has_face(which + 1, conductor) || has_face(which + 2, conductor));
    if (!part.is_constant() || !would_decay || is_shorted) continue;
    guide[which] =
        part() / (is_electric ? options.frame.electric_unit() : options.frame.magnetic_unit());
  }
  return guide;
}

PrescribedFields::PrescribedFields(const Expressions& expressions, const Plasma& plasma)
    : expressions_(expressions),
      plasma_(plasma),
      batches_("pic::prescribe", staggered(expressions, plasma.frame),
               yee_batch_options(expressions), plasma.frame.seed) {
  assert(std::ssize(expressions.values) == variable::count);
}

int PrescribedFields::values_per_cell(const Expressions& expressions, const SolverFrame& frame) {
  return count_kept_terms(staggered(expressions, frame), yee_batch_options(expressions));
}

void PrescribedFields::write(double time, const PaddedArray& array) {
  assert(array.layout.variables >= variable::count);
  const SolverFrame& frame = plasma_.frame;
  if (std::exchange(window_shift_, frame.window_shift) != frame.window_shift)
    batches_.forget_kept_terms();
  const BlockMesh& mesh = plasma_.mesh();
  const IndexBox box = array.layout.grown(ghost_depth);
  const int size = batches_.batch_size();
  const int per_block = (static_cast<int>(box.size()) + size - 1) / size;
  const FaultReport report;
  batches_.for_each_batch(
      std::int64_t{mesh.block_count()} * per_block, time,
      WritePrescribedFields{frame, mesh.device_blocks(), box, per_block, array, report});
  throw_on_fault(report, expressions_, plasma_);
}

}  // namespace quintet::pic
