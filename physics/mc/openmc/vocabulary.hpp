#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// OpenMC's words for filters and scores, and those of a deck.
namespace quintet::mc::openmc {

struct FilterType {
  /// What its bins are: things with ids, intervals, counts, or something of its own.
  enum class Bins : std::uint8_t { ids, edges, counts, other };

  const char* name;  ///< OpenMC's
  const char* key;   ///< in a deck's tally
  const char* axis;  ///< of the results; empty if it has none, or several
  Bins bins;
};

[[nodiscard]] std::span<const FilterType> filter_types();
[[nodiscard]] const FilterType* find_filter_type(std::string_view name);

struct ScoreNames {
  std::string in_statepoint;  ///< the one spelling that OpenMC writes, of those that it reads
  std::string in_results;     ///< a word of a deck's `score`, unless there is an `mt`
  int mt = 0;                 ///< if not zero, this goes in a deck's `reactions`
};

/// Looks up any of OpenMC's spellings of a score; none if Quintet lacks it.
[[nodiscard]] std::optional<ScoreNames> find_score(std::string word);

}  // namespace quintet::mc::openmc
