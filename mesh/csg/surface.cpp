#include "mesh/csg/surface.hpp"

#include <algorithm>
#include <cmath>

namespace quintet::csg {
namespace {

/// The least and the greatest value of a function.
using Range = std::array<double, 2>;

/// Stands for infinity where that would be multiplied by zero.
constexpr double far_away = 1e50;

Range range_of_square(double low, double high) {
  const double nearest = std::clamp(0.0, low, high);
  return {nearest * nearest, std::max(low * low, high * high)};
}

/// The range of the sum of `weights` times the squares of the coordinates.
Range range_of_squares(const Box& box, const Vector3& weights) {
  Range range{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [least, greatest] = range_of_square(box.low[axis], box.high[axis]);
    range[0] += weights[axis] * (weights[axis] > 0 ? least : greatest);
    range[1] += weights[axis] * (weights[axis] > 0 ? greatest : least);
  }
  return range;
}

Range range_of_torus(const Surface& torus, const Box& box) {
  Vector3 across{1, 1, 1};
  across[torus.axis] = 0;
  const Range squared = range_of_squares(box, across);
  const Range radii{std::sqrt(squared[0]), std::sqrt(squared[1])};
  const Range heights = range_of_square(box.low[torus.axis], box.high[torus.axis]);
  const double top = std::sqrt(heights[1]);
  return {torus.torus_level(std::clamp(torus.radii[0], radii[0], radii[1]), std::sqrt(heights[0])),
          std::max(torus.torus_level(radii[0], top), torus.torus_level(radii[1], top))};
}

/// Bounds a quadric by its Taylor series about the middle of the box.
Range range_of_quadric(Surface quadric, const Box& box) {
  quadric.centre = {};
  const Vector3 half = scaled(difference(box.high, box.low), 0.5);
  const Vector3 gradient = quadric.gradient(box.centre());
  const double middle = quadric.level(box.centre());
  const Range squares = range_of_squares({scaled(half, -1), half}, quadric.squares);
  double spread = 0;
  for (int axis = 0; axis < 3; ++axis) {
    spread += std::abs(gradient[axis]) * half[axis] +
              std::abs(quadric.products[axis]) * half[axis] * half[(axis + 1) % 3];
  }
  spread += 1e-12 * (spread + squares[1] - squares[0]);
  return {middle - spread + squares[0], middle + spread + squares[1]};
}

/// The range of the level in a box whose coordinates are measured from the surface's centre.
Range range_of_level(const Surface& surface, const Box& box) {
  if (surface.kind == Surface::Kind::torus) return range_of_torus(surface, box);
  const bool is_separable = surface.products == Vector3{} &&
                            (surface.linear == Vector3{} || surface.squares == Vector3{});
  if (!is_separable) return range_of_quadric(surface, box);
  Range range = range_of_squares(box, surface.squares);
  for (int axis = 0; axis < 3; ++axis) {
    const double slope = surface.linear[axis];
    range[0] += slope * (slope > 0 ? box.low : box.high)[axis];
    range[1] += slope * (slope > 0 ? box.high : box.low)[axis];
  }
  return {range[0] + surface.constant, range[1] + surface.constant};
}

/// The surface |offset|^2 - factor (offset . along)^2 + constant = 0.
Surface of_revolution(const Vector3& centre, const Vector3& along, double factor, double constant) {
  const Vector3 unit = scaled(along, 1 / norm(along));
  Surface surface{.kind = Surface::Kind::quadric, .centre = centre, .constant = constant};
  for (int axis = 0; axis < 3; ++axis) {
    surface.squares[axis] = 1 - factor * unit[axis] * unit[axis];
    surface.products[axis] = -2 * factor * unit[axis] * unit[(axis + 1) % 3];
  }
  return surface;
}

}  // namespace

Surface Surface::plane(const Vector3& normal, double offset) {
  const double length = norm(normal);
  Surface surface{.constant = -offset / length};
  for (int i = 0; i < 3; ++i) {
    surface.linear[i] = normal[i] / length;
    if (normal[i] != 0 && std::ranges::count(normal, 0.0) == 2) surface.axis = i;
  }
  return surface;
}

Surface Surface::sphere(const Vector3& centre, double radius) {
  return {
      .kind = Kind::round, .centre = centre, .squares = {1, 1, 1}, .constant = -radius * radius};
}

Surface Surface::cylinder(const Vector3& centre, const Vector3& along, double radius) {
  Surface surface = of_revolution(centre, along, 1, -radius * radius);
  if (std::ranges::count(along, 0.0) != 2) return surface;
  surface.kind = Kind::round;
  for (int i = 0; i < 3; ++i) surface.squares[i] = along[i] == 0 ? 1 : 0;
  return surface;
}

Surface Surface::cone(const Vector3& apex, const Vector3& along, double slope) {
  return of_revolution(apex, along, 1 + slope * slope, 0);
}

Surface Surface::quadric(const std::array<double, 10>& coefficients) {
  const auto& [xx, yy, zz, xy, yz, zx, x, y, z, one] = coefficients;
  const Surface surface{.kind = Kind::quadric,
                        .squares = {xx, yy, zz},
                        .constant = one,
                        .linear = {x, y, z},
                        .products = {xy, yz, zx}};
  const bool is_flat = surface.squares == Vector3{} && surface.products == Vector3{};
  return is_flat ? plane(surface.linear, -one) : surface;
}

Surface Surface::torus(const Vector3& centre, int axis, const Vector3& radii) {
  return {.kind = Kind::torus, .axis = axis, .centre = centre, .radii = radii};
}

int Surface::side_of(const Box& box) const {
  if (is_axis_plane()) {
    // Rays meet this plane and a box's face by the same arithmetic, so it needs no margin.
    const int upwards = linear[axis] > 0 ? 1 : -1;
    if (box.low[axis] >= position()) return upwards;
    return box.high[axis] <= position() ? -upwards : 0;
  }
  Box local = padded(box).shifted(scaled(centre, -1));
  for (int i = 0; i < 3; ++i) {
    local.low[i] = std::max(local.low[i], -far_away);
    local.high[i] = std::min(local.high[i], far_away);
  }
  const auto [least, greatest] = range_of_level(*this, local);
  if (least > 0) return 1;
  return greatest < 0 ? -1 : 0;
}

Box Surface::bounds(bool is_positive) const {
  Box box;
  if (is_axis_plane()) {
    (is_positive == (linear[axis] > 0) ? box.low : box.high)[axis] = position();
    return box;
  }
  if (is_positive || (kind != Kind::round && kind != Kind::torus)) return box;
  for (int i = 0; i < 3; ++i) {
    if (!varies_along(i)) continue;
    const double of_torus = i == axis ? radii[1] : radii[0] + radii[2];
    const double reach = kind == Kind::round ? std::sqrt(-constant) : of_torus;
    box.low[i] = centre[i] - reach;
    box.high[i] = centre[i] + reach;
  }
  return box;
}

bool Surface::varies_along(int direction) const {
  return kind == Kind::torus || squares[direction] != 0 || linear[direction] != 0 ||
         products[direction] != 0 || products[(direction + 2) % 3] != 0;
}

Box padded(Box box) {
  constexpr double margin = 1e-7;
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] -= margin * (1 + std::abs(box.low[axis]));
    box.high[axis] += margin * (1 + std::abs(box.high[axis]));
  }
  return box;
}

}  // namespace quintet::csg
