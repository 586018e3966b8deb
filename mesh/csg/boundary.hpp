#pragma once

#include <array>
#include <cstdint>

#include "mesh/csg/surface.hpp"

namespace quintet::csg {

/// The rigid motion point -> rotation (point - translation).
struct Motion {
  Vector3 translation{};
  bool turns = false;
  std::array<Vector3, 3> rotation{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< by rows

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vector3 turned(const Vector3& vector) const {
    return {fused_dot(rotation[0], vector), fused_dot(rotation[1], vector),
            fused_dot(rotation[2], vector)};
  }

  KOKKOS_FORCEINLINE_FUNCTION void apply(Ray& ray) const {
    ray.origin = difference(ray.origin, translation);
    if (turns) ray = Ray::from(turned(ray.origin), turned(ray.direction));
  }

  bool operator==(const Motion&) const = default;
};

/// What becomes of a particle that leaves a cell through a surface.
struct BoundaryCondition {
  /// A `white` surface returns particles by the cosine law.
  enum class Kind : std::uint8_t { none, vacuum, reflect, white, periodic };

  Kind kind = Kind::none;
  double albedo = 1;  ///< multiplies the weight of a particle that returns
  int partner = -1;   ///< the surface at which a periodic one's particles come back
  Motion motion;      ///< takes them there, followed by `shift`
  Vector3 shift{};
};

/// Moves a point that is on a surface, to round-off, just clear of it on the side `is_positive`.
/// Returns the unit normal into that side.
KOKKOS_INLINE_FUNCTION Vector3 step_off(const Surface& surface, bool is_positive, Vector3& point) {
  Vector3 normal = surface.linear;
  double height = fused_dot(normal, point) + surface.constant;
  double size = math::abs(surface.constant);
  if (surface.kind != Surface::Kind::plane) {
    normal = surface.gradient(point);
    const double inverse = 1 / math::sqrt(fused_dot(normal, normal));
    normal = scaled(normal, inverse);
    height = surface.level(point) * inverse;
    size = size * inverse + surface.radii[0];
  }
  for (const double coordinate : point) size += math::abs(coordinate);
  const double sign = is_positive ? 1 : -1;
  point = advance_point(point, normal, sign * 1e-13 * (1 + size) - height);
  return scaled(normal, sign);
}

}  // namespace quintet::csg
