// Describes the geometry and the materials to OpenMC's Python package, which needs them for the
// paths of a cell's instances.

#include "physics/mc/openmc/summary_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "mesh/csg/geometry.hpp"
#include "physics/mc/openmc/datasets.hpp"

namespace quintet::mc::openmc {
namespace {

using deck::Value;

/// OpenMC's type and coefficients of a surface, if it is given as an import gives it.
std::pair<std::string, std::vector<double>> surface_equation(const Value& surface) {
  for (const std::string axis : {"x", "y", "z"}) {
    if (surface.has(axis)) return {axis + "-plane", {surface[axis].number()}};
  }
  if (surface.has("quadric")) return {"quadric", surface["quadric"].numbers()};
  for (const std::string kind : {"plane", "sphere", "cylinder", "cone", "torus"}) {
    const Value* shape = surface.find(kind);
    if (shape == nullptr) continue;
    const Value* axis = shape->find("axis");
    if (shape->has("point") || (axis != nullptr && !axis->is_text())) break;
    std::vector<double> values;
    for (const char* key : {"normal", "center", "apex", "offset", "radius", "slope", "semi_axes"}) {
      const Value* value = shape->find(key);
      if (value == nullptr) continue;
      for (const double number : value->is_list() ? value->numbers() : std::vector{value->number()})
        values.push_back(value->key() == "slope" ? number * number : number);
    }
    if (values.size() != (kind == "torus" ? 6U : 4U)) break;
    if (axis == nullptr) return {kind, values};
    if (kind == "cylinder") values.erase(values.begin() + (axis->text()[0] - 'x'));
    return {axis->text() + "-" + kind, values};
  }
  throw Indescribable(fmt::format("the surface '{}' has none of OpenMC's forms", surface.key()));
}

class SummaryWriter {
 public:
  SummaryWriter(const Value& deck, const Model& model)
      : deck_(&deck),
        options_(&deck["mc"]["statepoint"]),
        model_(&model),
        csg_(model.geometry.csg.get()) {
    // A model may have 1e5 of each, which is too many to search in turn.
    for (const char* section : {"materials", "surfaces", "lattices"}) {
      if (const Value* entries = deck.find(section)) add_entries(*entries, entries_);
    }
    if (const Value* names = options_->find("names")) {
      for (const Value& section : names->items()) add_entries(section, names_);
    }
  }

  void write_materials(const hdf5::Group& all,
                       const std::vector<MaterialContents>& contents) const {
    const std::vector<Value>& entries = (*deck_)["materials"].items();
    for (std::size_t i = 0; i < entries.size(); ++i) {
      // The first of a material's states stands for them all.
      if (all.has(fmt::format("material {}", id_of(entries[i].key())))) continue;
      const hdf5::Group group = create(all, "material", entries[i].key());
      group.set_attribute("depletable", 0);
      if (const Value* kelvin = entries[i].find("temperature"))
        group.set_attribute("temperature", kelvin->number());
      MaterialContents own = contents.empty() ? MaterialContents{} : contents[i];
      if (const Value* densities = entries[i].find("atom_densities")) {
        for (const Value& density : densities->items()) {
          own.nuclides.push_back(density.key());
          own.densities.push_back(density.number());
        }
      }
      if (own.nuclides.empty()) {
        const Value* name = entries[i].find("name");
        group.write_texts("macroscopics", {name != nullptr ? name->text() : entries[i].key()});
        own.densities = {1};
      } else {
        group.write_texts("nuclides", own.nuclides);
        write_list(group, "nuclide_densities", own.densities);
      }
      write_scalar(group, "atom_density", std::reduce(own.densities.begin(), own.densities.end()));
      if (!own.thermal_tables.empty()) group.write_texts("sab_names", own.thermal_tables);
    }
  }

  void write_geometry(const hdf5::Group& geometry) const {
    const hdf5::Group surfaces = geometry.create_group("surfaces");
    for (const csg::NamedSurface& surface : csg_->surfaces) {
      write_surface(create(surfaces, "surface", surface.name),
                    *entries_.at({"surfaces", surface.name}));
    }
    const hdf5::Group cells = geometry.create_group("cells");
    for (std::size_t i = 0; i < csg_->cells.size(); ++i)
      write_cell(create(cells, "cell", csg_->cells[i].name), csg_->cells[i],
                 (*deck_)["cells"].at(i));
    const hdf5::Group universes = geometry.create_group("universes");
    for (int i = 0; i < std::ssize(csg_->universes); ++i) {
      std::vector<int> ids;
      for (const int cell : csg_->universes[i].cells) ids.push_back(id_of(csg_->cells[cell].name));
      write_list(universes.create_group(fmt::format("universe {}", universe_id(i))), "cells", ids);
    }
    const hdf5::Group lattices = geometry.create_group("lattices");
    for (const csg::Lattice& lattice : csg_->lattices)
      write_lattice(create(lattices, "lattice", lattice.name), lattice);
  }

 private:
  using EntriesBySection = std::map<std::pair<std::string, std::string>, const Value*>;

  static void add_entries(const Value& section, EntriesBySection& entries) {
    for (const Value& entry : section.items()) entries[{section.key(), entry.key()}] = &entry;
  }

  [[nodiscard]] hdf5::Group create(const hdf5::Group& parent, const std::string& kind,
                                   const std::string& name) const {
    hdf5::Group group = parent.create_group(fmt::format("{} {}", kind, id_of(name)));
    if (const auto given = names_.find({kind + "s", name}); given != names_.end())
      group.write_text("name", given->second->text());
    return group;
  }

  [[nodiscard]] int universe_id(int universe) const {
    if (universe < 0) return -1;
    return universe == csg_->root ? (*options_)["root_universe"].integer()
                                  : id_of(csg_->universes[universe].name);
  }

  static void write_surface(const hdf5::Group& group, const Value& entry) {
    const auto [type, coefficients] = surface_equation(entry);
    group.write_text("type", type);
    write_list(group, "coefficients", coefficients);
    const std::string boundary = entry.has("boundary") ? entry["boundary"].text() : "transmission";
    group.write_text("boundary_type", boundary == "reflect" ? "reflective" : boundary);
    if (const Value* albedo = entry.find("albedo"))
      group.write_text("albedo", fmt::format("{}", albedo->number()));
    if (const Value* partner = entry.find("partner"))
      write_scalar(group, "periodic_surface_id", id_of(partner->text()));
  }

  void write_cell(const hdf5::Group& group, const csg::Cell& cell, const Value& entry) const {
    write_scalar(group, "universe", universe_id(cell.owner));
    if (const Value* region = entry.find("region")) group.write_text("region", region->text());
    if (cell.materials.empty()) {
      group.write_text("fill_type", cell.lattice >= 0 ? "lattice" : "universe");
      write_scalar(group, cell.lattice >= 0 ? "lattice" : "fill", id_of(entry["fill"].text()));
      for (const char* key : {"translation", "rotation"}) {
        if (entry.has(key)) write_list(group, key, entry[key].numbers());
      }
      return;
    }
    std::vector<int> ids;
    std::vector<double> temperatures;
    for (const int material : cell.materials) {
      const auto own = entries_.find({"materials", model_->materials[material].name});
      const Value* kelvin = own != entries_.end() ? own->second->find("temperature") : nullptr;
      ids.push_back(id_of(model_->materials[material].name));
      temperatures.push_back(kelvin != nullptr ? kelvin->number() : 293.6);
    }
    group.write_text("fill_type", "material");
    const bool is_one = std::ranges::count(ids, ids[0]) == std::ssize(ids);
    group.write_whole<int>("material", is_one ? hdf5::Shape{} : hdf5::Shape{std::ssize(ids)},
                           std::span(ids).first(is_one ? 1 : ids.size()));
    write_list(group, "temperature", temperatures);
  }

  void write_lattice(const hdf5::Group& group, const csg::Lattice& lattice) const {
    const Value& entry = *entries_.at({"lattices", lattice.name});
    const bool is_hexagonal = entry.has("hexagonal");
    const Value* place = entry.find(is_hexagonal ? "center" : "corner");
    if (place == nullptr || place->size() < 2)
      throw Indescribable(
          fmt::format("the lattice '{}' is not placed as OpenMC's are", lattice.name));
    std::vector<int> counts(lattice.tiling.counts.begin(), lattice.tiling.counts.end());
    std::vector<int> ids;
    for (int tile = 0; tile < lattice.tiling.size(); ++tile) {
      // The rows of a rectangular lattice are stored from the highest y.
      const int row = tile / counts[0] % counts[1];
      const int shift = is_hexagonal ? 0 : (counts[1] - 1 - 2 * row) * counts[0];
      ids.push_back(universe_id(lattice.universes[tile + shift]));
    }
    group.write_whole<int>("universes", {counts[2], counts[1], counts[0]}, ids);
    group.write_text("type", is_hexagonal ? "hexagonal" : "rectangular");
    write_list(group, "pitch", entry["pitch"].numbers());
    write_list(group, is_hexagonal ? "center" : "lower_left", place->numbers());
    write_scalar(group, "outer", universe_id(lattice.outer));
    if (is_hexagonal) {
      group.write_text("orientation", entry["hexagonal"].text());
      write_scalar(group, "n_rings", (counts[0] + 1) / 2);
      write_scalar(group, "n_axial", counts[2]);
    } else {
      counts.resize(place->size());
      write_list(group, "dimension", counts);
    }
  }

  const Value* deck_;
  const Value* options_;
  const Model* model_;
  const csg::Geometry* csg_;
  EntriesBySection entries_;  ///< of the deck
  EntriesBySection names_;    ///< which the model gave
};

}  // namespace

std::optional<std::string> write_summary_file(const std::filesystem::path& folder,
                                              const Value& deck, const Model& model,
                                              const std::vector<MaterialContents>& contents) {
  const Value& options = deck["mc"]["statepoint"];
  if (!options.has("root_universe") || !model.geometry.csg) return std::nullopt;
  if (options.has("summary") && !options["summary"].boolean()) return std::nullopt;
  try {
    hdf5::NewFile file(folder / "summary.h5", Communicator(MPI_COMM_SELF));
    const csg::Geometry& geometry = *model.geometry.csg;
    file.reserve(
        0, /*datasets=*/5 * static_cast<int>(geometry.cells.size() + geometry.surfaces.size()));
    write_file_type(file, "summary", 6);
    const SummaryWriter writer(deck, model);
    writer.write_materials(file.create_group("materials"), contents);
    writer.write_geometry(file.create_group("geometry"));
    file.commit();
  } catch (const Indescribable& cause) {
    return fmt::format("summary.h5 is not written, since {}", cause.what());
  }
  return std::nullopt;
}

}  // namespace quintet::mc::openmc
