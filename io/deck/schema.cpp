#include "io/deck/schema.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

#include "core/expression.hpp"

namespace quintet::schema {
namespace {

template <class Member, class Value>
Schema with(Schema schema, Member Schema::* member, const Value& value) {
  schema.*member = value;
  return schema;
}

}  // namespace

Schema Schema::at_least(double value) const {
  return with(*this, &Schema::lower, Bound{value, /*inclusive=*/true});
}

Schema Schema::above(double value) const {
  return with(*this, &Schema::lower, Bound{value, /*inclusive=*/false});
}

Schema Schema::at_most(double value) const {
  return with(*this, &Schema::upper, Bound{value, /*inclusive=*/true});
}

Schema Schema::below(double value) const {
  return with(*this, &Schema::upper, Bound{value, /*inclusive=*/false});
}

Schema Schema::in(const std::string& fixed_unit) const {
  return with(with(*this, &Schema::unit, fixed_unit), &Schema::dimension,
              parse_unit(fixed_unit).dimension);
}

Schema Schema::size(std::size_t least, std::size_t most) const {
  assert(least <= most);
  return with(with(*this, &Schema::min_size, least), &Schema::max_size, most);
}

Schema Schema::size(std::size_t exactly) const {
  return size(exactly, exactly);
}

Schema Schema::not_empty() const {
  return size(1, max_size);
}

Schema Schema::shorthand(const std::string& key) const {
  return with(*this, &Schema::shorthand_key, key);
}

Key required(std::string name, Schema schema, std::string description) {
  return {std::move(name), std::move(schema), std::move(description), /*is_required=*/true};
}

Key optional(std::string name, Schema schema, std::string description) {
  return {std::move(name), std::move(schema), std::move(description)};
}

Key defaulted(std::string name, Schema schema, std::string default_yaml, std::string description) {
  return {std::move(name), std::move(schema), std::move(description), /*is_required=*/false,
          std::move(default_yaml)};
}

Key changeable(Key key, Changeable when) {
  // These are in the order of Changeable.
  constexpr std::array sentences{"", " A restart may change it.",
                                 " A restart of a time-dependent run may change it.",
                                 " A restart of a steady run may change it."};
  key.changeable = when;
  key.description += sentences.at(static_cast<std::size_t>(when));
  return key;
}

std::vector<Key> changeable(std::vector<Key> keys, const std::vector<std::string>& names,
                            Changeable when) {
  for (const std::string& name : names) {
    const auto key = std::ranges::find(keys, name, &Key::name);
    assert(key != keys.end());
    *key = changeable(*key, when);
  }
  return keys;
}

Changeable when_changeable(const Schema& form, std::span<const std::string> keys) {
  if (keys.empty()) return Changeable::never;
  if (const auto key = std::ranges::find(form.keys, keys.front(), &Key::name);
      key != form.keys.end()) {
    return key->changeable != Changeable::never ? key->changeable
                                                : when_changeable(key->schema, keys.subspan(1));
  }
  // In a map, the first key is a name of the user's. A list or an either() has no key of its own.
  const bool is_name = form.kind == Kind::map || form.kind == Kind::named;
  for (const Schema& inner : form.inner) {
    const Changeable when = when_changeable(inner, keys.subspan(is_name ? 1 : 0));
    if (when != Changeable::never) return when;
  }
  return Changeable::never;
}

std::vector<Key> joined(std::initializer_list<std::vector<Key>> lists) {
  std::vector<Key> keys;
  for (const std::vector<Key>& list : lists) keys.insert(keys.end(), list.begin(), list.end());
  return keys;
}

Schema boolean() {
  return {.kind = Kind::boolean};
}

Schema integer() {
  return {.kind = Kind::integer};
}

Schema number(const Dimension& dimension) {
  return {.kind = Kind::number, .dimension = dimension};
}

Schema temperature() {
  return number().in("K").at_least(0);
}

Schema field(const Dimension& dimension) {
  return {.kind = Kind::field, .dimension = dimension};
}

Schema formula(const Dimension& dimension) {
  return with(field(dimension), &Schema::has_inputs, true);
}

Schema text() {
  return {.kind = Kind::text};
}

Schema file(std::string advice) {
  return {.kind = Kind::file, .advice = std::move(advice)};
}

Schema choice(std::vector<std::string> words, std::string advice) {
  return {.kind = Kind::choice, .choices = std::move(words), .advice = std::move(advice)};
}

Schema list(Schema item) {
  return {.kind = Kind::list, .inner = {std::move(item)}};
}

Schema one_or_list(Schema item) {
  return with(list(std::move(item)), &Schema::single_allowed, true);
}

Schema map(std::vector<Key> keys) {
  return {.kind = Kind::map, .keys = std::move(keys)};
}

Schema map(std::vector<Key> keys, Schema other) {
  return {.kind = Kind::map, .inner = {std::move(other)}, .keys = std::move(keys)};
}

Schema named(Schema item) {
  return {.kind = Kind::named, .inner = {std::move(item)}};
}

Schema either(std::vector<Schema> forms) {
  assert(!forms.empty());
  return {.kind = Kind::either, .inner = std::move(forms)};
}

}  // namespace quintet::schema
