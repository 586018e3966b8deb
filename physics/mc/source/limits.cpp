#include "physics/mc/source/limits.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "mesh/csg/geometry.hpp"
#include "physics/common/read/names.hpp"
#include "physics/common/read/values.hpp"
#include "physics/mc/source/device_tables.hpp"

namespace quintet::mc {
namespace {

/// Whether each material may emit; empty if all may.
std::vector<char> emitting_materials(const Model& model, const Source& source,
                                     const deck::Value* only, const std::vector<char>& fissile) {
  std::vector<char> emits;
  const auto keep = [&](const std::vector<char>& kept) {
    emits.resize(kept.size(), 1);
    for (std::size_t i = 0; i < kept.size(); ++i) emits[i] = kept[i] != 0 ? emits[i] : '\0';
  };
  if (source.material >= 0) {
    emits.resize(model.materials.size());
    emits[source.material] = 1;
  }
  if (only == nullptr) return emits;
  if (only->has("fissile") && (*only)["fissile"].boolean()) keep(fissile);
  if (const deck::Value* list = only->find("materials")) {
    const std::vector<std::string> names = read::material_names(model);
    std::vector<char> listed(model.materials.size());
    for (const deck::Value& name : list->items())
      listed[read::index_of(name, names, "material")] = 1;
    keep(listed);
  }
  if (!emits.empty() && std::ranges::count(emits, 0) == std::ssize(emits))
    only->fail("leaves no material in which the source could emit; check which are fissile");
  return emits;
}

/// The ascending indices of the names in a list, which may be null.
std::vector<int> listed_in(const deck::Value* list, const read::Names& names) {
  std::vector<int> indices;
  if (list == nullptr) return indices;
  for (const deck::Value& name : list->items()) indices.push_back(names.at(name));
  std::ranges::sort(indices);
  return indices;
}

/// Whether each path passes through one of the cells and one of the universes. An empty list stands
/// for all.
std::vector<char> paths_through(const csg::Geometry& geometry, const std::vector<int>& cells,
                                const std::vector<int>& universes) {
  std::vector<char> passes(geometry.path_count);
  geometry.for_each_path([&](int path, std::span<const csg::Step> steps) {
    bool has_cell = cells.empty();
    bool has_universe = universes.empty();
    for (const csg::Step& step : steps) {
      has_cell = has_cell || std::ranges::binary_search(cells, step.cell);
      has_universe =
          has_universe || std::ranges::binary_search(universes, geometry.cells[step.cell].owner);
    }
    passes[path] = has_cell && has_universe ? 1 : 0;
  });
  return passes;
}

}  // namespace

void confine_sources(const Model& model, const std::vector<char>& fissile,
                     std::vector<SourceTerm>& source_terms) {
  const csg::Geometry* general = model.geometry.csg.get();
  // The many sources that stand for the cells of a mesh share these.
  std::optional<read::Names> cells;
  std::optional<read::Names> universes;
  std::map<std::array<std::vector<int>, 2>, std::shared_ptr<const std::vector<char>>> tables;
  for (SourceTerm& source_term : source_terms) {
    const Source& source = source_term.source;
    const deck::Value* only = source.laws ? source.laws->entry->find("only") : nullptr;
    source_term.materials = emitting_materials(model, source, only, fissile);
    if (only == nullptr || !(only->has("cells") || only->has("universes"))) continue;
    if (general == nullptr)
      only->fail(
          "names cells or universes, but the deck has no `cells`; use the source's `region`");
    if (!cells) cells.emplace("cell", general->cells);
    if (!universes) universes.emplace("universe", general->universes);
    const std::array lists{listed_in(only->find("cells"), *cells),
                           listed_in(only->find("universes"), *universes)};
    auto& table = tables[lists];
    if (!table)
      table = std::make_shared<std::vector<char>>(paths_through(*general, lists[0], lists[1]));
    source_term.paths = table;
  }
}

bool is_found_by_rejection(const Model& model, const SourceTerm& source_term, int attempts) {
  SourceTables tables;
  const DeviceSource source = tables.make(model, source_term, unbounded);
  const auto is_inside = [&](const Vector3& point) {
    const Geometry& geometry = model.geometry;
    if (!source.shape.contains(point) || !geometry.domain.contains(point)) return false;
    const Fill fill =
        geometry.csg ? source.fill_in(geometry.csg->tracer(), point) : geometry.locate(point);
    return fill.region != Fill::outside && source.accepts(fill);
  };
  constexpr int wanted = 10;
  Random random = Random::keyed(0, 0, 0);
  Vector3 point{};
  const SourceSite* site = nullptr;
  int found = 0;
  for (int attempt = 0; attempt < wanted * attempts && found < wanted; ++attempt) {
    if (source.try_position(source_term.subvolumes.front().box, is_inside, point, site, random))
      ++found;
  }
  return found == wanted;
}

Box position_bounds(const PositionLaw& law) {
  Box bounds = Box::empty();
  for (const Vector3& point : law.points) bounds.include(point);
  for (int axis = 0; axis < 3 && law.points.empty(); ++axis) {
    auto [low, high] = law.coordinates[axis].range();
    if (law.system != SourceCoordinates::cartesian) {
      const auto [least, greatest] = law.coordinates[0].range();
      const double radius = std::max(-least, greatest);
      const double along = law.frame[2][axis];
      const bool is_cylinder = law.system == SourceCoordinates::cylindrical;
      const auto [bottom, top] = is_cylinder ? law.coordinates[2].range() : std::array{0.0, 0.0};
      const double across = radius * (is_cylinder ? sine_of(along) : 1);
      low = std::min(bottom * along, top * along) - across;
      high = std::max(bottom * along, top * along) + across;
    }
    bounds.low[axis] = low;
    bounds.high[axis] = high;
  }
  return bounds.shifted(law.centre);
}

void refuse_source_keys(const Model& model, const std::vector<std::string>& keys,
                        const std::string& problem) {
  for (const Source& source : model.sources) {
    for (const std::string& key : keys) {
      if (source.laws && source.laws->entry->has(key)) (*source.laws->entry)[key].fail(problem);
    }
  }
}

}  // namespace quintet::mc
