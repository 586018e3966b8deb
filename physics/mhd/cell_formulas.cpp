#include "physics/mhd/cell_formulas.hpp"

#include <algorithm>
#include <utility>

namespace quintet::mhd {
namespace {

bool any_uses_gas(std::span<const Expression> formulas, const Gas& gas) {
  return std::ranges::any_of(formulas, [&](const Expression& formula) {
    return std::ranges::any_of(formula.code(), [&](const Instruction& step) {
      return step.operation == Operation::input && step.value < FormulaInputs::count(gas);
    });
  });
}

BatchOptions batch_options(std::span<const Expression> formulas, const Gas& gas,
                           int spare_registers) {
  // Formulas that never change have nothing to gain from keeping a part of themselves.
  return {.inputs = FormulaInputs::count(gas) + 3,
          .fixed_inputs = 3,
          .spare_registers = spare_registers,
          .keeps_terms = any_uses_gas(formulas, gas) || any_depends_on(formulas, Variable::t)};
}

struct WriteFormula {
  BlockLayout layout;
  Array1<double> field;
  CellIds cell_ids;

  KOKKOS_FUNCTION double operator()(const CellBatch& cells, Batch& batch) const {
    batch.evaluate(cells.count);
    double* values = &field(cells.start(layout, 0));
    Pack magnitudes{};  // NaN if any value is
    for (int i = 0; i < cells.count; i += pack_width) {
      store(values + i, cells.padded_with(0, i, load(batch.result(0) + i)));
      magnitudes += lanes::abs(load(values + i));
    }
    if (!math::isnan(sum_lanes(magnitudes))) return 0;
    int last = cells.count - 1;
    while (!math::isnan(values[last])) --last;
    return cell_ids(cells.block, cells.cell(last));
  }
};

}  // namespace

CellFormulas::CellFormulas(const std::string& label, std::span<const Expression> formulas,
                           const Options& options, int spare_registers)
    : gas_(options.gas),
      uses_gas_(any_uses_gas(formulas, gas_)),
      expressions_(label, formulas, batch_options(formulas, gas_, spare_registers), options.seed) {}

int CellFormulas::kept_terms(std::span<const Expression> formulas, const Gas& gas) {
  return count_kept_terms(formulas, batch_options(formulas, gas, /*spare_registers=*/0));
}

detail::CellArguments CellFormulas::arguments_for(const Flow& flow, const Array1<int>& blocks) {
  if (std::exchange(mesh_number_, flow.mesh_number()) != flow.mesh_number())
    expressions_.forget_kept_terms();
  const BlockLayout layout = flow.layout();
  const int size = expressions_.batch_size();
  return {blocks, flow.mesh().device_blocks(),
          layout, uses_gas_ ? flow.state().data() : nullptr,
          gas_,   (layout.stride[2] * layout.cells[2] + size - 1) / size};
}

double CellFormulas::write(const Flow& flow, const Array1<int>& blocks, double time,
                           const Array1<double>& field) {
  const BlockMesh& mesh = flow.mesh();
  return for_each_batch(flow, blocks, time, WriteFormula{mesh.layout(1), field, mesh.cell_ids()});
}

}  // namespace quintet::mhd
