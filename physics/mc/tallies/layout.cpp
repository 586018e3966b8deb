#include "physics/mc/tallies/layout.hpp"

#include <algorithm>

#include "physics/common/tally_filters.hpp"
#include "physics/mc/data/reaction_numbers.hpp"
#include "physics/mc/tallies/track_length_tally.hpp"

namespace quintet::mc {

bool needs_filtered_scorer(const Tally& tally) {
  if (!tally.filters) return false;
  const TallyFilters& filters = *tally.filters;
  const auto is_simple = [&](const TallyFilter& filter) {
    if (&filter == filters.list.data())
      return filter.kind == FilterKind::place && filter.width == 1;
    return filter.kind == FilterKind::energy || filter.kind == FilterKind::time;
  };
  return !std::ranges::all_of(filters.list, is_simple) || tally.shape != Shape() ||
         filters.estimator != TallyEstimator::track_length ||
         !filters.energy_function.energies.empty() ||
         std::ranges::count(tally.scores, Score::events) > 0;
}

void TallyLayout::add(const Tally& tally) {
  std::vector<TallyScore> own;
  for (const Score score : tally.scores) {
    own.push_back({&tally, score, 0,
                   score == Score::response ? tally.response_name
                                            : score_names()[static_cast<std::size_t>(score)]});
  }
  // A reaction is named by its ENDF number MT, and Score::total is then only a placeholder.
  for (std::size_t i = 0; i < tally.reactions.size(); ++i)
    own.push_back({&tally, Score::total, tally.reactions[i], tally.reaction_names[i]});
  // Scores are interleaved in sets: one for each TrackLengthTally, or one for a FilteredTally.
  const int most = needs_filtered_scorer(tally) ? static_cast<int>(own.size())
                                                : int{TrackLengthTally::max_scores};
  for (int first = 0; first < std::ssize(own); first += most) {
    const int count = std::min(static_cast<int>(own.size()) - first, most);
    for (int i = 0; i < count; ++i) {
      own[first + i].first_value = size + i;
      own[first + i].stride = count;
    }
    size += count * tally.size();
  }
  scores.insert(scores.end(), own.begin(), own.end());
}

TallyResult blank_result(const Model& model, const TallyScore& tally_score, bool transient) {
  TallyResult result = blank_result(model, *tally_score.tally, tally_score.score, transient);
  result.score = tally_score.name;
  // Heating and damage are energies, so the leading 1 of a unit such as 1/s becomes eV.
  if (is_energy(tally_score.mt)) result.unit.replace(0, 1, "eV");
  const TallyFilters* filters = tally_score.tally->filters.get();
  if (filters != nullptr && filters->is_microscopic && is_of_reactions(tally_score.score))
    result.unit += " for 1 atom/b-cm";
  return result;
}

}  // namespace quintet::mc
