#pragma once

#include <string>
#include <vector>

#include "src/problem.hpp"

// Warns of the sources, time bins and output times that lie beyond the end of a run.

namespace quintet {

/// Returns the warnings that the deck alone gives rise to.
[[nodiscard]] std::vector<std::string> idle_warnings_before_run(const Problem& problem);

/// Returns the further ones of a run that has finished at `end`, sooner than the deck could tell.
[[nodiscard]] std::vector<std::string> idle_warnings_after_run(const Problem& problem, double end);

}  // namespace quintet
