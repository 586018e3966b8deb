#pragma once

#include <array>
#include <cassert>

#include "mesh/blocks/face_ghosts.hpp"
#include "physics/mhd/pointwise/gas.hpp"

namespace quintet::mhd {

/// The quantities that a deck's formula may use, computed from the conserved variables of one cell:
/// the density, velocity, pressure, magnetic field, temperature (p / rho) and passive scalars.
struct FormulaInputs {
  /// Indices into `values`. Those of the density, velocity and field are as in `variable`.
  static constexpr int pressure = 4;
  static constexpr int temperature = 8;
  static constexpr int first_scalar = 9;

  /// A gas without a field has only 5 variables before its scalars, against the 9 here, hence the
  /// 4.
  std::array<double, max_variables + 4> values;

  KOKKOS_INLINE_FUNCTION FormulaInputs(const BlockReader::CellRef& cell, const Gas& gas) {
    assert(first_scalar + gas.scalars <= max_variables + 4);
    const std::array fluid = of_fluid(read_primitive(cell.address, cell.variable_stride, gas));
    for (int i = 0; i < first_scalar; ++i) values[i] = fluid[i];
    for (int i = 0; i < gas.scalars; ++i) {
      values[first_scalar + i] = cell[gas.first_scalar() + i] / fluid[variable::density];
    }
  }

  [[nodiscard]] static constexpr int count(const Gas& gas) { return first_scalar + gas.scalars; }

  /// The inputs that come before the scalars.
  template <class V>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static std::array<V, first_scalar> of_fluid(
      const Primitive<V>& w) {
    return {w.density, w.velocity.x, w.velocity.y, w.velocity.z,          w.pressure,
            w.field.x, w.field.y,    w.field.z,    w.pressure / w.density};
  }

  KOKKOS_INLINE_FUNCTION void set_pressure(double value) {
    values[pressure] = value;
    values[temperature] = value / values[variable::density];
  }

  /// Returns `point` with a pointer to these inputs, which must outlive it.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION FieldPoint attached_to(FieldPoint point) const {
    point.inputs = values.data();
    return point;
  }
};

}  // namespace quintet::mhd
