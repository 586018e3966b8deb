#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "physics/common/continuation.hpp"
#include "physics/common/log.hpp"
#include "physics/common/tally_result.hpp"

// Carries tallies through a restart. One that is unchanged keeps its sums, wherever the deck now
// lists it. One that is new or changed starts from zero, and its results say so.

namespace quintet {

/// A run of consecutive values in an array of sums, such as those of one tally.
struct SumRange {
  std::string key;  ///< the path in the deck that defines them, such as "tallies.detector"
  std::int64_t size = 0;
};

[[nodiscard]] std::int64_t total_size(std::span<const SumRange> ranges);

/// The ranges of an array of sums in a checkpoint, and in the run that continues from it.
struct SumLayouts {
  std::vector<SumRange> earlier;
  std::vector<SumRange> present;
};

/// The path of a tally in the deck.
[[nodiscard]] std::string tally_key(const std::string& name);

/// The index of a tally among Continuation::earlier_tallies, unless it is new or has changed.
[[nodiscard]] std::optional<std::size_t> saved_position(const Tally& tally,
                                                        const Continuation& continuation);

/// The tallies of the checkpoint's deck, read for the mesh and the materials of `model`.
[[nodiscard]] std::vector<Tally> earlier_tallies(const Model& model,
                                                 const Continuation& continuation);

/// Rearranges `saved`, whose rows each consist of the earlier ranges, into rows of the present
/// ones. A range that is new, or whose key has changed, is filled with `fresh`.
[[nodiscard]] std::vector<double> carry_sums(std::span<const double> saved, std::int64_t rows,
                                             const SumLayouts& layouts,
                                             const Continuation& continuation, double fresh = 0);

/// Gives each result of a time-dependent run whose tally began at a restart its `scored_from`, and
/// notes that in the log. A time bin that opened earlier becomes NaN, since it was not seen whole.
void mark_late_tallies(std::span<TallyResult> results, const Continuation& continuation, Log& log);

}  // namespace quintet
