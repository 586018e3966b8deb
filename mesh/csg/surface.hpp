#pragma once

#include <array>
#include <cstdint>

#include "mesh/geometry/ray.hpp"

namespace quintet::csg {

/// The surface level(point) = 0. It divides space into a negative and a positive half-space.
/// With (x, y, z) measured from `centre`, the level of all but a torus is
///
///     squares . (x^2, y^2, z^2) + products . (x y, y z, z x) + linear . (x, y, z) + constant
struct Surface {
  /// `round` is a sphere, or a cylinder along an axis: each of its `squares` is 0 or 1.
  enum class Kind : std::uint8_t { round, plane, quadric, torus };

  Kind kind = Kind::plane;
  /// The axis of a torus, or that which a plane is normal to; -1 for any other plane.
  int axis = -1;
  Vector3 centre{};
  Vector3 squares{};
  double constant = 0;
  Vector3 linear{};  ///< for a plane, its unit normal
  Vector3 products{};
  /// A torus's major radius, and the semi-axes of its section along and across its axis.
  Vector3 radii{};

  /// The plane normal . point = offset, whose positive side is that to which `normal` points.
  [[nodiscard]] static Surface plane(const Vector3& normal, double offset);
  [[nodiscard]] static Surface sphere(const Vector3& centre, double radius);
  [[nodiscard]] static Surface cylinder(const Vector3& centre, const Vector3& along, double radius);
  /// Both sheets of a cone, whose radius grows by `slope` for each cm along its axis.
  [[nodiscard]] static Surface cone(const Vector3& apex, const Vector3& along, double slope);
  /// Takes the coefficients of x^2, y^2, z^2, x y, y z, z x, x, y, z and 1.
  [[nodiscard]] static Surface quadric(const std::array<double, 10>& coefficients);
  [[nodiscard]] static Surface torus(const Vector3& centre, int axis, const Vector3& radii);

  [[nodiscard]] constexpr bool is_axis_plane() const { return kind == Kind::plane && axis >= 0; }
  /// Where a plane that is normal to an axis cuts it.
  [[nodiscard]] constexpr double position() const { return -constant * linear[axis]; }

  /// The symmetric matrix of the quadratic terms, times `vector`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vector3 quadratic_times(const Vector3& vector) const {
    const Vector3 half = scaled(products, 0.5);
    return {fused_dot({squares[0], half[0], half[2]}, vector),
            fused_dot({half[0], squares[1], half[1]}, vector),
            fused_dot({half[2], half[1], squares[2]}, vector)};
  }

  /// A torus's level at these distances from its axis and along it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double torus_level(double radius, double height) const {
    const double along = height / radii[1];
    const double across = (radius - radii[0]) / radii[2];
    return along * along + across * across - 1;
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION double level(const Vector3& point) const {
    const Vector3 offset = difference(point, centre);
    if (kind == Kind::torus) return torus_level(from_axis(offset), offset[axis]);
    return fused_dot(sum(quadratic_times(offset), linear), offset) + constant;
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Vector3 gradient(const Vector3& point) const {
    const Vector3 offset = difference(point, centre);
    if (kind != Kind::torus) return advance_point(linear, quadratic_times(offset), 2);
    Vector3 result = scaled(offset, 2 * (1 - radii[0] / from_axis(offset)) / (radii[2] * radii[2]));
    result[axis] = 2 * offset[axis] / (radii[1] * radii[1]);
    return result;
  }

  /// A lower bound on the distance from a point, which is exact for planes and round surfaces.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double least_distance(const Vector3& point) const {
    const double value = level(point);
    if (kind == Kind::plane) return math::abs(value);
    if (kind == Kind::round)
      return math::abs(math::sqrt(math::max(value - constant, 0.)) - math::sqrt(-constant));
    if (kind == Kind::torus)
      return math::abs(math::sqrt(value + 1) - 1) * math::min(radii[1], radii[2]);
    // Within a distance d the level changes by at most slope d + curvature d^2.
    const double slope = math::sqrt(fused_dot(gradient(point), gradient(point)));
    const double curvature =
        math::sqrt(fused_dot(squares, squares) + 0.5 * fused_dot(products, products));
    return 2 * math::abs(value) /
           (slope + math::sqrt(slope * slope + 4 * curvature * math::abs(value)));
  }

  /// +1 or -1 if all of `box` is on that side; 0 if the surface may cut it. It may be infinite.
  [[nodiscard]] int side_of(const Box& box) const;
  /// A box around one half-space.
  [[nodiscard]] Box bounds(bool is_positive) const;
  [[nodiscard]] bool varies_along(int direction) const;

  bool operator==(const Surface&) const = default;

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double from_axis(Vector3 offset) const {
    offset[axis] = 0;
    return math::sqrt(fused_dot(offset, offset));
  }
};

/// `box` with a margin, far above round-off and far below any feature of a model.
[[nodiscard]] Box padded(Box box);

}  // namespace quintet::csg
