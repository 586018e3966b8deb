#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/expression.hpp"
#include "io/field.hpp"
#include "physics/imc/material/radiation_tallies.hpp"

namespace quintet::imc {

/// Evaluates the cell quantities that are both output fields and the variables of a tally's
/// formulas.
struct CellQuantities {
  static constexpr int count = 5;
  static constexpr std::array<const char*, count> names{
      "temperature", "radiation_temperature", "material_energy", "radiation_energy", "density"};
  static constexpr std::array<const char*, count> units{"keV", "keV", "erg/cm3", "erg/cm3",
                                                        "g/cm3"};
  static constexpr std::array<Dimension, count> kinds{dimensions::temperature,
                                                      dimensions::temperature, dimensions::pressure,
                                                      dimensions::pressure, dimensions::density};

  MaterialView materials;
  RadiationTallies radiation;

  /// Returns a cell's quantities in the order of `names`. `radiation_energy` covers the groups in
  /// [low, high).
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::array<double, count> evaluate(int cell, int low,
                                                                          int high) const {
    const double volume = materials.volume(cell);
    return {materials.temperature(cell),
            black_body_temperature(math::max(radiation.mean_energy(cell), 0.) / volume),
            materials.energy(cell) / volume,
            radiation.sum(radiation.layout.census(cell, 0), low, high) / volume,
            materials.density(cell)};
  }
};

[[nodiscard]] std::vector<FormulaInput> quantity_inputs();
[[nodiscard]] std::vector<FieldDeclaration> declare_fields(const Options& options);

/// Builds the output fields on a rank's `cells`, which must be whole planes normal to z.
[[nodiscard]] std::vector<Field> make_fields(const CellQuantities& quantities, const Model& model,
                                             const IndexBox& cells);

}  // namespace quintet::imc
