#pragma once

// The primitive and conserved variables of ideal GLM-MHD, the equation of state, and the signal
// speeds. The template parameter `V` is a SIMD pack or a double.
//
// The arithmetic in this folder gives a mirrored input an exactly mirrored output, and treats x and
// y alike. That is why some products are kept out of a fused multiply-add (fma).

#include <array>
#include <cassert>
#include <cstdint>

#include "core/lanes.hpp"

namespace quintet::mhd {

/// The indices of the variables, conserved or primitive. The passive scalars follow the energy if
/// there is no magnetic field, and otherwise follow psi.
namespace variable {
inline constexpr int density = 0;
inline constexpr int momentum = 1;  ///< the velocity, among primitive variables
inline constexpr int energy = 4;    ///< the pressure, among primitive variables
inline constexpr int field = 5;
inline constexpr int psi = 8;
}  // namespace variable

/// The limit on the variables of a cell, with the passive scalars. It sizes arrays in kernels.
inline constexpr int max_variables = 32;

constexpr int fluid_variables(bool magnetic) {
  return magnetic ? 9 : 5;
}

/// The equation of state, ideal or isothermal, and which variables the gas has.
struct Gas {
  double gamma = 1;                    ///< 1 if isothermal
  double inverse_gamma_minus_one = 0;  ///< zero if isothermal
  double sound_speed_squared = 0;      ///< zero unless isothermal
  bool magnetic = false;
  int scalars = 0;

  [[nodiscard]] constexpr bool is_isothermal() const { return sound_speed_squared > 0; }
  [[nodiscard]] constexpr int first_scalar() const { return fluid_variables(magnetic); }
  [[nodiscard]] constexpr int variables() const { return first_scalar() + scalars; }
};

/// A vector. In the frame of a face, x is the normal component.
template <class V>
struct Triple {
  V x, y, z;
};

template <class V>
KOKKOS_FORCEINLINE_FUNCTION V dot(const Triple<V>& a, const Triple<V>& b) {
  return lanes::fma(a.z, b.z, a.x * b.x + a.y * b.y);
}

/// The dot product of the y and z components, which are transverse to a face.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V transverse_dot(const Triple<V>& a, const Triple<V>& b) {
  return lanes::fma(a.z, b.z, a.y * b.y);
}

/// The primitive variables. `psi` is the potential of Dedner's GLM divergence cleaning, in the
/// units of B.
template <class V>
struct Primitive {
  V density;
  Triple<V> velocity;
  V pressure;
  Triple<V> field;
  V psi;
};

/// The conserved variables per volume, or their fluxes. The energy is p/(gamma-1) + (rho v^2 + B^2
/// + psi^2)/2 (docs/mhd-methods.md, eq. 6).
template <class V>
struct Conserved {
  V density;
  Triple<V> momentum;
  V energy;
  Triple<V> field;
  V psi;
};

/// Loads a Primitive or a Conserved from variables that lie `stride` apart.
template <bool magnetic, template <class> class State, class V = double>
KOKKOS_FORCEINLINE_FUNCTION State<V> read_state(const double* first, std::int64_t stride) {
  const auto at = [&](int v) {
    return v < fluid_variables(magnetic) ? lanes::read<V>(first + v * stride) : V{};
  };
  return {at(0), {at(1), at(2), at(3)}, at(4), {at(5), at(6), at(7)}, at(8)};
}

template <bool magnetic, class State>
KOKKOS_FORCEINLINE_FUNCTION void write_state(double* first, std::int64_t stride,
                                             const State& state) {
  const auto& [density, momentum_or_velocity, energy_or_pressure, field, psi] = state;
  lanes::write(first, density);
  lanes::write(first + stride, momentum_or_velocity.x);
  lanes::write(first + 2 * stride, momentum_or_velocity.y);
  lanes::write(first + 3 * stride, momentum_or_velocity.z);
  lanes::write(first + 4 * stride, energy_or_pressure);
  if constexpr (magnetic) {
    lanes::write(first + 5 * stride, field.x);
    lanes::write(first + 6 * stride, field.y);
    lanes::write(first + 7 * stride, field.z);
    lanes::write(first + 8 * stride, psi);
  }
}

/// The kinetic and magnetic energy and that of psi: (rho v^2 + B^2 + psi^2) / 2.
template <bool magnetic, class V>
KOKKOS_FORCEINLINE_FUNCTION V nonthermal_energy(const Conserved<V>& u, const Triple<V>& velocity) {
  const V twice_kinetic = dot(u.momentum, velocity);
  if constexpr (!magnetic) return 0.5 * twice_kinetic;
  return 0.5 * (twice_kinetic + lanes::fma(u.psi, u.psi, dot(u.field, u.field)));
}

template <bool magnetic, class V>
KOKKOS_FORCEINLINE_FUNCTION Primitive<V> to_primitive(const Conserved<V>& u, const Gas& gas) {
  const V specific_volume = 1.0 / u.density;
  const Triple<V> velocity{u.momentum.x * specific_volume, u.momentum.y * specific_volume,
                           u.momentum.z * specific_volume};
  const V pressure = gas.is_isothermal()
                         ? gas.sound_speed_squared * u.density
                         : (gas.gamma - 1) * (u.energy - nonthermal_energy<magnetic>(u, velocity));
  return {u.density, velocity, pressure, u.field, u.psi};
}

/// An isothermal gas has no energy equation, so its energy is set to zero.
KOKKOS_INLINE_FUNCTION Conserved<double> to_conserved(const Primitive<double>& w, const Gas& gas) {
  const auto [x, y, z] = w.velocity;
  Conserved<double> u{w.density, {w.density * x, w.density * y, w.density * z}, 0, w.field, w.psi};
  if (gas.is_isothermal()) return u;
  u.energy = gas.inverse_gamma_minus_one * w.pressure + nonthermal_energy<true>(u, w.velocity);
  return u;
}

/// This and the next two functions access one cell and test for a magnetic field at run time. They
/// are for code that is not worth compiling twice.
template <class V = double>
KOKKOS_INLINE_FUNCTION Conserved<V> read_cell(const double* first, std::int64_t stride,
                                              const Gas& gas) {
  return gas.magnetic ? read_state<true, Conserved, V>(first, stride)
                      : read_state<false, Conserved, V>(first, stride);
}

template <class V = double>
KOKKOS_INLINE_FUNCTION Primitive<V> read_primitive(const double* first, std::int64_t stride,
                                                   const Gas& gas) {
  return gas.magnetic ? to_primitive<true>(read_state<true, Conserved, V>(first, stride), gas)
                      : to_primitive<false>(read_state<false, Conserved, V>(first, stride), gas);
}

template <class State>
KOKKOS_INLINE_FUNCTION void write_cell(double* first, std::int64_t stride, const State& state,
                                       const Gas& gas) {
  if (gas.magnetic) {
    write_state<true>(first, stride, state);
  } else {
    write_state<false>(first, stride, state);
  }
}

/// The fast magnetosonic speed along a direction, given the squares of the field along it and
/// across it (docs/mhd-methods.md, eq. 7). The discriminant is a sum of squares, so rounding cannot
/// make it negative.
template <bool magnetic, class V>
KOKKOS_FORCEINLINE_FUNCTION V fast_speed(V density, V pressure, V along, V across, const Gas& gas) {
  if constexpr (!magnetic) return lanes::sqrt(gas.gamma * pressure / density);
  const V gamma_p_plus_across = lanes::fma(gas.gamma, pressure, across);
  const V excess = gamma_p_plus_across - along;
  const V root = lanes::sqrt(lanes::fma(excess, excess, 4.0 * along * across));
  return lanes::sqrt((gamma_p_plus_across + along + root) * (0.5 / density));
}

/// The largest (|v| + fast speed) / width over the active axes, which is the number of cells that a
/// signal crosses in unit time (docs/mhd-methods.md, eq. 8).
template <bool magnetic, class V>
KOKKOS_FORCEINLINE_FUNCTION V crossing_rate(const Primitive<V>& w,
                                            const std::array<double, 3>& inverse_width,
                                            const std::array<bool, 3>& active, const Gas& gas) {
  const Triple<V> squares{w.field.x * w.field.x, w.field.y * w.field.y, w.field.z * w.field.z};
  const V sound = magnetic ? V{} : fast_speed<false>(w.density, w.pressure, V{}, V{}, gas);
  const auto along = [&](int axis, V velocity, V own, V others) {
    if (!active[axis]) return V{};
    const V speed = magnetic ? fast_speed<true>(w.density, w.pressure, own, others, gas) : sound;
    return inverse_width[axis] * (lanes::abs(velocity) + speed);
  };
  return lanes::max(lanes::max(along(0, w.velocity.x, squares.x, squares.y + squares.z),
                               along(1, w.velocity.y, squares.y, squares.x + squares.z)),
                    along(2, w.velocity.z, squares.z, squares.x + squares.y));
}

/// Converts the index `v` of a variable in the frame of a face normal to `axis` to its index in the
/// frame of the mesh. The equations do not depend on the handedness, so the frames are xyz, yxz and
/// zxy.
constexpr int from_face_frame(int v, int axis, bool magnetic) {
  assert(axis >= 0 && axis < 3);
  const int first = v >= variable::field && magnetic ? variable::field : variable::momentum;
  const int component = v - first;
  if (component < 0 || component > 2) return v;
  if (component == 0) return first + axis;
  return component <= axis ? v - 1 : v;
}

}  // namespace quintet::mhd
