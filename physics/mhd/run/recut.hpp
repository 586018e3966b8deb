#pragma once

#include "physics/mhd/run/checkpoint.hpp"

// Restores a checkpoint onto blocks other than those that wrote it: of another size, or refined in
// other places.

namespace quintet::mhd {

/// The smallest tree of the options' blocks that is everywhere as fine as `least`, and as fine as
/// the saved mesh up to `max_level`.
[[nodiscard]] BlockTree covering_tree(const SavedBlocks& saved, const Options& options,
                                      int max_level, const BlockTree& least);

/// Collective. Gives the flow the tree `target` and the saved state. A cell that was saved on its
/// own level keeps its values, one that was saved finer gets their mean, and any other is prolonged
/// as in a regrid. All three conserve mass, momentum and energy.
void restore_recut(Flow& flow, const BlockTree& target, const SavedBlocks& saved,
                   const CheckpointReader& checkpoint);

}  // namespace quintet::mhd
