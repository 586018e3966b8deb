#include "src/ignored_input.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/suggest.hpp"

namespace quintet {
namespace {

void warn_of_unread_sections(Problem& problem, const Catalogue& catalogue) {
  for (const deck::Value& section : problem.deck.items()) {
    bool is_shared = false;
    bool is_read = false;
    for (const PackageType& package : catalogue.packages) {
      if (!package.model.takes(section.key())) continue;
      is_shared = true;
      is_read = is_read || std::ranges::count(problem.physics, package.name) > 0;
    }
    if (!is_shared || is_read) continue;
    problem.model.warnings.push_back(
        fmt::format("{}: {}: {} has no use for this section, and ignores it",
                    section.where().text(), section.key(), problem.physics_text()));
  }
}

/// The first value within `node` that an override has set, or null.
const deck::Node* find_overridden(const deck::Node& node) {
  if (node.overridden && node.kind != deck::Node::Kind::null) return &node;
  for (const deck::Node& item : node.items) {
    if (const deck::Node* found = find_overridden(item)) return found;
  }
  return nullptr;
}

/// Whether the name of `entry` is a key or a value anywhere else within `node`.
bool is_named_within(const deck::Node& entry, const deck::Node& node) {
  if (&node == &entry) return false;
  return node.key == entry.key || node.text == entry.key ||
         std::ranges::any_of(node.items,
                             [&](const deck::Node& item) { return is_named_within(entry, item); });
}

void warn_of_override(Problem& problem, const deck::Node& node, const std::string& cause) {
  const deck::Node* overridden = find_overridden(node);
  if (overridden == nullptr) return;
  problem.model.warnings.push_back(
      fmt::format("{}: has no effect, since {}", overridden->where.text(), cause));
}

void warn_of_unnamed_entries(Problem& problem, const deck::Node& written, const char* key) {
  const deck::Node* section = written.find(key);
  if (section == nullptr) return;
  for (const deck::Node& entry : section->items) {
    if (find_overridden(entry) == nullptr || is_named_within(entry, written)) continue;
    std::vector<std::string> others;
    for (const deck::Node& other : section->items) {
      if (&other != &entry) others.push_back(other.key);
    }
    const std::string closest = closest_word(entry.key, others);
    warn_of_override(
        problem, entry,
        fmt::format("nothing in the deck names '{}'{}", entry.key,
                    closest.empty() ? "" : fmt::format("; did you mean '{}'?", closest)));
  }
}

}  // namespace

void warn_of_ignored_input(Problem& problem, const deck::Node& written,
                           const Catalogue& catalogue) {
  warn_of_unread_sections(problem, catalogue);
  for (const PackageType& package : catalogue.packages) {
    const deck::Node* section = written.find(package.name);
    if (section != nullptr && std::ranges::count(problem.physics, package.name) == 0)
      warn_of_override(problem, *section, package.name + " is not in `physics`");
  }
  if (const deck::Node* section = written.find("coupling");
      section != nullptr && problem.coupling == nullptr)
    warn_of_override(problem, *section, "`physics` names one package");
  // Without regions, materials fill a mesh by their own names, or the only one fills everything.
  if ((written.find("regions") == nullptr && !problem.model.geometry.csg) || problem.model.elements)
    return;
  for (const char* key : {"materials", "parts"}) warn_of_unnamed_entries(problem, written, key);
}

}  // namespace quintet
