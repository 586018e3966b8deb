#pragma once

#include <memory>
#include <set>
#include <string>

#include "core/expression.hpp"
#include "io/deck/deck.hpp"
#include "io/deck/node.hpp"
#include "io/deck/schema.hpp"
#include "io/deck/value.hpp"

namespace quintet::deck {

/// Validates a deck's Node tree against a schema, and builds its Value tree. Throws InputError at
/// the first fault.
class Checker {
 public:
  /// `deck` and `shared_units` must outlive the checker. It reads the deck's tables.
  Checker(const Node& deck, const UnitSystem& units, const SharedUnits& shared_units);

  /// Checks `node` and fills in `value`, whose key and path must already be set.
  void check(const Node& node, const schema::Schema& schema, Value& value) const;
  /// Checks the entries of `define` and `tables` that nothing uses. Call it after check() of the
  /// whole deck.
  void check_definitions(Value& deck) const;

 private:
  static Value& add_item(Value& parent, const std::string& key);

  void check_list(const Node& node, const schema::Schema& schema, Value& value) const;
  void check_map(const Node& node, const schema::Schema& schema, Value& value) const;
  void check_named(const Node& node, const schema::Schema& schema, Value& value) const;
  static void check_definition_name(const Value& entry);
  void read_tables();
  void check_idle_definitions(Value& deck) const;
  void report_unused_definitions(Value& deck) const;
  void check_scalar(const Node& node, const schema::Schema& schema, Value& value) const;
  void check_number(const schema::Schema& schema, Value& value) const;
  /// Compiles a value to the checker's units, converting it if its section is written in others.
  [[nodiscard]] Expression compile(const schema::Schema& schema, Value& value) const;
  /// Compiles a value whose bare numbers and result are in `system`, or in the fixed unit of its
  /// schema if it has one, and checks its dimension.
  [[nodiscard]] Expression compile_in(const UnitSystem& system, const schema::Schema& schema,
                                      Value& value) const;

  const Node* deck_;
  UnitSystem units_;
  const SharedUnits* shared_units_;
  std::shared_ptr<Definitions> definitions_;  ///< the deck's `define` and `tables` sections
  mutable std::set<std::string> used_;        ///< those that the values checked so far use
};

}  // namespace quintet::deck
