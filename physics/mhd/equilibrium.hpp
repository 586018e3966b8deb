#pragma once

#include "mesh/blocks/block_mesh.hpp"
#include "physics/mhd/options.hpp"

namespace quintet::mhd {

/// Collective. Whether the deck's initial gas, were it at rest, is in hydrostatic equilibrium to
/// round-off. That is judged from the expressions, so it does not depend on the scheme, and holds
/// across a jump in the density. The field must have no tension, and the run must have gravity.
[[nodiscard]] bool starts_in_equilibrium(const Options& options, const BlockMesh& mesh);

/// The net force per volume on each cell of a block, from the deck's expressions. The list is empty
/// unless they are near an equilibrium there, as those from a table or with a small wave are.
[[nodiscard]] std::vector<Vector3> unbalanced_forces(const Options& options, const BlockMesh& mesh,
                                                     const BlockInfo& block);

}  // namespace quintet::mhd
