#pragma once

#include "physics/imc/pointwise/elementary.hpp"
#include "physics/imc/tracking/cell_geometry.hpp"
#include "physics/imc/tracking/photon_transport.hpp"

namespace quintet::imc {

/// The state of a photon in flight. Its path and its absorption are scored only when its cell or
/// its group changes (see score_path()), so a gray collision costs no exponential and writes
/// no tally.
struct Track {
  TransportParticle particle;
  TransportParticle* bank_slot;  ///< where it is stored if it reaches the census
  Box bounds;                    ///< the bounds of its cell
  Index3 ijk;
  int cell;
  int group;
  /// The sorted index of its group (see GroupBand) just after an effective scattering. Otherwise it
  /// is the number of groups, which rules out a walk in a band.
  int sorted_index;
  Opacity opacity;

  // These five have the values of the last call to score_path().
  double whole_weight;         ///< the weight in whole quanta; the cell gains what it loses
  double to_census;            ///< cm of path left in the step
  double depth_to_absorption;  ///< the absorption optical depth at which the history ends
  double depth_to_cutoff;      ///< the first part of that depth, in which the weight decays
  double path_limit;           ///< cm to the census or to analog absorption, whichever is nearer

  double unscored_path;       ///< cm travelled since the last call to score_path()
  double depth_to_collision;  ///< in scattering mean free paths
  double clearance;           ///< cm to the nearest face just after a collision; otherwise zero
  FaceCrossing exit;
  // These two are sampled one collision early, so that the choice of the next event need not wait
  // for them.
  Vector3 next_direction;
  double next_depth;
  bool has_walked;  ///< whether the last segment was a random walk

  /// The tally (census or leakage) that receives the final weight. It is negative if the cell
  /// absorbs that weight.
  std::int64_t final_tally_index;
  std::int64_t segments;

  // These three are used only if the material moves.
  double
      log_energy;  ///< of its energy in the comoving frame, like `group`; only if there are groups
  double doppler_factor;   ///< its comoving energy over its lab-frame energy
  Vector3 entry_momentum;  ///< its momentum times c when it entered its cell
};

template <class CellGeometry>
inline constexpr bool is_moving_geometry = std::is_same_v<CellGeometry, MovingCartesianGeometry>;

KOKKOS_FORCEINLINE_FUNCTION double exponential(Track& track) {
  return minus_log(track.particle.random());
}

[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_groups(const TrackingContext& context) {
  return context.opacity_table.groups > 1;
}

KOKKOS_FORCEINLINE_FUNCTION void set_limit(Track& track) {
  // The quotient is 0 / 0 if the depth has just run out in a cell that does not absorb. min()
  // then returns the distance to the census.
  track.path_limit =
      math::min(track.depth_to_absorption / track.opacity.walk.absorption, track.to_census);
}

/// Loads the opacities of the photon's cell and group, transformed to the lab frame.
template <bool is_moving>
KOKKOS_FORCEINLINE_FUNCTION void load_opacity(const TrackingContext& context, Track& track) {
  track.opacity =
      context.opacity_table.opacities[context.opacity_table.cell_offset(track.cell) + track.group];
  if constexpr (is_moving) {
    track.opacity.walk.absorption *= track.doppler_factor;
    track.opacity.mean_free_path /= track.doppler_factor;
  }
  set_limit(track);
}

}  // namespace quintet::imc
