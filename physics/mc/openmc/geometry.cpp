// Translates OpenMC's surfaces, cells and lattices.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "physics/mc/openmc/translation.hpp"

namespace quintet::mc::openmc {
namespace {

/// The YAML of a surface whose type is such as "z-cone".
std::optional<std::string> shape_along(char axis, std::string_view kind, const Element& coeffs) {
  if (kind == "plane") return fmt::format("{}: {}", axis, coeffs.numbers(1)[0]);
  if (kind == "cylinder") {
    std::vector<double> values = coeffs.numbers(3);
    values.insert(values.begin() + (axis - 'x'), 0);
    return fmt::format("cylinder: {{axis: {}, center: {}, radius: {}}}", axis,
                       list_of(std::span(values).first(3)), std::abs(values[3]));
  }
  if (kind == "cone") {
    const std::vector<double> values = coeffs.numbers(4);
    if (values[3] <= 0) coeffs.fail("the last, the square of the slope, must be positive");
    return fmt::format("cone: {{axis: {}, apex: {}, slope: {}}}", axis,
                       list_of(std::span(values).first(3)), std::sqrt(values[3]));
  }
  if (kind != "torus") return std::nullopt;
  const std::vector<double> values = coeffs.numbers(6);
  return fmt::format("torus: {{axis: {}, center: {}, radius: {}, semi_axes: {}}}", axis,
                     list_of(std::span(values).first(3)), values[3],
                     list_of(std::span(values).last(2)));
}

std::string shape_of_surface(const Element& surface) {
  const std::string type = surface["type"].word();
  const Element& coeffs = surface["coeffs"];
  if (type == "quadric") return "quadric: " + list_of(coeffs.numbers(10));
  if (type == "plane" || type == "sphere") {
    const std::vector<double> values = coeffs.numbers(4);
    const std::string vector = list_of(std::span(values).first(3));
    return type == "plane"
               ? fmt::format("plane: {{normal: {}, offset: {}}}", vector, values[3])
               : fmt::format("sphere: {{center: {}, radius: {}}}", vector, std::abs(values[3]));
  }
  if (type.starts_with("x-") || type.starts_with("y-") || type.starts_with("z-")) {
    if (const auto shape = shape_along(type[0], type.substr(2), coeffs)) return *shape;
  }
  surface["type"].unsupported(fmt::format("surfaces of type '{}'", type));
}

void translate_boundary(const Element& surface, deck::Node& entry) {
  std::string kind = surface.has("boundary") ? surface["boundary"].word() : "";
  if (kind == "transmission" || kind == "transmit") kind.clear();
  if (kind == "reflective" || kind == "reflecting") kind = "reflect";
  if (!kind.empty()) put(entry, "boundary", text_node(surface["boundary"], kind));
  if (const Element* partner = surface.find("periodic_surface_id")) {
    const std::string name = std::to_string(partner->integer());
    if (kind == "periodic") put(entry, "partner", *partner, name);
  }
  if (const Element* albedo = surface.find("albedo")) {
    if (albedo->number() != 1 && !kind.empty() && kind != "vacuum")
      put(entry, "albedo", *albedo, fmt::format("{}", albedo->number()));
  }
}

/// Spells a region with one space between its terms, and each surface as its name is.
std::string region_text(const Element& region) {
  const std::string& text = region.text();
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789", at + 1), text.size());
    std::string term(1, text[at]);
    if (term.find_first_of("+-0123456789") == 0) {
      const std::int64_t id = region.integer_from(std::string_view(text).substr(at, end - at));
      term = fmt::format("{}{}", term == "-" ? "-" : "", std::abs(id));
      at = end;
    } else if (std::isspace(static_cast<unsigned char>(text[at++])) != 0) {
      continue;
    } else if (term.find_first_of("()|~") != 0) {
      region.fail(fmt::format("'{:.10}' is neither a surface's id nor one of ( ) | ~",
                              text.substr(at - 1)));
    }
    if (!result.empty() && !result.ends_with('(') && !result.ends_with('~') && term != ")")
      result += ' ';
    result += term;
  }
  return result;
}

/// The materials, temperatures and densities of a cell are each one, or one for every instance.
void translate_cell_materials(const Element& cell, Translation& model, deck::Node& entry) {
  const Element& material = cell["material"];
  const std::vector<std::string> ids = material.words();
  if (ids.empty()) material.fail("is empty; give an id, or void");
  const auto values_of = [&](const char* name) {
    return cell.has(name) ? cell[name].numbers() : std::vector<double>{};
  };
  const std::vector<double> temperatures = values_of("temperature");
  const std::vector<double> densities = values_of("density");
  const std::size_t count = std::max({ids.size(), temperatures.size(), densities.size()});
  for (const std::size_t size : {ids.size(), temperatures.size(), densities.size()}) {
    if (size > 1 && size != count)
      cell.fail("its lists of materials, temperatures and densities differ in length");
  }
  deck::Node names = yaml(material, "[]");
  for (std::size_t i = 0; i < count; ++i) {
    MaterialState state;
    if (!temperatures.empty()) state.temperature = temperatures[i % temperatures.size()];
    if (!densities.empty()) state.density = densities[i % densities.size()];
    const std::string& id = ids[i % ids.size()];
    names.items.push_back(text_node(
        material,
        id == "void" ? id : model.material_name(material.integer_from(id), material, state)));
  }
  put(entry, "material", count == 1 ? names.items[0] : names);
}

std::int64_t universe_of(const Element& cell) {
  return cell.has("universe") ? cell["universe"].integer() : 0;
}

deck::Node translate_cell(const Element& cell, Translation& model) {
  deck::Node entry{.kind = deck::Node::Kind::map, .where = cell.where()};
  model.keep_name(cell, "cells", entry);
  cell.ignore({"volume"});
  if (universe_of(cell) != model.root_universe)
    put(entry, "universe", text_node(cell, std::to_string(universe_of(cell))));
  if (const Element* region = cell.find("region"); region != nullptr && !region->text().empty())
    put(entry, "region", text_node(*region, region_text(*region)));
  if (cell.has("material") == cell.has("fill")) cell.fail("give either 'material' or 'fill'");
  if (cell.has("material")) {
    translate_cell_materials(cell, model, entry);
    return entry;
  }
  put(entry, "fill", text_node(cell["fill"], std::to_string(cell["fill"].integer())));
  for (const char* name : {"translation", "rotation"}) {
    if (const Element* motion = cell.find(name))
      put(entry, name, *motion, list_of(motion->numbers()));
  }
  return entry;
}

/// The universes in each row of a hexagonal layer, as it is drawn.
std::vector<std::int64_t> hexagon_rows(std::int64_t rings, bool has_rows_along_x) {
  std::vector<std::int64_t> rows;
  const std::int64_t reach = (has_rows_along_x ? 1 : 2) * (rings - 1);
  for (std::int64_t row = -reach; row <= reach; ++row) {
    const std::int64_t depth = reach - std::abs(row);
    if (has_rows_along_x) {
      rows.push_back(rings + depth);
    } else {
      rows.push_back(depth < rings ? depth + 1 : rings - (depth - rings + 1) % 2);
    }
  }
  return rows;
}

/// Draws the layers of a lattice, the highest first, with each row centred.
deck::Node lattice_layers(const Element& universes, const std::vector<std::int64_t>& rows,
                          bool is_layered, std::size_t spread) {
  const std::vector<std::int64_t> ids = universes.integers();
  const std::size_t digits = std::to_string(std::ranges::max(ids)).size();
  // An even spacing lets the rows of a hexagon be offset by half of it.
  const bool is_hexagon = std::ranges::min(rows) != std::ranges::max(rows);
  const std::size_t spacing = spread * (digits + 1 + (is_hexagon ? (digits + 1) % 2 : 0));
  deck::Node layers = yaml(universes, "[]");
  for (auto id = ids.begin(); id != ids.end();) {
    std::string text;
    for (const std::int64_t length : rows) {
      text.append(static_cast<std::size_t>(std::ranges::max(rows) - length) * spacing / 2, ' ');
      for (std::int64_t i = 0; i < length; ++i)
        text += fmt::format("{:>{}}", *id++, i == 0 ? digits : spacing);
      text += '\n';
    }
    layers.items.push_back(text_node(universes, text));
  }
  std::ranges::reverse(layers.items);
  return is_layered ? layers : layers.items[0];
}

void require_universes(const Element& lattice, std::initializer_list<std::int64_t> counts,
                       double expected) {
  if (std::ranges::min(counts) < 1) lattice.fail("its counts must be at least 1");
  const std::size_t given = lattice["universes"].words().size();
  if (static_cast<double>(given) != expected)
    lattice["universes"].fail(fmt::format("has {} ids; give {}", given, expected));
}

deck::Node translate_rectangular(const Element& lattice) {
  // Early versions named the type, and called the pitch the width.
  if (const Element* type = lattice.find("type");
      type != nullptr && !type->word().starts_with("rect"))
    type->fail("only a rectangular lattice is a <lattice>; write <hex_lattice>");
  std::vector<std::int64_t> counts = lattice["dimension"].integers();
  const std::size_t axes = counts.size();
  if (axes != 2 && axes != 3) lattice["dimension"].fail("give two or three counts");
  counts.resize(3, 1);
  require_universes(lattice, {counts[0], counts[1], counts[2]},
                    static_cast<double>(counts[0]) * static_cast<double>(counts[1]) *
                        static_cast<double>(counts[2]));
  deck::Node entry = yaml(
      lattice, fmt::format("{{pitch: {}, corner: {}}}",
                           list_of(lattice[lattice.has("width") ? "width" : "pitch"].numbers(axes)),
                           list_of(lattice["lower_left"].numbers(axes))));
  put(entry, "map",
      lattice_layers(lattice["universes"], std::vector<std::int64_t>(counts[1], counts[0]),
                     axes == 3, /*spread=*/1));
  return entry;
}

deck::Node translate_hexagonal(const Element& lattice) {
  const bool is_layered = lattice.has("n_axial");
  const std::int64_t rings = lattice["n_rings"].integer();
  const std::int64_t layers = is_layered ? lattice["n_axial"].integer() : 1;
  const auto size = static_cast<double>(rings);
  require_universes(lattice, {rings, layers},
                    (3 * size * (size - 1) + 1) * static_cast<double>(layers));
  const std::string orientation = lattice.has("orientation") ? lattice["orientation"].word() : "y";
  deck::Node entry =
      yaml(lattice, fmt::format("{{hexagonal: {}, pitch: {}, center: {}}}", literal(orientation),
                                list_of(lattice["pitch"].numbers(is_layered ? 2 : 1)),
                                list_of(lattice["center"].numbers(is_layered ? 3 : 2))));
  put(entry, "map",
      lattice_layers(lattice["universes"], hexagon_rows(rings, orientation == "x"), is_layered,
                     orientation == "x" ? 1 : 2));
  return entry;
}

/// Returns the universes that the lattices hold.
std::set<std::int64_t> translate_lattices(Translation& model) {
  std::set<std::int64_t> held;
  ElementsById ids("lattice");
  deck::Node lattices = yaml(model.geometry, "{}");
  for (const bool is_hexagonal : {false, true}) {
    for (const Element* lattice : model.geometry.all(is_hexagonal ? "hex_lattice" : "lattice")) {
      deck::Node entry =
          is_hexagonal ? translate_hexagonal(*lattice) : translate_rectangular(*lattice);
      model.keep_name(*lattice, "lattices", entry);
      for (const std::int64_t id : (*lattice)["universes"].integers()) held.insert(id);
      if (const Element* outer = lattice->find("outer")) {
        held.insert(outer->integer());
        put(entry, "outer", text_node(*outer, std::to_string(outer->integer())));
        std::iter_swap(entry.items.end() - 2, entry.items.end() - 1);  // the map comes last
      }
      add_entry(lattices, std::to_string(ids.add(*lattice)), std::move(entry));
    }
  }
  if (!lattices.items.empty()) put(model.deck, "lattices", std::move(lattices));
  return held;
}

/// The root universe is the one that fills nothing.
std::int64_t find_root_universe(const Element& geometry, std::set<std::int64_t> fills) {
  const std::vector<const Element*> cells = geometry.all("cell");
  if (cells.empty()) geometry.fail("has no <cell>; add one");
  for (const Element* cell : cells) {
    if (const Element* fill = cell->find("fill")) fills.insert(fill->integer());
  }
  std::optional<std::int64_t> root;
  for (const Element* cell : cells) {
    const std::int64_t universe = universe_of(*cell);
    if (fills.contains(universe)) continue;
    if (root && *root != universe) {
      cell->fail(
          fmt::format("neither universe {} nor {} fills anything, but only one can be the "
                      "root; use the other or remove it",
                      *root, universe));
    }
    root = universe;
  }
  if (!root) geometry.fail("every universe fills another, so none is the root; break the cycle");
  return *root;
}

}  // namespace

void translate_geometry(Translation& model) {
  const Element& geometry = model.geometry;
  if (const auto meshes = geometry.all("dagmc_universe"); !meshes.empty())
    meshes[0]->unsupported("DAGMC geometry");
  ElementsById surface_ids("surface");
  deck::Node surfaces = yaml(geometry, "{}");
  for (const Element* surface : geometry.all("surface")) {
    deck::Node entry = yaml(*surface, "{" + shape_of_surface(*surface) + "}");
    model.keep_name(*surface, "surfaces", entry);
    translate_boundary(*surface, entry);
    add_entry(surfaces, std::to_string(surface_ids.add(*surface)), std::move(entry));
  }
  if (!surfaces.items.empty()) put(model.deck, "surfaces", std::move(surfaces));
  model.root_universe = find_root_universe(geometry, translate_lattices(model));
  put(model.deck, "mc.statepoint.root_universe", geometry, std::to_string(model.root_universe));
  if (const Element* output = model.settings.find("output");
      output != nullptr && output->has("summary") && !(*output)["summary"].boolean())
    put(model.deck, "mc.statepoint.summary", *output, "false");
  ElementsById cell_ids("cell");
  deck::Node cells = yaml(geometry, "{}");
  for (const Element* cell : geometry.all("cell"))
    add_entry(cells, std::to_string(cell_ids.add(*cell)), translate_cell(*cell, model));
  put(model.deck, "cells", std::move(cells));
}

}  // namespace quintet::mc::openmc
