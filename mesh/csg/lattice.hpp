#pragma once

#include <array>
#include <cstdint>
#include <numbers>

#include "mesh/geometry/ray.hpp"

namespace quintet::csg {

/// How a rectangular or hexagonal lattice divides space into tiles. They go on without end, and
/// those with indices from 0 to `counts` - 1 are the lattice's own, less the corners of a hexagonal
/// one. Tiles are numbered with the first index fastest, as OpenMC does.
struct Tiling {
  /// A hexagonal lattice has rows of tiles along x, or along y.
  enum class Kind : std::uint8_t { rectangular, hexagonal_x, hexagonal_y };
  using Indices = std::array<double, 3>;  ///< whole numbers

  Kind kind = Kind::rectangular;
  Vector3 first_centre{};   ///< that of the tile (0, 0, 0)
  Vector3 pitch{};          ///< zero along an axis on which the tiles are infinite
  Vector3 inverse_pitch{};  ///< zero there too
  Indices counts{1, 1, 1};

  [[nodiscard]] int size() const { return static_cast<int>(counts[0] * counts[1] * counts[2]); }

  /// The unit vector from a hexagonal tile to the next along the first index (0), to the next along
  /// the second (1), or from the one to the other (2).
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vector3 hexagonal_step(int which) const {
    constexpr double sine = 0.5 * std::numbers::sqrt3;
    const bool has_x_rows = kind == Kind::hexagonal_x;
    const Vector3 first = has_x_rows ? Vector3{1, 0, 0} : Vector3{sine, 0.5, 0};
    const Vector3 second = has_x_rows ? Vector3{0.5, sine, 0} : Vector3{0, 1, 0};
    if (which == 2) return difference(second, first);
    return which == 0 ? first : second;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vector3 centre(const Indices& tile) const {
    if (kind == Kind::rectangular) {
      return {lanes::fma(tile[0], pitch[0], first_centre[0]),
              lanes::fma(tile[1], pitch[1], first_centre[1]),
              lanes::fma(tile[2], pitch[2], first_centre[2])};
    }
    Vector3 point = advance_point(first_centre, hexagonal_step(0), tile[0] * pitch[0]);
    point = advance_point(point, hexagonal_step(1), tile[1] * pitch[0]);
    return {point[0], point[1], lanes::fma(tile[2], pitch[2], first_centre[2])};
  }

  /// The number of a tile, or -1 if it lies beyond `counts`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int number(const Indices& tile) const {
    double margin = 0;
    for (int i = 0; i < 3; ++i)
      margin = math::min(margin, math::min(tile[i], counts[i] - 1 - tile[i]));
    if (!(margin >= 0)) return -1;
    return static_cast<int>((tile[2] * counts[1] + tile[1]) * counts[0] + tile[0]);
  }

  /// Finds the tile that holds a ray at `distance`, and returns the distance at which it leaves.
  KOKKOS_FORCEINLINE_FUNCTION double locate(const Ray& ray, double distance, Indices& tile) const {
    const double across = kind == Kind::rectangular
                              ? math::min(locate_along(0, ray, distance, tile[0]),
                                          locate_along(1, ray, distance, tile[1]))
                              : locate_hexagon(ray, distance, tile);
    return math::min(across, locate_along(2, ray, distance, tile[2]));
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION double locate_along(int axis, const Ray& ray, double distance,
                                                  double& index) const {
    index = 0;
    if (pitch[axis] == 0) return unbounded;
    const double start = ray.origin[axis] - first_centre[axis];
    const double ahead = static_cast<double>(static_cast<int>(ray.inverse[axis] > 0)) - 0.5;
    index = math::floor(
        lanes::fma(lanes::fma(distance, ray.direction[axis], start), inverse_pitch[axis], 0.5));
    const double exit = lanes::fma(index + ahead, pitch[axis], -start) * ray.inverse[axis];
    if (exit > distance) return exit;
    // Rounding has put a ray that runs along a face on the side that it has left.
    index += 2 * ahead;
    return lanes::fma(index + ahead, pitch[axis], -start) * ray.inverse[axis];
  }

  KOKKOS_INLINE_FUNCTION double locate_hexagon(const Ray& ray, double distance,
                                               Indices& tile) const {
    // The ray's start and its rate of advance along the three steps, in pitches.
    Vector3 start;
    Vector3 rate;
    const Vector3 offset = difference(ray.origin, first_centre);
    for (int i = 0; i < 3; ++i) {
      start[i] = fused_dot(offset, hexagonal_step(i)) * inverse_pitch[0];
      rate[i] = fused_dot(ray.direction, hexagonal_step(i)) * inverse_pitch[0];
    }
    // In the tile (i, j), the doubled projections round down to 2 i + j, i + 2 j and j - i, or to
    // one less. Their sums and differences therefore give 3 i and 3 j to within one.
    const Vector3 now = advance_point(start, rate, distance);
    const Vector3 strips{math::floor(2 * now[0]), math::floor(2 * now[1]), math::floor(2 * now[2])};
    tile[0] = math::floor((strips[0] - strips[2] + 1.5) / 3);
    tile[1] = math::floor((strips[1] + strips[2] + 2.5) / 3);
    const Vector3 inverse{safe_inverse(rate[0]), safe_inverse(rate[1]), safe_inverse(rate[2])};
    double exit = 0;
    // A ray along an edge may have been put on the side that it has left, and then moves on.
    for (int move = 0; move < 3; ++move) {
      const Vector3 middle{tile[0] + 0.5 * tile[1], 0.5 * tile[0] + tile[1],
                           0.5 * (tile[1] - tile[0])};
      Vector3 exits;
      for (int i = 0; i < 3; ++i)
        exits[i] = (middle[i] + (inverse[i] > 0 ? 0.5 : -0.5) - start[i]) * inverse[i];
      exit = math::min(math::min(exits[0], exits[1]), exits[2]);
      if (exit > distance) break;
      const int face = exit == exits[2] ? 2 : static_cast<int>(exit == exits[1]);
      const double sign = inverse[face] > 0 ? 1 : -1;
      if (face != 1) tile[0] += face == 0 ? sign : -sign;
      if (face != 0) tile[1] += sign;
    }
    return exit;
  }
};

}  // namespace quintet::csg
