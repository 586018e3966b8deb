// Finds the files of a model, and takes them through the steps of the translation.

#include "physics/mc/openmc/importer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <list>

#include "core/suggest.hpp"
#include "physics/mc/openmc/translation.hpp"

namespace quintet::mc::openmc {
namespace {

namespace fs = std::filesystem;

bool is_model_path(const fs::path& path) {
  std::error_code unknown;
  if (!fs::is_directory(path, unknown)) return lower_case(path.extension().string()) == ".xml";
  return fs::exists(path / "model.xml", unknown) || fs::exists(path / "geometry.xml", unknown);
}

/// The sections of a model, each of which is in <model> or is a file of its own.
class ModelFiles {
 public:
  /// In a folder, model.xml has precedence, as it has for OpenMC.
  ModelFiles(fs::path path, std::vector<fs::path>& files) : files_(&files) {
    if (fs::is_directory(path))
      path /= fs::exists(path / "model.xml") ? "model.xml" : "geometry.xml";
    folder_ = path.parent_path();
    const Element& first = read(path);
    constexpr std::array names{"model", "geometry", "materials", "settings", "tallies"};
    if (std::ranges::count(names, first.name()) == 0)
      first.fail(
          "this is not a model of OpenMC's; name a model.xml, a geometry.xml or their folder");
    first.ignore({"plots"});
  }

  [[nodiscard]] const Element* find(const std::string& name) {
    const Element& first = roots_.front();
    if (first.name() == "model") return first.find(name);
    if (first.name() == name) return &first;
    const fs::path file = folder_ / (name + ".xml");
    if (!fs::exists(file)) return nullptr;
    const Element& root = read(file);
    if (root.name() != name) root.fail(fmt::format("the root element must be <{}>", name));
    return &root;
  }

  [[nodiscard]] const Element& operator[](const std::string& name) {
    if (const Element* found = find(name)) return *found;
    const Element& first = roots_.front();
    first.fail(first.name() == "model" ? fmt::format("has no <{}>; add it", name)
                                       : fmt::format("there is no {}.xml beside this file", name));
  }

  void refuse_unread() const {
    for (const Element& root : roots_) root.refuse_unread();
  }

 private:
  const Element& read(const fs::path& file) {
    files_->push_back(file);
    return roots_.emplace_back(Element::read(file));
  }

  std::vector<fs::path>* files_;
  fs::path folder_;
  std::list<Element> roots_;
};

/// Returns all the meshes. Settings and tallies that share one may each have a copy of it.
std::vector<const Element*> add_meshes(Translation& model) {
  std::vector<const Element*> meshes = model.settings.all("mesh");
  for (const Element* mesh : meshes) model.meshes.add(*mesh);
  if (model.tallies == nullptr) return meshes;
  const ElementsById of_settings = model.meshes;
  for (const Element* mesh : model.tallies->all("mesh")) {
    if (!of_settings.all().contains((*mesh)["id"].integer())) model.meshes.add(*mesh);
    meshes.push_back(mesh);
  }
  return meshes;
}

void put_in_reading_order(deck::Node& deck) {
  constexpr std::array order{"physics", "title",    "materials", "surfaces",
                             "cells",   "lattices", "sources",   "tallies"};
  std::ranges::stable_sort(deck.items, {}, [&](const deck::Node& section) {
    return std::ranges::find(order, section.key);
  });
  std::ranges::stable_partition(
      deck.find("mc")->items, [](const deck::Node& option) { return option.key != "statepoint"; });
}

deck::Node import_model(const fs::path& path, std::vector<fs::path>& files) {
  ModelFiles sections(path, files);
  Translation model{sections["materials"], sections["geometry"], sections["settings"],
                    sections.find("tallies")};
  model.deck.where = {files.front().string()};
  put(model.deck, "physics", model.settings, "mc");
  const fs::path folder = fs::canonical(fs::absolute(files.front()).parent_path());
  put(model.deck, "title",
      text_node(model.settings, fmt::format("OpenMC model in {}", folder.filename().string())));
  for (const Element* material : model.materials.all("material"))
    model.material_elements.add(*material);
  const std::vector<const Element*> meshes = add_meshes(model);
  translate_settings(model);
  translate_geometry(model);
  translate_sources(model);
  translate_tallies(model);
  translate_materials(model);
  add_trace_nuclides(model);
  for (const Element* mesh : meshes) {
    if (!model.used_meshes.contains(mesh)) mesh->ignore();
  }
  // A comment that was closed too soon leaves words between the entries, which OpenMC passes over.
  for (const Element* section : {&model.materials, &model.geometry})
    static_cast<void>(section->text());
  sections.refuse_unread();
  model.kept_names.where = model.geometry.where();
  if (!model.kept_names.items.empty())
    put(model.deck, "mc.statepoint.names", std::move(model.kept_names));
  put_in_reading_order(model.deck);
  return std::move(model.deck);
}

}  // namespace

std::int64_t ElementsById::add(const Element& element) {
  const std::int64_t id = element["id"].integer();
  if (id < 0) element["id"].fail("must not be negative");
  const auto [first, is_new] = elements_.emplace(id, &element);
  if (is_new) return id;
  element.fail(fmt::format("the {} on line {} has the id {} too; give each its own", kind_,
                           first->second->where().line, id));
}

const Element& ElementsById::at(std::int64_t id, const Element& reference) const {
  const auto found = elements_.find(id);
  if (found == elements_.end()) reference.fail(fmt::format("there is no {} {}", kind_, id));
  return *found->second;
}

void Translation::keep_name(const Element& element, const std::string& section, deck::Node& entry) {
  const Element* name = element.find("name");
  if (name == nullptr || name->text().empty()) return;
  entry.text = fmt::format("{}", fmt::join(name->words(), " "));
  deck::Node* kept = kept_names.find(section);
  if (kept == nullptr) kept = &put(kept_names, section, element, "{}");
  // The states of a material follow each other, and share its id.
  const std::string id = std::to_string(element["id"].integer());
  if (kept->items.empty() || kept->items.back().key != id)
    add_entry(*kept, id, text_node(*name, entry.text));
}

Importer importer() {
  return {.description = "OpenMC's model.xml, or a folder with that or with geometry.xml",
          .accepts = is_model_path,
          .read = import_model};
}

}  // namespace quintet::mc::openmc
