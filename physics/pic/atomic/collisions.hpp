#pragma once

#include "physics/pic/plasma.hpp"

namespace quintet::pic {

/// Applies the binary Coulomb collisions that are due in step number `step`,
/// whose length `dt` is in the solver's units. Particles are paired at random within their cells.
/// Not collective.
void collide(Plasma& plasma, std::int64_t step, double dt);

}  // namespace quintet::pic
