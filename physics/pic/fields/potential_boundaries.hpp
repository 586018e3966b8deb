#pragma once

#include "mesh/blocks/poisson.hpp"
#include "physics/pic/fields/moving_potential.hpp"
#include "physics/pic/plasma.hpp"

// The potential of moving charges at the faces of the mesh and in its perfectly matched layers.

namespace quintet::pic {

/// The equation for the potential of charges that move at `velocity`, on the nodes of the domain
/// and of its perfectly matched layers.
[[nodiscard]] PoissonProblem potential_problem(const Options& options, const Vector3& velocity);

/// Collective. Prepares the `solution` of a `problem` for the perfectly matched layers, and fills
/// its levelled potential. `ghosts` exchanges all ghost cells of an array with one variable.
void fit_to_pml(const Plasma& plasma, const PoissonProblem& problem,
                const MovingPotential& solution, GhostExchange& ghosts);

}  // namespace quintet::pic
