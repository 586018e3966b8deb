#pragma once

#include "physics/imc/tracking/scoring.hpp"

// The change of a photon's group in an effective scattering.
namespace quintet::imc {

/// Puts a photon that has been re-emitted in a group.
template <bool is_moving>
KOKKOS_FORCEINLINE_FUNCTION void set_group(const TrackingContext& context, Track& track,
                                           int group) {
  track.group = group;
  if constexpr (is_moving) track.log_energy = context.energy.sample(group, track.particle.random);
}

/// Effective scattering in energy: gives the photon the group at which the cumulative emission
/// spectrum of its cell reaches `share`.
template <bool is_moving>
KOKKOS_FORCEINLINE_FUNCTION void reemit(const TrackingContext& context, Track& track, double share,
                                        const TallyBuffer& buffer) {
  score_path<is_moving>(context, track, buffer);
  track.sorted_index = context.opacity_table.find_sorted_index(context.opacity_table.emission_cdf,
                                                               track.cell, share);
  set_group<is_moving>(context, track,
                       context.opacity_table.band(track.cell, track.sorted_index).group);
  load_opacity<is_moving>(context, track);
}

}  // namespace quintet::imc
