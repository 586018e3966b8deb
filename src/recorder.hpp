#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/field_cells.hpp"
#include "io/files.hpp"
#include "io/history_file.hpp"
#include "physics/common/results.hpp"
#include "src/console.hpp"
#include "src/exit_coordinator.hpp"
#include "src/field_streams.hpp"
#include "src/output_folder.hpp"
#include "src/run_state.hpp"
#include "src/stopwatch.hpp"

namespace quintet {

/// Writes all the files of a run into its output folder: the history, field files, checkpoints,
/// tallies, summary and report. All methods are collective, except write_after_error() and the
/// const ones.
class Recorder {
 public:
  Recorder(RunState& state, OutputFolder& folder, Console& console, Stopwatch since_start);

  /// Moves an earlier run's files aside and writes the first files of this one. `checkpoint` is the
  /// file that was restored, or empty for a new run.
  void start(const std::filesystem::path& checkpoint);
  /// Returns the next output time after `now`, on which a step must land.
  [[nodiscard]] double next_time(double now) const { return streams_.next_time(now); }
  /// Keeps `row`, the package's row of the history before the first step, for the summary.
  void record_initial_values(const std::vector<double>& row);
  /// Whether record_start() is due before the first step of a new run.
  [[nodiscard]] bool wants_start() const { return streams_.wants_start(); }

  // These three return the error that kept them from writing, or else an empty string.
  [[nodiscard]] std::string record_start(const std::vector<Field>& fields);
  /// Adds the step just taken to the history and the streams. Throws SolveError for a NaN.
  [[nodiscard]] std::string record_step(const Clock& before, double dt);
  [[nodiscard]] std::string write_checkpoint();

  /// Prints the main results, however the run ended, and writes as many of the outputs as it can.
  /// The others are listed in Outcome::unwritten.
  void finish();
  /// Saves the history and the summary, if this rank is the root and the disk allows. It waits for
  /// no other rank, so it can follow any error.
  void write_after_error() noexcept;

 private:
  /// Returns the error with which `write` failed on all ranks, or an empty string. An error of only
  /// some ranks is rethrown, and so is one of the deck or of the solver.
  [[nodiscard]] std::string failure_of(const std::function<void()>& write) const;
  /// Calls `write`, and returns whether it succeeded. If not, the output `name` is unwritten.
  bool attempt(const std::string& name, const std::function<void()>& write);
  /// Flushes the history on the root rank. Rows that cannot be written wait for the next flush.
  void try_to_flush_history();
  void write_streams(const std::vector<Field>& fields);
  void write_profile(const std::vector<Field>& fields, const FieldCells& cells);
  void write_summary();
  void write_report(const std::vector<Field>& fields, const FieldCells& cells);
  void print_results();

  RunState& state_;
  OutputFolder& folder_;
  Console& console_;
  Stopwatch since_start_;
  FieldStreams streams_;
  std::vector<std::string> columns_;  ///< the columns of history.csv after `step`
  HistoryFile history_;
  Stopwatch since_flush_;
  double flush_interval_ = 0;  ///< seconds
  Results results_;            ///< empty until the run ends
  TimedBarrier failure_barrier_;
  /// Room on the root rank for the last summary, which other files must not take.
  std::optional<ReservedSpace> summary_space_;
};

}  // namespace quintet
