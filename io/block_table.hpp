#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "mesh/blocks/block_mesh.hpp"

namespace quintet {

/// All the blocks of a field file, as it and its indices describe them.
struct BlockTable {
  Index3 cells{};  ///< of a block
  Index3 root_cells{};
  Box bounds;
  std::vector<int> levels;
  std::vector<int> places;                   ///< by block and axis, among the blocks of the level
  std::array<std::vector<double>, 3> edges;  ///< by block and edge

  /// A whole grid as one block.
  explicit BlockTable(const StructuredGrid& grid);
  /// With `factor` cells along each active axis joined into one.
  BlockTable(const BlockMesh& mesh, int factor);

  [[nodiscard]] std::int64_t size() const { return std::ssize(levels); }
};

/// The cells of a block of `mesh` when `factor` along each active axis are joined.
[[nodiscard]] Index3 coarsened_cells(const BlockMesh& mesh, int factor);

}  // namespace quintet
