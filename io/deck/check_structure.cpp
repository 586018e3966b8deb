// The part of the Checker that walks lists and maps: it matches each node to its schema, refuses
// unknown keys, and fills in defaults. A *form* is the Schema of one value.

#include <fmt/format.h>

#include <algorithm>

#include "core/suggest.hpp"
#include "io/deck/checker.hpp"
#include "io/deck/deck.hpp"
#include "io/deck/describe.hpp"
#include "io/deck/file_name.hpp"
#include "io/deck/yaml.hpp"

namespace quintet::deck {
namespace {

using schema::Kind;
using schema::Schema;

/// Whether `node` is the kind of YAML node (scalar, list or map) that `form` expects. With
/// `strict`, the word of a choice must match too.
bool matches_form(const Node& node, const Schema& form, bool strict) {
  const auto inner_matches = [&](const Schema& inner) { return matches_form(node, inner, strict); };
  const auto is_word = [&](const std::string& word) {
    return lower_case(word) == lower_case(node.text);
  };
  const bool is_scalar = node.kind == Node::Kind::scalar;
  switch (form.kind) {
    case Kind::either:
      return std::ranges::any_of(form.inner, inner_matches);
    case Kind::list:
      return node.kind == Node::Kind::list || (form.single_allowed && inner_matches(form.inner[0]));
    case Kind::map:
    case Kind::named:
      return node.kind == Node::Kind::map || (is_scalar && !form.shorthand_key.empty());
    case Kind::choice:
      return is_scalar && (!strict || std::ranges::any_of(form.choices, is_word));
    case Kind::boolean:
    case Kind::integer:
    case Kind::number:
    case Kind::field:
    case Kind::text:
    case Kind::file:
      break;
  }
  return is_scalar;
}

/// Picks the alternative of an either() that `node` was written in. A word that nearly matches a
/// choice is taken as a misspelling of it, and not as an expression.
const Schema& choose_form(const Node& node, const Schema& either) {
  for (const Schema& form : either.inner) {
    const bool nearly = form.kind == Kind::choice && !closest_word(node.text, form.choices).empty();
    if (nearly || matches_form(node, form, /*strict=*/true)) return form;
  }
  // The caller has checked that one of the forms matches in this looser sense.
  return *std::ranges::find_if(
      either.inner, [&](const Schema& form) { return matches_form(node, form, /*strict=*/false); });
}

[[noreturn]] void fail_form(const Node& node, const Schema& schema, const Value& value) {
  const std::string wanted = schema::summary(schema);
  if (node.kind == Node::Kind::null) {
    value.fail(fmt::format("no value is given; write one ({}), or remove the key", wanted));
  }
  std::string found = fmt::format("'{:.60}'", node.text);
  if (node.kind != Node::Kind::scalar) found = node.kind == Node::Kind::list ? "a list" : "a map";
  const bool needs_brackets = schema.kind == Kind::list && node.kind == Node::Kind::scalar;
  value.fail(fmt::format("expected {}, but found {}{}", wanted, found,
                         needs_brackets ? "; write a list as [a, b]" : ""));
}

/// Whether `node` was left by the override KEY=null of a key that the deck does not have.
bool is_removal(const Node& node) {
  return node.kind == Node::Kind::null && node.overridden;
}

[[noreturn]] void fail_unknown_key(const Node& item, const Schema& schema, const Value& parent) {
  std::vector<std::string> known;
  known.reserve(schema.keys.size());
  for (const schema::Key& key : schema.keys) {
    if (key.refusal.empty()) known.push_back(key.name);
  }
  const bool lacks_space = item.key.find(':') != std::string::npos;
  throw InputError(item.key_where, fmt::format("unknown key '{:.60}'{}{}", item.key,
                                               parent.path().empty() ? "" : " in " + parent.path(),
                                               lacks_space ? "; put a space after the colon"
                                                           : suggestion(item.key, known)));
}

void check_size(const Schema& schema, const Value& value) {
  if (value.size() >= schema.min_size && value.size() <= schema.max_size) return;
  const bool too_few = value.size() < schema.min_size;
  const char* const limit = too_few ? "at least " : "at most ";
  value.fail(fmt::format("has {} item(s), but takes {}{}", value.size(),
                         schema.min_size == schema.max_size ? "" : limit,
                         too_few ? schema.min_size : schema.max_size));
}

}  // namespace

Checker::Checker(const Node& deck, const UnitSystem& units, const SharedUnits& shared_units)
    : deck_(&deck),
      units_(units),
      shared_units_(&shared_units),
      definitions_(std::make_shared<Definitions>(definitions_of(deck))) {
  const Node* mesh = deck.find("mesh");
  // A cylindrical mesh stores its radius as the x axis, so expressions may write r for x.
  if (const Node* radius = mesh != nullptr ? mesh->find("r") : nullptr) {
    definitions_->try_emplace("r", Definition{"x", radius->where});
    used_.insert("r");  // the package explains a clash with an entry of `define`
  }
  read_tables();
}

Value& Checker::add_item(Value& parent, const std::string& key) {
  Value& item = parent.items_.emplace_back();
  item.key_ = key;
  item.path_ = parent.path_.empty() ? key : fmt::format("{}.{}", parent.path_, key);
  return item;
}

void Checker::check(const Node& node, const Schema& schema, Value& value) const {
  // yaml-cpp locates an empty value at the token after it, so the key's location is used instead.
  const bool at_key = node.kind == Node::Kind::null && !node.key.empty();
  value.where_ = at_key ? node.key_where : node.where;
  if (!matches_form(node, schema, /*strict=*/false)) fail_form(node, schema, value);
  if (schema.kind == Kind::either) {
    check(node, choose_form(node, schema), value);
  } else if (schema.kind == Kind::list) {
    check_list(node, schema, value);
  } else if (schema.kind == Kind::named) {
    check_named(node, schema, value);
  } else if (schema.kind != Kind::map) {
    check_scalar(node, schema, value);
  } else if (node.kind == Node::Kind::map) {
    check_map(node, schema, value);
  } else {
    // A lone word stands for the map {shorthand_key: word}.
    Node spelled_out{.kind = Node::Kind::map, .items = {node}, .where = node.where};
    spelled_out.items[0].key = schema.shorthand_key;
    check_map(spelled_out, schema, value);
  }
}

void Checker::check_list(const Node& node, const Schema& schema, Value& value) const {
  value.kind_ = Value::Kind::list;
  if (node.kind == Node::Kind::list) {
    value.items_.reserve(node.items.size());
    for (const Node& item : node.items) {
      check(item, schema.inner[0], add_item(value, std::to_string(value.size())));
    }
  } else {
    Value& only = add_item(value, "0");
    // A lone item keeps the list's path, by which to_yaml() knows to write it without brackets.
    only.path_ = value.path_;
    check(node, schema.inner[0], only);
  }
  check_size(schema, value);
}

void Checker::check_map(const Node& node, const Schema& schema, Value& value) const {
  value.kind_ = Value::Kind::map;
  // A misspelt key is the cause of whatever else seems wrong, so it is reported first.
  for (const Node& item : node.items) {
    // A map with an `inner` schema also takes keys that the user names.
    const bool may_be_a_name = !schema.inner.empty() && item.kind != Node::Kind::null;
    const auto key = std::ranges::find(schema.keys, item.key, &schema::Key::name);
    if (key == schema.keys.end()) {
      if (!may_be_a_name) fail_unknown_key(item, schema, value);
    } else if (!key->refusal.empty() && !is_removal(item)) {
      throw InputError(item.key_where,
                       fmt::format("{}.{}: {}", value.path_, item.key, key->refusal));
    }
  }
  for (const Node& item : node.items) {
    if (is_removal(item)) continue;
    const auto key = std::ranges::find(schema.keys, item.key, &schema::Key::name);
    check(item, key == schema.keys.end() ? schema.inner[0] : key->schema,
          add_item(value, item.key));
  }
  for (const schema::Key& key : schema.keys) {
    if (value.has(key.name)) continue;
    if (key.is_required) {
      value.fail(fmt::format("the key '{}' is missing; add it ({})", key.name,
                             schema::summary(key.schema)));
    }
    if (key.default_yaml.empty()) continue;
    check(parse_fragment(key.default_yaml, node.where, /*overridden=*/false), key.schema,
          add_item(value, key.name));
  }
}

void Checker::check_named(const Node& node, const Schema& schema, Value& value) const {
  value.kind_ = Value::Kind::map;
  value.ordered_ = true;
  for (const Node& item : node.items) {
    if (is_removal(item)) {
      throw InputError(item.where, fmt::format("{} has no '{}' to remove", value.path_, item.key));
    }
    if (item.key.empty()) throw InputError(item.key_where, "a name is empty; give one");
    check(item, schema.inner[0], add_item(value, item.key));
  }
  check_size(schema, value);
  if (value.path_ == "define") std::ranges::for_each(value.items_, check_definition_name);
}

Value check(const Node& deck, const Schema& schema, const UnitSystem& units) {
  return check(deck, schema, units, {});
}

Value check(const Node& deck, const Schema& schema, const UnitSystem& units,
            const SharedUnits& shared_units) {
  Value value;
  const Checker checker(deck, units, shared_units);
  checker.check(deck, schema, value);
  if (!shared_units.is_excerpt) checker.check_definitions(value);
  return value;
}

}  // namespace quintet::deck
