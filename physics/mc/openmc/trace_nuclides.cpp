// OpenMC scores a microscopic rate also in a material that lacks the nuclide, as for an activation
// foil that is not modelled. A deck needs the nuclide to be there, so it is added as a trace.

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "physics/mc/openmc/translation.hpp"

namespace quintet::mc::openmc {
namespace {

using deck::Node;
using NameSet = std::set<std::string>;

/// Adds the words of a scalar, or of lists to any depth.
void collect_words(const Node& node, NameSet& words) {
  if (node.kind == Node::Kind::scalar) words.insert(node.text);
  for (const Node& item : node.items) collect_words(item, words);
}

/// The materials in which a tally may score, or nothing if its filters do not simply tell.
std::optional<NameSet> scored_materials(const Node& tally, const Node& cells) {
  NameSet materials;
  if (const Node* listed = tally.find("material")) {
    collect_words(*listed, materials);
    return materials;
  }
  const Node* listed = tally.find("cell");
  if (listed == nullptr) return std::nullopt;
  NameSet names;
  collect_words(*listed, names);
  for (const Node& cell : cells.items) {
    if (!names.contains(cell.key)) continue;
    const Node* material = cell.find("material");
    if (material == nullptr) return std::nullopt;
    collect_words(*material, materials);
  }
  return materials;
}

void add_trace(const Node& nuclide, Node& material) {
  for (Node& amounts : material.items) {
    if (amounts.key != "nuclides" && !amounts.key.ends_with("_fractions")) continue;
    const auto amount_of = [](const Node& entry) {
      return std::strtod(entry.text.c_str(), nullptr);
    };
    double largest = 0;
    for (const Node& entry : amounts.items) largest = std::max(largest, amount_of(entry));
    Node* entry = amounts.find(nuclide.text);
    if (entry != nullptr && amount_of(*entry) > 0) continue;
    if (entry == nullptr) entry = &add_entry(amounts, nuclide.text, nuclide);
    entry->text = fmt::format("{:.3g}", 1e-20 * largest);
  }
}

bool has_source_in_fissile_materials(const Node& deck) {
  const Node* sources = deck.find("sources");
  return sources != nullptr && std::ranges::any_of(sources->items, [](const Node& source) {
           const Node* limits = source.find("only");
           return limits != nullptr && limits->find("fissile") != nullptr;
         });
}

}  // namespace

void add_trace_nuclides(Translation& model) {
  const Node* tallies = model.deck.find("tallies");
  if (tallies == nullptr || model.is_multigroup) return;
  // A trace could make a material fissile, and so move such a source.
  if (!model.is_eigenvalue && has_source_in_fissile_materials(model.deck)) return;
  for (const Node& tally : tallies->items) {
    if (tally.find("microscopic") == nullptr) continue;
    const std::optional<NameSet> scored = scored_materials(tally, *model.deck.find("cells"));
    for (Node& material : model.deck.find("materials")->items) {
      if (scored && !scored->contains(material.key)) continue;
      for (const Node& nuclide : tally.find("nuclides")->items) {
        if (nuclide.text != "total") add_trace(nuclide, material);
      }
    }
  }
}

}  // namespace quintet::mc::openmc
