#pragma once

#include <cstdint>

#include "physics/mc/geometry/navigator.hpp"
#include "physics/mc/tallies/families.hpp"
#include "physics/mc/tallies/filtered_tally.hpp"
#include "physics/mc/tallies/point_detectors.hpp"
#include "physics/mc/tallies/track_length_tally.hpp"
#include "physics/mc/tracking/weight_windows.hpp"

namespace quintet::mc {

/// Counts the histories that were cut off because they had too many segments, too much weight, or a
/// state that was not finite.
struct LostParticles {
  /// More lost particles than this in one batch stop the run. They are fewer if each may have run
  /// for so many segments that it has taken long, and has scored as much as a whole batch.
  [[nodiscard]] static std::int64_t max_count(std::int64_t max_segments) {
    return math::max<std::int64_t>(math::min<std::int64_t>(10'000'000 / max_segments, 10), 1);
  }
  /// The limit on a weight in an eigenvalue run. Fission sites have unit weight, so a heavier
  /// particle would bank millions.
  static constexpr double max_weight = 1e6;

  std::int64_t count = 0;
  TransportParticle first{};  ///< the first that was lost, for the message
};

/// Everything that a tracking kernel needs besides the cross sections: geometry, tallies, weight
/// windows and banks. It is passed to the device by value.
struct TrackingContext {
  Navigator navigator;
  TableView<TrackLengthTally> tallies;
  TableView<FilteredTally> filtered_tallies;
  bool scores_crossings = false;    ///< whether one of those has TallyEstimator::surface
  TableView<int> tallied_surfaces;  ///< those that they list
  PointDetectors points;
  WeightWindows windows;
  TallyBuffers tally_buffers;
  Families families;  ///< scored only in the active batches of an eigenvalue run

  BankView secondary_bank;  ///< for particles that are tracked in the next wave
  /// For particles that are tracked in a later step: the census bank of a transient, or the fission
  /// bank of an eigenvalue run.
  BankView deferred_bank;
  bool banks_fission_sites = false;  ///< whether fission neutrons go to `deferred_bank`
  bool tracks_time = false;
  double census_time = unbounded;  ///< s; the end of the time step
  double energy_cutoff = 0;        ///< eV

  std::int64_t max_segments = 0;  ///< the limit for one particle
  std::int64_t max_lost = 0;      ///< see LostParticles::max_count
  LostParticles* lost_particles = nullptr;
  bool is_scored = true;  ///< false in an inactive batch
  /// True while a wave that has already scored is repeated, after a bank overflowed. A wave is one
  /// round of tracking: the source particles, then their secondaries, and so on.
  bool is_retracking = false;

  void drop_tallies() {
    tallies = {};
    filtered_tallies = {};
    families = {};
  }

  /// Whether there are no weight windows, no point detectors, no filtered tallies, no mesh to track
  /// through, no time and no cutoff.
  [[nodiscard]] bool is_plain() const {
    return windows.lower.empty() && points.detectors.empty() && navigator.first_piece.empty() &&
           !tracks_time && filtered_tallies.empty() && energy_cutoff == 0;
  }
};

}  // namespace quintet::mc
