// Translates OpenMC's tallies. Their ids, and the order of their filters and scores, go into
// `mc.statepoint`.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "io/deck/override.hpp"
#include "physics/mc/openmc/energy_function.hpp"
#include "physics/mc/openmc/translation.hpp"
#include "physics/mc/openmc/vocabulary.hpp"

namespace quintet::mc::openmc {
namespace {

/// A tally as the deck has it, and as the statepoint is to show it.
struct TallyNodes {
  deck::Node entry;
  deck::Node record;
};

std::string material_bins(const Element& bins, Translation& model) {
  std::vector<std::string> names;
  for (const std::int64_t id : bins.integers()) {
    const std::vector<std::string> states = model.material_names(id, bins);
    names.push_back(states.size() == 1 ? states[0] : fmt::format("[{}]", fmt::join(states, ", ")));
  }
  return fmt::format("[{}]", fmt::join(names, ", "));
}

std::string universe_bins(const Element& bins, const Translation& model) {
  std::vector<std::string> names;
  for (const std::int64_t id : bins.integers())
    names.push_back(id == model.root_universe ? "root" : std::to_string(id));
  return fmt::format("[{}]", fmt::join(names, ", "));
}

/// For an angle, one number is a count of equal bins.
std::string edge_bins(const std::string& type, const Element& filter) {
  const Element& bins = filter["bins"];
  std::vector<double> edges = bins.numbers();
  // A filter inside its tally has no id. Versions that had those changed from MeV to eV.
  if (type.starts_with("energy") && !filter.has("id") && !edges.empty() && edges.back() < 1000) {
    if (edges.back() < 10)
      bins.fail("may be in eV or in MeV; make this a filter with an id, whose bins are in eV");
    return fmt::format("[{} MeV]", fmt::join(edges, " MeV, "));
  }
  if (edges.size() == 1 && (type == "mu" || type == "polar" || type == "azimuthal")) {
    const double high = type == "mu" ? 1 : std::numbers::pi;
    return fmt::format("{{from: {}, to: {}, bins: {}}}", type == "polar" ? 0 : -high, high,
                       bins.integer());
  }
  // A deck has no word for an infinite edge.
  for (double& edge : edges) edge = std::min(edge, 1e100);
  return list_of(edges);
}

std::string instance_bins(const Element& bins) {
  const std::vector<std::int64_t> numbers = bins.integers();
  if (numbers.size() % 2 != 0) bins.fail("give pairs of a cell and an instance");
  std::vector<std::string> pairs;
  for (std::size_t i = 0; i < numbers.size(); i += 2)
    pairs.push_back(fmt::format("{{cell: {}, instance: {}}}", numbers[i], numbers[i + 1]));
  return fmt::format("[{}]", fmt::join(pairs, ", "));
}

std::string mesh_bins(const Element& filter, const Translation& model, deck::Node& record) {
  Mesh mesh = model.mesh(filter["bins"]);
  put(record, "mesh", filter["bins"], std::to_string(filter["bins"].integer()));
  const bool is_curved = mesh.kind == Mesh::Kind::cylindrical || mesh.kind == Mesh::Kind::spherical;
  if (const Element* translation = filter.find("translation")) {
    const std::vector<double> shift = translation->numbers(3);
    put(record, "translation", *translation, list_of(shift));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      mesh.origin.at(axis) += shift[axis];
      for (double& edge : mesh.edges.at(axis)) edge += is_curved ? 0 : shift[axis];
    }
  }
  if (!is_curved) return "{" + mesh.axes() + "}";
  return fmt::format("{{coordinates: {}, center: {}, {}}}",
                     mesh.kind == Mesh::Kind::cylindrical ? "cylindrical" : "spherical",
                     list_of(mesh.origin), mesh.axes());
}

/// The YAML of a filter's key in a deck.
std::string bins_of(const Element& filter, const FilterType& type, Translation& model,
                    deck::Node& record) {
  const std::string name = type.name;
  if (name == "legendre") return std::to_string(filter["order"].integer());
  if (name == "energyfunction") return energy_function_of(filter);
  if (name.starts_with("mesh")) return mesh_bins(filter, model, record);
  const Element& bins = filter["bins"];
  if (name.starts_with("material")) return material_bins(bins, model);
  if (name == "universe") return universe_bins(bins, model);
  if (name == "distribcell") return std::to_string(bins.integer());
  if (name == "cellinstance") return instance_bins(bins);
  if (type.bins == FilterType::Bins::edges) return edge_bins(name, filter);
  return fmt::format("[{}]", fmt::join(bins.integers(), ", "));
}

void translate_filter(const Element& filter, std::int64_t id, Translation& model,
                      TallyNodes& tally) {
  const FilterType* type = find_filter_type(filter["type"].word());
  if (type == nullptr)
    filter["type"].unsupported(fmt::format("filters of type '{:.40}'", filter["type"].text()));
  if (tally.entry.find(type->key) != nullptr)
    filter.unsupported(fmt::format("two filters by `{}` in one tally", type->key));
  put(tally.record, fmt::format("filters.{}", type->name), filter, std::to_string(id));
  if (type->name != std::string_view("particle")) {
    put(tally.entry, type->key, filter, bins_of(filter, *type, model, tally.record));
  } else if (filter["bins"].word() != "neutron") {
    filter["bins"].unsupported("particles other than neutrons");
  }
}

void translate_scores(const Element& scores, TallyNodes& tally) {
  std::vector<std::string> words;
  std::vector<int> reactions;
  std::vector<std::string> shown;
  std::set<std::string> seen;
  for (const std::string& word : scores.words()) {
    const std::optional<ScoreNames> score = find_score(word);
    if (!score) scores.unsupported(fmt::format("the score '{:.40}'", word));
    shown.push_back(literal(score->in_statepoint));
    if (!seen.insert(score->in_results).second) continue;
    if (score->mt != 0) {
      reactions.push_back(score->mt);
    } else {
      words.push_back(literal(score->in_results));
    }
  }
  if (shown.empty()) scores.fail("is empty; name a score");
  if (!words.empty())
    put(tally.entry, "score", scores, fmt::format("[{}]", fmt::join(words, ", ")));
  if (!reactions.empty())
    put(tally.entry, "reactions", scores, fmt::format("[{}]", fmt::join(reactions, ", ")));
  put(tally.record, "scores", scores, fmt::format("[{}]", fmt::join(shown, ", ")));
}

void translate_nuclides(const Element& element, deck::Node& entry) {
  const bool is_microscopic =
      element.has("multiply_density") && !element["multiply_density"].boolean();
  const Element* nuclides = element.find("nuclides");
  if (nuclides == nullptr || nuclides->text() == "total") return;
  deck::Node names = yaml(*nuclides, "[]");
  for (const std::string& name : nuclides->words())
    names.items.push_back(text_node(*nuclides, name));
  put(entry, "nuclides", std::move(names));
  if (is_microscopic) put(entry, "microscopic", element, "true");
}

void translate_tally_triggers(const Element& element, Translation& model) {
  for (const Element* trigger : element.all("trigger")) {
    if (!model.has_triggers) {
      trigger->ignore();
      continue;
    }
    deck::Node target = yaml(*trigger, fmt::format("{{tally: {}}}", element["id"].integer()));
    const auto [key, threshold] = trigger_threshold(*trigger);
    put(target, key, *trigger, fmt::format("{}", threshold));
    if (const Element* scores = trigger->find("scores");
        scores != nullptr && scores->text() != "all") {
      deck::Node& names = put(target, "scores", *scores, "[]");
      for (const std::string& word : scores->words())
        names.items.push_back(
            text_node(*scores, find_score(word).value_or(ScoreNames{word, word}).in_results));
    }
    if (trigger->has("ignore_zeros") && (*trigger)["ignore_zeros"].boolean())
      put(target, "ignore_zeros", *trigger, "true");
    if (deck::find_path(model.deck, "mc.target.tallies") == nullptr)
      put(model.deck, "mc.target.tallies", *trigger, "[]");
    model.deck.find("mc")->find("target")->find("tallies")->items.push_back(std::move(target));
  }
}

void translate_tally_options(const Element& element, TallyNodes& tally) {
  if (const Element* derivative = element.find("derivative"))
    derivative->unsupported("derivatives of tallies");
  if (element.has("higher_moments") && element["higher_moments"].boolean())
    element["higher_moments"].unsupported("higher moments of tallies");
  if (const Element* estimator = element.find("estimator")) {
    const std::string word = estimator->word();
    const bool is_along_tracks = word.starts_with("track") || word.starts_with("path");
    put(tally.entry, "estimator", text_node(*estimator, is_along_tracks ? "track_length" : word));
  }
  // Old models call the name a label.
  const Element* name = element.find(element.has("label") ? "label" : "name");
  if (name == nullptr || name->text().empty()) return;
  tally.entry.text = fmt::format("{}", fmt::join(name->words(), " "));
  put(tally.record, "name", text_node(*name, tally.entry.text));
}

}  // namespace

void translate_tallies(Translation& model) {
  if (model.tallies == nullptr) return;
  const Element& section = *model.tallies;
  // OpenMC's promise that tallies do not overlap only saves it time. A derivative or a filter that
  // no tally has does nothing.
  section.ignore({"assume_separate", "derivative"});
  ElementsById filters("filter");
  for (const Element* filter : section.all("filter")) filters.add(*filter);
  std::int64_t last_id = filters.all().empty() ? 0 : filters.all().rbegin()->first;
  std::set<std::int64_t> used;
  ElementsById ids("tally");
  for (const Element* element : section.all("tally")) {
    const std::string id = std::to_string(ids.add(*element));
    TallyNodes tally{yaml(*element, "{}"), yaml(*element, "{}")};
    if (const Element* list = element->find("filters")) {
      for (const std::int64_t filter : list->integers()) {
        translate_filter(filters.at(filter, *list), filter, model, tally);
        used.insert(filter);
      }
    }
    // Old models have their filters inside the tally.
    for (const Element* filter : element->all("filter"))
      translate_filter(*filter, ++last_id, model, tally);
    translate_nuclides(*element, tally.entry);
    translate_scores((*element)["scores"], tally);
    translate_tally_options(*element, tally);
    translate_tally_triggers(*element, model);
    put(model.deck, "tallies." + id, std::move(tally.entry));
    put(model.deck, "mc.statepoint.tallies." + id, std::move(tally.record));
  }
  for (const auto& [id, filter] : filters.all()) {
    if (!used.contains(id)) filter->ignore();
  }
}

}  // namespace quintet::mc::openmc
