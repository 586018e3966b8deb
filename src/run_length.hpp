#pragma once

#include <string>
#include <vector>

#include "src/problem.hpp"

// Counts the steps and the outputs of a time-dependent run, and refuses one that would never end.

namespace quintet {

/// Adds the number of steps to the sizes, if the deck gives it and the package has not. Throws
/// InputError if the steps or the snapshots are absurdly many.
void count_run_steps(const Problem& problem, Estimate& estimate);

/// Returns warnings of numbers of steps and outputs that are huge, but might be meant.
[[nodiscard]] std::vector<std::string> run_length_warnings(const Problem& problem,
                                                           const Estimate& estimate);

/// For steps that the solver chooses. Throws InputError if the steps so far, and their growth up to
/// the `proposed` one, show that the end is out of reach.
void require_reachable_end(const Problem& problem, const Clock& now, double proposed);

}  // namespace quintet
