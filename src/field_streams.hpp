#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "physics/common/idle_input.hpp"
#include "physics/common/package.hpp"
#include "src/output_folder.hpp"
#include "src/run_state.hpp"

namespace quintet {

/// Writes the field and particle files of the deck's `output` section. A *stream* is one entry of
/// that section. With a cadence (`every` or `every_steps`) it writes a numbered series of
/// snapshots, and without one a single file at the end of the run. Writing is collective.
class FieldStreams {
 public:
  /// The arguments must outlive the streams.
  FieldStreams(const RunState& state, const OutputFolder& folder);

  /// Returns the next time after `now` at which any stream is due; infinite if none ever is.
  [[nodiscard]] double next_time(double now) const;

  /// Writes the first snapshot of each series.
  void write_start(const std::vector<Field>& fields);
  /// Whether write_start() has anything to write. Not collective.
  [[nodiscard]] bool wants_start() const;
  /// Writes the streams that are due after the step from `before` to `after`.
  void write_due(const Clock& before, const Clock& after);
  /// Ends the `stream`th of the problem's streams. One without a cadence is written. A series gets
  /// its XDMF index and, unless the run `will_continue` from a checkpoint, a last snapshot.
  void write_end(std::size_t stream, const std::vector<Field>& fields, const Clock& now,
                 bool will_continue);
  /// Adds to the package's default fields those that the streams derive or ask for.
  void add_requested(std::vector<Field>& fields, const Clock& now);
  /// Returns the streams whose `where` or `fraction` has left no particle in any file.
  [[nodiscard]] std::vector<IdleInput> idle_inputs() const;

 private:
  /// The fields that a stream lists, and then those that it derives. The package is asked for any
  /// that are not among `fields`.
  [[nodiscard]] std::vector<Field> fields_of(const StreamOptions& stream, std::vector<Field> fields,
                                             double time);
  void write(std::size_t stream, const std::vector<Field>& fields, const Clock& now);
  /// Adds the new openPMD file `path` to the stream's folder of links.
  void link(std::size_t stream, const std::filesystem::path& path);

  const Problem& problem_;
  Package& package_;
  const OutputFolder& folder_;
  const Decomposition& decomposition_;
  Communicator world_;
  Log& log_;
  std::vector<std::int64_t> last_written_;  ///< for each stream, the step of its last file, or -1
  /// For each stream, the particles of this rank in its files so far; -1 before the first that
  /// could hold any.
  std::vector<std::int64_t> particles_written_;
  double last_dt_ = 0;
  bool can_link_ = true;  ///< false on the root rank once a link has failed
};

}  // namespace quintet
