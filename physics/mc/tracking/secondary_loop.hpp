#pragma once

#include <functional>
#include <string>

#include "physics/common/monte_carlo/particle_bank.hpp"
#include "physics/mc/tracking/context.hpp"

namespace quintet::mc {

/// Tracks particles and then their secondary bank, until that is empty. Each round is called a
/// wave: the secondary particles of one wave are the next. A wave that overflows a bank is tracked
/// again, unscored, into a larger one. So no particle is dropped, and none scores twice.
class SecondaryLoop {
 public:
  /// Tracks up to a chunk of particles, and pushes their secondaries to the banks of the context.
  using ChunkTracker = std::function<void(const TrackingContext&, const ParticleSpan&)>;

  /// `chunk` is the most particles that are tracked at once. `model` only words the messages.
  /// A batch that loses more than `max_lost` particles fails.
  SecondaryLoop(std::int64_t chunk, const Model& model, std::int64_t max_lost)
      : chunk_(chunk), model_(&model), max_lost_(max_lost) {}

  /// Tracks `particles` and all their secondaries. It sets the banks and `lost_particles` of
  /// `context` itself. After a failure it does nothing until end_batch() has reported that.
  void run(TrackingContext context, const ChunkTracker& track_chunk, const ParticleSpan& particles,
           ParticleBank& deferred_bank);

  /// Whether the particles have multiplied too far on this rank.
  [[nodiscard]] bool has_failed() const { return !failure_.empty(); }

  /// Forgets the lost particles and any failure of a batch that is given up.
  void discard();

  /// Collective. Adds the particles lost since the last call to `lost`, and describes one in
  /// `loss`. Throws SolveError on all ranks if any has failed.
  void end_batch(const Communicator& ranks, std::int64_t& lost, std::string& loss);

 private:
  void run_chunk(TrackingContext& context, const ChunkTracker& track_chunk, ParticleSpan wave,
                 ParticleBank& deferred_bank);
  void run_wave(TrackingContext& context, const ChunkTracker& track_chunk, const ParticleSpan& wave,
                std::int64_t limit, ParticleBank& deferred_bank);

  std::int64_t chunk_;
  const Model* model_;
  std::int64_t max_lost_;
  ParticleBank current_;  ///< the wave that is being tracked
  ParticleBank next_;     ///< the secondary bank, which that wave fills
  Array1<LostParticles> lost_particles_{"mc::lost_particles", 1};
  std::string failure_;  ///< the message for end_batch(); empty if all is well
};

}  // namespace quintet::mc
