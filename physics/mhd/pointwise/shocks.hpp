#pragma once

// The detection of shocks, along whose fronts the Riemann solver gives way to HLL.

#include "physics/mhd/pointwise/gas.hpp"

namespace quintet::mhd {

/// Negative if the densities on the two sides of a cell differ by over a tenth, as in any shock
/// that is_shock() finds. This test needs one variable only, and spares most cells the full one.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V density_jump_margin(V below, V above) {
  return 0.1 * lanes::min(below, above) - lanes::abs(above - below);
}

KOKKOS_FORCEINLINE_FUNCTION double component(const Triple<double>& vector, int axis) {
  return axis == 0 ? vector.x : (axis == 1 ? vector.y : vector.z);
}

/// Whether a shock lies between the two neighbours of a cell along `axis` (docs/mhd-methods.md,
/// eq. 24). A contact or a shear layer has no jump in the pressure, and does not converge.
KOKKOS_INLINE_FUNCTION bool is_shock(const Primitive<double>& below, const Primitive<double>& above,
                                     int axis) {
  constexpr double pressure_ratio = 1.5;
  constexpr double mach_squared = 0.04;
  const double approach = component(below.velocity, axis) - component(above.velocity, axis);
  const double pressure = math::min(below.pressure, above.pressure);
  return approach > 0 && math::max(below.pressure, above.pressure) > pressure_ratio * pressure &&
         math::max(below.density, above.density) * approach * approach > mach_squared * pressure;
}

/// A cell's shock mark has bit n set if it is in a shock along axis n. A face normal to `axis`
/// takes the HLL flux if a cell beside it is in a shock along another axis.
KOKKOS_FORCEINLINE_FUNCTION bool crosses_shock_front(double low_mark, double high_mark, int axis) {
  return ((static_cast<int>(low_mark) | static_cast<int>(high_mark)) & ~(1 << axis)) != 0;
}

}  // namespace quintet::mhd
