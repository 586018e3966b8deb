#include "io/deck/override.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "core/suggest.hpp"
#include "io/deck/source_text.hpp"
#include "io/deck/yaml.hpp"

namespace quintet::deck {
namespace {

using NodeKind = Node::Kind;

/// The name by which an override addresses each item: its key in a map, or its `name` in a list.
std::vector<std::string> item_names(const Node& parent) {
  std::vector<std::string> names;
  for (const Node& item : parent.items) {
    const Node* name = parent.kind == NodeKind::list ? item.find("name") : nullptr;
    names.push_back(name != nullptr ? name->text : item.key);
  }
  return names;
}

/// The first component of a dotted `path`. An existing name may itself hold dots, as in
/// "materials.uo2_3.1.total".
std::string first_step(const std::string& path, const std::vector<std::string>& names) {
  std::string step = path.substr(0, path.find('.'));
  for (const std::string& name : names) {
    if (name.size() > step.size() && (path + '.').starts_with(name + '.')) step = name;
  }
  return step;
}

std::optional<std::size_t> as_index(const std::string& step) {
  std::size_t index = 0;
  const char* const last = step.data() + step.size();
  const auto [end, error] = std::from_chars(step.data(), last, index);
  return error == std::errc() && end == last ? std::optional(index) : std::nullopt;
}

/// Parses `step` as an index into a list. An index one past the end is allowed, and appends.
std::size_t list_index(const std::string& step, std::vector<std::string> names,
                       const Location& where) {
  if (const auto index = as_index(step); index && *index <= names.size()) return *index;
  const std::size_t count = names.size();
  std::erase(names, "");
  throw InputError(where, fmt::format("the list has {} items, counted from 0, and none is '{}'{}",
                                      count, step, names.empty() ? "" : suggestion(step, names)));
}

/// Sets the value at the dotted `path` below `parent`, creating any maps on the way. A null value
/// removes an existing entry.
void assign(Node& parent, const std::string& path, Node value) {
  const Location where = value.where;
  if (parent.kind == NodeKind::scalar) {
    throw InputError(where, fmt::format("'{}' is the single value '{}', with no '{}' inside it; "
                                        "set it as a whole",
                                        parent.key, parent.text, path));
  }
  if (parent.kind == NodeKind::null) parent.kind = NodeKind::map;
  const std::vector<std::string> names = item_names(parent);
  const std::string step = first_step(path, names);
  if (step.empty()) throw InputError(where, "a key is empty; write KEY.KEY=VALUE");
  auto index = static_cast<std::size_t>(std::ranges::find(names, step) - names.begin());
  if (parent.kind == NodeKind::list && index == names.size())
    index = list_index(step, names, where);

  const bool is_new = index == names.size();
  if (is_new) {
    const std::string key = parent.kind == NodeKind::map ? step : "";
    parent.items.push_back({.overridden = true, .key = key, .where = where, .key_where = where});
  }
  Node& target = parent.items[index];
  if (step.size() < path.size()) {
    assign(target, path.substr(step.size() + 1), std::move(value));
  } else if (value.kind == NodeKind::null && !is_new) {
    parent.items.erase(parent.items.begin() + static_cast<std::ptrdiff_t>(index));
  } else {
    value.key = target.key;
    value.key_where = target.key_where;
    target = std::move(value);
  }
}

void append_texts(const Node& node, std::string& texts) {
  texts += node.text + ' ';
  for (const Node& item : node.items) append_texts(item, texts);
}

}  // namespace

void apply_override(Node& deck, const std::string& assignment) {
  const std::string text = normalise_white_space(assignment);
  const Location where{fmt::format("override '{}'", text)};
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || text.find_first_not_of(' ', equals + 1) == std::string::npos) {
    throw InputError(where, "write KEY=VALUE, or KEY=null to remove a key");
  }
  const std::string path = text.substr(0, equals);
  if (path == "include" || path.starts_with("include.")) {
    throw InputError(where, "includes are read before overrides; put `include` in the deck");
  }
  if (std::ranges::count(path, '.') >= max_depth) {
    throw InputError(where, fmt::format("nesting deeper than the limit of {} levels", max_depth));
  }
  if (const Node* replaced = find_path(deck, path)) append_texts(*replaced, deck.text);
  assign(deck, path, parse_fragment(text.substr(equals + 1), where, /*overridden=*/true));
}

const Node* find_path(const Node& deck, const std::string& path) {
  const std::vector<std::string> names = item_names(deck);
  const std::string step = first_step(path, names);
  auto index = static_cast<std::size_t>(std::ranges::find(names, step) - names.begin());
  if (deck.kind == NodeKind::list && index == names.size()) index = as_index(step).value_or(index);
  if (index >= names.size()) return nullptr;
  const Node& item = deck.items[index];
  return step.size() < path.size() ? find_path(item, path.substr(step.size() + 1)) : &item;
}

}  // namespace quintet::deck
