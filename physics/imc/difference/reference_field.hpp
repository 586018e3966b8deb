#pragma once

#include "physics/imc/pointwise/doppler.hpp"
#include "physics/imc/pointwise/planck.hpp"

// The difference formulation (docs/coupling-methods.md, eqs. 9 to 11). The radiation in a moving
// gas is a reference field, which is known exactly, plus photons of either sign that carry the
// rest. A gas in equilibrium with its radiation has no such photons, and so no noise.
namespace quintet::imc {

/// The reference field in one cell during one step: a black body that moves with the gas. Its
/// intensity in the lab frame is c (energy + 3 flux . direction) / (4 pi).
struct ReferenceField {
  double comoving_energy = 0;  ///< a T^4, in erg/cm3
  double energy = 0;           ///< erg/cm3 in the lab frame
  Vector3 flux{};              ///< the flux over c, in erg/cm3
  int plateau = 0;             ///< which of the step's two black bodies it is; see Plateaus

  /// The energy of a black body in the lab frame, over that in its own.
  KOKKOS_INLINE_FUNCTION static double energy_ratio(const Boost& boost) {
    return boost.gamma * boost.gamma * (1 + fused_dot(boost.beta, boost.beta) / 3);
  }

  KOKKOS_INLINE_FUNCTION static ReferenceField moving(double comoving_energy, const Boost& boost,
                                                      int plateau) {
    return {comoving_energy, comoving_energy * energy_ratio(boost),
            scaled(boost.beta, 4 / 3. * boost.gamma * boost.gamma * comoving_energy), plateau};
  }
};

/// The comoving energy densities of the reference field, in erg/cm3. It has at most two, because
/// each jump between cells is a source of photons. Zeros give ordinary implicit Monte Carlo.
struct Plateaus {
  /// A cell may have a reference of up to this many times its own radiation. Beyond that, the noise
  /// of the negative photons would be larger than that of the radiation itself.
  static constexpr double max_excess = 2;

  double low = 0;
  double high = 0;

  /// Returns 1 if a cell with this energy density takes `high`, and 0 if it takes `low`.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int plateau_of(double energy_density) const {
    return high > low && max_excess * energy_density >= high ? 1 : 0;
  }
};

/// Returns a - b, or zero if they differ only by round-off, which photons need not follow.
KOKKOS_INLINE_FUNCTION double significant_difference(double a, double b) {
  constexpr double round_off = 1e-13;
  return math::abs(a - b) > round_off * math::abs(b) ? a - b : 0;
}

}  // namespace quintet::imc
