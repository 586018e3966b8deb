#pragma once

#include <utility>
#include <vector>

#include "core/expression.hpp"
#include "core/kokkos.hpp"
#include "io/field_cells.hpp"

namespace quintet {

/// Evaluates a formula in each of this rank's `cells`. `inputs` has a device array over the cells
/// for each of its inputs. Returns one row of values, and whether they are all finite.
[[nodiscard]] std::pair<Array2<double>, bool> evaluate_in_cells(
    const Expression& formula, const std::vector<const double*>& inputs, const FieldCells& cells,
    double time);

}  // namespace quintet
