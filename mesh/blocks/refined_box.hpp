#pragma once

#include <vector>

#include "mesh/blocks/tree.hpp"
#include "mesh/geometry/shape.hpp"

namespace quintet {

/// Space that is always refined.
struct RefinedBox {
  Box box;
  int level = 1;
};

/// The nodes that must split for `boxes` to reach their levels.
[[nodiscard]] std::vector<BlockKey> nodes_to_split(const std::vector<RefinedBox>& boxes,
                                                   const StructuredGrid& grid,
                                                   const RootBlocks& roots);

/// The leaves of the tree that has only these boxes refined. For a tree too large to build, an
/// estimate.
[[nodiscard]] double count_leaves(const std::vector<RefinedBox>& boxes, const StructuredGrid& grid,
                                  const RootBlocks& roots);

}  // namespace quintet
