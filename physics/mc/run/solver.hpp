#pragma once

#include <memory>
#include <vector>

#include "physics/common/monte_carlo/tally_accumulator.hpp"
#include "physics/common/package.hpp"
#include "physics/mc/run/inputs.hpp"
#include "physics/mc/source/sampler.hpp"
#include "physics/mc/tallies/batch_moments.hpp"
#include "physics/mc/tallies/near_field.hpp"
#include "physics/mc/tallies/point_births.hpp"

namespace quintet::mc {

/// What eigenvalue, fixed-source and transient runs share: the geometry, sources, tallies and
/// kernels that track a batch, and the running counts of histories.
class Solver {
 public:
  Solver(const RunContext& run_context, std::shared_ptr<Inputs> shared);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  /// Tracks this rank's particles and their secondaries, up to `census_time`. Particles that reach
  /// the census, or in an eigenvalue run the fission neutrons, are added to `deferred_bank`.
  void track(const ParticleBank& particles, ParticleBank& deferred_bank, bool is_scored,
             double census_time = unbounded);

  /// Collective. Tracks as track() does, but scores and counts nothing, and needs no end_batch().
  /// Returns false if tracking has failed on any rank.
  [[nodiscard]] bool try_tracking(const ParticleBank& particles, ParticleBank& deferred_bank,
                                  double census_time);

  /// Scores at the point detectors the `count` particles that `sampler` has just emitted.
  void score_births(const SourceSampler& sampler, std::int64_t count) const;

  [[nodiscard]] const SecondaryLoop::ChunkTracker& chunk_tracker() const { return track_chunk_; }

  /// Collective. Ends a batch of that many particles on all ranks, and returns its global tallies.
  /// Throws SolveError if tracking has failed on any rank. If it has been cut short on any, the
  /// batch's scores are dropped and it throws Interrupted.
  GlobalTallies end_batch(std::int64_t particles);

  /// Prepares the sources for a steady run, and returns their rate. Throws InputError unless it is
  /// finite and above zero.
  [[nodiscard]] double prepare_steady_sources();

  /// This rank's share of `total` particles: the number of its first particle, and its count.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> share_of(std::int64_t total) const;

  /// The mean and sigma of one score of a deck's tally, by bin; per volume if the tally is an
  /// average.
  [[nodiscard]] Estimates estimates(const TallyScore& tally_score,
                                    const BatchMoments& moments) const;

  /// In a restart, the present particles in a batch over those of the checkpoint's deck.
  [[nodiscard]] double particle_ratio() const;

  /// Goes on with a library's groups as they are before windows divide them, which are fewer.
  void use_undivided_groups();

  void save(CheckpointWriter& checkpoint) const;
  void restore(const CheckpointReader& checkpoint);

  const Model& model;
  /// The mesh cells whose output fields this rank writes. It tracks through all of them.
  const IndexBox cells;
  const Communicator& ranks;
  Log& log;
  const Continuation& continuation;
  const std::shared_ptr<Inputs> inputs;
  const Options& options;
  CollisionRules rules;
  TallyAccumulator accumulator;
  TrackingContext context;
  SourceSampler sources;
  NearFieldVariance near_field;

  // Totals over all ranks and batches: the particles started, the straight paths between their
  // events, and the particles that were cut off (see LostParticles).
  std::int64_t histories = 0;
  std::int64_t segments = 0;
  std::int64_t lost = 0;
  int inactive_batches = 0;  ///< those of an eigenvalue run before the first that is scored
  /// True from track() to end_batch(), and so after a batch has failed.
  bool is_mid_batch = false;

 private:
  /// With `has_cell_means`, tallies at points are means over their mesh cells.
  void make_tallies(bool has_cell_means);
  void make_mgxs_tracker();

  SecondaryLoop secondary_loop_;
  SecondaryLoop::ChunkTracker track_chunk_;
  BirthScorer score_births_;
  bool has_cell_means_ = false;
  std::vector<std::vector<double>> volume_divisors_;  ///< by tally and spatial bin
};

}  // namespace quintet::mc
