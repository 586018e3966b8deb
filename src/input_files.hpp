#pragma once

#include <cstdint>
#include <filesystem>

#include "src/output_folder.hpp"
#include "src/problem.hpp"
#include "src/summary.hpp"

// Keeps a run from moving or replacing the files that it reads, when they lie in its output folder.
// These functions are collective, and throw InputError for a file that cannot be left as it is.

namespace quintet {

/// Checks the deck, its includes and its data files. The deck.yaml of an earlier run is allowed.
void protect_inputs(const Problem& problem, const Provenance& provenance, OutputFolder& folder,
                    const Communicator& world);

/// Checks the checkpoint that --restart-from names, which holds the state after `step`.
void protect_checkpoint(const std::filesystem::path& checkpoint, std::int64_t step,
                        OutputFolder& folder, const Communicator& world);

}  // namespace quintet
