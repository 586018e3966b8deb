#include "io/field_formula.hpp"

#include "core/batch_expressions.hpp"

namespace quintet {
namespace {

/// A View cannot hold pointers themselves.
struct CellValues {
  const double* first = nullptr;
};

/// Returns 1 if a value of the batch is not finite.
struct EvaluateInCells {
  Array1<CellValues> arguments;  ///< by batch_argument, an array over the cells
  Array2<double> values;

  KOKKOS_FUNCTION double operator()(std::int64_t number, Batch& batch) const {
    const std::int64_t first = number * batch.size();
    const auto count = static_cast<int>(
        math::min<std::int64_t>(batch.size(), static_cast<std::int64_t>(values.size()) - first));
    const std::size_t bytes = count * sizeof(double);
    for (int i = 0; i < arguments.extent_int(0); ++i) {
      if (double* argument = batch.argument(i))
        std::memcpy(argument, arguments(i).first + first, bytes);
    }
    batch.evaluate(count);
    const double* results = batch.result(0);
    std::memcpy(values.data() + first, results, bytes);
    for (int i = 0; i < count; ++i) {
      if (!math::isfinite(results[i])) return 1;
    }
    return 0;
  }
};

}  // namespace

std::pair<Array2<double>, bool> evaluate_in_cells(const Expression& formula,
                                                  const std::vector<const double*>& inputs,
                                                  const FieldCells& cells, double time) {
  BatchExpressions batches("io::derived_field", std::span(&formula, 1),
                           {.inputs = static_cast<int>(inputs.size())}, /*seed=*/0);
  std::vector<CellValues> arguments(batch_argument::first_input);
  for (const double* input : inputs) arguments.push_back({input});
  std::array<Array1<double>, 3> coordinates;
  for (int axis = 0; axis < 3; ++axis) {
    if (!formula.depends_on(static_cast<Variable>(axis))) continue;
    std::vector<double> along(cells.size());
    for (std::int64_t cell = 0; cell < cells.size(); ++cell)
      along[cell] = cells.position(cell)[axis];
    coordinates.at(axis) = to_device("io::coordinates", along);
    arguments[batch_argument::position + axis] = {coordinates.at(axis).data()};
  }
  const auto values = uninitialised<Array2<double>>("io::derived_field", 1, cells.size());
  const double faults =
      batches.for_each_batch((cells.size() + batches.batch_size() - 1) / batches.batch_size(), time,
                             EvaluateInCells{to_device("io::arguments", arguments), values});
  return {values, faults == 0};
}

}  // namespace quintet
