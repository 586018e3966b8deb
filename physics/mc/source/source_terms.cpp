// Covers each source with boxes that fit it closely enough for rejection sampling, and computes the
// emitting volume in each.

#include "physics/mc/source/source_terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "physics/common/read/values.hpp"
#include "physics/common/uniform_axes.hpp"
#include "physics/mc/geometry/bvh.hpp"
#include "physics/mc/source/limits.hpp"

namespace quintet::mc {
namespace {

using Axes = std::array<bool, 3>;

/// A subvolume is one of the boxes that cover a source. Bisection stops once there are this many.
constexpr std::size_t max_subvolumes = 4096;

/// Whether each region holds any of the flagged `materials`, directly or in its lattices.
std::vector<bool> regions_holding(const Geometry& geometry, const std::vector<char>& materials) {
  std::vector<bool> holds;
  // A part (a universe) comes after all those in its lattices, so one pass is enough.
  std::vector<bool> part_holds;
  for (const Part& part : geometry.parts) {
    bool any = false;
    for (int i = 0; i < part.region_count; ++i) {
      const Region& region = geometry.regions[part.first_region + i];
      bool found = region.lattice < 0 && materials[region.material] != 0;
      if (region.lattice >= 0) {
        const Lattice& lattice = geometry.lattices[region.lattice];
        const auto first = geometry.entries.begin() + lattice.first_entry;
        found = std::any_of(first, first + lattice.size(),
                            [&](const LatticeEntry& entry) { return part_holds[entry.part]; });
      }
      holds.push_back(found);
      any = any || found;
    }
    part_holds.push_back(any);
  }
  return holds;
}

bool is_empty(const Box& box) {
  return box.width(0) < 0 || box.width(1) < 0 || box.width(2) < 0;
}

/// The bounding boxes of the model's regions that hold any of the flagged `materials`.
std::vector<Box> boxes_holding(const Geometry& geometry, const std::vector<char>& materials) {
  const std::vector<bool> holds = regions_holding(geometry, materials);
  std::vector<Box> boxes;
  for (std::size_t i = geometry.root().first_region; i < geometry.regions.size(); ++i) {
    const Box box =
        geometry.regions[i].shape.bounding_box().intersection(geometry.domain.bounding_box());
    if (holds[i] && !is_empty(box)) boxes.push_back(box);
  }
  return boxes;
}

bool are_apart(const std::vector<Box>& boxes) {
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Box shared = boxes[i].intersection(boxes[j]);
      if (shared.width(0) > 0 && shared.width(1) > 0 && shared.width(2) > 0) return false;
    }
  }
  return true;
}

/// Boxes that do not overlap, and together contain all of a source.
std::vector<Box> bounds_of(const Model& model, const SourceTerm& source_term) {
  const Geometry& geometry = model.geometry;
  Box bounds = source_term.source.shape.bounding_box();
  if (source_term.source.region >= 0) {
    const Region& region =
        geometry.regions[geometry.root().first_region + source_term.source.region];
    bounds = bounds.intersection(region.shape.bounding_box());
  }
  if (source_term.materials.empty() || source_term.materials[geometry.void_material] != 0)
    return {bounds};
  std::vector<Box> boxes = boxes_holding(geometry, source_term.materials);
  if (boxes.size() > max_subvolumes || !are_apart(boxes)) {
    boxes = {std::accumulate(boxes.begin(), boxes.end(), boxes.front(), bounding_union)};
  }
  for (Box& box : boxes) box = box.intersection(bounds);
  return boxes;
}

/// Bisects each subvolume along those of the flagged axes on which it has a width. Returns whether
/// any was bisected.
bool halve(std::vector<SourceTerm::Subvolume>& subvolumes, const Axes& axes) {
  const std::size_t before = subvolumes.size();
  for (int axis = 0; axis < 3; ++axis) {
    if (!axes[axis] || subvolumes.empty() || subvolumes.front().box.width(axis) == 0) continue;
    for (std::size_t i = 0, count = subvolumes.size(); i < count; ++i) {
      subvolumes.push_back(subvolumes[i]);
      subvolumes[i].box.high[axis] = subvolumes.back().box.low[axis] =
          subvolumes[i].box.centre()[axis];
    }
  }
  return subvolumes.size() > before;
}

/// Computes the emitting volume of each subvolume, and drops the empty ones. Returns the emitting
/// share of the boxes that remain, which is the efficiency of the rejection sampling.
double compute_source_volumes(SourceTerm& source_term, const VolumeCalculator& volume_calculator) {
  const Source& source = source_term.source;
  double volume = 0;
  double boxes = 0;
  for (SourceTerm::Subvolume& subvolume : source_term.subvolumes) {
    subvolume.volume = 0;
    if (source_term.materials.empty() && !source_term.paths && source.region < 0) {
      subvolume.volume = volume_calculator.volume(subvolume.box, source.shape);
    } else {
      volume_calculator.for_each_fill(
          subvolume.box, source.shape, [&](const Fill& fill, double part) {
            if (source.region >= 0 && fill.region != source.region) return;
            if (source_term.paths && (*source_term.paths)[fill.lattice_cell] == 0) return;
            if (source_term.materials.empty() || source_term.materials[fill.material] != 0)
              subvolume.volume += part;
          });
    }
    subvolume.fill = subvolume.volume / VolumeCalculator::size(subvolume.box);
    volume += subvolume.volume;
    if (subvolume.volume > 0) boxes += VolumeCalculator::size(subvolume.box);
  }
  std::erase_if(source_term.subvolumes,
                [](const SourceTerm::Subvolume& subvolume) { return subvolume.volume == 0; });
  return boxes > 0 ? volume / boxes : 1;
}

Box finite_box(const Box& bounds, const Source& source, const VolumeCalculator& volume_calculator) {
  if (const std::optional<Box> box = volume_calculator.box_around(Shape::box(bounds))) return *box;
  throw InputError(source.where,
                   fmt::format("the source '{}' has no end; give it a finite shape, or "
                               "add a `domain` or a `mesh`",
                               source.name));
}

/// Bisects the boxes until they can resolve a strength that varies in space, and until at least 2%
/// of the points sampled in them are accepted.
void make_subvolumes(SourceTerm& source_term, const std::vector<Box>& bounds,
                     const VolumeCalculator& volume_calculator) {
  const Source& source = source_term.source;
  Axes profiled{};
  for (int axis = 0; axis < 3; ++axis) {
    profiled[axis] = std::ranges::any_of(source.strength, [&](const Expression& strength) {
      return strength.depends_on(static_cast<Variable>(axis));
    });
  }
  for (const Box& box : bounds) {
    if (!is_empty(box))
      source_term.subvolumes.push_back({finite_box(box, source, volume_calculator)});
  }
  // Each group has a strength and bins of its own, so with many groups there are fewer boxes.
  const std::size_t wanted = std::min<std::size_t>(max_subvolumes, 65536 / source.strength.size());
  while (source_term.subvolumes.size() < wanted && halve(source_term.subvolumes, profiled)) {
  }
  while (compute_source_volumes(source_term, volume_calculator) < 0.02 &&
         source_term.subvolumes.size() < wanted &&
         halve(source_term.subvolumes, {true, true, true})) {
  }
  // A sliver that the cut has left would take too many attempts to hit.
  double total = 0;
  for (const SourceTerm::Subvolume& subvolume : source_term.subvolumes) total += subvolume.volume;
  // It is dropped if it fills less than 1e-5 of its box, and is less than 1e-7 of the source.
  std::erase_if(source_term.subvolumes, [&](const SourceTerm::Subvolume& subvolume) {
    return subvolume.volume < 1e-5 * std::min(VolumeCalculator::size(subvolume.box), 1e-2 * total);
  });
  if (source_term.subvolumes.empty()) {
    throw InputError(source.where, fmt::format("the source '{}' has no volume inside the domain; "
                                               "check its shape, material and region",
                                               source.name));
  }
  if (!source.is_total_rate) return;
  for (SourceTerm::Subvolume& subvolume : source_term.subvolumes) subvolume.volume /= total;
}

/// Volumes in a general geometry are slow to find, and a total rate needs none if rejection in one
/// box does well. Returns whether it has given the source that box.
bool skips_volumes(const Model& model, SourceTerm& source_term,
                   const VolumeCalculator& volume_calculator) {
  if (!model.geometry.csg || !source_term.source.is_total_rate) return false;
  std::vector<Box> boxes = bounds_of(model, source_term);
  std::erase_if(boxes, is_empty);
  if (boxes.empty()) return false;
  const Box all = std::accumulate(boxes.begin(), boxes.end(), boxes.front(), bounding_union);
  source_term.subvolumes = {{finite_box(all, source_term.source, volume_calculator), 1}};
  if (is_found_by_rejection(model, source_term, /*attempts=*/100)) return true;
  source_term.subvolumes.clear();
  return false;
}

/// Prepares a source that places its own sites, and makes sure that enough of them are accepted.
void place_sites(const Model& model, SourceTerm& source_term) {
  const Source& source = source_term.source;
  const SourceLaws& laws = *source.laws;
  const Vector3 middle =
      laws.position ? position_bounds(*laws.position).centre() : laws.sites.front().position;
  source_term.subvolumes = {{{middle, middle}, 1}};
  if (is_found_by_rejection(model, source_term, /*attempts=*/10'000)) return;
  throw InputError(
      source.where,
      fmt::format("fewer than 1 in 10,000 sites of the source '{}' lie in the geometry{}; check "
                  "where they are, and fit its `{}` more closely",
                  source.name,
                  laws.entry->has("only") || source.material >= 0 || source.region >= 0 ||
                          source.shape != Shape()
                      ? " and within the source's limits"
                      : "",
                  laws.position ? "position" : "file"));
}

}  // namespace

std::vector<SourceTerm> deck_source_terms(const Model& model, const std::vector<char>& fissile,
                                          bool needs_fills,
                                          const VolumeCalculator& volume_calculator) {
  std::vector<SourceTerm> source_terms;
  source_terms.reserve(model.sources.size());
  for (const Source& source : model.sources) source_terms.push_back({.source = source});
  confine_sources(model, fissile, source_terms);
  for (SourceTerm& source_term : source_terms) {
    const Source& source = source_term.source;
    if (source.point) {
      if (model.geometry.locate(*source.point).region == Fill::outside) {
        throw InputError(
            source.where,
            fmt::format("the source '{}' lies in no cell; move it into one", source.name));
      }
      source_term.subvolumes = {{{*source.point, *source.point}, 1}};
    } else if (source.laws && source.laws->places_sites()) {
      place_sites(model, source_term);
    } else if (needs_fills || !skips_volumes(model, source_term, volume_calculator)) {
      make_subvolumes(source_term, bounds_of(model, source_term), volume_calculator);
    }
  }
  return source_terms;
}

std::vector<SourceTerm> boundary_source_terms(const Model& model,
                                              const VolumeCalculator& volume_calculator) {
  std::vector<SourceTerm> source_terms;
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const Boundary& boundary = model.boundaries[axis][face % 2];
    if (boundary.kind != BoundaryKind::incoming) continue;
    SourceTerm& source_term = source_terms.emplace_back(SourceTerm{.face = face});
    source_term.source.name = boundary.entry->path();
    source_term.source.where = boundary.where;
    // An isotropic scalar flux phi beyond the face gives an incoming current of phi / 4.
    for (const Expression& flux : boundary.flux)
      source_term.source.strength.push_back(flux.times(0.25));
    Box bounds = model.geometry.domain.bounds;
    bounds.low[axis] = bounds.high[axis] = (face % 2 == 0 ? bounds.low : bounds.high)[axis];
    make_subvolumes(source_term, {bounds}, volume_calculator);
  }
  return source_terms;
}

SourceTerm initial_flux_source_term(const Model& model, const VolumeCalculator& volume_calculator,
                                    const deck::Value& flux) {
  read::check_group_count(flux, model.groups);
  SourceTerm source_term{
      .source = {.name = flux.path(), .where = flux.where(), .strength = read::fields(flux, model)},
      .is_initial_flux = true};
  make_subvolumes(source_term, {Box{}}, volume_calculator);
  return source_term;
}

SourceTerm fission_guess_source_term(const Model& model, const std::vector<char>& fissile,
                                     const Location& where) {
  SourceTerm source_term{.source = {.name = "the first guess", .where = where},
                         .materials = fissile,
                         .is_guess = true};
  if (model.has_continuous_energy()) {
    source_term.source.strength = {Expression(1)};
    // The Watt spectrum of the thermal fission of uranium 235, with a in eV and b in 1/eV.
    source_term.source.energy = Spectrum{.kind = Spectrum::Kind::watt, .a = 0.988e6, .b = 2.249e-6};
  } else if (const auto first = std::ranges::find_if(model.materials, &Material::is_fissile);
             first != model.materials.end()) {
    for (const double share : first->chi) source_term.source.strength.emplace_back(share);
  }
  for (Box box : boxes_holding(model.geometry, fissile)) {
    // Along an infinite axis any position will do for a first guess.
    for (int axis = 0; axis < 3; ++axis) {
      if (box.width(axis) < unbounded) continue;
      const double middle = std::clamp(0.0, box.low[axis] + 1, box.high[axis] - 1);
      const double reach = geometry_varies_along(model.geometry, axis) ? 1 : 0;
      box.low[axis] = middle - reach;
      box.high[axis] = middle + reach;
    }
    source_term.subvolumes.push_back({box, VolumeCalculator::size(box)});
  }
  return source_term;
}

}  // namespace quintet::mc
