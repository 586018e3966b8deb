#include "physics/common/read/region_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "mesh/geometry/overlay.hpp"
#include "physics/common/element_mesh_input.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

/// What is known of a region, in ascending order of visibility.
enum class Visibility : std::uint8_t { outside, covered, shown };

std::span<const Region> regions_of(const Geometry& geometry, const Part& part) {
  return std::span(geometry.regions).subspan(part.first_region, part.region_count);
}

/// Raises the visibility of the regions with the indices `members` to that which they have in the
/// parts of `domain` that lie in `boxes`.
void find_visibility(std::span<const Region> regions, const std::vector<std::size_t>& members,
                     const Shape& domain, const std::vector<Box>& boxes,
                     std::vector<Visibility>& found) {
  std::vector<Shape> shapes;
  shapes.reserve(members.size());
  for (const std::size_t member : members) shapes.push_back(regions[member].shape);
  Overlay overlay(shapes);
  for (const Box& box : boxes) {
    Shape within = domain;
    within.bounds = domain.bounds.intersection(box);
    for (std::size_t i = 0; i < members.size(); ++i) {
      Visibility& visibility = found[members[i]];
      if (visibility == Visibility::shown) continue;
      if (overlay.may_show(i, within)) {
        visibility = Visibility::shown;
      } else if (visibility == Visibility::outside && may_overlap(shapes[i], within)) {
        visibility = Visibility::covered;
      }
    }
  }
}

std::vector<Visibility> visibility_in(std::span<const Region> regions, const Shape& domain) {
  std::vector<std::size_t> all;
  all.reserve(regions.size());
  for (std::size_t i = 0; i < regions.size(); ++i) all.push_back(i);
  std::vector found(regions.size(), Visibility::outside);
  find_visibility(regions, all, domain, {Box()}, found);
  return found;
}

/// On an unstructured mesh, each zone has its own list of the regions that may fill it.
std::vector<Visibility> visibility_in_zones(std::span<const Region> regions, const Model& model) {
  std::vector found(regions.size(), Visibility::outside);
  const ElementMeshInput& mesh = *model.elements;
  for (std::size_t zone = 0; zone < mesh.zones.size(); ++zone) {
    std::vector<std::size_t> members;
    for (std::size_t i = 0; i < regions.size(); ++i) {
      const int volume = model.region_volumes[i];
      if (volume < 0 || std::ranges::count(mesh.zones[zone], volume) > 0) members.push_back(i);
    }
    find_visibility(regions, members, model.geometry.domain, mesh.zone_boxes[zone], found);
  }
  return found;
}

/// Whether the first region only fills any gaps that the others may leave. Such a region is void,
/// or is of a material that the model has elsewhere, or lies under a lattice; nothing is lost if
/// there turns out to be no gap.
bool is_background(const Value& entry, std::span<const Region> regions, const Shape& domain,
                   const Geometry& geometry) {
  const Region& first = regions.front();
  if (first.material < 0 || entry.has("volume")) return false;
  if (first.shape != Shape() && first.shape != domain) return false;
  return first.material == geometry.void_material ||
         std::ranges::count(geometry.regions, first.material, &Region::material) > 1 ||
         std::ranges::any_of(regions, [](const Region& region) { return region.lattice >= 0; });
}

void warn_of_unseen(const Value& list, const Part& part, const Shape& domain,
                    const std::vector<Visibility>& found, const char* container, Model& model) {
  const std::span<const Region> regions = regions_of(model.geometry, part);
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i] == Visibility::outside) {
      warn(model, list.at(i), fmt::format("lies outside {}", container));
    }
    if (found[i] != Visibility::covered) continue;
    if (i == 0 && is_background(list.at(0), regions, domain, model.geometry)) continue;
    warn(model, list.at(i),
         "shows nowhere, because later regions cover all of it; the later region wins, so list the "
         "outer ones first");
  }
}

/// Returns the smallest box about a part's origin that holds every lattice cell that it fills.
Box cells_filled_by(const Geometry& geometry, int part) {
  Box around = Box::empty();
  for (const Lattice& lattice : geometry.lattices) {
    const auto entries = std::span(geometry.entries).subspan(lattice.first_entry, lattice.size());
    if (std::ranges::find(entries, part, &LatticeEntry::part) == entries.end()) continue;
    Vector3 half = scaled(lattice.pitch, 0.5);
    std::ranges::replace(half, 0.0, unbounded);
    around.include(half);
    around.include(scaled(half, -1));
  }
  return around;
}

/// Whether the domain cuts off a part of a region that its author drew. A shape that has no end in
/// some direction is meant to be cut there, and so are the corners of a lattice.
bool is_cut_off(const Region& region, const Model& model) {
  constexpr double tolerance = 1e-9;  // above the margin by which a lattice is widened
  const Shape& domain = model.geometry.domain;
  const Box limits = domain.bounding_box();
  Box box = region.shape.bounding_box();
  for (int axis = 0; axis < 3; ++axis) {
    const std::array beyond{limits.low[axis] - box.low[axis], box.high[axis] - limits.high[axis]};
    for (const int side : {0, 1}) {
      const BoundaryKind kind = model.boundaries[axis][side].kind;
      const bool is_open = kind == BoundaryKind::vacuum || kind == BoundaryKind::incoming;
      const double margin = tolerance * std::min(limits.width(axis), box.width(axis));
      if (is_open && std::isfinite(beyond.at(side)) && beyond.at(side) > margin) return true;
    }
    if (box.width(axis) < unbounded) continue;
    box.low[axis] = box.high[axis] = std::clamp(domain.centre[axis], box.low[axis], box.high[axis]);
  }
  return region.lattice < 0 &&
         protrusion(region.shape, box, domain) > tolerance * (norm(domain.centre) + domain.radius);
}

}  // namespace

void warn_of_hidden_regions(const Value& regions, Model& model) {
  const Geometry& geometry = model.geometry;
  const std::span<const Region> members = regions_of(geometry, geometry.root());
  warn_of_unseen(regions, geometry.root(), geometry.domain,
                 model.elements ? visibility_in_zones(members, model)
                                : visibility_in(members, geometry.domain),
                 "the domain, so it has no effect; check its position, and that a bare length is "
                 "meant in cm",
                 model);
}

void warn_of_hidden_regions_in_part(const Value& regions, int part, Model& model) {
  const Geometry& geometry = model.geometry;
  const Shape cell = Shape::box(cells_filled_by(geometry, part));
  if (cell.bounds == Box::empty()) return;
  warn_of_unseen(regions, geometry.parts[part], cell,
                 visibility_in(regions_of(geometry, geometry.parts[part]), cell),
                 "its lattice cell, so it has no effect; a part's origin is the centre of the cell",
                 model);
}

void warn_of_regions_beyond_first(const Value& deck, Model& model) {
  if (model.has_mesh || deck.has("domain") || !deck.has("regions")) return;
  const std::span<const Region> regions = regions_of(model.geometry, model.geometry.root());
  for (std::size_t i = 1; i < regions.size(); ++i) {
    if (!is_cut_off(regions[i], model)) continue;
    warn(model, deck["regions"].at(i),
         "reaches outside the first region, which is the domain, and is cut off there; list the "
         "outermost region first, or give `domain`");
  }
}

}  // namespace quintet::read
