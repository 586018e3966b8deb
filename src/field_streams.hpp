#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "physics/common/package.hpp"
#include "src/output_folder.hpp"
#include "src/run_state.hpp"

namespace quintet {

/// Writes the streams of the `output` section. Writing is collective.
class FieldStreams {
 public:
  /// The arguments must outlive the streams.
  FieldStreams(const RunState& state, const OutputFolder& folder);

  [[nodiscard]] std::vector<std::string> names() const;
  /// The next time after `now` at which any stream is due; infinite if none ever is.
  [[nodiscard]] double next_time(double now) const;

  /// The first snapshot of each series.
  void write_start(const std::vector<Field>& fields);
  /// Whether write_start() has anything to write. Not collective.
  [[nodiscard]] bool wants_start() const;
  /// Those that are due after the step from `before` to `after`.
  void write_due(const Clock& before, const Clock& after);
  /// The streams without a cadence, and the index of each series. Unless the run `will_continue`,
  /// each series also gets a last snapshot.
  void write_end(const std::vector<Field>& fields, const Clock& now, bool will_continue);

 private:
  void write(std::size_t stream, const std::vector<Field>& fields, const Clock& now);

  const Problem& problem_;
  Package& package_;
  const OutputFolder& folder_;
  const Decomposition& decomposition_;
  Communicator world_;
  std::vector<std::int64_t> last_written_;  ///< the step, by stream
  double last_dt_ = 0;
};

}  // namespace quintet
