#pragma once

#include "physics/common/log.hpp"
#include "physics/common/results.hpp"
#include "physics/coupling/cadis_run.hpp"
#include "physics/mc/source/importance_map.hpp"

namespace quintet::coupling {

/// The windows serve one tally. Another may see many light particles, which give it a small sigma,
/// and none of the heavy ones that carry most of its value. This widens the sigma of such a bin by
/// the score of one heavy particle, and says so (docs/coupling-methods.md, Other tallies).
/// `model` has the groups of `weights`, which holds the windows' target weights. `results` are
/// Monte Carlo's.
void widen_undersampled_sigmas(const CadisInputs& inputs, const Model& model,
                               const mc::ImportanceMap& weights, Results& results, Log& log);

}  // namespace quintet::coupling
