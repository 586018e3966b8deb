#pragma once

#include "physics/imc/tracking/comoving_frame.hpp"
#include "physics/imc/tracking/reemission.hpp"

// The random walks that replace many collisions in an optically thick cell.
namespace quintet::imc {

/// Why a random walk has ended.
enum class Stop : std::uint8_t { surface, outscatter, path_limit };

/// The random walk of Fleck and Canfield (docs/imc-methods.md, eqs. 10 and 11). The photon
/// diffuses to the surface of the largest allowed sphere, unless outscatter or its path limit
/// stops it inside. The exponential variate that was sampled for the next flight gives the path
/// to the surface. In a moving material the sphere drifts with the flow, and the walk ends before
/// the sphere can leave the cell.
template <class CellGeometry>
KOKKOS_FORCEINLINE_FUNCTION Stop walk(const TrackingContext& context, Track& track,
                                      const TallyBuffer& buffer) {
  constexpr bool is_moving = is_moving_geometry<CellGeometry>;
  const RandomWalkCoefficients& rates = track.opacity.walk;
  Random& random = track.particle.random;
  // The sphere ends one mean free path short of the nearest face. The cap of 1e50 cm keeps it
  // finite in an infinite medium.
  double radius = math::min(track.clearance - rates.min_clearance * (1 / min_walk_depth), 1e50);
  double to_face = unbounded;
  if constexpr (is_moving) {
    const Vector3& beta = context.boosts[track.cell].beta;
    const double speed = math::sqrt(fused_dot(beta, beta));
    // A typical walk drifts by speed radius^2 / (6 diffusion); there is room for twice that.
    radius *= 2 / (1 + math::sqrt(1 + 4 * speed * radius / (3 * rates.diffusion)));
    to_face = (track.clearance - radius) / speed;
  }
  const double path_per_age = radius * radius / rates.diffusion;
  const double to_surface = context.exit_ages(track.depth_to_collision) * path_per_age;
  const double remaining = track.path_limit - track.unscored_path;
  const double to_outscatter =
      rates.outscatter > 0 ? exponential(track) / rates.outscatter : unbounded;
  double path = math::min(math::min(to_surface, to_outscatter), remaining);
  if constexpr (is_moving) path = math::min(path, to_face);
  const double share = path == to_surface ? 1 : sample_radius(path / path_per_age, random);
  CellGeometry::move(track.particle, track.particle.direction, share * radius);
  track.unscored_path += path;
  track.has_walked = true;
  if constexpr (is_moving)
    CellGeometry::move(track.particle, context.boosts[track.cell].beta, path);
  if (path == to_surface || (is_moving && path == to_face)) return Stop::surface;
  if (path < remaining) return Stop::outscatter;
  track.particle.direction = CellGeometry::random_direction(random);
  if constexpr (is_moving) {
    score_path<is_moving>(context, track, buffer);
    set_comoving_direction(context, track, track.particle.direction);
  }
  return Stop::path_limit;
}

/// A random walk within one group. In a multigroup run, the first effective scattering ends it.
template <class CellGeometry>
KOKKOS_FORCEINLINE_FUNCTION TrackEvent walk_in_group(const TrackingContext& context, Track& track,
                                                     const TallyBuffer& buffer) {
  constexpr bool is_moving = is_moving_geometry<CellGeometry>;
  if constexpr (is_moving) to_comoving_frame(context, track);
  const Stop stop = walk<CellGeometry>(context, track, buffer);
  track.sorted_index = context.opacity_table.groups;
  if (stop == Stop::path_limit) return reach_path_limit<is_moving>(context, track, buffer);
  if (stop == Stop::outscatter) reemit<is_moving>(context, track, track.particle.random(), buffer);
  return TrackEvent::collision;
}

/// Returns the widest band that fits the photon's clearance and includes its group, or -1 if no
/// walk in that band is allowed.
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int band_to_walk_in(const TrackingContext& context,
                                                              const Track& track) {
  const OpacityTable& opacity_table = context.opacity_table;
  if (track.sorted_index >= opacity_table.groups) return -1;
  if (track.clearance <
      opacity_table.min_clearance[opacity_table.cell_offset(track.cell) + track.sorted_index])
    return -1;
  const int sorted_index = opacity_table.find_sorted_index(opacity_table.min_clearance, track.cell,
                                                           math::min(track.clearance, 1e50));
  const GroupBand& band = opacity_table.band(track.cell, sorted_index);
  // The step must have room for several effective scatterings in every group of the band.
  return sorted_index >= track.sorted_index && band.walk.min_clearance < unbounded &&
                 track.to_census > min_walk_depth * band.longest_path
             ? sorted_index
             : -1;
}

/// A random walk among the groups of a band. Along it the photon's group has the Planck
/// distribution, so one group sampled from that distribution takes the scores of the whole walk.
template <class CellGeometry>
KOKKOS_FORCEINLINE_FUNCTION TrackEvent walk_in_band(const TrackingContext& context, Track& track,
                                                    int band, const TallyBuffer& buffer) {
  constexpr bool is_moving = is_moving_geometry<CellGeometry>;
  const OpacityTable& opacity_table = context.opacity_table;
  Random& random = track.particle.random;
  if constexpr (is_moving) to_comoving_frame(context, track);
  const double typical =
      random() * opacity_table.band_fraction(opacity_table.planck_cdf, track.cell, band);
  set_group<is_moving>(context, track,
                       opacity_table
                           .band(track.cell, opacity_table.find_sorted_index(
                                                 opacity_table.planck_cdf, track.cell, typical))
                           .group);
  track.opacity.walk = opacity_table.band(track.cell, band).walk;
  set_limit(track);
  const Stop stop = walk<CellGeometry>(context, track, buffer);
  if (stop == Stop::path_limit) return reach_path_limit<is_moving>(context, track, buffer);
  // At the surface the photon is re-emitted within the band, and after outscatter outside it.
  const double within = opacity_table.band_fraction(opacity_table.emission_cdf, track.cell, band);
  reemit<is_moving>(
      context, track,
      stop == Stop::surface ? within * random() : interpolate_linearly(within, 1, random()),
      buffer);
  return TrackEvent::collision;
}

}  // namespace quintet::imc
