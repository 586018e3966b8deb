#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "physics/common/tally_result.hpp"

namespace quintet::mc {

/// One score of one tally. Its index in TallyLayout::scores is the `score_index` by which a
/// TrackLengthTally asks the physics for its multiplier.
struct TallyScore {
  const Tally* tally = nullptr;
  Score score = Score::flux;
  int mt = 0;        ///< if not 0, the ENDF reaction that is scored in place of `score`
  std::string name;  ///< in the results

  /// The index of its first bin, among the values of all tallies.
  std::int64_t first_value = 0;
  int stride = 1;  ///< between the values of successive bins
};

/// Whether a tally needs a FilteredTally. One whose only filter of space is a list of places that
/// do not overlap, and whose others are of energy and time, is left to the faster TrackLengthTally.
[[nodiscard]] bool needs_filtered_scorer(const Tally& tally);

/// Where each score of each tally lies in one array of values.
struct TallyLayout {
  std::vector<TallyScore> scores;
  std::int64_t size = 0;

  /// The tally must outlive the layout.
  void add(const Tally& tally);
};

/// A result with the score's name, axes and unit, and a mean of zeros.
[[nodiscard]] TallyResult blank_result(const Model& model, const TallyScore& tally_score,
                                       bool transient);

}  // namespace quintet::mc
