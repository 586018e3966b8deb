#pragma once

#include <string>

#include "io/deck/value.hpp"

// Tells which parts of a deck a restart has added or changed. A key here is a dotted path in which
// an item of a list has its index, such as "sources.1".

namespace quintet {

/// Returns the value of a checked deck at `key`, or null.
[[nodiscard]] const deck::Value* value_at(const deck::Value& deck, const std::string& key);

/// Whether `deck` has a value at `key` that `earlier` lacks or gives otherwise. An item that has
/// only moved within its list is not new.
[[nodiscard]] bool is_new_input(const std::string& key, const deck::Value& deck,
                                const deck::Value& earlier);

}  // namespace quintet
