#pragma once

#include "physics/mhd/flow.hpp"
#include "physics/mhd/step/apply_floors.hpp"

namespace quintet::mhd {

/// The equation for the internal energy, which gives the pressure of cold gas
/// (pointwise/cold_gas.hpp). Its variable is the pressure. That is taken from the total energy
/// before each stage and put back into it after, so a run keeps no further state. It is valid until
/// the mesh changes, and all its methods are collective.
class InternalEnergy {
 public:
  explicit InternalEnergy(const BlockMesh& mesh);

  /// Finds the pressures of a stage's input, and their ghost cells.
  void begin_stage(const Stage& stage);
  [[nodiscard]] BlockReader pressures() const { return ghosts_.reader(pressures_); }
  /// Resets the energy of those cells in `blocks` that are cold, or have no pressure left.
  [[nodiscard]] PositivityFixes apply(const Stage& stage, const Array1<int>& blocks) const;

 private:
  const BlockMesh& mesh_;
  Array1<double> pressures_;
  FaceGhosts ghosts_;
};

/// The pressures before a regrid. Averaging or interpolating the total energy would trade heat for
/// the motion and field within a cell, so cold gas has its pressure remapped instead.
class PressureRemap {
 public:
  PressureRemap(const Flow& flow, const Gas& gas);
  /// Collective. Gives the cold cells of the regridded flow their pressures.
  [[nodiscard]] PositivityFixes apply(Flow& flow, double time) const;

 private:
  Gas gas_;
  BlockMesh mesh_;
  Array1<double> pressures_;
};

}  // namespace quintet::mhd
