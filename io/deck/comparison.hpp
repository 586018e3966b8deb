#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/deck/node.hpp"
#include "io/deck/value.hpp"

// Compares checked decks, for a restart. The results point into the decks.

namespace quintet::deck {

/// A place at which two decks differ.
struct Difference {
  /// The keys of the maps that lead to it from the top of the deck, without the indices of lists.
  std::vector<std::string> keys;
  const Value* before = nullptr;  ///< null if the first deck lacks the key
  const Value* after = nullptr;   ///< null if the second does

  [[nodiscard]] const Value& value() const { return after != nullptr ? *after : *before; }
  [[nodiscard]] const std::string& path() const { return value().path(); }
};

/// The places at which two decks differ. Spelling does not count, and `define` and `tables` count
/// only through the values that use them. A map of names that only one deck has, such as `tallies`,
/// differs in each of its entries.
[[nodiscard]] std::vector<Difference> differences(const Value& first, const Value& second);

/// The entries of `define` and `tables` that two decks both have, but write differently.
[[nodiscard]] std::vector<Difference> differing_definitions(const Value& first,
                                                            const Value& second);

/// The places at which a deck would differ from itself if a data file had other contents.
[[nodiscard]] std::vector<Difference> dependents_of(const std::filesystem::path& file,
                                                    const Value& deck);

/// The paths of the scalars and lists of `checked` that have their defaults, because `written`
/// leaves them out.
[[nodiscard]] std::vector<std::string> defaulted_keys(const Node& written, const Value& checked);

}  // namespace quintet::deck
