#pragma once

#include <vector>

#include "physics/common/results.hpp"
#include "physics/mc/mgxs/constants.hpp"
#include "physics/mc/run/solver.hpp"
#include "physics/mc/tallies/statistics.hpp"

namespace quintet::mc {

/// Applies the fraction `share` of weight_by_current()'s correction to a flux-weighted `library`.
[[nodiscard]] std::vector<GroupConstants> with_current_weighting(
    const Solver& solver, std::vector<GroupConstants> library, double share);

/// Collective. Solves an eigenvalue run's model again, with as many histories, in the groups of the
/// flux-weighted `library`. Returns the share of the current weighting that best gives the run's
/// own k back, and reports the k with it (docs/mc-methods.md, Multigroup cross sections).
[[nodiscard]] double check_library(const Solver& solver, const std::vector<GroupConstants>& library,
                                   int active_batches, const Mean& own_k, Results& results);

}  // namespace quintet::mc
