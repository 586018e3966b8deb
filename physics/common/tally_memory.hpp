#pragma once

#include "physics/common/model.hpp"

// The memory that a model's tallies take on one rank, in bytes, for the packages' estimates.

namespace quintet {

/// Returns the number of values of all scores of all tallies.
[[nodiscard]] double tally_value_count(const Model& model);

/// The memory that results need besides their values: their axes, their text in the summary, and
/// the curves of the report.
[[nodiscard]] double tally_output_bytes(const Model& model);

/// Estimates how many TallyWeights a tally has on a rank that holds `share` of the mesh. `cells` is
/// the number of cells or nodes on that rank.
[[nodiscard]] double tally_weight_count(const Model& model, const Tally& tally, double cells,
                                        double share);

/// The memory of a TallyScorer and its results, with `cells` and `share` as above.
[[nodiscard]] double tally_scorer_bytes(const Model& model, double cells, double share);

}  // namespace quintet
