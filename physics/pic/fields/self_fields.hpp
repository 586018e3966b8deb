#pragma once

#include "mesh/blocks/poisson.hpp"
#include "physics/pic/neutrality.hpp"

// The fields of charges in uniform motion (docs/pic-methods.md, "The initial fields").

namespace quintet::pic {

/// The equation for the potential of charges that move at `velocity`, on the nodes of the domain
/// and of its perfectly matched layers.
[[nodiscard]] PoissonProblem potential_problem(const Options& options, const Vector3& velocity);

/// Collective. Sets the plasma's `neutralisers`, and adds the fields of the charges that are left.
/// Returns whether there were any; the fields then have to be fitted to the boundaries.
[[nodiscard]] bool add_self_fields(Plasma& plasma);

}  // namespace quintet::pic
