#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/deck/value.hpp"

namespace quintet::read {

/// The names of one kind of thing, of which a model may have a million.
class Names {
 public:
  explicit Names(std::string kind) : kind_(std::move(kind)) {}
  /// The names of `items`, which must all differ.
  template <class Item>
  Names(std::string kind, const std::vector<Item>& items) : Names(std::move(kind)) {
    for (const Item& item : items) add(item.name);
  }

  /// Returns the index of `name`, which is added if it is new.
  int add(const std::string& name);
  /// Returns -1 for an unknown name.
  [[nodiscard]] int find(std::string_view name) const;
  /// Throws InputError, with no location, for an unknown name.
  [[nodiscard]] int at(std::string_view name) const;
  /// The same, with the location of `where`.
  [[nodiscard]] int at(std::string_view name, const deck::Value& where) const;
  [[nodiscard]] int at(const deck::Value& name) const { return at(name.text(), name); }

 private:
  std::string kind_;
  std::vector<std::string> names_;
  std::map<std::string, int, std::less<>> indices_;
};

}  // namespace quintet::read
