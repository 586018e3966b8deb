#include "physics/mc/tracking/secondary_loop.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/first_message.hpp"
#include "core/interruption.hpp"
#include "mesh/csg/checks.hpp"
#include "physics/mc/tracking/population.hpp"

namespace quintet::mc {
namespace {

/// The most secondary particles that one wave of a chunk may bank before the run fails. A chunk is
/// the particles that are tracked at once. They are its first wave, and the secondaries of each
/// wave are the next. The limit is 256 for each particle, kept within 2^18 and 2^23, but never
/// fewer than 8 for each.
std::int64_t max_secondaries(std::int64_t particles) {
  constexpr std::int64_t few = std::int64_t{1} << 18;
  return std::max(std::clamp(256 * particles, few, 32 * few), 8 * particles);
}

/// Detects a chain reaction that would never end, from the total weight of each wave.
class MultiplicationCheck {
 public:
  /// `start` is the weight of the first wave. It counts as at least 1000, since a few particles can
  /// multiply greatly by chance.
  explicit MultiplicationCheck(double start) : start_(std::max(start, 1e3)) {}

  /// The only test in a transient, where moderate growth within a time step is no fault.
  [[nodiscard]] bool is_too_fast(double weight) const { return weight > 100 * start_; }

  /// The test for a steady source. A subcritical chain may grow for a few waves, as it finds the
  /// fuel, but no later wave has four times their weight. A chain that is just critical shows in
  /// the sum over the waves.
  bool is_runaway(double weight) {
    if (++waves_ <= early_waves) early_ = std::max(early_, weight);
    sum_ += weight;
    return is_too_fast(weight) || weight > 4 * early_ || sum_ > 1e4 * start_;
  }

 private:
  static constexpr int early_waves = 10;

  double start_;
  /// The largest early weight; at least 1e4, since noise alone can quadruple a smaller one.
  double early_ = 1e4;
  double sum_ = 0;
  int waves_ = 0;
};

std::string describe_lost_particle(const TransportParticle& particle, const Model& model) {
  const bool has_groups = model.groups > 0;
  const std::string place =
      fmt::format("one at ({:.6g}), {} {:g}{},", fmt::join(particle.position, ", "),
                  has_groups ? "in group" : "with", particle.energy, has_groups ? "" : " eV");
  if (!std::isfinite(fused_dot(particle.position, particle.direction) + particle.energy +
                     particle.weight)) {
    return place + " ceased to be a number; check the data";
  }
  if (particle.weight > LostParticles::max_weight) {
    return place +
           " has grown to a million times its weight; check that scattering does not exceed the "
           "total, and that no weight window is that high";
  }
  if (const auto& cells = model.geometry.csg) {
    const std::string gap =
        csg::describe_gap(*cells, Ray::from(particle.position, particle.direction));
    if (!gap.empty()) return gap;
  }
  return place + " passed mc.max_segments. In a closed system, something must absorb them";
}

}  // namespace

void SecondaryLoop::run(TrackingContext context, const ChunkTracker& track_chunk,
                        const ParticleSpan& particles, ParticleBank& deferred_bank) {
  assert(chunk_ >= 1);
  assert(track_chunk != nullptr);
  assert(particles.size >= 0);
  context.lost_particles = lost_particles_.data();
  context.max_lost = max_lost_;
  for (std::int64_t first = 0; first < particles.size && failure_.empty() && !is_interrupted();
       first += chunk_) {
    run_chunk(context, track_chunk, particles.slice(first, chunk_), deferred_bank);
  }
}

void SecondaryLoop::run_chunk(TrackingContext& context, const ChunkTracker& track_chunk,
                              ParticleSpan wave, ParticleBank& deferred_bank) {
  const bool is_timed = context.census_time < unbounded;
  const std::int64_t limit = max_secondaries(wave.size);
  MultiplicationCheck multiplication(context.banks_fission_sites ? 0 : total_weight(wave));
  // A rare history that a pilot run did not see can still multiply in the windows of CADIS. While
  // the waves grow beyond this size, those windows are widened, so that the splitting stops.
  const std::int64_t large_wave = std::max(limit / 16, 4 * wave.size);
  TrackingContext pass = context;
  while (wave.size > 0 && failure_.empty()) {
    run_wave(pass, track_chunk, wave, limit, deferred_bank);
    std::swap(current_, next_);
    if (!pass.windows.angular_importances.empty() && wave.size > large_wave &&
        current_.size() > wave.size) {
      pass.windows.upper_ratio *= 2;
    }
    wave = current_.particles();
    if (context.banks_fission_sites || wave.size == 0) continue;
    const double weight = total_weight(wave);
    if (is_timed && multiplication.is_too_fast(weight)) {
      failure_ = "the particles multiply more than 100 times within one step; shorten time.step";
    } else if (!is_timed && multiplication.is_runaway(weight)) {
      failure_ =
          "the particles multiply without end: the system is critical or above, or too near "
          "that for a steady source; solve for its eigenvalue, or follow it in time";
    }
  }
}

void SecondaryLoop::run_wave(TrackingContext& context, const ChunkTracker& track_chunk,
                             const ParticleSpan& wave, std::int64_t limit,
                             ParticleBank& deferred_bank) {
  next_.resize(0);
  next_.reserve(wave.size);
  TrackingContext pass = context;
  while (true) {
    pass.secondary_bank = next_.open();
    pass.deferred_bank = deferred_bank.open();
    for (std::int64_t first = 0; first < wave.size; first += chunk_) {
      track_chunk(pass, wave.slice(first, chunk_));
    }
    const std::int64_t secondaries = next_.requested_size();
    const std::int64_t waiting = deferred_bank.requested_size();
    if (secondaries <= next_.capacity() && waiting <= deferred_bank.capacity()) break;
    if (std::max(secondaries, waiting - deferred_bank.size()) > limit) {
      failure_ = fmt::format(
          "one chunk of particles has more than {} secondaries at once; if the system multiplies, "
          "shorten the time step, and if weight windows split them, raise their lower bounds",
          limit);
      return;
    }
    next_.reserve(secondaries);
    deferred_bank.reserve(waiting);
    // A bank has overflowed. The wave has already scored, so it is repeated only to fill the banks.
    pass.drop_tallies();
    pass.is_retracking = true;
  }
  next_.close();
  deferred_bank.close();
}

void SecondaryLoop::discard() {
  fill_array(lost_particles_, {});
  failure_.clear();
}

void SecondaryLoop::end_batch(const Communicator& ranks, std::int64_t& lost, std::string& loss) {
  const LostParticles own = to_host(lost_particles_)[0];
  if (own.count > 0) fill_array(lost_particles_, {});
  const std::int64_t count = ranks.sum(own.count);
  lost += count;
  if (count > 0) {
    loss = first_message(own.count == 0 ? "" : describe_lost_particle(own.first, *model_), ranks);
  }
  if (count > max_lost_) {
    throw SolveError(fmt::format(
        "more than {} lost; {}",
        max_lost_ == 1 ? "one particle was" : fmt::format("{} particles were", max_lost_), loss));
  }
  const std::string failure = first_message(std::exchange(failure_, {}), ranks);
  if (!failure.empty()) throw SolveError(failure);
}

}  // namespace quintet::mc
