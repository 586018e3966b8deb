#pragma once

#include "mesh/blocks/flux_registers.hpp"
#include "mesh/blocks/halo.hpp"
#include "physics/mhd/pointwise/floors.hpp"
#include "physics/mhd/pointwise/methods.hpp"

namespace quintet::mhd {

/// A variable after a stage, where `outflow` is dt div F.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V advanced(V start, V now, V outflow, double weight, double factor) {
  return factor * lanes::fma(weight, (now - start) - outflow, start);
}

/// One Runge-Kutta stage, as its kernels see it:
///
///     next = start + weight (now - start - dt div F(now) + dt S(now)).
///
/// In this form a steady state stays exact, and rounding of the weight cannot leak mass.
struct Stage {
  Gas gas;
  Method method;
  Floors floors;
  double dt = 0;
  double weight = 1;
  /// Times rho g^2 dt^2, this is added to the energy, so that a gas in free fall keeps its pressure
  /// in every stage, however cold it is. The terms of a step cancel.
  double fall = 0;
  double cleaning_speed = 0;
  double damping = 0;  ///< psi falls by exp(-damping) while its waves cross a cell

  const BlockInfo* blocks = nullptr;
  BlockReader now;
  const double* start = nullptr;
  double* next = nullptr;
  const double* gravity = nullptr;  ///< three variables by cell; null if there is none
  BlockLayout gravity_layout;
  FaceLayout faces;
  double* recorded = nullptr;  ///< the fluxes through faces between levels
  int* troubled = nullptr;     ///< by block: set if a cell may be below the floors

  /// What the update of every cell of a block shares.
  struct Factors {
    Vector3 dt_over_width;
    double energy;  ///< zero for an isothermal gas
    double psi;

    [[nodiscard]] constexpr double of(int v, const Gas& fluid) const {
      if (v == variable::energy) return energy;
      return fluid.magnetic && v == variable::psi ? psi : 1;
    }
  };

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Factors factors(int block) const {
    Factors result{.energy = gas.is_isothermal() ? 0.0 : 1.0};
    double largest = 0;
    for (int axis = 0; axis < 3; ++axis) {
      result.dt_over_width[axis] = dt / blocks[block].width[axis];
      if (now.layout.active[axis]) largest = math::max(largest, result.dt_over_width[axis]);
    }
    result.psi = math::exp(-damping * cleaning_speed * weight * largest);
    return result;
  }

  /// Adds rho g and rho v . g to the cells that start at `cell`.
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION void add_gravity(int block, const Index3& cell) const {
    const std::int64_t stride = now.layout.variable_stride;
    const std::int64_t at = now.layout.at(block, 0, cell);
    const auto add = [&](int v, V change) {
      double* value = next + at + v * stride;
      lanes::write(value, lanes::fma(weight * dt, change, lanes::read<V>(value)));
    };
    const auto along = [&](int axis) {
      return lanes::read<V>(gravity + gravity_layout.at(block, axis, cell));
    };
    const Triple<V> g{along(0), along(1), along(2)};
    const Conserved<V> u = read_state<false, Conserved, V>(now.cells + at, stride);
    add(variable::momentum, u.density * g.x);
    add(variable::momentum + 1, u.density * g.y);
    add(variable::momentum + 2, u.density * g.z);
    if (!gas.is_isothermal())
      add(variable::energy, dot(u.momentum, g) + fall * dt * u.density * dot(g, g));
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Primitive<double> outcome(int block,
                                                                 const Index3& cell) const {
    return read_primitive(next + now.layout.at(block, 0, cell), now.layout.variable_stride, gas);
  }

  KOKKOS_INLINE_FUNCTION void report_trouble(int block) const {
    if (troubled[block] == 0) Kokkos::atomic_fetch_or(troubled + block, 1);
  }
};

}  // namespace quintet::mhd
