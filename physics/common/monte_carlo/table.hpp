#pragma once

#include "core/table_view.hpp"

// Binary search and linear interpolation in the read-only tables of tracking kernels.
namespace quintet {

/// Returns the index of the last of the ascending `values` that is at most `x`, or 0 if none is.
/// The binary search is branchless, since a random `x` would defeat the branch predictor.
KOKKOS_FORCEINLINE_FUNCTION int last_at_most(const TableView<double>& values, double x) {
  int low = 0;
  for (int count = values.size; count > 1;) {
    const int half = count / 2;
    // The mask is all ones if the test holds, and zero otherwise.
    low += half & -static_cast<int>(values[low + half] <= x);
    count -= half;
  }
  return low;
}

/// Returns the i for which values[i] <= x < values[i + 1]. If `x` is outside the ascending
/// `values`, it returns the nearest interval.
KOKKOS_FORCEINLINE_FUNCTION int find_grid_interval(const TableView<double>& values, double x) {
  return last_at_most(values.slice(0, values.size - 1), x);
}

KOKKOS_FORCEINLINE_FUNCTION double clamp(double value, double low, double high) {
  return math::min(math::max(value, low), high);
}

KOKKOS_FORCEINLINE_FUNCTION double interpolate_linearly(double low, double high, double fraction) {
  return low + fraction * (high - low);
}

/// A position on an ascending grid: `fraction` of the way from the point at `index` to the next.
struct InterpolationPoint {
  int index = 0;
  double fraction = 0;

  /// Interpolates linearly in `values`, which are tabulated on the same grid.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double in(const TableView<double>& values) const {
    return interpolate_linearly(values[index], values[index + 1], fraction);
  }
};

/// Locates `x` on an ascending grid, clamped to the grid's ends. On a grid of one point the
/// fraction is 0.
KOKKOS_FORCEINLINE_FUNCTION InterpolationPoint interpolation_point(const TableView<double>& values,
                                                                   double x) {
  if (values.size < 2 || x <= values[0]) return {};
  const int i = find_grid_interval(values, x);
  return {i, x < values[i + 1] ? (x - values[i]) / (values[i + 1] - values[i]) : 1};
}

}  // namespace quintet
