#include "io/deck/comparison.hpp"

#include <algorithm>
#include <utility>

#include "io/deck/deck.hpp"

namespace quintet::deck {
namespace {

bool same_scalar(const Value& first, const Value& second) {
  if (first.is_number()) return first.number() == second.number();
  if (first.kind() == Value::Kind::field) return first.field() == second.field();
  return first.spelling() == second.spelling();
}

/// Whether a section counts only through the values that use it.
bool holds_definitions(const Value& section) {
  return section.path() == "define" || section.path() == "tables";
}

/// The place of `item` within `parent`, which lies at `place`. Its values are not yet set.
Difference place_within(Difference place, const Value& parent, const Value& item) {
  if (parent.is_map()) place.keys.push_back(item.key());
  return {std::move(place.keys)};
}

/// Adds a value that only one deck has. `side` says which.
void add_unpaired(Difference place, const Value& value, const Value* Difference::* side,
                  std::vector<Difference>& found) {
  if (value.is_ordered() && value.size() > 0) {
    for (const Value& item : value.items())
      add_unpaired(place_within(place, value, item), item, side, found);
    return;
  }
  place.*side = &value;
  found.push_back(std::move(place));
}

/// The keys of `map` that `other` has too, in order.
std::vector<std::string> shared_keys(const Value& map, const Value& other) {
  std::vector<std::string> keys;
  for (const Value& item : map.items()) {
    if (other.has(item.key())) keys.push_back(item.key());
  }
  return keys;
}

void find_differences(const Difference& place, const Value& first, const Value& second,
                      std::vector<Difference>& found) {
  if (first.kind() != second.kind() || (first.is_list() && first.size() != second.size()) ||
      !same_scalar(first, second)) {
    found.push_back({place.keys, &first, &second});
    return;
  }
  for (std::size_t i = 0; i < first.size(); ++i) {
    const Value& item = first.at(i);
    if (holds_definitions(item)) continue;
    const Difference below = place_within(place, first, item);
    if (const Value* other = first.is_list() ? &second.at(i) : second.find(item.key())) {
      find_differences(below, item, *other, found);
    } else {
      add_unpaired(below, item, &Difference::before, found);
    }
  }
  for (const Value& item : second.items()) {
    if (second.is_map() && !holds_definitions(item) && !first.has(item.key()))
      add_unpaired(place_within(place, second, item), item, &Difference::after, found);
  }
  // The order of materials and tallies matters, since it numbers them in outputs and checkpoints.
  if (first.is_ordered() && shared_keys(first, second) != shared_keys(second, first))
    found.push_back({place.keys, &first, &second});
}

/// Finds the scalars that name `file`, or that call one of `tables`, which are read from it.
void find_dependents(const Difference& place, const Value& value, const std::filesystem::path& file,
                     const std::vector<std::string>& tables, std::vector<Difference>& found) {
  if ((value.kind() == Value::Kind::file && value.file() == file) ||
      std::ranges::find_first_of(value.uses(), tables) != value.uses().end()) {
    found.push_back({place.keys, &value, &value});
  }
  for (const Value& item : value.items())
    find_dependents(place_within(place, value, item), item, file, tables, found);
}

/// `written` is null if the deck leaves the value out.
void find_defaults(const Node* written, const Value& checked, std::vector<std::string>& paths) {
  if (written != nullptr && written->kind == Node::Kind::null) written = nullptr;
  const Value& value = checked.as_written();
  if (written == nullptr && !value.is_map()) {
    paths.push_back(value.path());
    return;
  }
  // A word that stands for a whole map counts as a choice of all its keys.
  if (written != nullptr && written->kind == Node::Kind::scalar) return;
  for (std::size_t i = 0; i < value.size(); ++i) {
    const Node* item = nullptr;
    if (written != nullptr) {
      // Named entries keep their order, and may be too many to search for each.
      const bool is_in_place = !value.is_map() || (i < written->items.size() &&
                                                   written->items[i].key == value.at(i).key());
      item = is_in_place ? &written->items.at(i) : written->find(value.at(i).key());
    }
    find_defaults(item, value.at(i), paths);
  }
}

}  // namespace

std::vector<Difference> differences(const Value& first, const Value& second) {
  std::vector<Difference> found;
  find_differences({}, first, second, found);
  return found;
}

std::vector<Difference> differing_definitions(const Value& first, const Value& second) {
  std::vector<Difference> found;
  for (const Value& section : second.items()) {
    const Value* earlier = first.find(section.key());
    if (!holds_definitions(section) || earlier == nullptr) continue;
    for (const Value& entry : section.items()) {
      const Value* before = earlier->find(entry.key());
      if (before != nullptr && on_one_line(*before) != on_one_line(entry))
        found.push_back({{section.key(), entry.key()}, before, &entry});
    }
  }
  return found;
}

std::vector<Difference> dependents_of(const std::filesystem::path& file, const Value& deck) {
  std::vector<Difference> found;
  std::vector<std::string> tables;
  if (const Value* section = deck.find("tables")) {
    for (const Value& table : section->items()) {
      if (table.has("file") && table["file"].file() == file) tables.push_back(table.key());
    }
  }
  find_dependents({}, deck, file, tables, found);
  return found;
}

std::vector<std::string> defaulted_keys(const Node& written, const Value& checked) {
  std::vector<std::string> paths;
  find_defaults(&written, checked, paths);
  return paths;
}

}  // namespace quintet::deck
