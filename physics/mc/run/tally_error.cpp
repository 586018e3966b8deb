#include "physics/mc/run/tally_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace quintet::mc {
namespace {

/// The number of equal batches that would give this mean and sigma: (sum x)^2 / sum x^2.
double effective_batches(double mean, double sigma, double batches) {
  return batches / (1 + (batches - 1) * std::pow(sigma / mean, 2));
}

}  // namespace

void TallyErrorMonitor::update(const Tally& tally, const BatchMoments& moments, bool is_target) {
  double worst = -1;
  doubt_.clear();
  std::size_t seen = 0;
  for (const TallyScore& score : solver_.inputs->layout.scores) {
    if (score.tally != &tally) continue;
    const auto batches = static_cast<double>(moments.batches_of(score.first_value));
    const auto [mean, sigma] = solver_.estimates(score, moments);
    is_exactly_zero_.resize(std::max(is_exactly_zero_.size(), seen + mean.size()));
    for (std::int64_t bin = 0; bin < std::ssize(mean) && batches >= 2; ++bin) {
      if (mean[bin] != 0) worst = std::max(worst, sigma[bin] / std::abs(mean[bin]));
      if (!is_target || !doubt_.empty() || is_exactly_zero_[seen + bin]) continue;
      if (mean[bin] != 0) {
        if (effective_batches(mean[bin], sigma[bin], batches) < min_batches_for_target - 1)
          doubt_ = describe_bin(solver_.model, score, bin) + " has too few scores for a sigma";
      } else if (scoring_bins_.can_score(score, bin)) {
        doubt_ = "nothing has scored in " + describe_bin(solver_.model, score, bin);
        worst = std::max(worst, 1.0);
      } else {
        is_exactly_zero_[seen + bin] = true;
      }
    }
    seen += mean.size();
  }
  if (is_target && doubt_.empty() && worst < 0) doubt_ = "none of its bins can score";
  worst_ = solver_.ranks.max(worst < 0 ? 1 : worst);
  solver_.ranks.broadcast(doubt_);
}

bool meets_targets(const std::vector<TallyResult>& results, const deck::Value& targets) {
  const auto meets = [](const TallyResult& result, const deck::Value& target) {
    const deck::Value* scores = target.find("scores");
    if (result.tally != target["tally"].text() ||
        (scores != nullptr &&
         std::ranges::count(scores->items(), result.score, &deck::Value::text) == 0))
      return true;
    const auto bound = [&](const char* key) {
      return target.has(key) ? target[key].number() : unbounded;
    };
    const double sigma = bound("sigma");
    const double relative_error = bound("relative_error");
    const bool ignores_zeros = target["ignore_zeros"].boolean();
    for (std::size_t bin = 0; bin < result.mean.size(); ++bin) {
      const double size = std::abs(result.mean[bin]);
      if (size == 0 ? !ignores_zeros : result.sigma[bin] > std::min(sigma, relative_error * size))
        return false;
    }
    return true;
  };
  return std::ranges::all_of(targets.items(), [&](const deck::Value& target) {
    return std::ranges::all_of(results, [&](const TallyResult& one) { return meets(one, target); });
  });
}

void report_unscored_bins(const Solver& solver, const TallyScore& tally_score,
                          const TallyResult& result, Results& results) {
  // Telling whether a bin can score takes its volumes, so a long list is cut short.
  constexpr std::size_t max_listed = 1000;
  constexpr int max_examined = 20000;
  ScoringBins scoring_bins(solver.model, *solver.inputs);
  std::vector<std::int64_t> unscored;
  int examined = 0;
  for (std::int64_t bin = 0; bin < std::ssize(result.mean); ++bin) {
    if (result.mean[bin] != 0 || result.sigma[bin] != 0) continue;
    if (unscored.size() == max_listed || ++examined > max_examined) break;
    if (scoring_bins.can_score(tally_score, bin)) unscored.push_back(bin);
  }
  if (unscored.empty()) return;
  results.values["unscored_bins"][result.tally][result.score] = unscored;
  const char* advice =
      tally_score.mt != 0 ? "they may never meet that reaction" : "run more, or add weight windows";
  if (std::ranges::all_of(result.mean, [](double value) { return value == 0; })) {
    solver.log.warn_for_now(fmt::format(
        "no particle has scored in the tally '{}' ({}), so its zeros are no estimate; {}",
        result.tally, result.score, advice));
    return;
  }
  // Empty bins are usual in a spectrum or on a mesh, so there they only get a note.
  const Tally& tally = *tally_score.tally;
  solver.log.add(
      {.is_warning = tally.size() == tally.place_bins && tally.place < TallyPlace::mesh,
       .text = fmt::format("no particle has scored in {}{} of the {} bins of the tally '{}', such "
                           "as {}, so those zeros are no estimate; {}",
                           unscored.size(), unscored.size() == max_listed ? " or more" : "",
                           tally.size(), result.tally,
                           describe_bin(solver.model, tally_score, unscored.front()), advice),
       .is_lasting = false});
}

}  // namespace quintet::mc
