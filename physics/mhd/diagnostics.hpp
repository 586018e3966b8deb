#pragma once

#include "physics/mhd/flow.hpp"

namespace quintet::mhd {

/// The global diagnostics that one pass over the state gives. The mass, momentum and energies are
/// integrals over the mesh.
struct Diagnostics {
  double mass = 0;
  Vector3 momentum{};
  double total_energy = 0;  ///< for an isothermal gas, kinetic plus magnetic
  double kinetic_energy = 0;
  double magnetic_energy = 0;
  double gravitational_energy = 0;  ///< zero unless Gravity::has_potential()
  /// The root mean square of the centred div B times the cell's least width, divided by the root
  /// mean square of B.
  double div_b = 0;
  /// The largest (|v| + fast speed) / cell width, which limits the step.
  double max_crossing_rate = 0;
  /// Whether any gas is cold (pointwise/cold_gas.hpp), or near enough to become so in a step, or
  /// the truncation error spoils the heat of a smooth flow.
  bool has_cold_gas = false;
};

/// Collective. It leaves the state's ghost cells filled.
[[nodiscard]] Diagnostics compute_diagnostics(Flow& flow, const Gas& gas, double time);

/// Collective. The id of a cell whose crossing_rate() is at least `rate`, or zero if there is none.
/// The id is a whole number in a double (see CellIds), and BlockMesh::name_cell() describes its
/// cell.
[[nodiscard]] double find_fast_cell(const Flow& flow, const Gas& gas, double rate);

/// Collective. The largest magnitude on the mesh of `count` inputs from `first` on. An input is a
/// quantity that a deck's formula may use, such as the pressure, as FormulaInputs numbers them.
[[nodiscard]] double max_input(const Flow& flow, const Gas& gas, int first, int count);
/// Collective. The least magnitude on the mesh of one input.
[[nodiscard]] double min_input(const Flow& flow, const Gas& gas, int input);

}  // namespace quintet::mhd
