#pragma once

#include <cstdint>

#include "mesh/geometry/ray.hpp"
#include "physics/common/monte_carlo/direction.hpp"

// Intersections of rays with convex shapes, for particle tracking.
namespace quintet {

/// A Shape, prepared for fast ray intersections. It is the part of a box that lies inside at most
/// one other surface: a sphere or cylinder (`round`), or a plane (`oblique`).
struct ConvexBody {
  enum class Surface : std::uint8_t { none, round, oblique };

  Surface surface = Surface::none;
  bool has_faces = false;  ///< whether `bounds` cuts the body
  double radius_squared = 0;
  Vector3 centre{};
  /// For a round surface, 1 along each axis in which it curves and 0 along the others. For a plane,
  /// its outward normal.
  Vector3 coefficients{};
  Box bounds;

  static ConvexBody from_shape(const Shape& shape) {
    ConvexBody body{.has_faces = shape.bounds != Box{},
                    .radius_squared = shape.radius * shape.radius,
                    .centre = shape.centre,
                    .coefficients = shape.normal,
                    .bounds = shape.bounds};
    if (shape.kind == ShapeKind::half_space) {
      body.surface = Surface::oblique;
    } else if (shape.kind != ShapeKind::box) {
      body.surface = Surface::round;
      for (int axis = 0; axis < 3; ++axis)
        body.coefficients[axis] = shape.surface_varies_along(axis) ? 1 : 0;
    }
    return body;
  }

  /// A lower bound on the distance of a point from the body's surface, on either side.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double least_distance(const Vector3& point) const {
    const Vector3 offset = difference(point, centre);
    double beyond = surface == Surface::oblique ? fused_dot(offset, coefficients) : -unbounded;
    if (surface == Surface::round) {
      const Vector3 squares{offset[0] * offset[0], offset[1] * offset[1], offset[2] * offset[2]};
      beyond = math::sqrt(fused_dot(squares, coefficients)) - math::sqrt(radius_squared);
    }
    return math::abs(math::max(beyond, -depth_in(bounds, point)));
  }

  /// The interval in which the ray is inside the body.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION RayInterval intersect(const Ray& ray) const {
    const RayInterval inside = intersect_surface(ray);
    return has_faces ? inside.overlap(ray.intersect_box(bounds)) : inside;
  }

  /// The interval in which the ray is inside the sphere, cylinder or half-space, ignoring `bounds`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION RayInterval intersect_surface(const Ray& ray) const {
    if (surface == Surface::none) return {};
    if (surface == Surface::oblique) {
      const Vector3 offset = difference(ray.origin, centre);
      const double inverse = safe_inverse(fused_dot(ray.direction, coefficients));
      const double crossing = -fused_dot(offset, coefficients) * inverse;
      return inverse > 0 ? RayInterval{-unbounded, crossing} : RayInterval{crossing, unbounded};
    }
    return ray.intersect_round(centre, coefficients, radius_squared);
  }
};

}  // namespace quintet
