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

/// Loads a deck, the YAML input file of a run. This takes two steps, because the deck's `physics`
/// key chooses the unit system in which its numbers are read:
///
///     const Node written = deck::read(file, overrides);
///     const Value checked = deck::check(written, schema, units);
namespace quintet::deck {

/// Reads a deck and its includes, and applies each "KEY=VALUE" of `overrides` in turn.
[[nodiscard]] Node read(const std::filesystem::path& file,
                        std::span<const std::string> overrides = {});
/// As above, and also lists the files that the deck includes, at any depth, in `includes`.
[[nodiscard]] Node read(const std::filesystem::path& file, std::span<const std::string> overrides,
                        std::vector<std::filesystem::path>& includes);
/// Reads a deck that is held in memory. Messages call it `file`, and the file names in it are
/// relative to that path.
[[nodiscard]] Node read_text(std::string_view text, const std::filesystem::path& file,
                             std::span<const std::string> overrides = {});

/// The schema of `include`, `define` and `tables`, the top-level keys that the reader itself
/// interprets.
[[nodiscard]] std::vector<schema::Key> reader_keys();

/// Checks a whole deck, evaluates its numbers and fills in its defaults.
[[nodiscard]] Value check(const Node& deck, const schema::Schema& schema, const UnitSystem& units);

/// Describes how to read a coupled deck, whose two packages have different unit systems.
struct SharedUnits {
  /// The top-level sections in which numbers without a unit are in the units `written`, and must be
  /// converted. Dimensionless formulas are never converted.
  std::vector<std::string> sections;
  UnitSystem written;
  std::map<std::string, Dimension> inputs;  ///< the inputs of formulas that are also in `written`
  /// Whether this is one package's part of a checked deck, and so need not use all of `define`.
  bool is_excerpt = false;
};

/// As check() above, but converts the sections that `shared_units` lists to `units`.
[[nodiscard]] Value check(const Node& deck, const schema::Schema& schema, const UnitSystem& units,
                          const SharedUnits& shared_units);

/// Writes a checked deck as YAML that reads back to the same values from any working folder.
[[nodiscard]] std::string to_yaml(const Value& deck);

/// Writes one value of a checked deck as a line of YAML.
[[nodiscard]] std::string on_one_line(const Value& checked);

/// The files that a checked deck names, each once.
[[nodiscard]] std::vector<std::filesystem::path> data_files(const Value& deck);

}  // namespace quintet::deck
