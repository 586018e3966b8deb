#pragma once

#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "src/problem.hpp"

// Estimates the size and the memory of a run, for `quintet check` and before a run starts.

namespace quintet {

/// Returns the package's estimate for this many ranks, with the numbers of cells and steps and the
/// program's own memory added. Throws InputError if the run would never end.
[[nodiscard]] Estimate estimate_run(const Problem& problem, int ranks);

/// Formats the sizes as in "cells 15625, groups 2, directions 80".
[[nodiscard]] std::string format_sizes(const Estimate& estimate);

/// Returns the deck's warnings, those about its times, and one if there are more ranks than mesh
/// blocks.
[[nodiscard]] std::vector<std::string> run_warnings(const Problem& problem,
                                                    const Estimate& estimate, int ranks);

/// Collective. Throws InputError on every rank if any node has too little memory for its ranks.
void require_memory(const Problem& problem, const Estimate& estimate, const Communicator& world);

/// These return the output of `quintet check`, as text and as JSON.
[[nodiscard]] std::string check_text(const Problem& problem, int ranks);
[[nodiscard]] std::string check_json(const Problem& problem, int ranks);

}  // namespace quintet
