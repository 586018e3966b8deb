#pragma once

#include "physics/imc/tracking/track.hpp"

// The transformations of a photon between the lab frame and that of its cell's moving material
// (docs/coupling-methods.md, eqs. 5 and 6).
namespace quintet::imc {

enum class Frame : std::uint8_t { lab, comoving };

/// Transforms the photon's energy and group to a frame, from the other one.
KOKKOS_FORCEINLINE_FUNCTION void shift_energy(const TrackingContext& context, Track& track,
                                              Frame frame) {
  if (!has_groups(context)) return;
  const double shift = math::log(track.doppler_factor);
  track.log_energy += frame == Frame::comoving ? shift : -shift;
  track.group = context.energy.group_of(track.log_energy, track.group);
}

/// The photon's momentum times c, rounded to whole quanta.
KOKKOS_FORCEINLINE_FUNCTION Vector3 momentum_of(const Track& track) {
  const auto [x, y, z] = scaled(track.particle.direction, track.whole_weight);
  return {math::floor(x + 0.5), math::floor(y + 0.5), math::floor(z + 0.5)};
}

KOKKOS_FORCEINLINE_FUNCTION void enter_cell(const TrackingContext& context, Track& track) {
  track.entry_momentum = momentum_of(track);
  track.doppler_factor = context.boosts[track.cell].doppler_factor(track.particle.direction);
}

/// Changes the photon's Doppler factor at constant comoving energy. score_path() must have been
/// called since it last moved.
KOKKOS_FORCEINLINE_FUNCTION void doppler_shift(const TrackingContext& context, Track& track,
                                               double doppler_factor) {
  track.particle.weight *= track.doppler_factor / doppler_factor;
  track.doppler_factor = doppler_factor;
  load_opacity</*is_moving=*/true>(context, track);
}

/// Gives the photon a direction in the comoving frame, and the lab direction and weight that
/// follow.
KOKKOS_FORCEINLINE_FUNCTION void set_comoving_direction(const TrackingContext& context,
                                                        Track& track, const Vector3& direction) {
  const Boost& boost = context.boosts[track.cell];
  track.particle.direction = boost.lab_direction(direction);
  doppler_shift(context, track, boost.doppler_factor(track.particle.direction));
}

/// Transforms the photon to the comoving frame before a random walk. During the walk it
/// represents isotropic radiation, whose Doppler factor is 1 / gamma.
KOKKOS_FORCEINLINE_FUNCTION void to_comoving_frame(const TrackingContext& context, Track& track) {
  const Boost& boost = context.boosts[track.cell];
  track.particle.direction = boost.reversed().lab_direction(track.particle.direction);
  doppler_shift(context, track, 1 / boost.gamma);
}

}  // namespace quintet::imc
