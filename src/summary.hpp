#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/communicator.hpp"
#include "physics/common/package.hpp"
#include "src/problem.hpp"

// Builds summary.json, the machine-readable record of a run's status, results, performance and
// provenance. docs/output.md describes the file.

namespace quintet {

enum class RunStatus { running, finished, not_converged, failed, stopped };

/// Returns the status as summary.json spells it.
[[nodiscard]] std::string status_name(RunStatus status);

/// An output that could not be written.
struct Unwritten {
  std::string name;  ///< such as "tallies.h5"
  std::string error;
};

/// The status, clock and costs of a run, as distinct from the package's results.
struct Outcome {
  RunStatus status = RunStatus::running;
  std::string reason;      ///< why the run ended, in one line; empty if it is running or finished
  bool bad_input = false;  ///< whether it failed through the deck's fault, not the solver's
  bool cannot_write = false;  ///< whether it failed for want of the first of `unwritten`
  std::vector<Unwritten> unwritten;
  Clock clock;
  /// The columns of the history that have a value before the first step, with that value.
  std::vector<std::pair<std::string, double>> initial_values;
  double solve_seconds = 0;    ///< spent in the steps, including those before any restart
  double setup_seconds = 0;    ///< from the latest launch of the program to the end of the set-up
  double wall_seconds = 0;     ///< since the latest launch of the program
  double peak_memory = 0;      ///< bytes, the largest of any rank
  double peak_gpu_memory = 0;  ///< bytes of arrays on the GPU, the largest of any rank
};

/// The checksum of each data file, by its path.
using Checksums = std::map<std::string, std::string>;

/// What is needed to reproduce a run: when and how it was started, and with which data files.
struct Provenance {
  std::string started;         ///< the date and time of the latest launch, in UTC, as ISO 8601
  std::string restarted_from;  ///< the path of the checkpoint; empty unless this is a restart
  /// The command line's changes to the deck, each KEY=VALUE. After a restart, the list begins with
  /// those of the earlier launches whose values the deck still has.
  std::vector<std::string> overrides;
  int ranks = 1;
  int threads = 1;  ///< on each rank
  std::string gpu;  ///< the name of this rank's GPU; empty in a CPU build
  Checksums data_files;
  Continuation continuation;  ///< what restarts have changed in the deck
  std::string deck_checksum;  ///< of the text that the run has for its deck.yaml
};

/// Gathers the provenance of this run, with the checksums of its data files. Collective.
[[nodiscard]] Provenance find_provenance(const Problem& problem, const Communicator& world);

/// Returns the text of summary.json.
[[nodiscard]] std::string summary_text(const Problem& problem, const Provenance& provenance,
                                       const Outcome& outcome, const Results& results,
                                       const Log& log);

/// Returns the checksums that a summary records, or nothing unless `file` is the summary of a
/// finished run that wrote all its outputs, and whose deck.yaml has not been edited since.
[[nodiscard]] std::optional<Checksums> data_files_if_finished(const std::filesystem::path& file);

/// What the deck.yaml of a folder is: not the record of a run, or one that has or has not changed.
enum class DeckRecord { none, as_written, edited };
[[nodiscard]] DeckRecord deck_record_in(const std::filesystem::path& folder);

[[nodiscard]] nlohmann::ordered_json initial_values_json(const Outcome& outcome);
/// Returns the package's name, or a list of the two names in a coupled run.
[[nodiscard]] nlohmann::ordered_json physics_json(const Problem& problem);
[[nodiscard]] nlohmann::ordered_json sizes_json(const Estimate& estimate);
/// Returns indented JSON text. Bytes that are not UTF-8, as a file's name may hold, are replaced.
[[nodiscard]] std::string json_text(const nlohmann::ordered_json& json);

}  // namespace quintet
