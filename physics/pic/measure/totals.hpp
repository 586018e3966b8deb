#pragma once

#include "physics/pic/plasma.hpp"

// Sums over this rank, in the solver's units.

namespace quintet::pic {

/// Of E or of B, in the live cells.
[[nodiscard]] double field_energy(const Plasma& plasma, int first_variable);

struct Census {
  double weight = 0;
  double charge = 0;
  double kinetic_energy = 0;
  double internal_energy = 0;  ///< of atoms, above the neutral ground level
};

[[nodiscard]] Census take_census(const Plasma& plasma, int species);

}  // namespace quintet::pic
