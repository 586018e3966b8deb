#pragma once

// Gravity's work in the energy equation (docs/mhd-methods.md, eq. 28). `V` is a double for one
// cell, or a pack for the cells that start there. `flux(face, variable)` gives the cell's fluxes.

#include "physics/mhd/step/stage.hpp"

namespace quintet::mhd {

/// The pressure of the stage's input.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V input_pressure(const Stage& stage, int block, const Index3& cell) {
  const BlockReader::CellRef u = stage.input.inside(block, cell);
  if (stage.gas.magnetic)
    return to_primitive<true>(read_state<true, Conserved, V>(u.address, u.variable_stride),
                              stage.gas)
        .pressure;
  return to_primitive<false>(read_state<false, Conserved, V>(u.address, u.variable_stride),
                             stage.gas)
      .pressure;
}

/// The energy that a cell loses in dt along one axis, through its faces and to the potential.
/// `ratio` is dt over the width.
template <class V, class Flux>
KOKKOS_FORCEINLINE_FUNCTION V energy_outflow(const Stage& stage, int block, const Index3& cell,
                                             int axis, double ratio, V pressure, const Flux& flux) {
  const V outflow =
      ratio * (flux(2 * axis + 1, variable::energy) - flux(2 * axis, variable::energy));
  if (!stage.gravity.pulls_along[axis]) return outflow;
  const auto lifting = [&](int face) {
    return flux(face, variable::density) * stage.gravity.rise<V>(stage.blocks, block, cell, face);
  };
  const V by_flux = ratio * (lifting(2 * axis) - lifting(2 * axis + 1));
  const V momentum = lanes::read<V>(stage.input.cells +
                                    stage.input.layout.at(block, variable::momentum + axis, cell));
  const V by_momentum = stage.dt * momentum * stage.gravity.at<V>(block, axis, cell);
  // The kinetic energy grows by the second form of the work, and the heat pays what the first lacks
  // of it. Gas whose scale height is far below a cell cannot pay, and takes the second.
  constexpr double max_share_of_pressure = 0.25;
  const V margin = max_share_of_pressure * pressure - (by_momentum - by_flux);
  return outflow - (margin < 0 ? by_momentum : by_flux);
}

/// Advances the energy anew, with the work.
template <class V, class Flux>
KOKKOS_FORCEINLINE_FUNCTION void advance_energy(const Stage& stage, int block, const Index3& cell,
                                                const Stage::Factors& factors, const Flux& flux) {
  if (stage.gas.is_isothermal()) return;
  const V pressure = input_pressure<V>(stage, block, cell);
  V outflow{};
  for (int axis = 0; axis < 3; ++axis) {
    if (!stage.input.layout.active[axis]) continue;
    outflow +=
        energy_outflow(stage, block, cell, axis, factors.dt_over_width[axis], pressure, flux);
  }
  const std::int64_t at = stage.input.layout.at(block, variable::energy, cell);
  lanes::write(stage.next + at, runge_kutta_update(lanes::read<V>(stage.start + at),
                                                   lanes::read<V>(stage.input.cells + at), outflow,
                                                   stage.weight, 1));
}

}  // namespace quintet::mhd
