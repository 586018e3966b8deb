#pragma once

#include <filesystem>
#include <optional>

#include "io/checkpoint.hpp"
#include "src/output_folder.hpp"
#include "src/restart_compatibility.hpp"
#include "src/run_state.hpp"

// Saves and restores the run loop's part of a checkpoint, and chooses the checkpoint to restart
// from. All these functions are collective.

namespace quintet {

/// An intact checkpoint, open for reading.
struct RestartPoint {
  std::filesystem::path file;
  CheckpointReader reader;
};

/// Writes the next checkpoint of the folder, and then removes the oldest beyond `checkpoint.keep`.
void save_run(const RunState& state, const OutputFolder& folder);

/// Restores the clock, the log and the package's state from what save_run() wrote.
void restore_run(RunState& state, const CheckpointReader& checkpoint);

/// Returns the latest intact checkpoint, with a warning for each damaged one that it skips. Returns
/// nothing if the folder has no checkpoints, and throws InputError if it has only damaged ones.
[[nodiscard]] std::optional<RestartPoint> latest_checkpoint(const OutputFolder& folder, Log& log,
                                                            const Communicator& world);

/// Reads a list of texts that save_run() wrote; it is empty if the checkpoint has none.
[[nodiscard]] std::vector<std::string> read_text_list(const CheckpointReader& checkpoint,
                                                      const std::string& name);
[[nodiscard]] EarlierProblem earlier_problem(const RestartPoint& point);

/// Returns `provenance` with the checkpoint, the changes to the deck, and those overrides of the
/// earlier run whose values this deck still has. Throws InputError, naming the keys or files, if
/// the checkpoint's problem differs from this one in a way that a restart does not allow.
[[nodiscard]] Provenance continued_provenance(const RestartPoint& point, const Problem& problem,
                                              Provenance provenance);

/// Whether the folder holds the finished run of exactly this problem. If it holds that of
/// another, this may already throw the InputError that refuses the restart.
[[nodiscard]] bool is_finished(const OutputFolder& folder, const Problem& problem,
                               const Provenance& provenance, const Communicator& world);

}  // namespace quintet
