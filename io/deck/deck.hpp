#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/units.hpp"
#include "io/deck/node.hpp"
#include "io/deck/schema.hpp"
#include "io/deck/value.hpp"

/// A deck is loaded in two steps, because its `physics` key chooses the unit system:
///
///     const Node written = deck::read(file, overrides);
///     const Value checked = deck::check(written, schema, units);
namespace quintet::deck {

/// Reads a deck and its includes, and applies each "KEY=VALUE" of `overrides` in turn.
[[nodiscard]] Node read(const std::filesystem::path& file,
                        std::span<const std::string> overrides = {});
/// The same for a deck held in memory. Messages call it `file`, and names are relative to that.
[[nodiscard]] Node read_text(std::string_view text, const std::filesystem::path& file,
                             std::span<const std::string> overrides = {});

/// The keys that the reader itself gives a meaning, `include` and `define`, for the top map.
[[nodiscard]] std::vector<schema::Key> reader_keys();

/// Checks a whole deck, evaluates its numbers and fills in its defaults.
[[nodiscard]] Value check(const Node& deck, const schema::Schema& schema, const UnitSystem& units);

/// How a deck that two packages share is read, when their units differ.
struct Sharing {
  /// The sections whose bare numbers are in `written`. Formulas of no dimension never are.
  std::vector<std::string> sections;
  UnitSystem written;
  std::map<std::string, Dimension> inputs;  ///< of formulas, where they too are in `written`
  /// Whether this is one package's part of a checked deck, and so need not use all of `define`.
  bool is_excerpt = false;
};

/// The same, with all that is in those sections converted to `units`.
[[nodiscard]] Value check(const Node& deck, const schema::Schema& schema, const UnitSystem& units,
                          const Sharing& sharing);

/// The checked deck as YAML that gives the same values from any folder.
[[nodiscard]] std::string to_yaml(const Value& deck);

/// The paths ("transport.tolerance") at which two checked decks differ. Spelling does not count,
/// and `define` counts only through the values that use it.
[[nodiscard]] std::vector<std::string> differing_keys(const Value& first, const Value& second);

/// The files that a checked deck names, each once.
[[nodiscard]] std::vector<std::filesystem::path> data_files(const Value& deck);

}  // namespace quintet::deck
