#pragma once

#include "physics/imc/pointwise/planck.hpp"

// The Fleck factor of implicit Monte Carlo (Fleck and Cummings, J. Comput. Phys. 8, 313, 1971), and
// the estimates with which a step that has overheated a cell is shortened.
namespace quintet::imc {

/// The Fleck factor f = 1 / (1 + beta sigma c dt), with beta = 4 a T^3 / C (docs/imc-methods.md,
/// eq. 3). It is the fraction of absorption that is not re-emitted within the step. `capacity` is C
/// in erg/(cm3 keV), `opacity` is the Planck mean in 1/cm, and `dt` includes the factor alpha.
KOKKOS_INLINE_FUNCTION double fleck_factor(double temperature, double capacity, double opacity,
                                           double dt) {
  if (opacity == 0) return 1;
  const double beta = 4 * black_body_energy(temperature) / (temperature * capacity);
  return 1 / (1 + beta * opacity * light_speed * dt);
}

/// Estimates the fraction of the incident radiation that a cell absorbs. `depth` is the optical
/// depth of the cell's mean chord. The estimate joins the optically thin limit, f * depth, to the
/// thick one, which is the emissivity of a half-space with the scattering albedo 1 - f.
KOKKOS_INLINE_FUNCTION double absorbed_fraction(double fleck, double depth) {
  const double root = math::sqrt(fleck);
  // The thick limit is approximated by 2.3 sqrt(f) / (1 + 1.3 sqrt(f)), which is 1 at f = 1 and
  // near diffusion theory's 4 sqrt(f / 3) at small f.
  return 1 / (1 / (fleck * depth) + (1 + 1.3 * root) / (2.3 * root));
}

/// Returns the fraction of a step in which a cell would have absorbed only `share` of the energy
/// that it did absorb. It is found by bisection, since a shorter step also has a larger Fleck
/// factor.
KOKKOS_INLINE_FUNCTION double step_fraction_for(double share, double fleck, double depth) {
  const double wanted = share * absorbed_fraction(fleck, depth);
  double low = 0;
  double high = 1;
  for (int halving = 0; halving < 60; ++halving) {
    const double part = 0.5 * (low + high);
    // 1 / f - 1 is proportional to the length of the step.
    const double heat = part * absorbed_fraction(1 / (1 + part * (1 / fleck - 1)), depth);
    (heat > wanted ? high : low) = part;
  }
  return high;
}

}  // namespace quintet::imc
