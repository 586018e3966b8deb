#pragma once

#include <functional>

#include "physics/common/monte_carlo/loop_options.hpp"
#include "physics/common/monte_carlo/tally_buffer.hpp"
#include "physics/common/monte_carlo/transport_particle.hpp"
#include "physics/imc/pointwise/doppler.hpp"
#include "physics/imc/pointwise/random_walk.hpp"
#include "physics/imc/tracking/opacity_table.hpp"
#include "physics/imc/tracking/photon_energy.hpp"
#include "physics/imc/tracking/tracking_mesh.hpp"

// The entry point of photon tracking, which hides the Tracker templates from the solver.
namespace quintet::imc {

/// The data that the tracking kernels need during one time step.
///
/// A photon is a TransportParticle whose `weight` is its energy as a whole number of quanta (see
/// PhotonBudget), whose `energy` is its group (see PhotonEnergy), whose `time` counts from the
/// start of the step, and whose `key` is its cell.
struct TrackingContext {
  TrackingMesh cells;
  OpacityTable opacity_table;
  const Boost* boosts = nullptr;  ///< by cell, if the material moves
  PhotonEnergy energy;
  TallyLayout layout;
  ExitAges exit_ages;
  TallyBuffers tally_buffers;
  TransportParticle* chunk = nullptr;  ///< the photons being tracked; PhotonTransport sets it
  double dt = 0;
  /// -log(weight_cutoff): the optical depth of continuous absorption, after which absorption is
  /// analog.
  double cutoff_depth = 0;
  /// The target weight, in quanta, where the importance is highest. A heavier photon may travel
  /// there, so its weight cutoff is taken relative to this weight and not to its own.
  double min_target_weight = 0;
  std::int64_t max_segments = 0;
  int* stalled_cell = nullptr;  ///< -1, or the cell of a photon that passed max_segments
};

/// Tracks a chunk of photons to the end of the step, in place. Photons that are absorbed or leak
/// are left with zero weight. GlobalTallies::estimators[0] counts those that reach the census.
using PhotonTransport = std::function<void(const TrackingContext&, const ParticleSpan&)>;

/// Chooses the Tracker that is compiled for this kind of mesh.
[[nodiscard]] PhotonTransport make_photon_transport(const StructuredGrid& grid, Tracking tracking,
                                                    bool is_moving);
/// The memory that the event loop takes for each of its tracks.
[[nodiscard]] double bytes_per_track();

}  // namespace quintet::imc
