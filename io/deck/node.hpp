#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace quintet::deck {

/// The limits on a deck, with its includes and with its aliases expanded.
inline constexpr std::size_t max_bytes = std::size_t{8} << 20U;
inline constexpr std::size_t max_nodes = 1'000'000;
inline constexpr int max_depth = 32;
inline constexpr int max_files = 100;

/// A YAML value as it was written, with aliases and merges expanded and nothing yet checked.
struct Node {
  enum class Kind : std::uint8_t { null, scalar, list, map };

  Kind kind = Kind::null;
  bool quoted = false;
  bool overridden = false;  ///< it came from the command line
  /// A scalar's text. In the root it holds the $NAMEs of the includes, and the texts that overrides
  /// have replaced.
  std::string text;
  std::vector<Node> items;  ///< a list's or a map's items, in the order written
  std::string key;          ///< the node's key, if its parent is a map
  Location where;
  Location key_where;

  /// The item of a map that has this key, or null.
  [[nodiscard]] const Node* find(std::string_view name) const;
  [[nodiscard]] Node* find(std::string_view name);
};

}  // namespace quintet::deck
