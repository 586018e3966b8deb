#pragma once

#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "src/problem.hpp"

namespace quintet {

/// The package's estimate for this many ranks, with the cells and the program's own memory added.
[[nodiscard]] Estimate estimate_run(const Problem& problem, int ranks);

/// "15625 cells, 2 groups, 80 directions".
[[nodiscard]] std::string format_sizes(const Estimate& estimate);

/// The deck's warnings, and those of this many ranks.
[[nodiscard]] std::vector<std::string> run_warnings(const Problem& problem,
                                                    const Estimate& estimate, int ranks);

/// Collective. Throws InputError on every rank if any node has too little memory for its ranks.
void require_memory(const Problem& problem, const Estimate& estimate, const Communicator& world);

/// What `quintet check` prints.
[[nodiscard]] std::string check_text(const Problem& problem, int ranks);
[[nodiscard]] std::string check_json(const Problem& problem, int ranks);

}  // namespace quintet
