#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "physics/common/package.hpp"
#include "src/problem.hpp"

namespace quintet {

enum class RunStatus { running, finished, not_converged, failed, stopped };

/// As summary.json spells it.
[[nodiscard]] std::string status_name(RunStatus status);

/// What a run has come to, apart from the package's results.
struct Outcome {
  RunStatus status = RunStatus::running;
  std::string reason;      ///< one line, unless it is running or finished
  bool bad_input = false;  ///< whether it failed through the deck's fault, not the solver's
  Clock clock;
  double solve_seconds = 0;  ///< before restarts too; the other times are of this process
  double setup_seconds = 0;
  double wall_seconds = 0;
  double peak_memory = 0;      ///< bytes, of the largest rank
  double peak_gpu_memory = 0;  ///< likewise, of its arrays on the GPU
};

/// Of files, by their paths.
using Checksums = std::map<std::string, std::string>;

/// Where a run came from.
struct Provenance {
  std::string started;  ///< UTC
  std::string restarted_from;
  std::vector<std::string> overrides;  ///< first those of earlier starts that still hold
  int ranks = 1;
  int threads = 1;
  std::string gpu;  ///< the name of this rank's; empty in a CPU build
  Checksums data_files;
};

/// Collective.
[[nodiscard]] Provenance find_provenance(const Problem& problem, const Communicator& world);

/// The text of summary.json.
[[nodiscard]] std::string summary_text(const Problem& problem, const Provenance& provenance,
                                       const Outcome& outcome, const Results& results,
                                       const Log& log);

/// Nothing unless `file` is the summary of a run that finished.
[[nodiscard]] std::optional<Checksums> data_files_if_finished(const std::filesystem::path& file);

/// The package's name, or the list of a pair.
[[nodiscard]] nlohmann::ordered_json physics_json(const Problem& problem);
[[nodiscard]] nlohmann::ordered_json sizes_json(const Estimate& estimate);
/// Indented, and with any bytes that are not UTF-8 replaced, as may be in a file's name.
[[nodiscard]] std::string json_text(const nlohmann::ordered_json& json);

}  // namespace quintet
