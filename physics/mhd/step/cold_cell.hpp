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

  /// What decides between the two pressures of a cell after the stage.
  struct Update {
    V pressure;  ///< after the stage, if the flow is adiabatic
    /// Negative where the total energy may give a higher pressure: in a shock, which adds heat, and
    /// in a vacuum, where the adiabatic pressure is below the floor.
    V adiabatic;
    V smoothness;  ///< as in Variation
    /// Negative if the errors of the total energy swamp the heat. They do not in gas that only
    /// moves fast as a whole.
    V heat_over_errors;
  };

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Update update() const {
    return stage.gas.magnetic ? update_with<true>() : update_with<false>();
  }

 private:
  /// The density, the momentum, the pressure and any field of a cell.
  template <bool magnetic, class Value>
  using Sample = std::array<Value, magnetic ? variable::psi : variable::field>;

  template <bool magnetic>
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Update update_with() const {
    const BlockLayout& layout = stage.input.layout;
    const std::int64_t at = layout.at(block, 0, cell);
    const auto u =
        read_state<magnetic, Conserved, V>(stage.input.cells + at, layout.variable_stride);
    V loss{};
    V shock{};
    V fall{};
    Variation<V> variation;
    for (int axis = 0; axis < 3; ++axis) {
      if (!layout.active[axis]) continue;
      const ColdStencil<V> cells = stencil<magnetic>(axis, dot(u.field, u.field), variation);
      loss += stage.blocks[block].inverse_width[axis] * cells.pressure_loss(stage.gas);
      shock = lanes::min(shock, cells.shock());
      if (stage.gravity.acts())
        fall +=
            stage.blocks[block].width[axis] * lanes::abs(stage.gravity.at<V>(block, axis, cell));
    }
    const V start = read_primitive<V>(stage.start + at, layout.variable_stride, stage.gas).pressure;
    // An expansion that is too fast for the step still leaves a tenth of the pressure.
    const V change = lanes::min(stage.dt * loss, 0.9 * pressure());
    const V next = runge_kutta_update(start, pressure(), change, stage.weight, 1);
    // Below this fraction of the total energy, round-off adds up to a part of the heat.
    constexpr double rounded = 1e-10;
    // The errors in div B are of first order in the differences, so a strong field always counts.
    const V errors =
        2.0 * variation.first + u.density * fall + dot(u.field, u.field) + rounded * u.energy;
    return {next, lanes::min(shock, next - stage.floors.pressure), variation.smoothness(),
            stage.gas.inverse_gamma_minus_one * next - errors};
  }

  template <bool magnetic, class Value>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Sample<magnetic, Value> sample(const Index3& other,
                                                                           int face,
                                                                           bool is_inside) const {
    const BlockReader::CellRef u =
        is_inside ? stage.input.inside(block, other) : stage.input.across(block, face, other);
    const BlockReader::CellRef p = is_inside ? stage.pressures.inside(block, other)
                                             : stage.pressures.across(block, face, other);
    Sample<magnetic, Value> values;
    for (int v = 0; v < static_cast<int>(values.size()); ++v)
      values[v] =
          lanes::read<Value>(v == variable::energy ? p.address : u.address + v * u.variable_stride);
    // Only the conserved variables have the deck's boundary conditions.
    if (!is_inside && stage.blocks[block].across[face] == NeighbourKind::boundary)
      values[variable::energy] =
          read_primitive<Value>(u.address, u.variable_stride, stage.gas).pressure;
    return values;
  }

  /// The cells `step` further along `axis`. Along x, some lanes of a pack may be ghost cells.
  template <bool magnetic>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Sample<magnetic, V> beside(int axis, int step) const {
    const int length = stage.input.layout.cells[axis];
    const int face = 2 * axis + (step > 0 ? 1 : 0);
    const Index3 other = moved(cell, axis, step);
    const bool is_mixed = width > 1 && axis == 0;
    Sample<magnetic, V> values =
        sample<magnetic, V>(other, face, is_mixed || (other[axis] >= 0 && other[axis] < length));
    if constexpr (width > 1) {
      if (!is_mixed) return values;
      const int end = math::min(step < 0 ? -other[0] : length - cell[0], width);
      for (int lane = step < 0 ? 0 : math::max(length - other[0], 0); lane < end; ++lane) {
        const auto ghost = sample<magnetic, double>(moved(other, 0, lane), face, false);
        const auto is_lane = lanes::indices() == static_cast<double>(lane);
        for (std::size_t v = 0; v < values.size(); ++v)
          values[v] = is_lane ? broadcast(ghost[v]) : values[v];
      }
    }
    return values;
  }

  /// Also adds this axis to the `variation`.
  template <bool magnetic>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION ColdStencil<V> stencil(int axis, V field_squared,
                                                                   Variation<V>& variation) const {
    std::array<Sample<magnetic, V>, 5> cells;
    for (int i = 0; i < 5; ++i) {
      cells[i] = beside<magnetic>(axis, i - 2);
      const V specific_volume = 1.0 / cells[i][variable::density];
      for (int v = variable::momentum; v < variable::energy; ++v) cells[i][v] *= specific_volume;
    }
    const auto of = [&](int v) {
      return Stencil<V>{cells[0][v], cells[1][v], cells[2][v], cells[3][v], cells[4][v]};
    };
    // The components are added in the frame of the faces, so that x and y are treated alike.
    Variation<V> own;
    for (int v = 0; v < 3; ++v) {
      const int component = from_face_frame(variable::momentum + v, axis, magnetic);
      own.add(of(component), cells[2][variable::density]);
      if constexpr (magnetic)
        own.add(of(component - variable::momentum + variable::field), V{} + 1.0);
    }
    variation = {variation.first + own.first, variation.third + own.third};
    return {of(variable::density), of(variable::momentum + axis), of(variable::energy),
            field_squared};
  }
};

}  // namespace quintet::mhd
