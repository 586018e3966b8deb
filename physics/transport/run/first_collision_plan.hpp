#pragma once

#include <vector>

#include "physics/transport/run/solver.hpp"

namespace quintet::transport {

/// Whether a source is too small for the run's quadrature. Collective.
[[nodiscard]] bool leaves_ray_effects(const SourceSpots& source, const Footprint& footprint,
                                      const Discretisation& space);

/// The default number of rays for such a source.
[[nodiscard]] double rays_to_reach(const Footprint& footprint, const Solver& solver);

/// Returns the rays for the first-collision source of each part of Sources::spots(), or nothing if
/// no part is traced. It settles an automatic choice in the solver's options. Collective.
[[nodiscard]] std::vector<double> plan_first_collision(Solver& solver);

}  // namespace quintet::transport
