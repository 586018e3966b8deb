#pragma once

#include "physics/mhd/step/stage.hpp"

namespace quintet::mhd {

/// The fine faces that make up a coarse one lie at different heights, so the mass that crosses them
/// brings another potential energy than it would through the coarse face's centre. This class adds
/// the difference to the energy flux that the coarse cell receives (docs/mhd-methods.md, eq. 29).
class LiftedFlux {
 public:
  /// Collective. It holds until the mesh changes.
  explicit LiftedFlux(const BlockMesh& mesh);

  /// Collective. Corrects `fluxes.from_finer()`, which must have just been restricted.
  void correct(const Stage& stage, const FluxRegisters& fluxes);

 private:
  int block_count_;
  FluxRegisters potential_energy_;  ///< the mass flux times the potential
};

}  // namespace quintet::mhd
