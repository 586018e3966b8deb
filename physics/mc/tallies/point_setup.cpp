#include "physics/mc/tallies/point_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "physics/common/read/sections.hpp"
#include "physics/common/uniform_axes.hpp"
#include "physics/mc/source/limits.hpp"
#include "physics/mc/source/point_view.hpp"
#include "physics/mc/tallies/tally_setup.hpp"

namespace quintet::mc {
namespace {

Images::Kind images_along(const Model& model, const Box& bounds, int axis) {
  if (is_uniform_along(model, axis)) return Images::Kind::uniform;
  const auto& [low, high] = model.boundaries[axis];
  if (low.kind == BoundaryKind::periodic && bounds.width(axis) < unbounded)
    return Images::Kind::periodic;
  const bool has_low = low.kind == BoundaryKind::reflect && std::isfinite(bounds.low[axis]);
  const bool has_high = high.kind == BoundaryKind::reflect && std::isfinite(bounds.high[axis]);
  if (has_low && has_high) return Images::Kind::two_mirrors;
  if (has_low) return Images::Kind::low_mirror;
  return has_high ? Images::Kind::high_mirror : Images::Kind::open;
}

Images make_images(const Model& model) {
  Images images{.bounds = model.geometry.domain.bounding_box(), .dimensions = 0};
  for (int axis = 0; axis < 3; ++axis) {
    images.kinds[axis] = images_along(model, images.bounds, axis);
    if (images.is_uniform(axis)) continue;
    ++images.dimensions;
    if (const double width = images.bounds.width(axis); width < unbounded)
      images.size = std::max(images.size, width);
  }
  return images;
}

/// Whether a tally has a time bin that would see the source at no distance.
bool sees_emission(const Model& model, const Tally& tally, const Source& source) {
  if (tally.time_edges.empty() || (source.laws && source.laws->birth_time)) return true;
  // In a steady run, time is counted from each neutron's birth.
  const double start = model.time ? std::max(source.start, 0.0) : 0;
  const double end = model.time ? source.end : 0;
  return tally.time_edges.front() <= end && tally.time_edges.back() > start;
}

}  // namespace

void check_point_detectors(const Model& model) {
  const Images images = make_images(model);
  for (const Tally& tally : model.tallies) {
    if (tally.place != TallyPlace::points) continue;
    const auto refuse = [&](const std::string& problem) {
      throw InputError(tally.where, fmt::format("the tally '{}' {}", tally.name, problem));
    };
    read::refuse_general_boundary(model, fmt::format("the points of the tally '{}'", tally.name));
    if (std::ranges::count(tally.scores, Score::leakage) > 0)
      refuse("has points, out of which nothing leaks; give it a shape, or remove the score");
    for (const Source& source : model.sources) {
      for (std::size_t i = 0; source.laws && images.dimensions > 0 && i < tally.points.size();
           ++i) {
        const std::string problem = why_point_cannot_see(model, source, images, tally.points[i]);
        if (!problem.empty()) refuse(problem);
      }
      if (!source.point || images.dimensions == 0 || !sees_emission(model, tally, source)) continue;
      for (const Vector3& point : tally.points) {
        if (norm(images.offset(point, *source.point)) > 0) continue;
        refuse(fmt::format(
            "has a point on the source '{}', where the flux is infinite; move it, give the "
            "source a volume, or tally over one",
            source.name));
      }
    }
  }
}

PointDetectors make_point_detectors(const Model& model, const TallyLayout& layout,
                                    const NearFieldVariance& near_field, TableArena& arena) {
  std::vector<PointDetector> detectors;
  for (const Tally& tally : model.tallies) {
    if (tally.place != TallyPlace::points) continue;
    const TableView<TrackLengthTally> sets =
        arena.keep(make_score_sets(model, layout, tally, arena));
    for (int bin = 0; bin < tally.place_bins; ++bin) {
      const Vector3& point = tally.points[bin];
      detectors.push_back(
          {point, model.geometry.locate(point).material, bin, sets, near_field.offset_of(tally)});
    }
  }
  return {.detectors = arena.keep(detectors), .images = make_images(model)};
}

}  // namespace quintet::mc
