#pragma once

#include <cstdint>
#include <numbers>

#include "physics/common/filter_kinds.hpp"
#include "physics/common/monte_carlo/ray.hpp"
#include "physics/common/monte_carlo/table.hpp"

namespace quintet::mc {

/// One coordinate of a tally's mesh. Its indices run from -1, below the first edge, to the number
/// of cells, beyond the last. Points and rays are relative to the mesh's centre.
struct MeshAxis {
  MeshCoordinate coordinate = MeshCoordinate::x;
  TableView<double> edges;
  TableView<double> sines;  ///< of the edges, if they are angles
  TableView<double> cosines;
  double cells_per_length = 0;  ///< 1 / width if the cells are uniform; otherwise zero
  std::int64_t stride = 0;      ///< between the values of successive cells

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool holds(int index) const {
    return index >= 0 && index + 1 < edges.size;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int index_at(const Vector3& point) const {
    const double value = coordinate <= MeshCoordinate::z ? point[static_cast<int>(coordinate)]
                                                         : curved_coordinate(point);
    if (!(value >= edges[0])) return -1;
    if (value > edges.back()) return edges.size - 1;
    if (cells_per_length == 0) return find_grid_interval(edges, value);
    return math::min(static_cast<int>((value - edges[0]) * cells_per_length), edges.size - 2);
  }

  /// The first distance beyond `after` at which a ray may leave the cell `index`. It may also stay,
  /// since this counts whole planes and both sheets of a cone.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double next_surface(const Ray& ray, int index,
                                                                double after) const {
    const int low = holds(index) ? index : 0;
    const int high = holds(index) ? index + 1 : edges.size - 1;
    if (coordinate > MeshCoordinate::z) return next_curved_surface(ray, low, high, after);
    const int axis = static_cast<int>(coordinate);
    return first_after(after, ray.to_plane(axis, edges[low]), ray.to_plane(axis, edges[high]));
  }

  /// Whether a ray that has gone from one index to another has moved up the coordinate.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_risen(const Ray& ray, int from, int to) const {
    return coordinate == MeshCoordinate::phi ? angular_momentum(ray) > 0 : to > from;
  }

 private:
  /// The comparisons also reject a distance that is not a number.
  KOKKOS_FORCEINLINE_FUNCTION static double first_after(double after, double one, double other) {
    return math::min(one > after ? one : unbounded, other > after ? other : unbounded);
  }

  /// The first root beyond `after` of a d^2 + 2 b d + c, whose `discriminant` is b^2 - a c.
  KOKKOS_FORCEINLINE_FUNCTION static double first_root(double after, double a, double b, double c,
                                                       double discriminant) {
    if (discriminant < 0) return unbounded;
    const double q = -(b + math::copysign(math::sqrt(discriminant), b));
    return first_after(after, a != 0 ? q / a : unbounded, q != 0 ? c / q : unbounded);
  }

  /// About the z axis.
  KOKKOS_FORCEINLINE_FUNCTION static double angular_momentum(const Ray& ray) {
    return ray.origin[0] * ray.direction[1] - ray.origin[1] * ray.direction[0];
  }

  [[nodiscard]] QUINTET_OUT_OF_LINE double curved_coordinate(const Vector3& point) const {
    if (coordinate == MeshCoordinate::phi) {
      const double angle = math::atan2(point[1], point[0]);
      return angle < 0 ? angle + 2 * std::numbers::pi : angle;
    }
    const double across = point[0] * point[0] + point[1] * point[1];
    if (coordinate == MeshCoordinate::theta) return math::atan2(math::sqrt(across), point[2]);
    return math::sqrt(coordinate == MeshCoordinate::rho ? across : across + point[2] * point[2]);
  }

  [[nodiscard]] QUINTET_OUT_OF_LINE double next_curved_surface(const Ray& ray, int low, int high,
                                                               double after) const {
    const auto [x, y, z] = ray.origin;
    const auto [u, v, w] = ray.direction;
    // The squared distance from the z axis, or from the origin, is a d^2 + 2 b d + c.
    const bool is_flat = coordinate == MeshCoordinate::rho || coordinate == MeshCoordinate::phi;
    const double a = u * u + v * v + (is_flat ? 0 : w * w);
    const double b = x * u + y * v + (is_flat ? 0 : z * w);
    const double c = x * x + y * y + (is_flat ? 0 : z * z);
    if (a == 0) return unbounded;
    // An angle jumps where a ray passes through the axis or the origin.
    double next = coordinate >= MeshCoordinate::theta && -b / a > after ? -b / a : unbounded;
    for (int edge = low; edge <= high; edge += high - low) {
      double distance = unbounded;
      if (coordinate == MeshCoordinate::phi) {
        const double across = safe_inverse(v * cosines[edge] - u * sines[edge]);
        distance = first_after(after, (x * sines[edge] - y * cosines[edge]) * across, unbounded);
      } else if (coordinate == MeshCoordinate::theta) {
        distance = next_cone(ray, edge, after);
      } else {
        const double offset = c - edges[edge] * edges[edge];
        distance = first_root(after, a, b, offset, b * b - a * offset);
      }
      next = math::min(next, distance);
    }
    return next;
  }

  /// The cone is z^2 sin^2 = (x^2 + y^2) cos^2. Its discriminant is factorised, so that nothing
  /// cancels where it is nearly a plane.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double next_cone(const Ray& ray, int edge,
                                                             double after) const {
    const auto [x, y, z] = ray.origin;
    const auto [u, v, w] = ray.direction;
    const double sin2 = sines[edge] * sines[edge];
    const double cos2 = cosines[edge] * cosines[edge];
    const double tilt = (w * x - z * u) * (w * x - z * u) + (w * y - z * v) * (w * y - z * v);
    const double turn = angular_momentum(ray);
    return first_root(after, sin2 * w * w - cos2 * (u * u + v * v),
                      sin2 * z * w - cos2 * (x * u + y * v), sin2 * z * z - cos2 * (x * x + y * y),
                      cos2 * (sin2 * tilt - cos2 * turn * turn));
  }
};

/// The rectilinear, cylindrical or spherical mesh of a filtered tally. Without axes it is one cell
/// that holds all of space.
struct TallyMesh {
  /// A ray is located this far beyond a surface, in cm, so that round-off cannot put it before it.
  static constexpr double nudge = 1e-8;

  std::array<MeshAxis, 3> axes{};
  int axis_count = 0;
  Vector3 centre{};

  /// The offset among the tally's values of the cell that holds a point; negative outside.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset_at(const Vector3& point) const {
    Index3 cell{};
    for (int i = 0; i < axis_count; ++i) cell[i] = axes[i].index_at(difference(point, centre));
    return offset_of(cell);
  }

  /// Follows `span` of a ray through the cells. It calls `inside(offset, length)` for each piece in
  /// a cell, and `crossed(offset, face, distance)` for each cell that it leaves or enters. There
  /// are four faces for each axis: the low one outward and inward, and then the high one.
  template <class Inside, class Crossed>
  KOKKOS_FORCEINLINE_FUNCTION void follow(Ray ray, const RayInterval& span, const Inside& inside,
                                          const Crossed& crossed) const {
    ray.origin = difference(ray.origin, centre);
    Index3 cell{};
    Vector3 next{unbounded, unbounded, unbounded};
    // Returns false if the rest of the span lies outside the mesh.
    const auto locate = [&](int axis, double distance) {
      cell[axis] = axes[axis].index_at(ray.at(distance + nudge));
      next[axis] = axes[axis].next_surface(ray, cell[axis], distance + nudge);
      return axes[axis].holds(cell[axis]) || next[axis] < span.exit;
    };
    for (int axis = 0; axis < axis_count; ++axis) {
      if (!locate(axis, span.enter)) return;
    }
    std::int64_t offset = offset_of(cell);
    for (double distance = span.enter;;) {
      const int of_two = next[1] < next[0] ? 1 : 0;
      const int axis = next[2] < next[of_two] ? 2 : of_two;
      if (offset >= 0) inside(offset, math::min(next[axis], span.exit) - distance);
      if (next[axis] >= span.exit) return;
      distance = next[axis];
      const int before = cell[axis];
      const bool goes_on = locate(axis, distance);
      if (cell[axis] != before) {
        const bool has_risen = axes[axis].has_risen(ray, before, cell[axis]);
        if (offset >= 0) crossed(offset, 4 * axis + (has_risen ? 2 : 0), distance);
        offset = offset_of(cell);
        if (offset >= 0) crossed(offset, 4 * axis + (has_risen ? 1 : 3), distance);
      }
      if (!goes_on) return;
    }
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset_of(const Index3& cell) const {
    std::int64_t offset = 0;
    for (int i = 0; i < axis_count; ++i) {
      if (!axes[i].holds(cell[i])) return -1;
      offset += cell[i] * axes[i].stride;
    }
    return offset;
  }
};

}  // namespace quintet::mc
