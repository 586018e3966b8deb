// Writes a checked deck back as YAML, compares two decks for a restart, and lists a deck's data
// files.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "core/suggest.hpp"
#include "io/deck/comparison.hpp"
#include "io/deck/deck.hpp"
#include "io/deck/file_name.hpp"

namespace quintet::deck {
namespace {

constexpr std::size_t line_width = 100;

/// Quotes a text unless YAML reads it back unchanged in every context.
std::string scalar(const std::string& text) {
  const auto is_among = [](char letter, std::string_view others) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           others.find(letter) != std::string_view::npos;
  };
  const auto is_plain = [&](char letter) { return is_among(letter, " _.+-*/^()"); };
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  if (text.size() > first && is_among(text[first], "_/(") && text.back() != ' ' &&
      std::ranges::all_of(text, is_plain) && lower_case(text) != "null" &&
      std::ranges::count(text, '(') == std::ranges::count(text, ')')) {
    return text;
  }
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    const auto code = static_cast<unsigned char>(letter);
    result += code < ' ' ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return result + '"';
}

/// Unwraps a list of one that the user wrote as a lone item. Other values are returned unchanged.
const Value& as_written(const Value& value) {
  // The Checker gives such an item the path of its list, with no index.
  const bool lone = value.is_list() && value.size() == 1 && value.at(0).path() == value.path();
  return lone ? as_written(value.at(0)) : value;
}

void write_block(const Value& parent, std::size_t indent, std::string& text) {
  for (const Value& entry : parent.items()) {
    const Value& item = as_written(entry);
    const std::string head =
        std::string(indent, ' ') + (parent.is_map() ? scalar(entry.key()) + ":" : "-");
    const std::string line = fmt::format("{} {}\n", head, on_one_line(item));
    const bool is_numbers = item.is_list() && std::ranges::all_of(item.items(), &Value::is_number);
    const bool is_section = indent == 0 && item.is_map();
    if (item.size() == 0 || is_numbers || (line.size() <= line_width && !is_section)) {
      text += line;
    } else {
      text += head + '\n';
      write_block(item, indent + 2, text);
    }
  }
}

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

/// Whether a scalar would have another meaning if a data file had other contents.
bool depends_on_file(const Value& value, const std::filesystem::path& file) {
  return value.kind() == Value::Kind::file && value.file() == file;
}

void find_dependents(const Difference& place, const Value& value, const std::filesystem::path& file,
                     std::vector<Difference>& found) {
  if (depends_on_file(value, file)) found.push_back({place.keys, &value, &value});
  for (const Value& item : value.items())
    find_dependents(place_within(place, value, item), item, file, found);
}

/// `written` is null if the deck leaves the value out.
void find_defaults(const Node* written, const Value& checked, std::vector<std::string>& paths) {
  if (written != nullptr && written->kind == Node::Kind::null) written = nullptr;
  const Value& value = as_written(checked);
  if (written == nullptr && !value.is_map()) {
    paths.push_back(value.path());
    return;
  }
  // A word that stands for a whole map counts as a choice of all its keys.
  if (written != nullptr && written->kind == Node::Kind::scalar) return;
  for (std::size_t i = 0; i < value.size(); ++i) {
    const Node* item = nullptr;
    if (written != nullptr)
      item = value.is_map() ? written->find(value.at(i).key()) : &written->items.at(i);
    find_defaults(item, value.at(i), paths);
  }
}

void find_files(const Value& value, std::vector<std::filesystem::path>& files) {
  if (value.kind() == Value::Kind::file && std::ranges::count(files, value.file()) == 0) {
    files.push_back(value.file());
  }
  for (const Value& item : value.items()) find_files(item, files);
}

}  // namespace

std::string on_one_line(const Value& checked) {
  const Value& value = as_written(checked);
  if (value.kind() == Value::Kind::null) return "null";
  if (!value.is_list() && !value.is_map()) {
    const bool is_file = value.kind() == Value::Kind::file;
    return scalar(is_file ? escape_dollars(value.spelling()) : value.spelling());
  }
  std::vector<std::string> items;
  items.reserve(value.size());
  for (const Value& item : value.items()) {
    items.push_back((value.is_map() ? scalar(item.key()) + ": " : "") + on_one_line(item));
  }
  return value.is_map() ? fmt::format("{{{}}}", fmt::join(items, ", "))
                        : fmt::format("[{}]", fmt::join(items, ", "));
}

std::string to_yaml(const Value& deck) {
  std::string text;
  write_block(deck, 0, text);
  return text.empty() ? "{}\n" : text;
}

std::vector<Difference> differences(const Value& first, const Value& second) {
  std::vector<Difference> found;
  find_differences({}, first, second, found);
  return found;
}

std::vector<std::string> differing_keys(const Value& first, const Value& second) {
  std::vector<std::string> paths;
  for (const Difference& difference : differences(first, second))
    paths.push_back(difference.path());
  return paths;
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
  find_dependents({}, deck, file, found);
  return found;
}

std::vector<std::string> defaulted_keys(const Node& written, const Value& checked) {
  std::vector<std::string> paths;
  find_defaults(&written, checked, paths);
  return paths;
}

std::vector<std::filesystem::path> data_files(const Value& deck) {
  std::vector<std::filesystem::path> files;
  find_files(deck, files);
  return files;
}

}  // namespace quintet::deck
