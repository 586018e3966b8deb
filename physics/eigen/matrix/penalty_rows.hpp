#pragma once

#include <optional>

#include "physics/eigen/files/matrix_market.hpp"

namespace quintet::eigen {

/// The rows whose diagonal elements dwarf all the rest of a matrix, as when a penalty fixes the
/// values at a boundary.
struct PenaltyRows {
  double least = 0;         ///< the smallest of those elements
  double norm_of_rest = 0;  ///< a bound on the largest row sum of the matrix without them
};

/// Returns nothing unless there are such rows, and at least `count` others.
[[nodiscard]] std::optional<PenaltyRows> find_penalty_rows(const MatrixFile& matrix, int count);

}  // namespace quintet::eigen
