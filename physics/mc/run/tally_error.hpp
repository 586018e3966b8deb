#pragma once

#include <optional>
#include <string>
#include <vector>

#include "physics/common/results.hpp"
#include "physics/mc/run/solver.hpp"
#include "physics/mc/tallies/reach.hpp"

// Judges the errors of a run's tallies, whose bins may have had few scores or none.
namespace quintet::mc {

/// An error from fewer batches is too rough to stop on.
inline constexpr int min_batches_for_target = 10;

/// Follows the worst error among the bins of one tally, for the progress line and for a target.
class TallyErrorMonitor {
 public:
  explicit TallyErrorMonitor(const Solver& solver)
      : solver_(solver), scoring_bins_(solver.model, *solver.inputs) {}

  /// Collective. With `is_target`, bins with few scores or none count too.
  void update(const Tally& tally, const BatchMoments& moments, bool is_target);

  /// The largest sigma / mean. It is 1 until it can be estimated, and for a target's bin that has
  /// not scored, which is what it would be after one score.
  [[nodiscard]] double worst() const { return worst_; }
  /// Names a bin whose sigma cannot be trusted, and says why; empty if there is none.
  [[nodiscard]] const std::string& doubt() const { return doubt_; }

 private:
  const Solver& solver_;
  ScoringBins scoring_bins_;
  std::vector<bool> is_exactly_zero_;  ///< by score and bin; set once it has been found out
  double worst_ = 1;
  std::string doubt_;
};

/// Whether these results have the errors that the list `mc.target.tallies` asks for.
[[nodiscard]] bool meets_targets(const std::vector<TallyResult>& results,
                                 const deck::Value& targets);

/// Says which bins of a result could have scored and have not, since their 0 ± 0 is no estimate. It
/// lists them in `unscored_bins` of the summary, and in the log.
void report_unscored_bins(const Solver& solver, const TallyScore& tally_score,
                          const TallyResult& result, Results& results);

}  // namespace quintet::mc
