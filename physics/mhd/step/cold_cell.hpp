#pragma once

#include "physics/mhd/step/cell_variation.hpp"
#include "physics/mhd/step/stage.hpp"

namespace quintet::mhd {

/// One cell of a stage's input, or the pack that starts there, for the equation of the internal
/// energy.
template <class V>
struct ColdCell {
  const Stage& stage;
  int block;
  Index3 cell;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V pressure() const {
    return lanes::read<V>(stage.pressures.inside(block, cell).address);
  }

  /// As in CellVariation.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V spoilt_margin() const {
    if (stage.cold_fraction == 0) return V{};
    const V heat = stage.gas.inverse_gamma_minus_one * pressure();
    return stage.gas.magnetic ? around<true>().spoilt_margin(heat)
                              : around<false>().spoilt_margin(heat);
  }

  /// What decides between the two pressures of a cell after the stage.
  struct Update {
    V pressure;  ///< after the stage, if the flow is adiabatic
    /// Negative where the total energy may give a higher pressure: in a shock, which adds heat, and
    /// in a vacuum, where the adiabatic pressure is below the floor.
    V adiabatic;
    V fast_shock;  ///< as in ColdStencil, where the flow is not smooth
    V smoothness;  ///< as in Variation
    /// Negative if the errors of the total energy swamp the heat. They do not in gas that only
    /// moves fast as a whole.
    V heat_over_errors;
  };

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Update update() const {
    return stage.gas.magnetic ? update_with<true>() : update_with<false>();
  }

 private:
  template <bool magnetic>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION CellVariation<magnetic, V> around() const {
    return {stage.input, stage.blocks[block], stage.gravity, block, cell};
  }

  template <bool magnetic>
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Update update_with() const {
    const BlockLayout& layout = stage.input.layout;
    const std::int64_t at = layout.at(block, 0, cell);
    const auto u =
        read_state<magnetic, Conserved, V>(stage.input.cells + at, layout.variable_stride);
    const V field_squared = dot(u.field, u.field);
    const Variation<V> variation = around<magnetic>().variation();
    V loss{};
    V shock{};
    V fast_shock{};
    for (int axis = 0; axis < 3; ++axis) {
      if (!layout.active[axis]) continue;
      const ColdStencil<V> cells = stencil(axis, field_squared);
      loss += stage.blocks[block].inverse_width[axis] * cells.pressure_loss(stage.gas);
      shock = lanes::min(shock, cells.shock());
      if constexpr (magnetic) fast_shock = lanes::min(fast_shock, cells.fast_shock(variation));
    }
    const V start = read_primitive<V>(stage.start + at, layout.variable_stride, stage.gas).pressure;
    // An expansion that is too fast for the step still leaves a tenth of the pressure.
    const V change = lanes::min(stage.dt * loss, 0.9 * pressure());
    const V next = runge_kutta_update(start, pressure(), change, stage.weight, 1);
    const V smoothness = variation.smoothness(stage.gas.inverse_gamma_minus_one * pressure());
    // Below this fraction of the total energy, round-off adds up to a part of the heat.
    constexpr double rounded = 1e-10;
    // The errors in div B are of first order in the differences, so a strong field always counts.
    const V errors = 2.0 * variation.first + variation.fall + field_squared + rounded * u.energy;
    return {next, lanes::min(smoothness >= 0 ? V{} : shock, next - stage.floors.pressure),
            smoothness < 0 ? fast_shock : V{}, smoothness,
            stage.gas.inverse_gamma_minus_one * next - errors};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION ColdStencil<V> stencil(int axis,
                                                                   V field_squared) const {
    // The density, the momentum along the axis and the pressure.
    const auto sample = [&](auto zero, const Index3& other, int face, bool is_inside) {
      using Value = decltype(zero);
      const BlockReader::CellRef u =
          is_inside ? stage.input.inside(block, other) : stage.input.across(block, face, other);
      const BlockReader::CellRef p = is_inside ? stage.pressures.inside(block, other)
                                               : stage.pressures.across(block, face, other);
      // Only the conserved variables have the deck's boundary conditions.
      const bool is_beyond =
          !is_inside && stage.blocks[block].across[face] == NeighbourKind::boundary;
      return std::array<Value, 3>{
          lanes::read<Value>(u.address),
          lanes::read<Value>(u.address + (variable::momentum + axis) * u.variable_stride),
          is_beyond ? read_primitive<Value>(u.address, u.variable_stride, stage.gas).pressure
                    : lanes::read<Value>(p.address)};
    };
    std::array<std::array<V, 3>, 5> cells;
    for (int i = 0; i < 5; ++i) {
      cells[i] = sample_beside<V>(stage.input.layout, cell, axis, i - 2, sample);
      cells[i][1] *= 1.0 / cells[i][0];
    }
    const auto of = [&](int v) {
      return Stencil<V>{cells[0][v], cells[1][v], cells[2][v], cells[3][v], cells[4][v]};
    };
    return {of(0), of(1), of(2), field_squared};
  }
};

}  // namespace quintet::mhd
