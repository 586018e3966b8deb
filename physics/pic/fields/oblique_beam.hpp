#pragma once

#include "physics/pic/plasma.hpp"

// The field of a fast beam in 2D is a strip that does not fall off. If that lies obliquely, the
// widening layers of PoissonSolver's open faces do not resolve it, so the faces are opened by
// James's method instead (docs/pic-methods.md, "The initial fields").

namespace quintet::pic {

/// Whether charges of this velocity are such a beam, on a mesh whose faces are all open.
[[nodiscard]] bool is_oblique_beam(const Options& options, const Vector3& velocity);

/// Collective. Replaces `charge` by its potential between grounded walls behind the perfectly
/// matched layers, and adds to the plasma's fields what free space has beyond that potential's.
void add_fields_beyond_grounded(const Plasma& plasma, const PaddedArray& charge,
                                const Vector3& velocity);

}  // namespace quintet::pic
