#pragma once

#include "mesh/blocks/poisson.hpp"
#include "physics/pic/fields/moving_potential.hpp"
#include "physics/pic/plasma.hpp"

// The potential of moving charges at the faces of the mesh and in its perfectly matched layers.

namespace quintet::pic {

/// Above this speed, over c, a perfectly matched layer carries a charge's true field along with a
/// smaller error than a potential that is levelled across it.
constexpr double fast_speed = 0.6;

/// Whether all flux leaves along this axis, so that a field remains far from the charges.
[[nodiscard]] bool is_periodic_across(const Options& options, int along);

/// The equation for the potential of charges that move at `velocity`, on the nodes of the domain
/// and of its perfectly matched layers.
[[nodiscard]] PoissonProblem potential_problem(const Options& options, const Vector3& velocity);

/// Collective. Prepares the `solution` of a `problem` for the perfectly matched layers, and fills
/// its levelled potential. `ghosts` exchanges all ghost cells of an array with one variable.
void fit_to_pml(const Plasma& plasma, const PoissonProblem& problem,
                const MovingPotential& solution, GhostExchange& ghosts);

}  // namespace quintet::pic
