#pragma once

#include "physics/common/monte_carlo/history_loop.hpp"
#include "physics/imc/tracking/track.hpp"

// What a photon adds to the tallies of its cell: track length, energy and momentum.
namespace quintet::imc {

/// Gives the cell the momentum with which the photon entered, less the momentum `kept`.
KOKKOS_FORCEINLINE_FUNCTION void deposit_momentum(const TrackingContext& context,
                                                  const Track& track, const Vector3& kept,
                                                  const TallyBuffer& buffer) {
  for (int axis = 0; axis < 3; ++axis)
    buffer.add(context.layout.momentum(track.cell, axis), track.entry_momentum[axis] - kept[axis]);
}

template <bool is_moving>
KOKKOS_FORCEINLINE_FUNCTION void deposit_energy(const TrackingContext& context, const Track& track,
                                                double quanta, const TallyBuffer& buffer) {
  buffer.add(context.layout.absorbed(track.cell), quanta);
  if constexpr (!is_moving) buffer.add(context.layout.noise(track.cell), quanta * quanta);
}

/// Scores the unscored path in the track-length tally, attenuates the weight by continuous
/// absorption (docs/imc-methods.md, eq. 9), and deposits the lost energy in the cell.
template <bool is_moving>
KOKKOS_FORCEINLINE_FUNCTION void score_path(const TrackingContext& context, Track& track,
                                            const TallyBuffer& buffer) {
  const double depth = track.opacity.walk.absorption * track.unscored_path;
  const double attenuating_depth = math::min(depth, track.depth_to_cutoff);
  double mean = mean_transmission(attenuating_depth);
  const double kept = 1 - attenuating_depth * mean;
  // Past the cutoff the weight stays constant, so average the two parts of the path.
  if (depth > attenuating_depth && attenuating_depth > 0)
    mean = kept + (mean - kept) * attenuating_depth / depth;
  buffer.add(context.layout.track_length(track.cell, track.group),
             track.particle.weight * mean * track.unscored_path);
  track.particle.weight *= kept;
  const double weight = track.particle.weight;
  const double whole_weight = is_moving
                                  ? math::copysign(round_to_integer(math::abs(weight)), weight)
                                  : round_to_integer(weight);
  deposit_energy<is_moving>(context, track, track.whole_weight - whole_weight, buffer);
  track.whole_weight = whole_weight;
  track.depth_to_cutoff -= attenuating_depth;
  track.depth_to_absorption = math::max(track.depth_to_absorption - depth, 0.);
  track.to_census = math::max(track.to_census - track.unscored_path, 0.);
  track.unscored_path = 0;
}

/// Scores the last path of a photon that has reached the census or its point of analog
/// absorption.
template <bool is_moving>
KOKKOS_FORCEINLINE_FUNCTION TrackEvent reach_path_limit(const TrackingContext& context,
                                                        Track& track, const TallyBuffer& buffer) {
  const TrackEvent event =
      track.path_limit == track.to_census ? TrackEvent::census : TrackEvent::none;
  score_path<is_moving>(context, track, buffer);
  return event;
}

}  // namespace quintet::imc
