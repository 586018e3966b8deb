#pragma once

#include "mesh/blocks/face_ghosts.hpp"
#include "mesh/blocks/flux_registers.hpp"
#include "physics/mhd/gravity_field.hpp"
#include "physics/mhd/pointwise/floors.hpp"
#include "physics/mhd/pointwise/methods.hpp"
#include "physics/mhd/pointwise/scalars.hpp"
#include "physics/mhd/pointwise/shocks.hpp"
#include "physics/mhd/step/balance_terms.hpp"
#include "physics/mhd/step/boundary_fluxes.hpp"

namespace quintet::mhd {

/// A variable after a Runge-Kutta stage, before gravity (docs/mhd-methods.md, eq. 9). `outflow` is
/// dt div F, and `factor` comes from Stage::Factors.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V runge_kutta_update(V start, V input, V outflow, double weight,
                                                 double factor) {
  return factor * lanes::fma(weight, (input - start) - outflow, start);
}

/// One stage of the SSP Runge-Kutta scheme, as its kernels see it (docs/mhd-methods.md, eq. 9):
///
///     next = start + weight (input - start - dt div F(input) + dt S(input)).
///
/// `start` is the state at the start of the step. In this form a steady state stays exact, and
/// rounding of the weight cannot leak mass.
struct Stage {
  Gas gas;
  Method method;
  Floors floors;
  ScalarLimits scalar_limits;
  double dt = 0;
  double weight = 1;
  /// The energy of a cold gas gains this factor times rho g^2 dt^2, so that in free fall it keeps
  /// its pressure in every stage. The terms cancel over a step.
  double free_fall_factor = 0;
  double cleaning_speed = 0;  ///< the speed of the waves that carry div B away
  double damping = 0;         ///< psi falls by exp(-damping) while its waves cross a cell

  const BlockInfo* blocks = nullptr;
  BlockReader input;
  BlockReader shocks;        ///< the ShockMarks; without `cells` if there are none
  double cold_fraction = 0;  ///< cold_heat_fraction, or zero if no gas is near it
  BlockReader pressures;     ///< those of `input`, while InternalEnergy is in use
  const double* start = nullptr;
  double* next = nullptr;
  GravityField gravity;
  BalanceTerms balance;
  BoundaryFluxes boundaries;
  FluxRegisterLayout faces;    ///< the layout of `recorded`
  double* recorded = nullptr;  ///< the flux registers of the coarse-fine faces
  int* troubled = nullptr;     ///< by block: set if a cell may be out of bounds

  /// The factors that are the same in the update of every cell of a block. `psi` is the damping of
  /// GLM cleaning (docs/mhd-methods.md, eq. 10).
  struct Factors {
    Vector3 dt_over_width;
    double energy;  ///< 1, or zero for an isothermal gas
    double psi;

    [[nodiscard]] constexpr double for_variable(int v, const Gas& fluid) const {
      if (v == variable::energy) return energy;
      return fluid.magnetic && v == variable::psi ? psi : 1;
    }
  };

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Factors factors(int block) const {
    Factors result{.energy = gas.is_isothermal() ? 0.0 : 1.0};
    double largest = 0;
    for (int axis = 0; axis < 3; ++axis) {
      result.dt_over_width[axis] = dt / blocks[block].width[axis];
      if (input.layout.active[axis]) largest = math::max(largest, result.dt_over_width[axis]);
    }
    result.psi = math::exp(-damping * cleaning_speed * weight * largest);
    return result;
  }

  /// The energy flux through a face of a cell, with the work that lifts the mass from the cell's
  /// centre to that face (docs/mhd-methods.md, eq. 28).
  template <class V>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V with_work(int block, const Index3& cell, int face,
                                                        V energy_flux, V mass_flux) const {
    return lanes::fma(mass_flux, gravity.rise<V>(blocks, block, cell, face), energy_flux);
  }

  /// Adds the source rho g to one cell, or to the pack of cells that starts at `cell`, and the work
  /// that no mass flux accounts for.
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION void add_gravity(int block, const Index3& cell) const {
    const std::int64_t stride = input.layout.variable_stride;
    const std::int64_t at = input.layout.at(block, 0, cell);
    const auto add = [&](int v, V change) {
      double* value = next + at + v * stride;
      lanes::write(value, lanes::fma(weight * dt, change, lanes::read<V>(value)));
    };
    const auto along = [&](int axis) {
      return gravity.pulls_along[axis] ? gravity.at<V>(block, axis, cell) : V{};
    };
    const Triple<V> g{along(0), along(1), along(2)};
    const Conserved<V> u = read_state<false, Conserved, V>(input.cells + at, stride);
    const auto push = [&](int axis, V weight_density) {
      if (balance.acts()) weight_density += balance.at<V>(block, BalanceTerms::force + axis, cell);
      if (balance.acts() || gravity.pulls_along[axis])
        add(variable::momentum + axis, weight_density);
    };
    push(0, u.density * g.x);
    push(1, u.density * g.y);
    push(2, u.density * g.z);
    if (gas.is_isothermal()) return;
    const std::array<bool, 3>& active = input.layout.active;
    const Triple<V> unresolved{active[0] ? V{} : g.x, active[1] ? V{} : g.y, active[2] ? V{} : g.z};
    // The heat can lend the kinetic energy of one step's fall, up to this fraction of the pressure.
    constexpr double lent = 0.1;
    const Primitive<V> first =
        gas.magnetic
            ? to_primitive<true>(read_state<true, Conserved, V>(start + at, stride), gas)
            : to_primitive<false>(read_state<false, Conserved, V>(start + at, stride), gas);
    const V shortfall = dt * first.density * dot(g, g) - lent / dt * first.pressure;
    add(variable::energy,
        dot(u.momentum, unresolved) + free_fall_factor * lanes::max(shortfall, V{}));
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Primitive<double> updated_primitives(
      int block, const Index3& cell) const {
    return read_primitive(next + input.layout.at(block, 0, cell), input.layout.variable_stride,
                          gas);
  }

  /// Whether the low face of `cell` along `axis` takes the HLL flux.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool takes_hll(int block, const Index3& cell,
                                                           int axis) const {
    return shocks.cells != nullptr &&
           crosses_shock_front(shocks.at(block, moved(cell, axis, -1))[0],
                               shocks.at(block, cell)[0], axis);
  }

  /// Negative if a scalar is out of bounds in the updated cell, or in the pack that starts there.
  template <class V>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V scalar_margin(int block, const Index3& cell) const {
    const double* first = next + input.layout.at(block, 0, cell);
    const std::int64_t stride = input.layout.variable_stride;
    return scalar_limits.margin_within(lanes::read<V>(first), first + gas.first_scalar() * stride,
                                       stride);
  }

  KOKKOS_INLINE_FUNCTION void flag_troubled(int block) const {
    if (troubled[block] == 0) Kokkos::atomic_fetch_or(troubled + block, 1);
  }
};

}  // namespace quintet::mhd
