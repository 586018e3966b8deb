#pragma once

#include "core/lanes.hpp"
#include "mesh/geometry/shape.hpp"

// Rays and their intersections with boxes, for particle tracking.
//
// Every distance along a flight is measured from where the flight began. A surface then has the
// same distance however often it is computed, so a particle that moves to that distance has passed
// the surface. No nudge or tolerance is needed, and no particle is lost at a surface.
namespace quintet {

/// The dot product with explicit fused multiply-adds, so that every build rounds it the same way.
KOKKOS_FORCEINLINE_FUNCTION double fused_dot(const Vector3& a, const Vector3& b) {
  return lanes::fma(a[0], b[0], lanes::fma(a[1], b[1], a[2] * b[2]));
}

/// Returns start + length * direction, with fused multiply-adds.
KOKKOS_FORCEINLINE_FUNCTION Vector3 advance_point(const Vector3& start, const Vector3& direction,
                                                  double length) {
  return {lanes::fma(length, direction[0], start[0]), lanes::fma(length, direction[1], start[1]),
          lanes::fma(length, direction[2], start[2])};
}

/// The distance of a point inside a box from the nearest face; negative outside.
KOKKOS_FORCEINLINE_FUNCTION double depth_in(const Box& box, const Vector3& point) {
  double depth = unbounded;
  for (int axis = 0; axis < 3; ++axis)
    depth = math::min(depth, math::min(point[axis] - box.low[axis], box.high[axis] - point[axis]));
  return depth;
}

/// The distances between which a ray is inside a convex body. It is empty unless exit > enter.
struct RayInterval {
  double enter = -unbounded;
  double exit = unbounded;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool holds(double distance) const {
    return enter <= distance && distance < exit;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION RayInterval overlap(const RayInterval& other) const {
    return {math::max(enter, other.enter), math::min(exit, other.exit)};
  }
  /// Returns `enter` if the interval is not empty and begins beyond `distance`; otherwise infinity.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double entry_after(double distance) const {
    return math::min(enter - distance, exit - enter) > 0 ? enter : unbounded;
  }
};

/// Returns 1 / component, kept finite, so that a ray parallel to a plane counts as leaning to one
/// side.
KOKKOS_FORCEINLINE_FUNCTION double safe_inverse(double component) {
  return 1 / (component + math::copysign(1e-200, component));
}

/// A straight flight: the points origin + distance * direction.
struct Ray {
  Vector3 origin{};
  Vector3 direction{};
  Vector3 inverse{};  ///< 1 / direction, by component

  KOKKOS_FORCEINLINE_FUNCTION static Ray from(const Vector3& origin, const Vector3& direction) {
    return {origin,
            direction,
            {safe_inverse(direction[0]), safe_inverse(direction[1]), safe_inverse(direction[2])}};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vector3 at(double distance) const {
    return advance_point(origin, direction, distance);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double to_plane(int axis, double position) const {
    return (position - origin[axis]) * inverse[axis];
  }
  /// The interval in which the ray is between the box's two faces normal to `axis`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION RayInterval intersect_slab(const Box& box,
                                                                       int axis) const {
    const double low = to_plane(axis, box.low[axis]);
    const double high = to_plane(axis, box.high[axis]);
    return {math::min(low, high), math::max(low, high)};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION RayInterval intersect_box(const Box& box) const {
    return intersect_slab(box, 0).overlap(intersect_slab(box, 1)).overlap(intersect_slab(box, 2));
  }
  /// The interval inside a sphere, or a cylinder along an axis. `coefficients` are 1 along each
  /// axis in which it curves, and otherwise 0.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION RayInterval
  intersect_round(const Vector3& centre, const Vector3& coefficients, double radius_squared) const {
    const Vector3 offset = difference(origin, centre);
    // The ray meets a round surface where a d^2 + 2 b d + c = 0. The flat vectors have no component
    // along a cylinder's axis. A ray that misses gets root = 0, and so an empty interval.
    const Vector3 flat_offset{offset[0] * coefficients[0], offset[1] * coefficients[1],
                              offset[2] * coefficients[2]};
    const Vector3 flat_direction{direction[0] * coefficients[0], direction[1] * coefficients[1],
                                 direction[2] * coefficients[2]};
    // The small term keeps `a` above zero, even along a cylinder's axis.
    const double a = fused_dot(flat_direction, direction) + 1e-200;
    const double b = fused_dot(flat_direction, offset);
    const double c = fused_dot(flat_offset, offset) - radius_squared;
    const double root = math::sqrt(math::max(lanes::fma(b, b, -a * c), 0.));
    const double scale = -1 / a;
    return {(b + root) * scale, (b - root) * scale};
  }
};

}  // namespace quintet
