#include "physics/mc/source/point_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "physics/common/monte_carlo/ray.hpp"
#include "physics/mc/source/limits.hpp"

namespace quintet::mc {
namespace {

/// A point within this distance of a source, in cm, counts as on it.
constexpr double touching = 1e-7;

bool may_take(const Distribution& law, double value) {
  const auto [low, high] = law.range();
  if (value < low - touching || value > high + touching) return false;
  if (law.kind == Distribution::Kind::lines)
    return std::ranges::any_of(law.values,
                               [&](double x) { return std::abs(x - value) < touching; });
  return law.parts.empty() ||
         std::ranges::any_of(law.parts, [&](const auto& part) { return may_take(part, value); });
}

/// Widens a box a little, and without end along the axes on which nothing varies.
Box widened(Box box, const Images& images) {
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] -= images.is_uniform(axis) ? unbounded : touching;
    box.high[axis] += images.is_uniform(axis) ? unbounded : touching;
  }
  return box;
}

/// It errs towards yes, since it ignores the angles.
bool may_emit_at(const PositionLaw& law, const Images& images, const Vector3& point) {
  if (!widened(position_bounds(law), images).contains(point)) return false;
  const Vector3 local = difference(point, law.centre);
  if (!law.points.empty()) {
    return std::ranges::any_of(
        law.points, [&](const Vector3& one) { return norm(images.offset(one, local)) < touching; });
  }
  if (law.system == SourceCoordinates::cartesian) {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
      return images.is_uniform(axis) || may_take(law.coordinates[axis], local[axis]);
    });
  }
  if (law.system == SourceCoordinates::spherical)
    return images.dimensions < 3 || may_take(law.coordinates[0], norm(local));
  const double height = dot(local, law.frame[2]);
  const double radius = norm(difference(local, scaled(law.frame[2], height)));
  if (images.dimensions == 3)
    return may_take(law.coordinates[0], radius) && may_take(law.coordinates[2], height);
  const bool is_along_axis = images.dimensions == 2 && norm(images.offset({}, law.frame[2])) == 0;
  return !is_along_axis || may_take(law.coordinates[0], radius);
}

/// Whether the source is a parallel beam that provably passes the point by.
bool beam_misses(const Model& model, const Source& source, const Images& images,
                 const Vector3& point) {
  const DirectionLaw& law = source.laws->direction.value();
  if (law.mu.range()[0] < 1) return false;
  const Vector3& direction = law.frame[2];
  Box bounds = source.shape.bounding_box().intersection(model.geometry.domain.bounding_box());
  if (source.point) bounds = {*source.point, *source.point};
  if (source.laws->position) bounds = bounds.intersection(position_bounds(*source.laws->position));
  bounds = widened(bounds, images);
  const Ray back = Ray::from(point, scaled(direction, -1));
  RayInterval chord{0, unbounded};
  for (int axis = 0; axis < 3; ++axis) {
    // A beam that meets a mirror may come back anywhere along that axis.
    if (images.kinds[axis] > Images::Kind::open && direction[axis] != 0) continue;
    chord = chord.overlap(back.intersect_slab(bounds, axis));
  }
  return chord.exit < chord.enter;
}

}  // namespace

std::string why_point_cannot_see(const Model& model, const Source& source, const Images& images,
                                 const Vector3& point) {
  const SourceLaws& laws = *source.laws;
  if (!laws.sites.empty()) {
    return fmt::format(
        "has points, which cannot see the uncollided neutrons of the `file` of the source '{}', "
        "since each has one direction; tally over a volume",
        source.name);
  }
  if (laws.position && may_emit_at(*laws.position, images, point)) {
    return fmt::format(
        "has a point within the `position` of the source '{}', where its error would have no "
        "bound; move it, give the source a shape instead, or tally over a volume",
        source.name);
  }
  if (laws.direction && !laws.direction->has_density() &&
      !beam_misses(model, source, images, point)) {
    return fmt::format(
        "has a point that may lie in the beam of the source '{}', whose uncollided neutrons it "
        "cannot see; move it, give the `direction` a `cone`, or tally over a volume",
        source.name);
  }
  return {};
}

}  // namespace quintet::mc
