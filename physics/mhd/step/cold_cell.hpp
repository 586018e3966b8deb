#pragma once

#include "physics/mhd/pointwise/cold_gas.hpp"
#include "physics/mhd/step/stage.hpp"

namespace quintet::mhd {

/// One cell of a stage's input, or the pack that starts there, for the equation of the internal
/// energy.
template <class V>
struct ColdCell {
  static constexpr int width = sizeof(V) / sizeof(double);

  const Stage& stage;
  int block;
  Index3 cell;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V pressure() const {
    return lanes::read<V>(stage.pressures.inside(block, cell).address);
  }

  /// Negative if the cell is cold.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V margin() const {
    const V energy =
        lanes::read<V>(stage.input.cells + stage.input.layout.at(block, variable::energy, cell));
    return heat_margin(pressure(), energy, stage.cold_fraction, stage.gas);
  }

  struct Update {
    V pressure;  ///< after the stage, if the flow is adiabatic
    /// Negative where the total energy may give a higher pressure: in a shock, which adds heat, and
    /// in a vacuum, where the adiabatic pressure is below the floor.
    V adiabatic;
  };

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Update update() const {
    const BlockLayout& layout = stage.input.layout;
    const std::int64_t at = layout.at(block, 0, cell);
    const Triple<V> field =
        read_cell<V>(stage.input.cells + at, layout.variable_stride, stage.gas).field;
    V loss{};
    V shock{};
    for (int axis = 0; axis < 3; ++axis) {
      if (!layout.active[axis]) continue;
      const ColdStencil<V> cells = stencil(axis, dot(field, field));
      loss += stage.blocks[block].inverse_width[axis] * cells.pressure_loss(stage.gas);
      shock = lanes::min(shock, cells.shock());
    }
    const V start = read_primitive<V>(stage.start + at, layout.variable_stride, stage.gas).pressure;
    // An expansion that is too fast for the step still leaves a tenth of the pressure.
    const V change = lanes::min(stage.dt * loss, 0.9 * pressure());
    const V next = runge_kutta_update(start, pressure(), change, stage.weight, 1);
    return {next, lanes::min(shock, next - stage.floors.pressure)};
  }

  template <class Value>
  struct Sample {
    Value density, momentum, pressure;
  };

  template <class Value>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Sample<Value> sample(const Index3& other, int axis,
                                                                 int face, bool is_inside) const {
    const BlockReader::CellRef u =
        is_inside ? stage.input.inside(block, other) : stage.input.across(block, face, other);
    const BlockReader::CellRef p = is_inside ? stage.pressures.inside(block, other)
                                             : stage.pressures.across(block, face, other);
    // Only the conserved variables have the deck's boundary conditions.
    const bool is_outside_mesh =
        !is_inside && stage.blocks[block].across[face] == NeighbourKind::boundary;
    return {lanes::read<Value>(u.address),
            lanes::read<Value>(u.address + (variable::momentum + axis) * u.variable_stride),
            is_outside_mesh
                ? read_primitive<Value>(u.address, u.variable_stride, stage.gas).pressure
                : lanes::read<Value>(p.address)};
  }

  /// The cells `step` further along `axis`. Along x, some lanes of a pack may be ghost cells.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Sample<V> beside(int axis, int step) const {
    const int length = stage.input.layout.cells[axis];
    const int face = 2 * axis + (step > 0 ? 1 : 0);
    const auto is_inside = [&](int index) { return index >= 0 && index < length; };
    const Index3 other = moved(cell, axis, step);
    const bool is_mixed = width > 1 && axis == 0;
    Sample<V> result = sample<V>(other, axis, face, is_mixed || is_inside(other[axis]));
    if constexpr (width > 1) {
      for (int lane = 0; is_mixed && lane < math::min(width, length - cell[0]); ++lane) {
        if (is_inside(other[0] + lane)) continue;
        const Sample<double> ghost = sample<double>(moved(other, 0, lane), 0, face, false);
        const auto is_lane = lanes::indices() == static_cast<double>(lane);
        result = {is_lane ? broadcast(ghost.density) : result.density,
                  is_lane ? broadcast(ghost.momentum) : result.momentum,
                  is_lane ? broadcast(ghost.pressure) : result.pressure};
      }
    }
    return result;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION ColdStencil<V> stencil(int axis,
                                                                   V field_squared) const {
    std::array<Sample<V>, 5> cells;
    for (int i = 0; i < 5; ++i) cells[i] = beside(axis, i - 2);
    const auto of = [&](const auto& value) {
      return Stencil<V>{value(cells[0]), value(cells[1]), value(cells[2]), value(cells[3]),
                        value(cells[4])};
    };
    return {of([](const Sample<V>& s) { return s.density; }),
            of([](const Sample<V>& s) { return s.momentum / s.density; }),
            of([](const Sample<V>& s) { return s.pressure; }), field_squared};
  }
};

}  // namespace quintet::mhd
