#include "physics/coupling/gap_probe.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "mesh/geometry/unit_vector.hpp"
#include "physics/coupling/line_tracer.hpp"

namespace quintet::coupling {
namespace {

/// A gap is less than so many mean free paths wide. A material of which the whole model is thinner
/// than that is no wall.
constexpr double transparent_depth = 0.3;
/// A gap has opened out where it is this many times as wide as the duct.
constexpr double opening_ratio = 1.8;

/// The unit vector along the part of `vector` that is normal to the unit vector `normal`.
Vector3 projected(const Vector3& vector, const Vector3& normal) {
  return unit_vector(advance_point(vector, normal, -dot(vector, normal)));
}

/// The coordinate axis that lies nearest to the plane with this normal, projected onto it.
Vector3 axis_in_plane(const Vector3& normal) {
  Vector3 axis{};
  axis[std::ranges::min_element(normal, {}, [](double x) { return std::abs(x); }) -
       normal.begin()] = 1;
  return projected(axis, normal);
}

}  // namespace

GapProbe::GapProbe(const Model& model, const std::vector<double>& totals, double own)
    : model_(&model),
      totals_(&totals),
      bounds_(meshed_bounds(model)),
      limit_(meshed_diagonal(model)),
      threshold_(std::max(wall_contrast * own, transparent_depth / limit_)),
      own_(own) {}

std::vector<mc::Duct> GapProbe::ducts_at(const Vector3& point, Random& random) const {
  constexpr int lines_to_nearest_wall = 12;
  constexpr int lines_to_side_wall = 8;
  Wall nearest;
  for (int i = 0; i < lines_to_nearest_wall; ++i)
    nearest = std::min(nearest, wall(point, isotropic(random)));
  if (nearest.distance == unbounded) return {};
  const Vector3& narrow = nearest.normal;
  const double width = wall(point, narrow).distance + wall(point, scaled(narrow, -1)).distance;
  if (!(min_aspect * width < limit_ && own_ * width < transparent_depth)) return {};
  // The duct runs along both the nearest wall and the next that is not parallel to it.
  Wall side;
  for (int i = 0; i < lines_to_side_wall; ++i) {
    const Wall other = wall(point, rotate_direction(narrow, /*cosine=*/0, random));
    if (norm(cross(other.normal, narrow)) > 1e-3) side = std::min(side, other);
  }
  const Vector3 along =
      side.distance < unbounded ? unit_vector(cross(narrow, side.normal)) : axis_in_plane(narrow);
  std::vector<mc::Duct> ducts;
  for (const Vector3& axis : {along, cross(narrow, along)}) {
    std::optional<mc::Duct> duct = fit(point, axis, narrow, /*slack=*/1);
    if (const auto better = duct ? point_past_junction(*duct) : std::nullopt)
      duct = fit(*better, axis, narrow, /*slack=*/1);
    if (duct) ducts.push_back(*duct);
  }
  // A staircase of boxes, or a chain of spheres, runs along none of its walls.
  if (ducts.empty()) {
    const Vector3 axis = longest_chord(point, random);
    if (const auto duct = fit(point, axis, axis_in_plane(axis), /*slack=*/1.5))
      ducts.push_back(*duct);
  }
  return ducts;
}

GapProbe::Wall GapProbe::wall(const Vector3& point, const Vector3& direction) const {
  LineTracer line(*model_, point, direction);
  Wall found{.distance = 0};
  for (int pieces = 0; found.distance < limit_ && pieces < 100; ++pieces) {
    const std::optional<LineTracer::Piece> piece = line.next();
    if (!piece) break;
    found.total = (*totals_)[piece->material];
    if (found.total > threshold_) return found;
    found.distance += piece->length;
    // Mirrors that the line has passed turn the normal too.
    for (int axis = 0; axis < 3; ++axis) {
      const bool is_mirrored = piece->ray.direction[axis] * direction[axis] < 0;
      found.normal[axis] = is_mirrored ? -piece->normal[axis] : piece->normal[axis];
    }
  }
  return {};
}

double GapProbe::clear_length(const Vector3& point, const Vector3& direction) const {
  return std::min({wall(point, direction).distance,
                   Ray::from(point, direction).intersect_box(bounds_).exit, limit_});
}

Vector3 GapProbe::longest_chord(const Vector3& point, Random& random) const {
  // Each trial strays less far from the best, from three times its length down to a hundredth.
  constexpr int trials = 80;
  Vector3 best{1, 0, 0};
  double longest = 0;
  for (int i = 0; i < trials; ++i) {
    Vector3 trial = advance_point(best, isotropic(random), 3 * std::pow(0.93, i));
    for (int axis = 0; axis < 3; ++axis) trial[axis] *= model_->grid.active[axis] ? 1 : 0;
    trial = unit_vector(trial);
    const double length = clear_length(point, trial) + clear_length(point, scaled(trial, -1));
    if (length > longest) best = trial;
    longest = std::max(longest, length);
  }
  return best;
}

std::optional<mc::Duct> GapProbe::fit(const Vector3& point, const Vector3& axis,
                                      const Vector3& narrow, double slack) const {
  double varying = 0;
  for (int i = 0; i < 3; ++i) varying += model_->grid.active[i] ? axis[i] * axis[i] : 0;
  // A duct does not run along an axis that the mesh omits.
  if (varying < 0.99) return std::nullopt;
  mc::Duct duct{.along = axis, .across = {cross(narrow, axis), narrow}};
  Vector3 middle = point;
  double total = 0;
  // The narrow way is measured again once the middle has been centred both ways.
  for (const int i : {1, 0, 1}) {
    const Wall high = wall(middle, duct.across[i]);
    const Wall low = wall(middle, scaled(duct.across[i], -1));
    const double above = std::min(high.distance, limit_);
    const double below = std::min(low.distance, limit_);
    duct.half_widths[i] = 0.5 * slack * (above + below);
    total = std::max({total, high.total, low.total});
    if (high.distance + low.distance == unbounded) {
      duct.half_widths[i] = limit_;
      continue;
    }
    // The middle of a duct that a mirror halves lies on that mirror, and must stay inside it.
    const Vector3 step = scaled(duct.across[i], 0.5 * (above - below));
    const double room = Ray::from(middle, step).intersect_box(bounds_).exit;
    middle = advance_point(middle, step, std::min(room * (1 - 1e-6), 1.0));
  }
  if (duct.half_widths[0] < 0.99 * duct.half_widths[1]) {
    std::swap(duct.half_widths[0], duct.half_widths[1]);
    std::swap(duct.across[0], duct.across[1]);
  }
  if (!(duct.half_widths[1] > 1e-7 * limit_ && total > 0)) return std::nullopt;
  const double back = walled_length(middle, scaled(axis, -1), duct);
  duct.length = back + walled_length(middle, axis, duct);
  duct.entrance = advance_point(middle, axis, -back);
  duct.wall_free_path = 1 / total;
  // Beside walls of less than two mean free paths along it, a gap hardly matters.
  if (duct.length < min_aspect * 2 * duct.half_widths[1] / slack || duct.length * total < 2)
    return std::nullopt;
  return duct;
}

std::optional<Vector3> GapProbe::point_past_junction(const mc::Duct& duct) const {
  constexpr int stations = 7;
  std::array<std::pair<double, Vector3>, stations> widths{};
  for (int i = 0; i < stations; ++i) {
    const Vector3 point =
        advance_point(duct.entrance, duct.along, duct.length * (i + 0.5) / stations);
    widths[i] = {
        wall(point, duct.across[0]).distance + wall(point, scaled(duct.across[0], -1)).distance,
        point};
  }
  std::ranges::sort(widths);
  const auto& [width, point] = widths[stations / 2];
  return opening_ratio * width < 2 * duct.half_widths[0] ? std::optional(point) : std::nullopt;
}

double GapProbe::walled_length(const Vector3& middle, const Vector3& direction,
                               const mc::Duct& duct) const {
  const double clear = clear_length(middle, direction);
  const double width = 2 * duct.half_widths[1];
  const auto is_narrow = [&](double distance) {
    const Vector3 point = advance_point(middle, direction, distance);
    return wall(point, duct.across[1]).distance + wall(point, scaled(duct.across[1], -1)).distance <
           opening_ratio * width;
  };
  // The search steps over up to two open places in a row, and then bisects the last step.
  const double step = std::max(width, clear / 64);
  double narrow = 0;
  for (double distance = step; distance < clear && distance < narrow + 3.5 * step; distance += step)
    narrow = is_narrow(distance) ? distance : narrow;
  double open = std::min(narrow + step, clear);
  for (int i = 0; i < 6; ++i) {
    const double between = 0.5 * (narrow + open);
    (is_narrow(between) ? narrow : open) = between;
  }
  return open;
}

}  // namespace quintet::coupling
