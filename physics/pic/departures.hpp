#pragma once

#include "physics/pic/plasma.hpp"

// A particle that leaves the mesh goes on in `Plasma::departing` until its charge is out of reach,
// so that it takes its field along (docs/pic-methods.md, "Particles that leave").

namespace quintet::pic {

/// Collective. Takes over the particles of `species` that a migration has removed, among its
/// `movers`. `window_speed` is that of a moving window over c, or zero if the mesh is at rest.
void take_departing(Plasma& plasma, int species, const Array1<particles::Particle>& movers,
                    double window_speed);

/// Collective. Moves the departing particles over `dt`, in the solver's units, adds their current
/// to the plasma's, and migrates them with `drift`, as Migration::run() does.
void advance_departing(Plasma& plasma, double dt, const Index3& drift);

}  // namespace quintet::pic
