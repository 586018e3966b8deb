#pragma once

#include "physics/mhd/step/stage.hpp"

namespace quintet::mhd {

/// What has been done to keep a gas positive.
struct Repairs {
  double fallback_cells = 0;
  double floored_cells = 0;
  double mass = 0;  ///< that the floors added
  double energy = 0;

  /// `share` is how much of a stage's change reaches the end of its step.
  void add(const Repairs& more, double share = 1) {
    fallback_cells += more.fallback_cells;
    floored_cells += more.floored_cells;
    mass += share * more.mass;
    energy += share * more.energy;
  }
};

/// Collective. Raises the cells of the `troubled` blocks. Throws SolveError on every rank if one
/// is not finite.
[[nodiscard]] Repairs raise_to_floors(const Stage& stage, const BlockMesh& mesh,
                                      const Array1<int>& troubled);

}  // namespace quintet::mhd
