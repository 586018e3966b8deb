#pragma once

#include "physics/pic/plasma.hpp"

// The fields of charges in uniform motion (docs/pic-methods.md, "The initial fields").

namespace quintet::pic {

/// The index along a moving window's axis of the nodes at which new charge is given its fields.
constexpr int front_plane(const SolverFrame& frame) {
  return frame.domain.end[frame.window_axis] - 1;
}

/// Collective. Sets the plasma's `neutralisers`, and adds the fields of the charges that are left.
/// Returns whether there were any; the fields then have to be fitted to the boundaries.
[[nodiscard]] bool add_self_fields(Plasma& plasma);

}  // namespace quintet::pic
