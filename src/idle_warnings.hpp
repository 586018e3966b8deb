#pragma once

#include <string>
#include <vector>

#include "physics/common/continuation.hpp"
#include "physics/common/idle_input.hpp"
#include "src/problem.hpp"

// Warns of the sources, time bins and output times that lie beyond the end of a run, and of the
// input that a restart adds in vain.

namespace quintet {

/// Returns the warnings that the deck alone gives rise to.
[[nodiscard]] std::vector<std::string> idle_warnings_before_run(const Problem& problem);

/// Returns the further ones of a run that has finished at `end`, sooner than the deck could tell.
[[nodiscard]] std::vector<std::string> idle_warnings_after_run(const Problem& problem, double end);

/// Returns a warning for each source that a restart adds or changes when its time is already over.
[[nodiscard]] std::vector<std::string> idle_warnings_at_restart(const Problem& problem,
                                                                const Continuation& continuation);

/// Returns the warnings of those `inputs` whose whole life this launch has seen: all in a new run,
/// and after a restart those that it has added or changed.
[[nodiscard]] std::vector<std::string> warnings_of_idle(const std::vector<IdleInput>& inputs,
                                                        const Problem& problem,
                                                        const Continuation& continuation);

}  // namespace quintet
