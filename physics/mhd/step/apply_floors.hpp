#pragma once

#include "physics/mhd/step/stage.hpp"

namespace quintet::mhd {

/// Counts of what first-order flux correction and the floors have done to keep the density and
/// pressure positive.
struct PositivityFixes {
  double fallback_cells = 0;  ///< the cells that were redone with first-order fluxes
  double floored_cells = 0;   ///< the cells that were raised to a floor
  double mass = 0;            ///< the mass and energy that the floors have added
  double energy = 0;          ///< includes the changes by InternalEnergy

  /// `final_weight` is the fraction of a change in a stage's output that reaches the end of the
  /// step.
  void add(const PositivityFixes& more, double final_weight = 1) {
    fallback_cells += more.fallback_cells;
    floored_cells += more.floored_cells;
    mass += final_weight * more.mass;
    energy += final_weight * more.energy;
  }
};

/// Collective. Raises the cells of the `troubled` blocks, those that a stage may have left below
/// the floors, to the floors. Throws SolveError on every rank if a cell is not finite.
[[nodiscard]] PositivityFixes apply_floors(const Stage& stage, const BlockMesh& mesh,
                                           const Array1<int>& troubled);

}  // namespace quintet::mhd
