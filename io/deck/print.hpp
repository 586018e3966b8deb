#pragma once

#include <string>

#include "io/deck/node.hpp"

namespace quintet::deck {

/// Writes an unchecked deck as YAML for people to read. The `text` of a map is its comment.
[[nodiscard]] std::string printed(const Node& deck);

/// Quotes a text unless YAML reads it back unchanged in every context.
[[nodiscard]] std::string yaml_scalar(const std::string& text);

}  // namespace quintet::deck
