#include "physics/common/monte_carlo/tracking_grid.hpp"

#include <cassert>
#include <cmath>

namespace quintet {

double uniform_cells_per_length(const std::vector<double>& edges, double tolerance) {
  const int cells = static_cast<int>(edges.size()) - 1;
  const double width = (edges.back() - edges.front()) / cells;
  for (int i = 0; i < cells; ++i) {
    if (!(std::abs(edges[i] - (edges.front() + i * width)) < tolerance * width)) return 0;
  }
  return 1 / width;
}

TrackingGrid make_tracking_grid(const StructuredGrid& grid, TableArena& arena) {
  TrackingGrid result;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double> edges =
        grid.active[axis] ? grid.edges[axis] : std::vector{-unbounded, unbounded};
    result.bounds.low[axis] = edges.front();
    result.bounds.high[axis] = edges.back();
    result.axes[axis] = {
        arena.keep(edges),
        grid.active[axis] ? uniform_cells_per_length(edges, /*tolerance=*/1e-10) : 0};
  }
  return result;
}

int flat_cell_index(const StructuredGrid& grid, const Index3& cell) {
  assert(cell[1] >= 0 && cell[1] < grid.cells(1));
  assert(cell[2] >= 0 && cell[2] < grid.cells(2));
  return (cell[0] * grid.cells(1) + cell[1]) * grid.cells(2) + cell[2];
}

Index3 cell_from_flat_index(const StructuredGrid& grid, int number) {
  const int row = number / grid.cells(2);
  return {row / grid.cells(1), row % grid.cells(1), number % grid.cells(2)};
}

}  // namespace quintet
