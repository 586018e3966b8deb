#include "physics/mc/run/pilot.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

namespace quintet::mc {
namespace {

constexpr std::int64_t pilot_histories = 400;
/// The most particles that those histories may have in all.
constexpr std::int64_t pilot_particles = 2000 * pilot_histories;

/// Tracks one batch of the pilot, and returns the number of its particles, or none if they multiply
/// too far.
std::optional<std::int64_t> track_pilot_batch(Solver& solver, std::uint64_t batch) {
  ParticleBank wave;
  ParticleBank next;
  // The seed is fixed, so that the windows are the same for every seed and after any restart.
  solver.sources.emit(/*seed=*/0, ~batch, /*first=*/0, pilot_histories, /*weight=*/1, wave);
  if (solver.sources.has_failed()) return 0;
  // The most that they may have at once. Neutrons that are aimed down ducts are many, but brief.
  const std::int64_t capacity =
      (solver.context.windows.streaming.ducts.empty() ? 30 : 150) * pilot_histories;
  const Array1<LostParticles> lost("mc::pilot_lost", 1);
  TrackingContext pass = solver.context;
  pass.drop_tallies();
  pass.is_retracking = true;
  pass.lost_particles = lost.data();
  std::int64_t tracked = 0;
  while (wave.size() > 0) {
    next.resize(0);
    next.reserve(capacity);
    pass.secondary_bank = next.open();
    solver.chunk_tracker()(pass, wave.particles());
    if (next.requested_size() > capacity || tracked > pilot_particles) return std::nullopt;
    next.close();
    tracked += wave.size();
    std::swap(wave, next);
  }
  return tracked;
}

/// Where most histories end early, it takes several batches to see what becomes of the others.
bool do_particles_multiply(Solver& solver) {
  std::int64_t tracked = 0;
  for (std::uint64_t batch = 0; batch < 10 && tracked < pilot_particles / 8; ++batch) {
    const std::optional<std::int64_t> count = track_pilot_batch(solver, batch);
    if (!count) return true;
    tracked += *count;
  }
  return false;
}

}  // namespace

std::vector<double> apply_importance(const ImportanceMap& map, Solver& solver) {
  solver.rules.inherited_key_bits =
      WeightWindows::relaxation_bits | (map.ducts.ducts.empty() ? 0 : StreamingGuide::key_bits);
  const auto use = [&](double exponent, TableArena& arena) {
    solver.sources.prepare(0, 0);
    WeightWindowOptions windows =
        solver.sources.bias_by_importance(map, exponent, solver.options.windows);
    solver.context.windows = make_weight_windows(windows, arena);
    arena.sync_to_device();
    return windows;
  };
  double exponent = 1;
  for (; map.has_pilot && exponent > 0.1; exponent *= 0.85) {
    TableArena trial;
    use(exponent, trial);
    if (!do_particles_multiply(solver)) break;
  }
  WeightWindowOptions windows = use(exponent, solver.inputs->arena);
  std::vector<double> weights = std::move(windows.lower);
  for (double& weight : weights) weight *= windows.survival_ratio;
  if (exponent == 1) return weights;
  solver.log.note(fmt::format(
      "particles multiplied in the weight windows of the adjoint solve, so these are flattened, to "
      "the power {:.2f} of the importance",
      exponent));
  return weights;
}

}  // namespace quintet::mc
