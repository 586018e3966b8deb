#pragma once

#include <limits>

#include "physics/mhd/pointwise/gas.hpp"

namespace quintet::mhd {

/// The least density and pressure that a cell may keep.
struct Floors {
  double density = 0;
  double pressure = 0;

  /// The smaller of the density's and the pressure's excess over its floor. It is negative if the
  /// state is below a floor or is not finite.
  template <class V>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V margin_above(const Primitive<V>& w) const {
    const V least = lanes::min(w.density - density, w.pressure - pressure);
    const V vectors =
        (w.velocity.x + w.velocity.y + w.velocity.z) + (w.field.x + w.field.y + w.field.z);
    // Zero times an infinity or a NaN is NaN, so one comparison tests every variable.
    const V zero_if_finite = 0.0 * (w.density + w.pressure + w.psi + vectors);
    return zero_if_finite == 0 ? least : broadcast<V>(-1);
  }

  /// The least total energy that leaves the floor's pressure beside the `nonthermal` energy. It is
  /// raised by a few rounding errors, so that the pressure survives the subtraction.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double min_energy(double nonthermal, const Gas& gas) const {
    return (nonthermal + gas.inverse_gamma_minus_one * pressure) *
           (1 + 64 * std::numeric_limits<double>::epsilon());
  }

  /// Raises a finite state to the floors. Mass is added at rest and cold. A cell that had no mass
  /// keeps only its magnetic field and psi.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Conserved<double> applied_to(Conserved<double> u,
                                                                    const Gas& gas) const {
    if (u.density <= 0) {
      u.momentum = {};
      u.energy = 0;
    }
    u.density = math::max(u.density, density);
    if (gas.is_isothermal()) return u;
    const double nonthermal = nonthermal_energy<true>(u, to_primitive<true>(u, gas).velocity);
    u.energy = math::max(u.energy, min_energy(nonthermal, gas));
    return u;
  }
};

/// Whether a state is finite, with a density and a pressure above zero.
template <class V = double>
KOKKOS_FORCEINLINE_FUNCTION auto is_physical(const Primitive<V>& w) {
  return w.density > 0 && w.pressure > 0 && Floors{}.margin_above(w) >= 0;
}

}  // namespace quintet::mhd
