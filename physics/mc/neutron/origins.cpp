#include "physics/mc/neutron/origins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "physics/common/read/values.hpp"
#include "physics/common/uniform_axes.hpp"
#include "physics/mc/geometry/stack.hpp"

namespace quintet::mc {
namespace {

using Axes = std::array<bool, 3>;

constexpr std::size_t most_rooms = 4096;

/// Whether each region holds any of some materials, in its lattices too.
std::vector<bool> regions_holding(const Geometry& geometry, const std::vector<char>& materials) {
  std::vector<bool> holds;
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

/// The boxes around the model's regions that hold any of some materials.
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

/// Boxes that do not overlap, and hold all of a source between them.
std::vector<Box> bounds_of(const Model& model, const Origin& origin) {
  const Geometry& geometry = model.geometry;
  Box bounds = origin.source.shape.bounding_box();
  if (origin.source.region >= 0) {
    const Region& region = geometry.regions[geometry.root().first_region + origin.source.region];
    bounds = bounds.intersection(region.shape.bounding_box());
  }
  if (origin.materials.empty() || origin.materials[geometry.void_material] != 0) return {bounds};
  std::vector<Box> boxes = boxes_holding(geometry, origin.materials);
  if (boxes.size() > most_rooms || !are_apart(boxes)) {
    boxes = {std::accumulate(boxes.begin(), boxes.end(), boxes.front(), joined)};
  }
  for (Box& box : boxes) box = box.intersection(bounds);
  return boxes;
}

/// Halves each room along those of the axes on which it has a width. Returns whether there are any.
bool halve(std::vector<Origin::Room>& rooms, const Axes& axes) {
  const std::size_t before = rooms.size();
  for (int axis = 0; axis < 3; ++axis) {
    if (!axes[axis] || rooms.empty() || rooms.front().box.width(axis) == 0) continue;
    for (std::size_t i = 0, count = rooms.size(); i < count; ++i) {
      rooms.push_back(rooms[i]);
      rooms[i].box.high[axis] = rooms.back().box.low[axis] = rooms[i].box.centre()[axis];
    }
  }
  return rooms.size() > before;
}

/// Drops the empty rooms, and returns the share of the others' boxes that emits.
double measure_rooms(Origin& origin, const Measure& measure) {
  const Source& source = origin.source;
  double volume = 0;
  double boxes = 0;
  for (Origin::Room& room : origin.rooms) {
    room.volume = 0;
    if (origin.materials.empty() && source.region < 0) {
      room.volume = measure.volume(room.box, source.shape);
    } else {
      measure.by_fill(room.box, source.shape, [&](const Fill& fill, double part) {
        if (source.region >= 0 && fill.region != source.region) return;
        if (origin.materials.empty() || origin.materials[fill.material] != 0) room.volume += part;
      });
    }
    room.fill = room.volume / Measure::size(room.box);
    volume += room.volume;
    if (room.volume > 0) boxes += Measure::size(room.box);
  }
  std::erase_if(origin.rooms, [](const Origin::Room& room) { return room.volume == 0; });
  return boxes > 0 ? volume / boxes : 1;
}

Box finite_box(const Box& bounds, const Source& source, const Measure& measure) {
  if (const std::optional<Box> box = measure.box_around(Shape::box(bounds))) return *box;
  throw InputError(source.where,
                   fmt::format("the source '{}' has no end; give it a finite shape, or "
                               "add a `domain` or a `mesh`",
                               source.name));
}

/// Cuts finely enough to see a profile, and that few of the points drawn will miss.
void make_rooms(Origin& origin, const std::vector<Box>& bounds, const Measure& measure) {
  const Source& source = origin.source;
  Axes profiled{};
  for (int axis = 0; axis < 3; ++axis) {
    profiled[axis] = std::ranges::any_of(source.strength, [&](const Expression& strength) {
      return strength.depends_on(static_cast<Variable>(axis));
    });
  }
  for (const Box& box : bounds) {
    if (!is_empty(box)) origin.rooms.push_back({finite_box(box, source, measure)});
  }
  const std::size_t wanted = std::min<std::size_t>(most_rooms, 65536 / source.strength.size());
  while (origin.rooms.size() < wanted && halve(origin.rooms, profiled)) {
  }
  while (measure_rooms(origin, measure) < 0.02 && origin.rooms.size() < wanted &&
         halve(origin.rooms, {true, true, true})) {
  }
  // A sliver that the cut has left would take too many attempts to hit.
  double total = 0;
  for (const Origin::Room& room : origin.rooms) total += room.volume;
  std::erase_if(origin.rooms, [&](const Origin::Room& room) {
    return room.volume < 1e-5 * std::min(Measure::size(room.box), 1e-2 * total);
  });
  if (origin.rooms.empty()) {
    throw InputError(source.where, fmt::format("the source '{}' has no volume inside the domain; "
                                               "check its shape, material and region",
                                               source.name));
  }
  if (!source.is_total_rate) return;
  for (Origin::Room& room : origin.rooms) room.volume /= total;
}

}  // namespace

std::vector<Origin> source_origins(const Model& model, const Measure& measure) {
  std::vector<Origin> origins;
  for (const Source& source : model.sources) {
    Origin& origin = origins.emplace_back(Origin{.source = source});
    if (source.point) {
      origin.rooms = {{{*source.point, *source.point}, 1}};
      continue;
    }
    if (source.material >= 0) {
      origin.materials.resize(model.materials.size());
      origin.materials[source.material] = 1;
    }
    make_rooms(origin, bounds_of(model, origin), measure);
  }
  return origins;
}

std::vector<Origin> face_origins(const Model& model, const Measure& measure) {
  std::vector<Origin> origins;
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const Boundary& boundary = model.boundaries[axis][face % 2];
    if (boundary.kind != BoundaryKind::incoming) continue;
    Origin& origin = origins.emplace_back(Origin{.face = face});
    origin.source.name = boundary.entry->path();
    origin.source.where = boundary.where;
    for (const Expression& flux : boundary.flux) origin.source.strength.push_back(flux.times(0.25));
    Box bounds = model.geometry.domain.bounds;
    bounds.low[axis] = bounds.high[axis] = (face % 2 == 0 ? bounds.low : bounds.high)[axis];
    make_rooms(origin, {bounds}, measure);
  }
  return origins;
}

Origin initial_origin(const Model& model, const Measure& measure, const deck::Value& flux) {
  read::check_group_count(flux, model.groups);
  Origin origin{
      .source = {.name = flux.path(), .where = flux.where(), .strength = read::fields(flux, model)},
      .is_initial_flux = true};
  make_rooms(origin, {Box{}}, measure);
  return origin;
}

Origin guess_origin(const Model& model, const std::vector<char>& fissile, const Location& where) {
  Origin origin{.source = {.name = "the first guess", .where = where},
                .materials = fissile,
                .is_guess = true};
  if (model.has_continuous_energy()) {
    origin.source.strength = {Expression(1)};
    origin.source.energy = Spectrum{.kind = Spectrum::Kind::watt, .a = 0.988e6, .b = 2.249e-6};
  } else if (const auto first = std::ranges::find_if(model.materials, &Material::is_fissile);
             first != model.materials.end()) {
    for (const double share : first->chi) origin.source.strength.emplace_back(share);
  }
  for (Box box : boxes_holding(model.geometry, fissile)) {
    // Along an endless axis any place will do for a start.
    for (int axis = 0; axis < 3; ++axis) {
      if (box.width(axis) < unbounded) continue;
      const double middle = std::clamp(0.0, box.low[axis] + 1, box.high[axis] - 1);
      const double reach = geometry_varies_along(model.geometry, axis) ? 1 : 0;
      box.low[axis] = middle - reach;
      box.high[axis] = middle + reach;
    }
    origin.rooms.push_back({box, Measure::size(box)});
  }
  return origin;
}

}  // namespace quintet::mc
