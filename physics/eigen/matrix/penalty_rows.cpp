#include "physics/eigen/matrix/penalty_rows.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <vector>

namespace quintet::eigen {
namespace {

/// How many times a penalty exceeds the rest of the matrix. Condensing leaves a relative residual
/// of the inverse square of this, which must be below the default tolerance.
constexpr double least_penalty_ratio = 1e5;

double off_diagonal_norm(const MatrixFile& matrix) {
  std::unordered_map<int, double> sums;
  double norm = 0;
  for (const auto& [row, column, value] : matrix.entries) {
    if (row == column) continue;
    for (const int index : {row, column}) norm = std::max(norm, sums[index] += std::abs(value));
  }
  return norm;
}

}  // namespace

std::optional<PenaltyRows> find_penalty_rows(const MatrixFile& matrix, int count) {
  std::vector<double> positive;
  double largest = 0;  // of the magnitudes on the diagonal that are no penalties
  for (const auto& [row, column, value] : matrix.entries) {
    if (row != column) continue;
    if (value > 0) positive.push_back(value);
    largest = std::max(largest, -value);
  }
  std::ranges::sort(positive);
  const double off_diagonal = off_diagonal_norm(matrix);
  auto others = matrix.dimension - std::ssize(positive);
  for (const double value : positive) {
    const double rest = off_diagonal + largest;
    if (others >= count && rest > 0 && value >= least_penalty_ratio * rest)
      return PenaltyRows{.least = value, .norm_of_rest = rest};
    largest = std::max(largest, value);
    ++others;
  }
  return std::nullopt;
}

}  // namespace quintet::eigen
