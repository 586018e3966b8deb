#pragma once

#include "mesh/blocks/poisson.hpp"
#include "physics/pic/neutrality.hpp"

// The fields of charges in uniform motion (docs/pic-methods.md, "The initial fields").

namespace quintet::pic {

/// The equation for the potential of charges that move at `velocity`, on the nodes of the domain
/// and of its perfectly matched layers.
[[nodiscard]] PoissonProblem potential_problem(const Options& options, const Vector3& velocity);

/// Collective. Continues the potential of a slow charge unchanged from each open face through its
/// perfectly matched layer.
void level_across_pml(const Plasma& plasma, const PaddedArray& potential, const Vector3& velocity);

/// The cells whose fields follow from the solution. The potential is not kept beyond an open face,
/// so the last cell of a perfectly matched layer is left out.
[[nodiscard]] IndexBox cells_with_fields(const PoissonProblem& problem);

/// The index along a moving window's axis of the nodes at which new charge is given its fields.
constexpr int front_plane(const SolverFrame& frame) {
  return frame.domain.end[frame.window_axis] - 1;
}

/// Collective. Sets the plasma's `neutralisers`, and adds the fields of the charges that are left.
/// Returns whether there were any; the fields then have to be fitted to the boundaries.
[[nodiscard]] bool add_self_fields(Plasma& plasma);

}  // namespace quintet::pic
