#pragma once

// The detection of shocks, along whose fronts the Riemann solver gives way to HLL.

#include "physics/mhd/pointwise/gas.hpp"

namespace quintet::mhd {

/// Gas that converges at less than a fifth of its signal speed is not taken for a shock.
inline constexpr double shock_mach_squared = 0.04;

/// Negative if the densities on the two sides of a cell differ by over a tenth, as in any shock
/// that is_shock() finds. This test needs one variable only, and spares most cells the full one.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V density_jump_margin(V below, V above) {
  return 0.1 * lanes::min(below, above) - lanes::abs(above - below);
}

KOKKOS_FORCEINLINE_FUNCTION double component(const Triple<double>& vector, int axis) {
  return axis == 0 ? vector.x : (axis == 1 ? vector.y : vector.z);
}

/// Negative if a shock lies between the two neighbours of a cell (docs/mhd-methods.md, eq. 24),
/// given the speed at which they approach, the greater density and both pressures. A contact or a
/// shear layer has no jump in the pressure, and does not converge.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V shock_margin(V approach, V density, V below, V above) {
  constexpr double pressure_ratio = 1.5;
  const V least = lanes::min(below, above);
  return lanes::max(pressure_ratio * least - lanes::max(below, above),
                    shock_mach_squared * least - density * approach * lanes::abs(approach));
}

KOKKOS_INLINE_FUNCTION bool is_shock(const Primitive<double>& below, const Primitive<double>& above,
                                     int axis) {
  return shock_margin(component(below.velocity, axis) - component(above.velocity, axis),
                      math::max(below.density, above.density), below.pressure, above.pressure) < 0;
}

/// A cell's shock mark has bit n set if it is in a shock along axis n. A face normal to `axis`
/// takes the HLL flux if a cell beside it is in a shock along another axis.
KOKKOS_FORCEINLINE_FUNCTION bool crosses_shock_front(double low_mark, double high_mark, int axis) {
  return ((static_cast<int>(low_mark) | static_cast<int>(high_mark)) & ~(1 << axis)) != 0;
}

}  // namespace quintet::mhd
