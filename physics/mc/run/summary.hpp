#pragma once

#include <string>

#include "physics/common/results.hpp"
#include "physics/mc/run/solver.hpp"
#include "physics/mc/tallies/statistics.hpp"

// Fills a run's results, from which the summary and the report are written.
namespace quintet::mc {

/// Formats a mean as "1.00307 ± 0.00031", with two digits of the error.
[[nodiscard]] std::string with_error(const Mean& mean);

/// Puts a mean in `results` as `key` and `key`_sigma, and as a headline. A headline is a labelled
/// value among the main results that are shown to the user.
void report(Results& results, const std::string& key, const std::string& label, const Mean& mean);

/// The means and sigmas of the deck's tallies, in the order of the layout's scores.
[[nodiscard]] std::vector<TallyResult> results_of_tallies(const Solver& solver,
                                                          const BatchMoments& tallies);

/// Adds what every run reports. `tallies` start with the first value of the layout.
void summarise(const Solver& solver, const BatchMoments& tallies, const Mean& leakage,
               double solve_seconds, Results& results);

/// A mean needs one scored batch, and its sigma needs two. Results that have fewer are set to null,
/// or dropped.
void withhold_undefined(int scored_batches, Results& results);

}  // namespace quintet::mc
