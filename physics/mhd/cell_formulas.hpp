#pragma once

#include <span>
#include <string>

#include "core/batch_expressions.hpp"
#include "physics/mhd/flow.hpp"
#include "physics/mhd/formula_inputs.hpp"

namespace quintet::mhd {

/// The cells of one Batch: `count` consecutive entries of a variable of a block. They include the
/// padding of rows, whose values mean nothing.
struct CellBatch {
  int block = 0;
  int first = 0;
  int count = 0;
  int row_cells = 0;  ///< the cells of a row, without its padding
  Index3 extent{};    ///< of the block, with the padding

  [[nodiscard]] constexpr Index3 cell(int index) const { return cell_in(extent, first + index); }
  /// Where the batch begins in an array.
  [[nodiscard]] constexpr std::int64_t start(const BlockLayout& layout, int variable) const {
    return layout.at(block, variable, {}) + first;
  }
  /// Replaces the lanes of padding in the pack at `index`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Pack padded_with(double padding, int index,
                                                             Pack values) const {
    if (row_cells == extent[0]) return values;
    const double cells_left = row_cells - (first + index) % extent[0];
    return lanes::indices() < cells_left ? values : broadcast(padding);
  }
};

namespace detail {

/// Writes the arguments of a batch that its formulas use.
struct CellArguments {
  Array1<int> listed;  ///< the blocks to visit
  Array1<BlockInfo> blocks;
  BlockLayout layout;
  const double* state;  ///< null if no formula uses the gas
  Gas gas;
  int batches_per_block;

  KOKKOS_FUNCTION CellBatch write(std::int64_t number, const Batch& batch) const {
    const int first = static_cast<int>(number % batches_per_block) * batch.size();
    const CellBatch cells{listed(number / batches_per_block),
                          first,
                          math::min(batch.size(), layout.stride[2] * layout.cells[2] - first),
                          layout.cells[0],
                          {layout.stride[1], layout.cells[1], layout.cells[2]}};
    write_place(cells, batch);
    if (state == nullptr) return cells;
    gas.magnetic ? write_gas<true>(cells, batch) : write_gas<false>(cells, batch);
    return cells;
  }

  KOKKOS_FUNCTION void write_place(const CellBatch& cells, const Batch& batch) const {
    const BlockInfo& info = blocks(cells.block);
    for (int axis = 0; axis < 3; ++axis) {
      double* width = batch.input(FormulaInputs::count(gas) + axis);
      for (int i = 0; width != nullptr && i < cells.count; i += pack_width)
        store(width + i, broadcast(info.width[axis]));
    }
    const std::array position{batch.argument(0), batch.argument(1), batch.argument(2)};
    const bool uses_position =
        position[0] != nullptr || position[1] != nullptr || position[2] != nullptr;
    Index3 cell = cells.cell(0);
    for (int i = 0; uses_position && i < cells.count; i += pack_width) {
      if (position[0] != nullptr)
        store(position[0] + i, info.position(0, lanes::indices() + (cell[0] + 0.5)));
      for (int axis = 1; axis < 3; ++axis) {
        if (position[axis] != nullptr)
          store(position[axis] + i, broadcast(info.position(axis, cell[axis] + 0.5)));
      }
      cell[0] += pack_width;
      if (cell[0] == cells.extent[0]) cell = cells.cell(i + pack_width);
    }
    for (int i = 0; batch.argument(batch_argument::cell) != nullptr && i < cells.count; ++i)
      batch.set_cell(i, info.point(cells.cell(i), /*time=*/0, /*seed=*/0).cell);
  }

  template <bool magnetic>
  KOKKOS_FUNCTION void write_gas(const CellBatch& cells, const Batch& batch) const {
    const double* conserved = state + cells.start(layout, 0);
    const std::int64_t stride = layout.variable_stride;
    const Gas fluid = gas;
    std::array<double*, FormulaInputs::first_scalar> inputs{};
    for (int input = 0; input < FormulaInputs::first_scalar; ++input)
      inputs[input] = batch.input(input);
    for (int i = 0; i < cells.count; i += pack_width) {
      const std::array values = FormulaInputs::of_fluid(to_primitive<magnetic>(
          read_state<magnetic, Conserved, Pack>(conserved + i, stride), fluid));
      QUINTET_UNROLL
      for (int input = 0; input < FormulaInputs::temperature; ++input) {
        if (inputs[input] != nullptr) store(inputs[input] + i, values[input]);
      }
      if (double* temperature = inputs[FormulaInputs::temperature])
        store(temperature + i, values[FormulaInputs::temperature]);
    }
    for (int scalar = 0; scalar < fluid.scalars; ++scalar) {
      double* values = batch.input(FormulaInputs::first_scalar + scalar);
      const double* amounts = conserved + (fluid.first_scalar() + scalar) * stride;
      for (int i = 0; values != nullptr && i < cells.count; i += pack_width)
        store(values + i, load(amounts + i) / load(conserved + i));
    }
  }
};

template <class Visit>
struct VisitCellBatches {
  CellArguments arguments;
  Visit visit;

  KOKKOS_FUNCTION double operator()(std::int64_t number, Batch& batch) const {
    return visit(arguments.write(number, batch), batch);
  }
};

}  // namespace detail

/// Formulas that are evaluated in the cells of a flow, step after step.
class CellFormulas {
 public:
  /// The formulas' inputs are those of FormulaInputs, and then the cell's widths along x, y and z.
  CellFormulas(const std::string& label, std::span<const Expression> formulas,
               const Options& options, int spare_registers = 0);

  /// The input that is the cell's width along an axis.
  [[nodiscard]] static Expression width(int axis, const Gas& gas) {
    return Expression::input(FormulaInputs::count(gas) + axis);
  }
  /// The doubles that these formulas keep for each cell.
  [[nodiscard]] static int kept_terms(std::span<const Expression> formulas, const Gas& gas);

  /// Calls `visit(cells, batch)` in a kernel, with the arguments of the batch written, for all the
  /// cells of `blocks`. That list must be the same until the mesh changes. Returns the largest
  /// value that `visit` returns on this rank, or zero.
  template <class Visit>
  double for_each_batch(const Flow& flow, const Array1<int>& blocks, double time,
                        const Visit& visit) {
    const detail::CellArguments arguments = arguments_for(flow, blocks);
    return expressions_.for_each_batch(
        static_cast<std::int64_t>(blocks.size()) * arguments.batches_per_block, time,
        detail::VisitCellBatches<Visit>{arguments, visit});
  }

  /// Writes the first formula in the cells of `blocks` as a field of one variable. Returns the id
  /// of a cell of this rank in which it is not a number, or zero.
  double write(const Flow& flow, const Array1<int>& blocks, double time,
               const Array1<double>& field);

 private:
  [[nodiscard]] detail::CellArguments arguments_for(const Flow& flow, const Array1<int>& blocks);

  Gas gas_;
  bool uses_gas_;
  BatchExpressions expressions_;
  std::int64_t mesh_number_ = -1;  ///< the Flow::mesh_number() of the kept terms
};

}  // namespace quintet::mhd
