#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "mesh/structured_grid.hpp"

namespace quintet {

[[nodiscard]] inline std::string axis_name(int axis) {
  return {static_cast<char>('x' + axis)};
}

/// The axes that the deck has, x first.
[[nodiscard]] inline std::vector<int> active_axes(const StructuredGrid& grid) {
  std::vector<int> axes;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.active[axis]) axes.push_back(axis);
  }
  return axes;
}

/// Whether the cells along `axis` have one width, but for rounding.
[[nodiscard]] inline bool is_uniform(const StructuredGrid& grid, int axis) {
  for (int i = 1; i < grid.cells(axis); ++i) {
    if (std::abs(grid.width(axis, i) / grid.width(axis, 0) - 1) > 1e-8) return false;
  }
  return true;
}

}  // namespace quintet
