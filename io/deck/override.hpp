#pragma once

#include <string>

#include "io/deck/node.hpp"

namespace quintet::deck {

/// Applies "KEY.KEY=VALUE" from the command line. Removing a key that is not there leaves an
/// overridden null, so that the schema can still refuse a misspelt one. Throws InputError.
void apply_override(Node& deck, const std::string& assignment);

/// The value that an override of `path` would replace, or null.
[[nodiscard]] const Node* find_path(const Node& deck, const std::string& path);

}  // namespace quintet::deck
