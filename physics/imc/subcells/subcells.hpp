#pragma once

#include <array>

#include "physics/imc/in_gas.hpp"
#include "physics/imc/run/fields.hpp"

namespace quintet::imc {

/// Connects the deck's cells, which the outputs and a gas have, to the subcells that the solver has
/// (docs/imc-methods.md, "Subcells").
class Subcells {
 public:
  /// `grid` has all the edges of the model's grid, and more.
  Subcells(const Model& model, const Options& options, const StructuredGrid& grid);

  /// The deck's model on the grid of subcells.
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Options& options() const { return options_; }

  /// Sums the state of the subcells onto the deck's cells, for quantities(). A cell's temperature
  /// is the mean by mass.
  void collect(const CellQuantities& of_subcells) const;
  [[nodiscard]] CellQuantities quantities() const { return {material_state_.view(), radiation_}; }

  /// Returns the gas by subcell, valid until the next call. The subcells keep their differences of
  /// temperature, which `of_subcells` has from the last step.
  [[nodiscard]] GasState spread(const GasState& gas, const MaterialView& of_subcells) const;
  /// Returns the mean of RunInGas::gains() over each cell's subcells, valid until the next call.
  [[nodiscard]] Array2<const double> mean_gains(const Array2<const double>& gains,
                                                const MaterialView& of_subcells) const;

  /// The subcells of each cell, for kernels.
  struct Map {
    IndexBox cells;
    IndexBox subcells;
    std::array<Array1<int>, 3> first;  ///< by axis, each cell's first subcell, and then the total

    /// Calls `visit` with the number and the indices of each subcell of a cell, in order.
    template <class Visit>
    KOKKOS_INLINE_FUNCTION void for_each(std::int64_t cell, const Visit& visit) const {
      const Index3 ijk = cells.cell(cell);
      for (int k = first[2](ijk[2]); k < first[2](ijk[2] + 1); ++k) {
        for (int j = first[1](ijk[1]); j < first[1](ijk[1] + 1); ++j) {
          for (int i = first[0](ijk[0]); i < first[0](ijk[0] + 1); ++i)
            visit((k * subcells.end[1] + j) * subcells.end[0] + i, Index3{i, j, k});
        }
      }
    }
  };

 private:
  Model model_;
  Options options_;
  Map map_;
  MaterialState material_state_;  ///< of the deck's cells, as is `radiation_`
  RadiationTallies radiation_;

  // These four are empty unless the material is a gas. The first three are by subcell.
  Array2<double> density_;
  Array2<double> pressure_;
  Array2<double> velocity_;
  Array2<double> gains_;
};

}  // namespace quintet::imc
