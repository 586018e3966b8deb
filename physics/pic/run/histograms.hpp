#pragma once

#include <string>
#include <vector>

#include "io/checkpoint.hpp"
#include "physics/common/continuation.hpp"
#include "physics/pic/diagnostics/binning.hpp"

namespace quintet {
struct Results;
}

namespace quintet::pic {

/// The deck's histograms, with the snapshots that they have taken. Every method is collective.
class Histograms {
 public:
  Histograms(const Options& options, const Continuation& continuation)
      : options_(options), continuation_(continuation), series_(options.histograms.size()) {}

  /// Takes the snapshots that are due by `time`.
  void record(const ParticleCounter& counter, double time);
  /// Adds the snapshots, and a last one at `time`, to the tallies and the figures of `results`.
  void report(const ParticleCounter& counter, double time, Results& results) const;

  void save(CheckpointWriter& checkpoint) const;
  /// A histogram that the restart adds or changes has no snapshots until the next record().
  void restore(const CheckpointReader& checkpoint);

 private:
  struct Series {
    std::vector<double> times;   ///< of the snapshots, in s
    std::vector<double> counts;  ///< snapshot after snapshot
  };

  const Options& options_;
  const Continuation& continuation_;
  std::vector<Series> series_;
};

}  // namespace quintet::pic
