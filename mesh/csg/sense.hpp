#pragma once

#include "core/table_view.hpp"
#include "mesh/csg/surface.hpp"

// On which side of a surface a ray is. The side follows from the distances of the ray's crossings,
// and not from the sign of the level at a rounded point, so that it changes at exactly those
// distances (docs/mc-methods.md, Cells).
namespace quintet::csg {

/// The half-space that holds one point of a ray.
struct Sense {
  bool is_positive = false;
  double until = unbounded;  ///< the distance of the next crossing, which is beyond that point
};

/// The sense at `distance` of a ray that has the opposite of `outer` from `first` to `second`.
KOKKOS_FORCEINLINE_FUNCTION Sense sense_between(double first, double second, bool outer,
                                                double distance) {
  if (!(distance < second)) return {outer, unbounded};
  return distance < first ? Sense{outer, first} : Sense{!outer, second};
}

KOKKOS_FORCEINLINE_FUNCTION Sense sense_of_round(const Surface& surface, const Ray& ray,
                                                 double distance) {
  const RayInterval inside =
      ray.intersect_round(surface.centre, surface.squares, -surface.constant);
  // A ray that misses has an empty interval, and one that has left it never returns.
  const double ahead = math::min(inside.exit - distance, inside.exit - inside.enter);
  const double next = distance < inside.enter ? inside.enter : inside.exit;
  // The ray is inside if it has entered and `ahead` is above zero. Subtracting a tiny number makes
  // that one comparison, with no branch.
  return {!(math::min(distance - inside.enter, ahead - 0x1p-1000) >= 0),
          ahead > 0 ? next : unbounded};
}

KOKKOS_FORCEINLINE_FUNCTION Sense sense_of_plane(const Surface& plane, const Ray& ray,
                                                 double distance) {
  double inverse = 0;
  double crossing = 0;
  if (plane.axis >= 0) {
    inverse = ray.inverse[plane.axis] * plane.linear[plane.axis];
    crossing = ray.to_plane(plane.axis, plane.position());
  } else {
    inverse = safe_inverse(fused_dot(plane.linear, ray.direction));
    crossing = -(fused_dot(plane.linear, ray.origin) + plane.constant) * inverse;
  }
  const bool is_ahead = distance < crossing;
  return {is_ahead != (inverse > 0), is_ahead ? crossing : unbounded};
}

QUINTET_OUT_OF_LINE Sense sense_of_quadric(const Surface& surface, Ray ray, double distance) {
  // The level along the ray is a d^2 + 2 b d + c.
  const Vector3 turned = surface.quadratic_times(ray.direction);
  const double a = fused_dot(turned, ray.direction);
  const double b = lanes::fma(0.5, fused_dot(surface.linear, ray.direction),
                              fused_dot(turned, difference(ray.origin, surface.centre)));
  const double c = surface.level(ray.origin);
  const double discriminant = lanes::fma(b, b, -a * c);
  if (!(discriminant > 0)) return {a + c > 0, unbounded};
  // This form of the roots loses no digits, and holds for a = 0 too.
  const double q = -(b + math::copysign(math::sqrt(discriminant), b));
  const double inverse = safe_inverse(a);
  return sense_between(math::min(q * inverse, c / q), math::max(q * inverse, c / q), inverse > 0,
                       distance);
}

/// A polynomial of up to fourth degree, with its constant term first.
struct Quartic {
  std::array<double, 5> terms{};

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double at(double x) const {
    double value = terms[4];
    for (int i = 3; i >= 0; --i) value = lanes::fma(value, x, terms[i]);
    return value;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Quartic derivative() const {
    return {{terms[1], 2 * terms[2], 3 * terms[3], 4 * terms[4], 0}};
  }

  /// The root between two points, between which the polynomial is monotonic. It takes Newton's
  /// steps, and bisects where one would leave the bracket.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double root_between(double low, double high) const {
    const Quartic slope = derivative();
    const bool rises = at(high) > at(low);
    const double tolerance = 1e-13 * (high - low);
    double x = 0.5 * (low + high);
    for (int step = 0; step < 60; ++step) {
      const double value = at(x);
      ((value > 0) == rises ? high : low) = x;
      const double next = x - value / slope.at(x);
      if (math::abs(next - x) <= tolerance) return next;
      x = next > low && next < high ? next : 0.5 * (low + high);
    }
    return x;
  }
};

/// Along a ray a torus is a quartic, whose extrema bracket its roots. Its variable starts in the
/// middle of the ray's path through the torus's bounding box, so that its terms do not cancel.
QUINTET_OUT_OF_LINE Sense sense_of_torus(const Surface& torus, Ray ray, double distance) {
  const int axis = torus.axis;
  const double major = torus.radii[0];
  const double minor = torus.radii[2];
  Vector3 reach = scaled({1, 1, 1}, 1.01 * (major + minor));
  reach[axis] = 1.01 * torus.radii[1];
  const RayInterval near =
      ray.intersect_box({difference(torus.centre, reach), sum(torus.centre, reach)});
  if (!(near.exit > math::max(near.enter, distance))) return {true, unbounded};
  const double middle = 0.5 * (near.enter + near.exit);
  const Vector3 start = ray.at(middle);
  // With the axis stretched so that the section is a circle, the torus is
  // (|p|^2 + major^2 - minor^2)^2 = 4 major^2 r^2.
  Vector3 p = difference(start, torus.centre);
  Vector3 u = ray.direction;
  p[axis] *= minor / torus.radii[1];
  u[axis] *= minor / torus.radii[1];
  const Vector3 s{fused_dot(p, p) + major * major - minor * minor, 2 * fused_dot(p, u),
                  fused_dot(u, u)};
  p[axis] = u[axis] = 0;
  const double k = 4 * major * major;
  const Quartic quartic{{s[0] * s[0] - k * fused_dot(p, p), 2 * (s[0] * s[1] - k * fused_dot(p, u)),
                         s[1] * s[1] + 2 * s[0] * s[2] - k * fused_dot(u, u), 2 * s[1] * s[2],
                         s[2] * s[2]}};
  const Quartic cubic = quartic.derivative();
  const auto [c, b, a, third, fourth] = cubic.derivative().terms;
  const double half = near.exit - middle;
  const double root = math::sqrt(math::max(b * b - 4 * a * c, 0.));
  const std::array<double, 4> bends{-half, lanes::clamp((-b - root) / (2 * a), -half, half),
                                    lanes::clamp((-b + root) / (2 * a), -half, half), half};
  bool is_positive = true;
  double low = -half;
  for (int i = 0; i < 4; ++i) {
    if (i < 3 && (cubic.at(bends[i]) > 0) == (cubic.at(bends[i + 1]) > 0)) continue;
    const double high = i < 3 ? cubic.root_between(bends[i], bends[i + 1]) : half;
    // The quartic of a torus that overlaps itself has further roots, at which the level keeps its
    // sign.
    if ((torus.level(advance_point(start, ray.direction, high)) > 0) != is_positive) {
      const double crossing = middle + quartic.root_between(low, high);
      if (crossing > distance) return {is_positive, crossing};
      is_positive = !is_positive;
    }
    low = high;
  }
  return {true, unbounded};
}

KOKKOS_FORCEINLINE_FUNCTION Sense sense_of(const Surface& surface, const Ray& ray,
                                           double distance) {
  if (surface.kind == Surface::Kind::round) return sense_of_round(surface, ray, distance);
  if (surface.kind == Surface::Kind::plane) return sense_of_plane(surface, ray, distance);
  return surface.kind == Surface::Kind::quadric ? sense_of_quadric(surface, ray, distance)
                                                : sense_of_torus(surface, ray, distance);
}

}  // namespace quintet::csg
