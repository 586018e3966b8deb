#include "physics/coupling/duct_search.hpp"

#include <algorithm>
#include <cmath>

#include "physics/coupling/gap_probe.hpp"
#include "physics/coupling/line_tracer.hpp"

namespace quintet::coupling {
namespace {

constexpr std::size_t max_ducts = 400;
/// The search starts from so many points in each thin region, and from at most so many on at most
/// so many random lines.
constexpr int points_in_region = 8;
constexpr std::size_t max_points_on_lines = 4000;
constexpr int max_search_lines = 20'000;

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
    for (int j = 0; j < points_in_region; ++j) points.push_back(random_point_in(box, random));
  }
  const std::size_t enough = points.size() + max_points_on_lines;
  for (int i = 0; i < max_search_lines && points.size() < enough; ++i) {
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
