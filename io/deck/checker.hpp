#pragma once

#include <string>

#include "core/expression.hpp"
#include "io/deck/deck.hpp"
#include "io/deck/node.hpp"
#include "io/deck/schema.hpp"
#include "io/deck/value.hpp"

namespace quintet::deck {

/// Turns the nodes of one deck into values. Throws InputError at the first fault.
class Checker {
 public:
  /// `deck` and `sharing` must outlive it.
  Checker(const Node& deck, const UnitSystem& units, const Sharing& sharing);

  /// Fills `value`, whose key and path are set.
  void check(const Node& node, const schema::Schema& schema, Value& value) const;
  /// Follows check() of the whole deck.
  void check_definitions(Value& deck) const;

 private:
  static Value& add_item(Value& parent, const std::string& key);
  static void keep_as_written(const Node& node, Value& value);

  void check_list(const Node& node, const schema::Schema& schema, Value& value) const;
  void check_map(const Node& node, const schema::Schema& schema, Value& value) const;
  void check_named(const Node& node, const schema::Schema& schema, Value& value) const;
  static void check_definition_name(const Value& entry);
  void check_scalar(const Node& node, const schema::Schema& schema, Value& value) const;
  void check_number(const schema::Schema& schema, Value& value) const;
  [[nodiscard]] Expression compile(const schema::Schema& schema, Value& value) const;
  [[nodiscard]] Expression compile_in(const UnitSystem& system, const schema::Schema& schema,
                                      Value& value) const;

  const Node* deck_;
  UnitSystem units_;
  const Sharing* sharing_;
  Definitions definitions_;
};

}  // namespace quintet::deck
