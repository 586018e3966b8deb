#include "physics/coupling/duct_search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "physics/coupling/line_tracer.hpp"

namespace quintet::coupling {
namespace {

constexpr std::size_t max_ducts = 400;
/// A material is a wall to one whose cross section is this many times smaller.
constexpr double wall_contrast = 4;
/// A gap is a duct if it is this many times longer than it is narrow.
constexpr double min_aspect = 5;
/// A gap is less than so many mean free paths wide. A material of which the whole model is thinner
/// than that is no wall.
constexpr double transparent_depth = 0.3;
/// A gap has opened out where it is this many times as wide as the duct.
constexpr double opening_ratio = 1.8;

Vector3 unit_vector(const Vector3& vector) {
  return scaled(vector, 1 / norm(vector));
}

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

/// Fits a box to the gap in which a point lies.
class GapProbe {
 public:
  /// `totals` has each material's least total cross section in 1/cm, and `own` is that of the gap.
  GapProbe(const Model& model, const std::vector<double>& totals, double own)
      : model_(&model),
        totals_(&totals),
        bounds_(meshed_bounds(model)),
        limit_(meshed_diagonal(model)),
        threshold_(std::max(wall_contrast * own, transparent_depth / limit_)),
        own_(own) {}

  /// The ducts through a point: none, one, or for a slit two at right angles.
  [[nodiscard]] std::vector<mc::Duct> ducts_at(const Vector3& point, Random& random) const {
    Wall nearest;
    for (int i = 0; i < 12; ++i) nearest = std::min(nearest, wall(point, isotropic(random)));
    if (nearest.distance == unbounded) return {};
    const Vector3& narrow = nearest.normal;
    const double width = wall(point, narrow).distance + wall(point, scaled(narrow, -1)).distance;
    if (!(min_aspect * width < limit_ && own_ * width < transparent_depth)) return {};
    // The duct runs along both the nearest wall and the next that is not parallel to it.
    Wall side;
    for (int i = 0; i < 8; ++i) {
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

 private:
  struct Wall {
    double distance = unbounded;
    Vector3 normal{};
    double total = 0;

    bool operator<(const Wall& other) const { return distance < other.distance; }
  };

  /// The first wall in a direction. It is infinitely far if the line leaves the model.
  [[nodiscard]] Wall wall(const Vector3& point, const Vector3& direction) const {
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

  /// How far a line is free of walls within the domain's box.
  [[nodiscard]] double clear_length(const Vector3& point, const Vector3& direction) const {
    return std::min({wall(point, direction).distance,
                     Ray::from(point, direction).intersect_box(bounds_).exit, limit_});
  }

  /// The direction of the longest chord through a point, by a random search that narrows.
  [[nodiscard]] Vector3 longest_chord(const Vector3& point, Random& random) const {
    Vector3 best{1, 0, 0};
    double longest = 0;
    for (int i = 0; i < 80; ++i) {
      Vector3 trial = advance_point(best, isotropic(random), 3 * std::pow(0.93, i));
      for (int axis = 0; axis < 3; ++axis) trial[axis] *= model_->grid.active[axis] ? 1 : 0;
      trial = unit_vector(trial);
      const double length = clear_length(point, trial) + clear_length(point, scaled(trial, -1));
      if (length > longest) best = trial;
      longest = std::max(longest, length);
    }
    return best;
  }

  /// The box along `axis` whose sides are the walls around a point, times `slack`. It ends where
  /// the axis is blocked, or where the narrow way has opened out.
  [[nodiscard]] std::optional<mc::Duct> fit(const Vector3& point, const Vector3& axis,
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

  /// A box that is fitted at a bend or a crossing is as wide as the other leg is long, and would
  /// hide that leg. This gives a point of median width on its axis, if that is much narrower.
  [[nodiscard]] std::optional<Vector3> point_past_junction(const mc::Duct& duct) const {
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

  /// How far the gap stays narrow. A side opening, such as a bend or a crossing, does not end it.
  [[nodiscard]] double walled_length(const Vector3& middle, const Vector3& direction,
                                     const mc::Duct& duct) const {
    const double clear = clear_length(middle, direction);
    const double width = 2 * duct.half_widths[1];
    const auto is_narrow = [&](double distance) {
      const Vector3 point = advance_point(middle, direction, distance);
      return wall(point, duct.across[1]).distance +
                 wall(point, scaled(duct.across[1], -1)).distance <
             opening_ratio * width;
    };
    const double step = std::max(width, clear / 64);
    double narrow = 0;
    for (double distance = step; distance < clear && distance < narrow + 3.5 * step;
         distance += step)
      narrow = is_narrow(distance) ? distance : narrow;
    double open = std::min(narrow + step, clear);
    for (int i = 0; i < 6; ++i) {
      const double between = 0.5 * (narrow + open);
      (is_narrow(between) ? narrow : open) = between;
    }
    return open;
  }

  const Model* model_;
  const std::vector<double>* totals_;
  Box bounds_;
  double limit_;      ///< cm; nothing further away counts
  double threshold_;  ///< the cross section above which a material is a wall
  double own_;        ///< the cross section of the gap
};

Vector3 random_point_in(const Box& box, Random& random) {
  Vector3 point{};
  for (int axis = 0; axis < 3; ++axis) {
    if (box.width(axis) < unbounded) point[axis] = box.low[axis] + box.width(axis) * random();
  }
  return point;
}

/// Points that may lie in a gap: some in each region, however small, and one in each thin material
/// that random lines cross. Lines find a gap by its area, and so also one that no region describes.
std::vector<Vector3> gap_candidates(const Model& model, const std::vector<double>& totals,
                                    Random& random) {
  const Box bounds = meshed_bounds(model);
  const double limit = meshed_diagonal(model);
  const double thin = std::ranges::max(totals) / wall_contrast;
  std::vector<Vector3> points;
  for (std::size_t i = model.geometry.root().first_region; i < model.geometry.regions.size(); ++i) {
    const Region& region = model.geometry.regions[i];
    if (region.material < 0 || totals[region.material] >= thin) continue;
    const Box box = region.shape.bounding_box().intersection(bounds);
    for (int j = 0; j < 8; ++j) points.push_back(random_point_in(box, random));
  }
  const std::size_t enough = points.size() + 4000;
  for (int i = 0; i < 20'000 && points.size() < enough; ++i) {
    const Vector3 origin = random_point_in(bounds, random);
    LineTracer line(model, origin, isotropic(random));
    double flown = 0;
    for (auto piece = line.next(); piece && flown < limit; piece = line.next()) {
      if (flown > 0 && totals[piece->material] < thin && min_aspect * piece->length < limit)
        points.push_back(piece->ray.at(piece->length * (0.25 + 0.5 * random())));
      flown += piece->length;
    }
  }
  return points;
}

bool duct_holds(const mc::Duct& duct, const StructuredGrid& grid, const Vector3& point) {
  Vector3 offset = difference(point, duct.entrance);
  for (int axis = 0; axis < 3; ++axis) offset[axis] *= grid.active[axis] ? 1 : 0;
  const double along = dot(offset, duct.along);
  return along >= 0 && along <= duct.length &&
         std::abs(dot(offset, duct.across[0])) <= 1.01 * duct.half_widths[0] &&
         std::abs(dot(offset, duct.across[1])) <= 1.01 * duct.half_widths[1];
}

}  // namespace

std::vector<mc::Duct> find_ducts(const Model& model) {
  std::vector<mc::Duct> ducts;
  if (model.grid.dimensions() < 2) return ducts;
  std::vector<double> totals;
  for (const Material& material : model.materials)
    totals.push_back(std::ranges::min(material.total));
  Random random = Random::keyed(0, 0, 0);
  const Box bounds = meshed_bounds(model);
  for (const Vector3& point : gap_candidates(model, totals, random)) {
    const auto is_known = [&](const Vector3& place) {
      return [&model, place](const mc::Duct& duct) { return duct_holds(duct, model.grid, place); };
    };
    if (ducts.size() >= max_ducts) break;
    const Fill fill = model.geometry.locate(point);
    if (!bounds.contains(point) || fill.region == Fill::outside ||
        std::ranges::any_of(ducts, is_known(point)))
      continue;
    for (const mc::Duct& duct :
         GapProbe(model, totals, totals[fill.material]).ducts_at(point, random)) {
      // A point beside a known duct, as at its mouth, may lead to the same one.
      const auto repeats = [&](const mc::Duct& other) {
        return std::abs(dot(other.along, duct.along)) > 0.99 && other.length > 0.7 * duct.length &&
               is_known(advance_point(duct.entrance, duct.along, 0.5 * duct.length))(other);
      };
      if (std::ranges::none_of(ducts, repeats)) ducts.push_back(duct);
    }
  }
  return ducts;
}

std::vector<mc::Duct> ducts_around_tally(const Model& model, const std::vector<mc::Duct>& found) {
  const Tally& tally = model.tallies.front();
  if (model.grid.dimensions() < 3 || tally.place != TallyPlace::shape) return {};
  const Box box = tally.shape.bounding_box().intersection(meshed_bounds(model));
  const double side = 1.5 * std::max({box.width(0), box.width(1), box.width(2)});
  const Material& material = model.materials[model.geometry.locate(box.centre()).material];
  const double reach = std::min(meshed_diagonal(model), 1 / std::ranges::min(material.total));
  const auto holds = [&](const mc::Duct& duct) {
    return duct_holds(duct, model.grid, box.centre());
  };
  if (!(side < 0.1 * reach) || std::ranges::any_of(found, holds)) return {};
  std::vector<mc::Duct> ducts(3);
  for (int axis = 0; axis < 3; ++axis) {
    mc::Duct& duct = ducts[axis];
    duct = {.entrance = box.centre(),
            .length = 1.01 * side,
            .half_widths = {0.5 * side, 0.5 * side},
            .wall_free_path = side};
    duct.entrance[axis] -= 0.5 * duct.length;
    duct.along[axis] = duct.across[0][(axis + 1) % 3] = duct.across[1][(axis + 2) % 3] = 1;
  }
  return ducts;
}

}  // namespace quintet::coupling
