#pragma once

#include <optional>

#include "physics/mhd/flow.hpp"
#include "physics/mhd/step/apply_floors.hpp"
#include "physics/mhd/step/first_order_correction.hpp"
#include "physics/mhd/step/internal_energy.hpp"
#include "physics/mhd/step/lifted_flux.hpp"
#include "physics/mhd/step/shock_marks.hpp"

namespace quintet::mhd {

/// Takes a flow through strong-stability-preserving (SSP) Runge-Kutta steps, with refluxing,
/// first-order flux correction and floors in each stage. It is valid until the mesh changes.
/// Creating it and stepping are collective.
class Stepper {
 public:
  Stepper(const Options& options, Flow& flow);

  /// Advances the flow by `dt`. If it throws, the flow is unchanged.
  PositivityFixes step(double time, double dt, double cleaning_speed, const Floors& floors,
                       bool has_cold_gas, const BalanceTerms& balance);

 private:
  /// Applies rounds of first-order flux correction to a stage's output, then the equation for the
  /// internal energy, and then the floors.
  PositivityFixes keep_positive(Stage stage);
  /// Returns the number of cells whose fluxes have fallen back to first order.
  double correct_fluxes(const Stage& stage);
  /// The blocks in which this stage may have left a cell below the floors.
  [[nodiscard]] Array1<int> list_troubled() const;

  const Options& options_;
  Flow& flow_;
  FluxRegisters registers_;
  std::optional<LiftedFlux> lifted_flux_;  ///< for gravity on a refined mesh
  ShockMarks shocks_;
  std::optional<FirstOrderCorrection> first_order_correction_;  ///< made when first needed
  std::optional<InternalEnergy> internal_energy_;               ///< likewise
  Array1<int> troubled_;  ///< by block, nonzero if a cell may be below the floors
};

}  // namespace quintet::mhd
