#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "physics/mc/openmc/mesh.hpp"
#include "physics/mc/openmc/nodes.hpp"

namespace quintet::mc::openmc {

/// Elements by their `id`.
class ElementsById {
 public:
  /// `kind` is what messages call one of them.
  explicit ElementsById(std::string kind) : kind_(std::move(kind)) {}

  /// Returns the element's id, which must be new.
  std::int64_t add(const Element& element);
  /// The element that `reference` names by this id, which must exist.
  [[nodiscard]] const Element& at(std::int64_t id, const Element& reference) const;
  [[nodiscard]] const std::map<std::int64_t, const Element*>& all() const { return elements_; }

 private:
  std::string kind_;
  std::map<std::int64_t, const Element*> elements_;
};

/// A material as a cell has it. A cell may give it another temperature or density, and each such
/// state is a material of its own in the deck.
struct MaterialState {
  std::optional<double> temperature;  ///< K
  std::optional<double> density;      ///< g/cm3
  std::string name;                   ///< in the deck
};

/// A model's XML, and the deck that is being made of it. Cells, surfaces, universes and lattices
/// have their ids as names.
struct Translation {
  const Element& materials;
  const Element& geometry;
  const Element& settings;
  const Element* tallies = nullptr;

  deck::Node deck{.kind = deck::Node::Kind::map};
  deck::Node kept_names{.kind = deck::Node::Kind::map};
  bool is_eigenvalue = false;
  bool is_multigroup = false;
  bool has_triggers = false;       ///< whether they are switched on
  std::int64_t root_universe = 0;  ///< which has no name in the deck
  ElementsById meshes{"mesh"};
  mutable std::set<const Element*> used_meshes;
  ElementsById material_elements{"material"};
  /// By id. A material that nothing refers to has none, and is left out of the deck.
  std::map<std::int64_t, std::vector<MaterialState>> material_states;

  /// The mesh whose id is the text of `reference`.
  [[nodiscard]] Mesh mesh(const Element& reference) const {
    const Element& element = meshes.at(reference.integer(), reference);
    used_meshes.insert(&element);
    return read_mesh(element);
  }
  /// Takes the element's `name`, if it has one, as the comment on its entry in a section of the
  /// deck, and keeps it for summary.h5.
  void keep_name(const Element& element, const std::string& section, deck::Node& entry);
  /// The deck's name for a material in a given state.
  std::string material_name(std::int64_t id, const Element& reference, MaterialState state);
  /// All of the deck's materials that stand for one of the model's.
  std::vector<std::string> material_names(std::int64_t id, const Element& reference);
};

/// What a trigger bounds, as `sigma` or `relative_error`, and the bound.
[[nodiscard]] std::pair<const char*, double> trigger_threshold(const Element& trigger);

// The steps, in their order. The materials come last, when it is known which are used, and how.
void translate_settings(Translation& model);
void translate_geometry(Translation& model);
/// Translates the sources and the weight windows.
void translate_sources(Translation& model);
void translate_weight_windows(Translation& model);
void translate_tallies(Translation& model);
void translate_materials(Translation& model);
/// Gives the materials of each microscopic tally a trace of those of its nuclides that they lack.
void add_trace_nuclides(Translation& model);

}  // namespace quintet::mc::openmc
