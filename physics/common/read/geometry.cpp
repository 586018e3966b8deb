// The schemas and the reader of the deck's `domain`, `regions` and `parts`, which build the model's
// Geometry. A region is a shape that holds a material or a lattice, and later regions cover earlier
// ones. A part is a named list of regions that fills a lattice cell, like a universe in other Monte
// Carlo codes.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "mesh/geometry/mixing.hpp"
#include "physics/common/element_mesh_input.hpp"
#include "physics/common/read/lattice_map.hpp"
#include "physics/common/read/region_checks.hpp"
#include "physics/common/read/sections.hpp"
#include "physics/common/read/shapes.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

/// The deepest nesting of lattices within lattices.
constexpr int max_nesting = 16;

schema::Schema regions_schema() {
  using schema::list, schema::map, schema::optional, schema::text;
  return list(map(with_shape_keys(
                  {optional("name", text(),
                            "A name by which tallies, sources and command-line overrides refer to "
                            "the region."),
                   optional("material", text(),
                            "The name of the material that fills the shape. The material `void` is "
                            "built in."),
                   optional(
                       "volume", text(),
                       "Confines the region to the physical group of this name in `mesh.file`."),
                   optional("lattice", lattice_schema(),
                            "Fills the shape with a rectangular lattice instead of a material.")})))
      .not_empty();
}

/// Whether `shape` holds all of `box`, to round-off. The box may be infinite.
bool covers(const Shape& shape, Box box) {
  for (int axis = 0; axis < 3; ++axis) {
    if (box.width(axis) < unbounded) continue;
    if (shape.varies_along(axis)) return false;
    box.low[axis] = box.high[axis] = 0;
  }
  for (int axis = 0; axis < 3; ++axis) {
    const double tolerance = 1e-12 * box.width(axis);
    if (shape.bounds.low[axis] > box.low[axis] + tolerance) return false;
    if (shape.bounds.high[axis] < box.high[axis] - tolerance) return false;
  }
  // The level function is at most zero inside the shape, and [1] is its maximum over the box.
  return shape.level_range(box)[1] <= 0;
}

/// Returns the fraction of `box` that no region of `part` covers. If the box is infinite along an
/// axis, the result is the largest over slices at the origin and at the two far ends.
double uncovered_fraction(const Geometry& geometry, const Part& part, const Box& box) {
  std::vector<Region> outlines;
  for (int i = 0; i < part.region_count; ++i) {
    const Shape& shape = geometry.regions[part.first_region + i].shape;
    if (covers(shape, box)) return 0;
    outlines.push_back({.shape = shape, .material = 0});
  }
  Geometry plain;
  plain.add_part(outlines);
  double worst = 0;
  std::vector<Piece> pieces;
  for (const double position : {0.0, -1e100, 1e100}) {
    Box slice = box;
    for (int axis = 0; axis < 3; ++axis) {
      if (box.width(axis) == unbounded) slice.low[axis] = slice.high[axis] = position;
    }
    cut_into_pieces(plain, slice, {}, pieces);
    for (const Piece& piece : pieces) {
      if (piece.fill.region < 0) worst = std::max(worst, piece.fraction);
    }
  }
  return worst;
}

/// Reads regions, parts and lattices recursively. Each part is built when it is first needed, so it
/// is added to the Geometry before any lattice that holds it, as Geometry requires.
class GeometryReader {
 public:
  GeometryReader(const Value* parts, Model& model)
      : parts_(parts), model_(&model), materials_(material_names(model)) {
    if (parts == nullptr) return;
    for (const Value& part : parts->items()) part_names_.push_back(part.key());
    for (const Value& part : parts->items()) named_part(part);
  }

  int add_part(const Value& list) {
    std::vector<Region> regions;
    for (const Value& entry : list.items()) regions.push_back(read_region(entry));
    return model_->geometry.add_part(std::move(regions));
  }

  /// The index in Geometry::parts of each entry of the deck's `parts`.
  [[nodiscard]] const std::map<std::string, int>& named_parts() const { return built_; }

 private:
  Region read_region(const Value& entry) {
    const Value* content = at_most_one(entry, {"material", "lattice"});
    if (content == nullptr) entry.fail("has nothing in it; give a `material` or a `lattice`");
    Region region{.shape = shape(entry, *model_)};
    if (content->is_text()) {
      region.material = index_of(*content, materials_, "material");
    } else {
      region.lattice = add_lattice(*content);
    }
    return region;
  }

  int add_lattice(const Value& entry) {
    LatticeMap map = lattice_map(entry);
    for (int axis = 0; axis < 3; ++axis) {
      if (!is_omitted(*model_, axis) || map.lattice.pitch[axis] == 0) continue;
      entry["pitch"].fail(
          fmt::format("has a pitch along {0}, but the mesh has no {0} axis; "
                      "remove it or add {0} to `mesh`",
                      axis_names[axis]));
    }
    std::vector<int> parts;
    for (const Value& name : entry["key"].items()) {
      parts.push_back(part_for_symbol(name));
      const bool is_drawn = std::ranges::count(map.cells, static_cast<int>(parts.size()) - 1) > 0;
      if (is_drawn) check_fills_cell(name, parts.back(), map.lattice);
    }
    for (int& cell : map.cells) cell = parts[cell];
    int depth = 1;
    for (const int part : parts) depth = std::max(depth, nesting_in(part) + 1);
    check_nesting(entry, depth);
    lattice_depths_.push_back(depth);
    return model_->geometry.add_lattice(map.lattice, map.cells);
  }

  /// Returns the depth of the lattices in the part with this index; 0 if it has none.
  [[nodiscard]] int nesting_in(int index) const {
    const Part& part = model_->geometry.parts[index];
    int depth = 0;
    for (int i = 0; i < part.region_count; ++i) {
      const int lattice = model_->geometry.regions[part.first_region + i].lattice;
      if (lattice >= 0) depth = std::max(depth, lattice_depths_[lattice]);
    }
    return depth;
  }

  static void check_nesting(const Value& where, int depth) {
    if (depth <= max_nesting) return;
    where.fail(fmt::format("lattices are nested deeper than the limit of {}", max_nesting));
  }

  void check_fills_cell(const Value& name, int part, const Lattice& lattice) const {
    // One lattice cell, centred on the origin as a part's coordinates are.
    const Box cell = lattice.cell_bounds({}).shifted(difference({}, lattice.centre({})));
    Box space = mesh_bounds(model_->grid);
    for (int axis = 0; axis < 3; ++axis) {
      if (lattice.pitch[axis] == 0) continue;
      space.low[axis] = cell.low[axis];
      space.high[axis] = cell.high[axis];
    }
    const Geometry& geometry = model_->geometry;
    const double fraction = uncovered_fraction(geometry, geometry.parts[part], space);
    if (fraction == 0) return;
    name.fail(
        fmt::format("the part '{}' leaves {:.3g}% of its lattice cell empty; begin it with a "
                    "region that has a material and no shape, or check the pitches",
                    name.text(), 100 * fraction));
  }

  /// Returns the part that an entry of a lattice's `key` names. If the entry names a material, it
  /// returns a new part that is filled with that material.
  int part_for_symbol(const Value& name) {
    std::vector<std::string> names = part_names_;
    names.insert(names.end(), materials_.begin(), materials_.end());
    const int index = index_of(name, names, "part or material");
    const int material = index - static_cast<int>(part_names_.size());
    if (material >= 0) return model_->geometry.add_part({{.material = material}});
    if (std::ranges::count(parts_in_progress_, name.text()) > 0) {
      name.fail(fmt::format("the part '{}' holds itself; if a material is meant, rename the part",
                            name.text()));
    }
    check_nesting(name, static_cast<int>(parts_in_progress_.size()));
    return named_part(parts_->at(index));
  }

  int named_part(const Value& part) {
    if (const auto done = built_.find(part.key()); done != built_.end()) return done->second;
    for (const Value& entry : part.items()) {
      if (entry.has("volume")) entry["volume"].fail("belongs in `regions`, not in a part; move it");
    }
    parts_in_progress_.push_back(part.key());
    const int index = add_part(part);
    parts_in_progress_.pop_back();
    return built_[part.key()] = index;
  }

  const Value* parts_;  ///< the deck's `parts`; null if it has none
  Model* model_;
  std::vector<std::string> materials_;
  std::vector<std::string> part_names_;  ///< the names in the deck's `parts`
  /// The chain of parts being built, to detect a cycle.
  std::vector<std::string> parts_in_progress_;
  std::map<std::string, int> built_;  ///< the index in Geometry::parts of each finished part
  std::vector<int> lattice_depths_;   ///< for each lattice; 1 if it holds no further lattice
};

Shape read_domain(const Value& deck, const Model& model) {
  const Geometry& geometry = model.geometry;
  const Box mesh = mesh_bounds(model.grid);
  const Value* section = deck.find("domain");
  if (section == nullptr) {
    const bool from_mesh = model.has_mesh || geometry.root().region_count == 0;
    return from_mesh ? Shape::box(mesh) : geometry.regions[geometry.root().first_region].shape;
  }
  if (find_shape(*section) == nullptr) section->fail("has no shape; give one, such as a `box`");
  Shape domain = shape(*section, model);
  domain.bounds = domain.bounds.intersection(mesh);
  return domain;
}

/// Warns of gaps in a geometry that is made only of boxes. Void around a curved body is usually
/// meant, so it gives no warning.
void warn_of_gaps(const Value& regions, Model& model) {
  const Geometry& geometry = model.geometry;
  const Part& root = geometry.root();
  bool all_boxes = geometry.domain.kind == ShapeKind::box;
  for (int i = 0; i < root.region_count; ++i) {
    const Shape& shape = geometry.regions[root.first_region + i].shape;
    all_boxes = all_boxes && shape.kind == ShapeKind::box;
  }
  const double fraction =
      all_boxes ? uncovered_fraction(geometry, root, geometry.domain.bounds) : 0;
  if (fraction == 0) return;
  warn(model, regions,
       fmt::format("no region covers {:.3g}% of the domain, which is therefore void; if that is "
                   "meant, begin with {{material: void}}",
                   100 * fraction));
}

/// Warns of elements that no region can fill. A zone is the set of named volumes (Gmsh's physical
/// groups) that an element lies in.
void warn_of_empty_volumes(const Value& regions, Model& model) {
  for (const std::vector<int>& zone : model.elements->zones) {
    const auto reaches = [&](int volume) {
      return volume < 0 || std::ranges::count(zone, volume) > 0;
    };
    if (std::ranges::any_of(model.region_volumes, reaches)) continue;
    warn(model, regions,
         fmt::format("no region fills {}, which is therefore void; if that is meant, begin with "
                     "{{material: void}}",
                     zone.empty() ? "the unnamed part of the mesh"
                                  : "the volume '" + model.elements->volume_names[zone[0]] + "'"));
  }
}

}  // namespace

schema::Key domain_key() {
  return schema::optional(
      "domain", schema::map(with_shape_keys({})),
      "The shape that bounds the problem; outside it is vacuum. By default it is the extent of the "
      "mesh or, without a mesh, the shape of the first region.");
}

schema::Key parts_key() {
  return schema::optional("parts", schema::named(regions_schema()),
                          "Named lists of regions that fill lattice cells, such as a fuel pin. A "
                          "part's origin is the centre of the cell that holds it.");
}

schema::Key regions_key() {
  return schema::optional(
      "regions", regions_schema(),
      "The geometry, as a list of shapes that each hold a material or a lattice. Where they "
      "overlap, the later region wins. A region with no shape fills all space. A deck with one "
      "material may leave this section out.");
}

void geometry(const Value& deck, Model& model) {
  // The last material is the built-in void.
  const int material_count = static_cast<int>(model.materials.size()) - 1;
  model.geometry.void_material = material_count;
  if (deck.has("cells")) return cells(deck, model);
  for (const char* key : {"surfaces", "lattices"}) {
    if (deck.has(key)) deck[key].fail("nothing uses them; add `cells`, or remove this");
  }
  GeometryReader reader(deck.find("parts"), model);
  const Value* regions = deck.find("regions");
  if (regions != nullptr) {
    for (const Value& entry : regions->items()) {
      model.region_names.push_back(unique_name(entry, model.region_names));
      model.region_volumes.push_back(volume_of(entry, model));
    }
    reader.add_part(*regions);
  } else if (material_count > 1 || deck.has("parts")) {
    deck[deck.has("parts") ? "parts" : "materials"].fail(
        "nothing says where they are; add `regions`");
  } else {
    model.region_names = {"regions.0"};
    model.geometry.add_part({{.material = 0}});
  }
  model.geometry.domain = read_domain(deck, model);
  if (regions == nullptr) return;
  warn_of_hidden_regions(*regions, model);
  for (const auto& [name, part] : reader.named_parts())
    warn_of_hidden_regions_in_part(deck["parts"][name], part, model);
  warn_of_gaps(*regions, model);
  if (model.elements) warn_of_empty_volumes(*regions, model);
}

}  // namespace quintet::read
