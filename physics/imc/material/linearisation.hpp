#pragma once

#include "physics/imc/material/groups.hpp"
#include "physics/imc/material/material_state.hpp"
#include "physics/imc/tracking/opacity_table.hpp"

namespace quintet::imc {

/// A cell's coefficients in the linearised equations, evaluated at the start of a step.
struct CellCoefficients {
  double temperature = 0;     ///< keV
  double fleck = 1;           ///< the Fleck factor f
  double planck_opacity = 0;  ///< the Planck mean of the absorption, in 1/cm
  /// The harmonic mean of the total opacity, in 1/cm: a Rosseland mean, but with Planck weights.
  double transport_opacity = 0;
  double heating = 0;   ///< what sources give the material during the step, in erg
  double emission = 0;  ///< the thermal emission during the step with radiated_heating(), in erg

  /// Heat is re-emitted within the step in the same proportion as absorbed radiation is.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double radiated_heating() const {
    return (1 - fleck) * heating;
  }
};

/// The linearisation of Fleck and Cummings (docs/imc-methods.md, eqs. 3 and 4). It evaluates the
/// opacities, the Fleck factor and the thermal emission of every cell, which are then constant for
/// a step.
class Linearisation {
 public:
  Linearisation(const Options& options, int cells);

  /// Throws InputError if a property is out of range.
  /// `time` is the start of the step and `dt` its length, in s. `heating` is
  /// CellCoefficients::heating by cell, or empty for none. Photons that carry the difference from
  /// black bodies at `reference_temperatures`, by cell, have a PlanckDifference in place of the
  /// Planck spectrum in every mean (docs/coupling-methods.md, eq. 10).
  void linearise(const MaterialState& material_state, double time, double dt,
                 const Array1<const double>& heating,
                 const Array1<const double>& reference_temperatures = {});

  [[nodiscard]] Groups groups() const { return {{edges_.data(), edges_.extent_int(0)}}; }
  [[nodiscard]] OpacityTable opacity_table() const;
  [[nodiscard]] const Array1<CellCoefficients>& coefficients() const { return coefficients_; }

 private:
  const Options& options_;
  Array1<double> edges_;
  Array1<CellCoefficients> coefficients_;
  Array1<Opacity> opacities_;
  Array1<GroupBand> bands_;
  Array2<double> sorted_tables_;  ///< the three ascending arrays of OpacityTable, and a work row
};

}  // namespace quintet::imc
