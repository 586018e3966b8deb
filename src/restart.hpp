#pragma once

#include <filesystem>
#include <optional>

#include "io/checkpoint.hpp"
#include "src/output_folder.hpp"
#include "src/run_state.hpp"

// The run loop's part of a checkpoint, and the choice of one to go on from. All is collective.

namespace quintet {

/// An intact checkpoint.
struct RestartPoint {
  std::filesystem::path file;
  CheckpointReader reader;
};

/// Writes the next checkpoint of the folder, and then removes the oldest beyond `checkpoint.keep`.
void save_run(const RunState& state, const OutputFolder& folder);

/// Puts back what save_run() saved.
void restore_run(RunState& state, const CheckpointReader& checkpoint);

/// The latest intact checkpoint, with a warning for each damaged one passed over. Nothing if the
/// folder has none at all; throws InputError if it has only damaged ones.
[[nodiscard]] std::optional<RestartPoint> latest_checkpoint(const OutputFolder& folder, Log& log,
                                                            const Communicator& world);

/// Adds the checkpoint to `provenance`, and those of its overrides that still hold. Throws
/// InputError, naming the keys or files, if its problem differs in a way that a restart does not
/// allow.
[[nodiscard]] Provenance continued_provenance(const RestartPoint& point, const Problem& problem,
                                              Provenance provenance);

/// Whether the folder holds the finished run of exactly this problem. Throws InputError if it holds
/// the finished run of one that differs in a way that a restart does not allow.
[[nodiscard]] bool is_finished(const OutputFolder& folder, const Problem& problem,
                               const Provenance& provenance, const Communicator& world);

}  // namespace quintet
