#pragma once

#include "mesh/structured_grid.hpp"
#include "physics/common/monte_carlo/ray.hpp"
#include "physics/common/monte_carlo/table_arena.hpp"

namespace quintet {

/// A structured grid in the form that kernels use to locate points and to trace rays from cell to
/// cell. An axis that the deck omits has one infinite cell.
struct TrackingGrid {
  struct Axis {
    TableView<double> edges;
    double cells_per_length = 0;  ///< 1 / width if the cells are uniform; otherwise zero
  };

  std::array<Axis, 3> axes{};
  Box bounds;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int cells(int axis) const {
    return axes[axis].edges.size - 1;
  }

  /// The flat index of a cell, with z varying fastest, as in a mesh tally.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int number(const Index3& cell) const {
    return (cell[0] * cells(1) + cell[1]) * cells(2) + cell[2];
  }

  /// The cell that holds `point`, or else the nearest.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index3 cell_at(const Vector3& point) const {
    return {index_at(0, point[0]), index_at(1, point[1]), index_at(2, point[2])};
  }

  /// Advances `cell` along the ray until it contains the point at `distance`. Returns the distance
  /// at which the ray enters the next cell. The outermost cells extend to infinity.
  KOKKOS_FORCEINLINE_FUNCTION double follow(const Ray& ray, double distance, Index3& cell) const {
    const double x = follow_axis(ray, 0, distance, cell[0]);
    const double y = follow_axis(ray, 1, distance, cell[1]);
    return math::min(math::min(x, y), follow_axis(ray, 2, distance, cell[2]));
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int index_at(int axis, double position) const {
    const double scale = axes[axis].cells_per_length;
    if (scale == 0) return find_grid_interval(axes[axis].edges, position);
    return static_cast<int>(clamp((position - bounds.low[axis]) * scale, 0, cells(axis) - 1));
  }

  KOKKOS_FORCEINLINE_FUNCTION double follow_axis(const Ray& ray, int axis, double distance,
                                                 int& index) const {
    // `is_positive` is 0 or 1, and so picks the last cell, the step (-1 or +1) and the exit face.
    const int is_positive = static_cast<int>(ray.inverse[axis] > 0);
    const int last = is_positive * (cells(axis) - 1);
    for (; index != last; index += 2 * is_positive - 1) {
      const double exit = ray.to_plane(axis, axes[axis].edges[index + is_positive]);
      if (exit > distance) return exit;
    }
    return unbounded;
  }
};

/// 1 / width if no edge is off a uniform grid by `tolerance` times the width; otherwise zero.
[[nodiscard]] double uniform_cells_per_length(const std::vector<double>& edges, double tolerance);

[[nodiscard]] TrackingGrid make_tracking_grid(const StructuredGrid& grid, TableArena& arena);

/// These convert between a cell's indices and its flat index, with z fastest as in TrackingGrid.
[[nodiscard]] int flat_cell_index(const StructuredGrid& grid, const Index3& cell);
[[nodiscard]] Index3 cell_from_flat_index(const StructuredGrid& grid, int number);

}  // namespace quintet
