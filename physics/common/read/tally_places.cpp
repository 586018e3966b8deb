// The filters of a tally that sort by what fills space, and by the surfaces that are crossed.

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include "mesh/csg/geometry.hpp"
#include "physics/common/read/names.hpp"
#include "physics/common/read/tally_filters.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

TallyFilter material_filter(FilterKind kind, const Value& list, const Model& model) {
  const std::vector<std::string> names = material_names(model);
  TallyFilter filter{.kind = kind, .axis = {list.key()}, .bins_of = std::vector(names.size(), -1)};
  for (const Value& group : list.items()) {
    std::string label;
    int material = -1;
    for (const Value& name : group.items()) {
      material = index_of(name, names, "material");
      if (filter.bins_of[material] >= 0) name.fail("is listed twice; keep one");
      filter.bins_of[material] = filter.bins();
      label += (label.empty() ? "" : " + ") + name.text();
    }
    filter.axis.labels.push_back(label);
    filter.material_of_bin.push_back(group.size() == 1 ? material : -1);
  }
  return filter;
}

TallyFilter region_filter(const Value& list, const Model& model) {
  TallyFilter filter = listed_filter(FilterKind::place, list, [&](const Value& name) {
    return index_of(name, model.region_names, "region");
  });
  filter.number = FillNumber::region;
  return filter;
}

/// The filter of the key `by`, whose bins the tally has as its places.
TallyFilter filter_of_all(const Model& model, const Tally& tally, TallyFilters& filters) {
  TallyResult places = blank_result(model, {.place = tally.place, .place_bins = tally.place_bins},
                                    /*score=*/"", /*unit=*/"", /*time_unit=*/"");
  filters.lattice_cells = std::move(places.lattice_cells);
  // The first three of TallyPlace are in the order of FillNumber.
  TallyFilter filter{.axis = std::move(places.axes.front()),
                     .bins_of = std::vector<int>(tally.place_bins),
                     .number = static_cast<FillNumber>(tally.place)};
  std::iota(filter.bins_of.begin(), filter.bins_of.end(), 0);
  if (tally.place == TallyPlace::material) filter.material_of_bin = filter.bins_of;
  return filter;
}

/// Leaves in TallyFilters::materials only those that a bin of `filter` may hold.
void confine_materials(const TallyFilter& filter, std::vector<char>& materials) {
  const std::vector<int>& own = filter.material_of_bin;
  if (filter.kind != FilterKind::place || own.empty() || std::ranges::min(own) < 0) return;
  std::vector<char> kept(materials.size());
  for (const int material : own) kept[material] = materials[material];
  materials = std::move(kept);
}

const csg::Geometry& cells_for(const Value& key, const Model& model) {
  if (!model.geometry.csg)
    key.fail("needs a deck with `cells`; with `regions`, tally by material or region");
  return *model.geometry.csg;
}

/// Calls `visit(path, cell, instance, material)` for each level of each path, with the material at
/// the path's end. The instance is -1 in a lattice's outer universe, which has no end of copies.
void for_each_level(const csg::Geometry& geometry,
                    const std::function<void(int, int, int, int)>& visit) {
  std::vector<int> counts(geometry.cells.size());
  std::vector<csg::Step> last;
  geometry.for_each_path([&](int path, std::span<const csg::Step> steps) {
    const std::vector<int>& materials = geometry.cells[steps.back().cell].materials;
    const int material =
        materials.size() == 1 ? materials.front() : geometry.tables.material_of_path[path];
    bool is_new = false;
    bool is_outer = false;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const csg::Step& step = steps[i];
      is_new = is_new || i >= last.size() || step.cell != last[i].cell;
      if (is_new && !is_outer) counts[step.cell] += 1;
      visit(path, step.cell, is_outer ? -1 : counts[step.cell] - 1, material);
      is_new = is_new || step.entry != last[i].entry;
      is_outer = is_outer || step.is_outer;
    }
    last.assign(steps.begin(), steps.end());
  });
}

/// Adds a filter that sorts by path. `bin_of(cell, instance)` is the bin of one level, or -1.
void add_path_filter(FilterKind kind, const Value& key, TallyAxis axis,
                     const csg::Geometry& geometry, const std::function<int(int, int)>& bin_of,
                     TallyFilters& filters) {
  TallyFilter filter{.kind = kind, .axis = std::move(axis), .number = FillNumber::lattice_cell};
  std::vector<int> counts(geometry.path_count);
  for_each_level(geometry, [&](int path, int cell, int instance, int /*material*/) {
    if (bin_of(cell, instance) >= 0) filter.width = std::max(filter.width, ++counts[path]);
  });
  if (1.0 * geometry.path_count * filter.width > max_tally_values) {
    key.fail(fmt::format(
        "the model's {} instances of cells are too many to sort; tally by `material` or `mesh`",
        geometry.path_count));
  }
  filter.bins_of.assign(counts.size() * filter.width, -1);
  constexpr int unseen = -2;
  filter.material_of_bin.assign(filter.bins(), unseen);
  std::vector<char> materials(filters.materials.size());
  for_each_level(geometry, [&](int path, int cell, int instance, int material) {
    const int bin = bin_of(cell, instance);
    if (bin < 0) return;
    filter.bins_of[path * filter.width + --counts[path]] = bin;
    int& only = filter.material_of_bin[bin];
    only = only == unseen || only == material ? material : -1;
    materials[material] = filters.materials[material];
  });
  std::ranges::replace(filter.material_of_bin, unseen, -1);
  if (kind == FilterKind::place) filters.materials = std::move(materials);
  filters.list.push_back(std::move(filter));
}

/// Adds the filter of a list of cells, or of universes.
void add_cell_filter(FilterKind kind, const Value* list, const Model& model,
                     TallyFilters& filters) {
  if (list == nullptr) return;
  const csg::Geometry& geometry = cells_for(*list, model);
  const bool is_by_universe = list->key() == "universe";
  const Names names =
      is_by_universe ? Names("universe", geometry.universes) : Names("cell", geometry.cells);
  const TallyFilter listed =
      listed_filter(kind, *list, [&](const Value& name) { return names.at(name); });
  const auto bin_of = [&](int cell, int /*instance*/) {
    const int number = is_by_universe ? geometry.cells[cell].owner : cell;
    return number < std::ssize(listed.bins_of) ? listed.bins_of[number] : -1;
  };
  add_path_filter(kind, *list, listed.axis, geometry, bin_of, filters);
}

void add_instance_filter(const Value& list, const Model& model, TallyFilters& filters) {
  const csg::Geometry& geometry = cells_for(list, model);
  std::vector<std::vector<int>> bins(geometry.cells.size());  // by cell, then instance
  for_each_level(geometry, [&](int /*path*/, int cell, int instance, int /*material*/) {
    if (instance == std::ssize(bins[cell])) bins[cell].push_back(-1);
  });
  const Names cells("cell", geometry.cells);
  TallyAxis axis{"instance"};
  for (const Value& item : list.items()) {
    const Value& name = item.is_map() ? item["cell"] : item;
    std::vector<int>& own = bins[cells.at(name)];
    const int first = item.is_map() ? item["instance"].integer() : 0;
    if (first >= std::ssize(own)) {
      item.fail(
          fmt::format("the cell '{}' has {} instance(s), which count from 0; those in a "
                      "lattice's `outer` do not count",
                      name.text(), own.size()));
    }
    for (int i = first; i < (item.is_map() ? first + 1 : std::ssize(own)); ++i) {
      if (own[i] >= 0) item.fail("is listed twice; keep one");
      own[i] = static_cast<int>(axis.labels.size());
      axis.labels.push_back(fmt::format("{}[{}]", name.text(), i));
    }
  }
  const auto bin_of = [&](int cell, int instance) {
    return instance < 0 ? -1 : bins[cell][instance];
  };
  add_path_filter(FilterKind::place, list, std::move(axis), geometry, bin_of, filters);
}

TallyFilter surface_filter(const Value& list, const Model& model) {
  const csg::Geometry& geometry = cells_for(list, model);
  const Names surface_names("surface", geometry.surfaces);
  return listed_filter(FilterKind::surface, list, [&](const Value& name) {
    const int surface = surface_names.at(name);
    if (geometry.surfaces[surface].boundary.kind == csg::BoundaryCondition::Kind::periodic)
      name.fail("is periodic, and so not crossed but jumped from; tally a surface just inside it");
    return surface;
  });
}

}  // namespace

std::vector<schema::Key> place_filter_keys() {
  using schema::optional;
  const schema::Schema names = schema::one_or_list(schema::text()).not_empty();
  const schema::Schema groups = schema::one_or_list(names).not_empty();
  const schema::Schema instance =
      schema::map({schema::required("cell", schema::text(), "The name of a cell."),
                   schema::required("instance", schema::integer().at_least(0),
                                    "One of its instances, counted from 0.")});
  return {
      optional("material", groups,
               "Makes a bin for each of these materials, or lists of materials."),
      optional("region", names, "Makes a bin for each of these regions."),
      optional("cell", names, "Makes a bin for each of these cells, which may be at any level."),
      optional("universe", names, "Makes a bin for each of these universes."),
      optional("instances",
               schema::one_or_list(schema::either({schema::text(), instance})).not_empty(),
               "Makes a bin for each instance of these cells, or for single instances."),
      optional("cell_born", names,
               "Makes a bin for the neutrons that were born in each of these cells."),
      optional("cell_from", names,
               "Makes a bin for the neutrons that last left each of these cells."),
      optional("material_from", groups,
               "Makes a bin for the neutrons that last left each of these materials."),
      optional("surface", names, "Makes a bin for the `current` through each of these surfaces.")};
}

void place_filters(const Value& entry, const Model& model, const Tally& tally,
                   TallyFilters& filters) {
  std::vector<TallyFilter>& list = filters.list;
  const std::string by = entry.has("by") ? entry["by"].text() : "";
  if (entry.has(by)) entry[by].fail("cannot go with 'by: " + by + "'; keep one");
  const auto add_all = [&](const char* word) {
    if (by == word) list.push_back(filter_of_all(model, tally, filters));
  };
  filters.materials.assign(model.materials.size(), 1);
  add_all("material");
  if (const Value* names = entry.find("material"))
    list.push_back(material_filter(FilterKind::place, *names, model));
  add_all("region");
  if (const Value* names = entry.find("region")) list.push_back(region_filter(*names, model));
  add_all("lattice");
  add_cell_filter(FilterKind::place, entry.find("cell"), model, filters);
  add_cell_filter(FilterKind::place, entry.find("universe"), model, filters);
  if (const Value* cells = entry.find("instances")) add_instance_filter(*cells, model, filters);
  add_cell_filter(FilterKind::place_born, entry.find("cell_born"), model, filters);
  add_cell_filter(FilterKind::place_from, entry.find("cell_from"), model, filters);
  if (const Value* names = entry.find("material_from"))
    list.push_back(material_filter(FilterKind::place_from, *names, model));
  if (const Value* names = entry.find("surface")) list.push_back(surface_filter(*names, model));
  for (const TallyFilter& filter : list) confine_materials(filter, filters.materials);
}

}  // namespace quintet::read
