#pragma once

#include <array>
#include <numbers>
#include <string>

#include "physics/common/model.hpp"
#include "physics/common/monte_carlo/tracking_grid.hpp"

namespace quintet::imc {

/// The mesh and its boundary conditions, for kernels. Cells are numbered with x varying fastest, as
/// in output fields. On a cylindrical mesh, axis 0 is r.
struct TrackingMesh {
  TrackingGrid grid;
  IndexBox all;
  Index3 stride{};  ///< the step in a cell's number along each axis
  std::array<bool, 3> active{};
  bool is_cylindrical = false;
  std::array<BoundaryKind, 6> faces{};  ///< the boundary conditions, by 2 * axis + side

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double edge(int axis, int index) const {
    return grid.axes[axis].edges[index];
  }

  /// The bounds of a cell. Along an axis that the deck omits, both bounds are zero.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Box bounds(const Index3& ijk) const {
    Box box{{}, {}};
    for (int axis = 0; axis < 3; ++axis) {
      if (!active[axis]) continue;
      box.low[axis] = edge(axis, ijk[axis]);
      box.high[axis] = edge(axis, ijk[axis] + 1);
    }
    return box;
  }

  /// A cell's surface area over its volume, in 1/cm.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double surface_to_volume(const Index3& ijk) const {
    const Box box = bounds(ijk);
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) sum += active[axis] ? 2 / box.width(axis) : 0;
    return sum;
  }
};

[[nodiscard]] TrackingMesh make_tracking_mesh(const Model& model, TableArena& arena);

/// Names a cell for a message, as in "the cell at r = 0.5, z = 2.75".
[[nodiscard]] std::string describe_cell(const StructuredGrid& grid, int cell);

/// The layout of the flat array into which photons score; each function returns an index. Every
/// cell has its absorbed energy, its track length by group, its census energy by group and, if the
/// material moves, its deposited momentum. After all cells comes the leakage, by cell face on a
/// vacuum boundary and by group, and last, if the material is at rest, each cell's noise.
struct TallyLayout {
  int groups = 1;
  int momentum_components = 0;  ///< 3 if the material moves; otherwise 0
  std::int64_t cells = 0;
  /// For each face of the mesh, the number of leaking cell faces that precede its own.
  std::array<std::int64_t, 7> first_of_face{};
  Index3 extents{};  ///< the number of cells along each axis
  std::int64_t first_noise = 0;

  TallyLayout() = default;
  TallyLayout(const Model& model, int group_count, bool is_moving);

  [[nodiscard]] constexpr std::int64_t absorbed(std::int64_t cell) const {
    return cell * (1 + 2 * groups + momentum_components);
  }
  /// The track-length tally, which sums energy times path length.
  [[nodiscard]] constexpr std::int64_t track_length(std::int64_t cell, int group) const {
    return absorbed(cell) + 1 + group;
  }
  [[nodiscard]] constexpr std::int64_t census(std::int64_t cell, int group) const {
    return track_length(cell, groups + group);
  }
  /// The momentum deposited along an axis, times c.
  [[nodiscard]] constexpr std::int64_t momentum(std::int64_t cell, int axis) const {
    return census(cell, groups + axis);
  }
  /// Whether a cell touches this face of the mesh (2 * axis + side), and the face is vacuum.
  [[nodiscard]] constexpr bool leaks_through(int face, const Index3& ijk) const {
    return first_of_face[face + 1] > first_of_face[face] &&
           ijk[face / 2] == face % 2 * (extents[face / 2] - 1);
  }
  [[nodiscard]] constexpr std::int64_t leaked(int face, const Index3& ijk, int group) const {
    // The two axes that lie in the face.
    const int second = face < 2 ? 1 : 0;
    const int third = face < 4 ? 2 : 1;
    const int number = ijk[third] * extents[second] + ijk[second];
    return absorbed(cells) + (first_of_face[face] + number) * groups + group;
  }
  /// The sum of the squares of what photons deposit, which estimates the variance of absorbed().
  [[nodiscard]] constexpr std::int64_t noise(std::int64_t cell) const { return first_noise + cell; }
  [[nodiscard]] constexpr bool has_noise() const { return momentum_components == 0; }
  [[nodiscard]] constexpr std::int64_t size() const { return noise(has_noise() ? cells : 0); }
};

}  // namespace quintet::imc
