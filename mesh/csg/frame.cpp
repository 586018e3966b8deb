#include "mesh/csg/frame.hpp"

#include <algorithm>
#include <cmath>

namespace quintet::csg {

Frame Frame::followed_by(const Motion& motion) const {
  Motion both{.translation = global_point(motion.translation),
              .turns = to_local.turns || motion.turns};
  for (int row = 0; row < 3; ++row) both.rotation[row] = global_direction(motion.rotation[row]);
  return {both};
}

Vector3 Frame::global_direction(const Vector3& local) const {
  Vector3 global{};
  for (int row = 0; row < 3; ++row)
    global = sum(global, scaled(to_local.rotation[row], local[row]));
  // Rotations that undo each other leave round-off, which would make an axis oblique.
  const double least = 1e-14 * norm(global);
  for (double& component : global) component = std::abs(component) > least ? component : 0;
  return global;
}

Vector3 Frame::global_point(const Vector3& local) const {
  return sum(to_local.translation, global_direction(local));
}

Box Frame::local_box(const Box& global) const {
  const Box moved = global.shifted(scaled(to_local.translation, -1));
  if (!to_local.turns) return moved;
  Box box = Box::empty();
  for (int corner = 0; corner < 8; ++corner) {
    box.include(to_local.turned({(corner % 2 == 0 ? moved.low : moved.high)[0],
                                 (corner / 2 % 2 == 0 ? moved.low : moved.high)[1],
                                 (corner / 4 == 0 ? moved.low : moved.high)[2]}));
  }
  return box;
}

std::optional<Shape> Frame::shape_of(const Surface& surface) const {
  if (surface.kind == Surface::Kind::plane) {
    return Shape::half_space(global_point(scaled(surface.linear, -surface.constant)),
                             global_direction(surface.linear));
  }
  if (surface.kind != Surface::Kind::round) return std::nullopt;
  const Vector3 centre = global_point(surface.centre);
  const double radius = std::sqrt(-surface.constant);
  const Vector3 along = global_direction(difference({1, 1, 1}, surface.squares));
  if (along == Vector3{}) return Shape::sphere(centre, radius);
  for (int axis = 0; axis < 3; ++axis) {
    if (along[axis] != 0 && std::ranges::count(along, 0.0) == 2)
      return Shape::cylinder(axis, centre, radius);
  }
  return std::nullopt;
}

}  // namespace quintet::csg
