#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/units.hpp"

/// The schema is the single description of what a deck may hold. The checks, the defaults and the
/// reference are all derived from it. For example:
///
///     map({required("mode", choice({"eigenvalue", "fixed_source"}), "What to solve."),
///          defaulted("tolerance", number().above(0).below(1), "1e-6", "Relative residual."),
///          optional("radius", number(dimensions::length).above(0), "The sphere's radius.")})
namespace quintet::schema {

/// The kinds of value. The function of the same name, below, describes each.
enum class Kind : std::uint8_t {
  boolean,
  integer,
  number,
  field,
  text,
  file,
  choice,
  list,
  map,
  named,
  either
};

struct Bound {
  double value = 0;
  bool inclusive = true;
};

struct Key;

/// The form of one value. Make it with the functions below, and refine it with its methods.
struct Schema {
  Kind kind = Kind::map;
  Dimension dimension;
  std::string unit;  ///< if set, the unit of the result, and of numbers written without one
  std::optional<Bound> lower;
  std::optional<Bound> upper;
  std::vector<std::string> choices;
  /// The schema of a list's items, or of a map's user-named entries; or the alternatives of an
  /// either().
  std::vector<Schema> inner;
  std::vector<Key> keys;
  std::size_t min_size = 0;
  std::size_t max_size = std::numeric_limits<std::size_t>::max();
  bool single_allowed = false;  ///< a lone item stands for a list of one
  bool has_inputs = false;      ///< see formula()
  std::string shorthand_key;    ///< see shorthand()
  std::string advice;  ///< ends the message if a file is not found, or a word is not a choice

  // These bound an integer or a number, and also a field if it is constant.
  [[nodiscard]] Schema at_least(double value) const;
  [[nodiscard]] Schema above(double value) const;
  [[nodiscard]] Schema at_most(double value) const;
  [[nodiscard]] Schema below(double value) const;
  /// Reads and delivers the number in this unit ("s", "g/cm3"), whatever the deck's unit system.
  [[nodiscard]] Schema in(const std::string& fixed_unit) const;
  /// These bound the length of a list.
  [[nodiscard]] Schema size(std::size_t least, std::size_t most) const;
  [[nodiscard]] Schema size(std::size_t exactly) const;
  [[nodiscard]] Schema not_empty() const;
  /// Lets a lone word stand for the map `{key: word}`.
  [[nodiscard]] Schema shorthand(const std::string& key) const;
};

/// The runs in which a restart may change a key, and all the keys below it.
enum class Changeable : std::uint8_t { never, always, if_time_dependent, if_steady };

/// An entry of a map.
struct Key {
  std::string name;
  Schema schema;
  std::string description;
  bool is_required = false;
  std::string default_yaml;  ///< empty if there is no default
  /// If not empty, the key is known but does not belong in this deck, and this says why.
  std::string refusal;
  Changeable changeable = Changeable::never;  ///< see changeable()
};

[[nodiscard]] Key required(std::string name, Schema schema, std::string description);
[[nodiscard]] Key optional(std::string name, Schema schema, std::string description);
/// The default is YAML. "{}" gives a map with its own defaults filled in.
[[nodiscard]] Key defaulted(std::string name, Schema schema, std::string default_yaml,
                            std::string description);

/// Lets a restart change the key, and says so in its description. That is right for a key whose
/// change leaves the stored state and statistics meaningful, and takes effect in the next step.
[[nodiscard]] Key changeable(Key key, Changeable when = Changeable::always);
/// The same for those of `keys` that are among `names`.
[[nodiscard]] std::vector<Key> changeable(std::vector<Key> keys,
                                          const std::vector<std::string>& names,
                                          Changeable when = Changeable::always);
/// When a restart may change the value that `keys` lead to from `form`. They omit lists' indices.
[[nodiscard]] Changeable when_changeable(const Schema& form, std::span<const std::string> keys);

/// The keys of several lists, in order.
[[nodiscard]] std::vector<Key> joined(std::initializer_list<std::vector<Key>> lists);

/// true or false; also yes, no, on and off.
[[nodiscard]] Schema boolean();
/// A constant expression with a whole value, such as `1e6` or `2 * n`. It fits an int unless
/// at_most() gives a larger bound.
[[nodiscard]] Schema integer();
/// A constant expression, delivered in the deck's unit system.
[[nodiscard]] Schema number(const Dimension& dimension = dimensions::none);
/// A number that must have a unit, of temperature or of energy; delivered in kelvin.
[[nodiscard]] Schema temperature();
/// An expression that may use x, y, z, t and random().
[[nodiscard]] Schema field(const Dimension& dimension = dimensions::none);
/// A field that may also use names to which a package gives values, such as `density`.
[[nodiscard]] Schema formula(const Dimension& dimension = dimensions::none);
[[nodiscard]] Schema text();
/// The name of a file that exists; delivered as an absolute path.
[[nodiscard]] Schema file(std::string advice = {});
/// One of `words` in any letter case; delivered as spelled here.
[[nodiscard]] Schema choice(std::vector<std::string> words, std::string advice = {});
[[nodiscard]] Schema list(Schema item);
/// A list, or one item alone; delivered as a list.
[[nodiscard]] Schema one_or_list(Schema item);
[[nodiscard]] Schema map(std::vector<Key> keys);
/// A map that also accepts keys of the user's choice, whose values have the form `other`.
[[nodiscard]] Schema map(std::vector<Key> keys, Schema other);
/// A map whose keys the user chooses.
[[nodiscard]] Schema named(Schema item);
/// Alternatives: the first of `forms` that matches what was written, be it a word of a choice, a
/// scalar, a list or a map.
[[nodiscard]] Schema either(std::vector<Schema> forms);

}  // namespace quintet::schema
