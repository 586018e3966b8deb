#pragma once

// Where the heat is a tiny part of the total energy, the truncation errors of the other parts swamp
// it. Such gas is called cold, and takes its pressure from the equation for the internal energy.

#include "physics/mhd/pointwise/reconstruction.hpp"
#include "physics/mhd/pointwise/shocks.hpp"

namespace quintet::mhd {

/// Gas is cold if its heat is below this fraction of its total energy. For gamma = 5/3 that is
/// above Mach 77, or below a plasma beta of 2e-4.
inline constexpr double cold_heat_fraction = 3e-4;

/// The truncation error of a smooth flow is at most about 2% of its total energy, so heat above
/// this fraction of that energy is never dwarfed by it.
inline constexpr double safe_heat_fraction = 0.1;

/// Negative if the heat at this pressure is below `fraction` of the total energy.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V heat_margin(V pressure, V energy, double fraction, const Gas& gas) {
  return gas.inverse_gamma_minus_one * pressure - fraction * energy;
}

/// The energy per volume in the differences of the velocity and the field between the cells around
/// one cell (docs/mhd-methods.md, eq. 31). The truncation error of the total energy scales with it.
template <class V>
struct Variation {
  V first{};  ///< from the first differences
  V third{};
  V fall{};  ///< rho |g| dx, which the gas gains as it falls through the cell

  /// Adds one component along one axis. `weight` is the density for a velocity.
  KOKKOS_FORCEINLINE_FUNCTION void add(const Stencil<V>& s, V weight) {
    const V far_down = s.below - s.far_below;
    const V down = s.q - s.below;
    const V up = s.above - s.q;
    const V far_up = s.far_above - s.above;
    const V low = (far_down + up) - 2.0 * down;
    const V high = (far_up + down) - 2.0 * up;
    first += weight * ((down * down + up * up) + (far_down * far_down + far_up * far_up));
    third += weight * (low * low + high * high);
  }

  /// Negative at a shear layer, a current sheet or a shock that the mesh does not resolve, and for
  /// waves of fewer than twelve cells. The energy that the scheme dissipates there is real heat.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V smoothness(V heat) const {
    constexpr double max_roughness = 0.04;  // the ratio of the two sums for such a wave
    return max_roughness * first + noise * (heat + fall) - third;
  }

  /// Differences that hold less than this share of an energy are taken for its noise.
  static constexpr double noise = 0.01;
};

/// The five cells around one cell along an axis.
template <class V>
struct ColdStencil {
  Stencil<V> density, velocity, pressure;
  V field_squared;  ///< in the middle cell

  /// Negative if the middle cell is in a shock, where only the total energy gives the heat, or at a
  /// step in the velocity, which the mesh does not resolve.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V shock() const {
    // In smooth flow the two outer differences add up to about the two inner ones.
    constexpr double steep = 3;
    const V outer = lanes::abs(velocity.far_below - velocity.below) +
                    lanes::abs(velocity.above - velocity.far_above);
    const V near = velocity.below - velocity.above;
    const V far = velocity.far_below - velocity.far_above;
    const V step =
        lanes::max(steep * outer - lanes::abs(near),
                   shock_mach_squared * (pressure.q + field_squared) - density.q * near * near);
    return lanes::min(step, lanes::min(shock_between(near, {density.below, density.above},
                                                     {pressure.below, pressure.above}),
                                       shock_between(far, {density.far_below, density.far_above},
                                                     {pressure.far_below, pressure.far_above})));
  }

  /// Negative if the gas is compressed as by a fast shock whose heat matters. At low beta such a
  /// shock may be far too weak for shock(). Its heat is of third order, rho du^3 / c_f.
  /// It must hold a fair share of the cell's `variation`, whose errors would otherwise hide it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V fast_shock(const Variation<V>& variation) const {
    constexpr double least_share = 0.1;
    constexpr double least_heating = 1e-3;  // as a share of the pressure
    const V approach = velocity.far_below - velocity.far_above;
    const V compression = lanes::abs(density.far_above - density.far_below);
    // Across a fast shock, the relative jump in the density is du / c_f.
    const V mach = approach * lanes::sqrt(density.q / (field_squared + pressure.q));
    const auto is_fast = mach < 1 && compression > 0.5 * mach * density.q &&
                         density.q * approach * approach > least_share * variation.first;
    return is_fast ? least_heating * pressure.q - density.q * approach * approach * mach : V{};
  }

  /// Negative if a shock lies between two cells. Unlike a contact beside hot gas, a shock is denser
  /// on the side of the higher pressure. Unlike a smooth hypersonic compression, its jump in
  /// pressure is not far below the ram pressure.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static V shock_between(V approach,
                                                                   const EdgeStates<V>& rho,
                                                                   const EdgeStates<V>& p) {
    constexpr double least_share_of_ram = 0.01;
    const V rise = p.upper - p.lower;
    const V ram = lanes::min(rho.lower, rho.upper) * approach * approach;
    const V margin =
        lanes::max(shock_margin(approach, lanes::max(rho.lower, rho.upper), p.lower, p.upper),
                   lanes::max(density_jump_margin(rho.lower, rho.upper),
                              least_share_of_ram * ram - lanes::abs(rise)));
    return rise * (rho.upper - rho.lower) > 0 ? margin : V{};
  }

  /// The cell's width times this axis's part of -dp/dt (docs/mhd-methods.md, eq. 26).
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V pressure_loss(const Gas& gas) const {
    const auto three_cells = [](const Stencil<V>& s) {
      return std::array<EdgeStates<V>, 3>{Plm::edges<V>({V{}, s.far_below, s.below, s.q, V{}}),
                                          Plm::edges(s),
                                          Plm::edges<V>({V{}, s.q, s.above, s.far_above, V{}})};
    };
    const std::array<EdgeStates<V>, 3> u = three_cells(velocity);
    const std::array<EdgeStates<V>, 3> p = three_cells(pressure);
    const auto through_face = [&](int low, V other_density) {
      const V left = p[low].upper;
      const V right = p[low + 1].lower;
      const V impedance = lanes::sqrt(lanes::max(density.q, other_density) *
                                      (gas.gamma * lanes::max(left, right) + field_squared));
      const V speed = 0.5 * ((u[low].upper + u[low + 1].lower) + (left - right) / impedance);
      return speed * ((speed > 0 ? left : right) + (gas.gamma - 1) * pressure.q);
    };
    return through_face(1, density.above) - through_face(0, density.below);
  }
};

}  // namespace quintet::mhd
