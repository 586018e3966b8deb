#pragma once

#include "mesh/blocks/poisson.hpp"
#include "physics/pic/fields/moving_potential.hpp"
#include "physics/pic/neutrality.hpp"

// The fields of charges in uniform motion (docs/pic-methods.md, "The initial fields").

namespace quintet::pic {

/// The equation for the potential of charges that move at `velocity`, on the nodes of the domain
/// and of its perfectly matched layers.
[[nodiscard]] PoissonProblem potential_problem(const Options& options, const Vector3& velocity);

/// Collective. Prepares the `solution` of a `problem` for the perfectly matched layers, and fills
/// its levelled potential. `ghosts` exchanges all ghost cells of an array with one variable.
void fit_to_pml(const Plasma& plasma, const PoissonProblem& problem,
                const MovingPotential& solution, GhostExchange& ghosts);

/// The index along a moving window's axis of the nodes at which new charge is given its fields.
constexpr int front_plane(const SolverFrame& frame) {
  return frame.domain.end[frame.window_axis] - 1;
}

/// Collective. Sets the plasma's `neutralisers`, and adds the fields of the charges that are left.
/// Returns whether there were any; the fields then have to be fitted to the boundaries.
[[nodiscard]] bool add_self_fields(Plasma& plasma);

}  // namespace quintet::pic
