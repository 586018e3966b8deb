#pragma once

#include "physics/mc/photon/pointwise/planck.hpp"

// The linearised coupling of Fleck and Cummings (J. Comput. Phys. 8, 313, 1971).
namespace quintet::mc::photon {

/// The share of absorption that is not emitted again within the step. `opacity` is Planck's mean.
KOKKOS_INLINE_FUNCTION double fleck_factor(double temperature, double capacity, double opacity,
                                           double dt) {
  if (opacity == 0) return 1;
  const double beta = 4 * black_body_energy(temperature) / (temperature * capacity);
  return 1 / (1 + beta * opacity * light_speed * dt);
}

/// About the share of the radiation that falls on a cell which stays there: f times the depth of
/// its mean chord if it is thin, and the emissivity of a scattering half-space if it is thick.
KOKKOS_INLINE_FUNCTION double absorbed_share(double fleck, double depth) {
  const double root = math::sqrt(fleck);
  return 1 / (1 / (fleck * depth) + (1 + 1.3 * root) / (2.3 * root));
}

/// The part of a step in which a cell would have taken only `share` of the heat that it took.
KOKKOS_INLINE_FUNCTION double part_of_step_for(double share, double fleck, double depth) {
  const double wanted = share * absorbed_share(fleck, depth);
  double low = 0;
  double high = 1;
  for (int halving = 0; halving < 60; ++halving) {
    const double part = 0.5 * (low + high);
    const double heat = part * absorbed_share(1 / (1 + part * (1 / fleck - 1)), depth);
    (heat > wanted ? high : low) = part;
  }
  return high;
}

/// The mean of exp(-x) over x from 0 to `depth`.
KOKKOS_FORCEINLINE_FUNCTION double mean_transmission(double depth) {
  if (depth > 0.0625) return -math::expm1(-depth) / depth;
  const double square = depth * depth;
  return (1 - depth * 0.5) +
         square * ((1 / 6. - depth * (1 / 24.)) +
                   square * ((1 / 120. - depth * (1 / 720.)) + square * (1 / 5040.)));
}

/// Of a value from 0 to 2^52. A tie goes to the even one, so halved weights gain nothing on average.
KOKKOS_FORCEINLINE_FUNCTION double nearest_whole(double value) {
  return (value + 0x1p52) - 0x1p52;
}

/// A place in [0, 1] with the density 1 + slope (2 u - 1), from a uniform number.
KOKKOS_FORCEINLINE_FUNCTION double tilted(double uniform, double slope) {
  const double start = 1 - slope;
  return 2 * uniform / (start + math::sqrt(start * start + 4 * slope * uniform));
}

}  // namespace quintet::mc::photon
