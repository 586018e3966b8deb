#pragma once

#include "physics/mhd/step/stage.hpp"

namespace quintet::mhd {

/// The cells that a round has flagged on all ranks.
struct NewFlags {
  double all_variables = 0;
  double scalars_only = 0;

  [[nodiscard]] bool is_empty() const { return all_variables + scalars_only == 0; }
};

/// First-order flux correction (FOFC), which the output calls the fallback (docs/mhd-methods.md,
/// "Positivity"). Cells that a stage left without a positive density or pressure are flagged, and
/// the stage is redone with first-order Rusanov fluxes through their faces. The flags have ghost
/// cells like any field, so both sides of a face agree on its flux across blocks, ranks and levels.
class FirstOrderCorrection {
 public:
  /// Collective.
  explicit FirstOrderCorrection(const BlockMesh& mesh);

  /// Discards the flags of the previous stage.
  void begin_stage() { first_round_ = round_ + 1; }
  /// Collective. Flags the unphysical cells of the `troubled` blocks, and advances them and their
  /// neighbours again. A cell whose only fault is a scalar out of bounds is flagged for the
  /// scalars.
  NewFlags run_round(const Stage& stage, const Array1<int>& troubled);

 private:
  const BlockMesh& mesh_;
  FaceGhosts ghosts_;
  Array1<double> flags_;  ///< by cell, the number of the last round that flagged it
  /// Rounds are numbered on through all stages, so the flags need no clearing: those below
  /// `first_round_` are from earlier stages. They are doubles, as ghost cells must be.
  double round_ = 0;
  double first_round_ = 1;
};

}  // namespace quintet::mhd
