#pragma once

// The plain data that kernels need of a block of an adaptive mesh: its geometry, and the indexing
// of the flat arrays that hold its values.

#include <array>
#include <cstdint>

#include "core/bytecode.hpp"
#include "core/pack.hpp"
#include "mesh/geometry/shape.hpp"
#include "mesh/structured_grid.hpp"

namespace quintet {

/// Faces are numbered 2 * axis + side, where side 0 is the low one.
inline constexpr int faces_per_block = 6;

/// What lies across a face of a block. A face is `inactive` if the mesh omits its axis.
enum class NeighbourKind : std::uint8_t { inactive, boundary, same_level, coarser, finer };

/// The refinement level, position and cell size of a block.
struct BlockInfo {
  int level = 0;
  std::array<NeighbourKind, faces_per_block> across{};
  Index3 first{};        ///< the block's first cell, in the global indices of its level
  Index3 level_cells{};  ///< the cells across the whole mesh on this level
  Vector3 width{};       ///< the cell width along each axis
  Vector3 inverse_width{};
  double least_width = 0;  ///< the smallest cell width along an active axis
  Vector3 middle{};        ///< the centre of the whole mesh

  [[nodiscard]] constexpr double cell_volume() const { return width[0] * width[1] * width[2]; }
  [[nodiscard]] constexpr bool is_coarse_fine_face(int face) const {
    return across[face] == NeighbourKind::coarser || across[face] == NeighbourKind::finer;
  }
  /// The coordinate that lies `cells` cell widths from the block's low face. It is computed from
  /// the centre of the mesh, so that mirror images have exactly opposite offsets.
  /// `cells` is a number or a SIMD pack.
  template <class Value>
  [[nodiscard]] constexpr auto position(int axis, Value cells) const {
    return middle[axis] +
           (static_cast<double>(first[axis]) + cells - 0.5 * level_cells[axis]) * width[axis];
  }
  /// The centre of a cell as the argument of a deck's expression, with a number that is unique to
  /// the cell and its level, for random().
  [[nodiscard]] constexpr FieldPoint point(const Index3& cell, double time,
                                           std::uint64_t seed) const {
    std::uint64_t number = 0;
    for (int axis = 2; axis >= 0; --axis) {
      number = number * level_cells[axis] + first[axis] + cell[axis];
    }
    // The level goes in the top six bits of the number.
    return {position(0, cell[0] + 0.5),
            position(1, cell[1] + 0.5),
            position(2, cell[2] + 0.5),
            time,
            number + (static_cast<std::uint64_t>(level) << 58U),
            seed};
  }
};

/// Maps (variable, cell) to an index in a flat array that holds a box of values. A zero stride
/// repeats a value along its axis, and a negative stride reverses the axis.
struct BoxIndexer {
  std::int64_t offset = 0;  ///< the index of variable 0 in cell (0, 0, 0)
  std::int64_t variable_stride = 0;
  Index3 stride{};

  [[nodiscard]] constexpr std::int64_t at(int variable, const Index3& cell) const {
    return offset + variable * variable_stride + std::int64_t{cell[0]} * stride[0] +
           std::int64_t{cell[1]} * stride[1] + std::int64_t{cell[2]} * stride[2];
  }
  /// Indexes the same values, with `cell` as the origin.
  [[nodiscard]] constexpr BoxIndexer from(const Index3& cell) const {
    return {at(0, cell), variable_stride, stride};
  }
  /// Indexes the cells of `box` with no padding and x fastest, from the array index `start`.
  [[nodiscard]] static BoxIndexer dense(std::int64_t start, const IndexBox& box) {
    const BoxIndexer indexer{start, box.size(), {1, box.extent(0), box.extent(0) * box.extent(1)}};
    return indexer.from({-box.begin[0], -box.begin[1], -box.begin[2]});
  }
};

/// The layout of an array that holds `variables` values for each cell of a rank's blocks, in the
/// order block, variable, z, y, x. There are no ghost cells. Rows are padded to whole SIMD packs,
/// and a pack may be read from any address at which it overlaps a row.
struct BlockLayout {
  Index3 cells{};                ///< in one block, along each axis
  std::array<bool, 3> active{};  ///< false for an axis that the mesh omits
  int variables = 0;
  Index3 stride{};
  std::int64_t variable_stride = 0;

  /// The doubles of padding before the first value and after the last.
  static constexpr int margin = 16;

  BlockLayout() = default;
  BlockLayout(const Index3& block_cells, const std::array<bool, 3>& active_axes, int count)
      : cells(block_cells),
        active(active_axes),
        variables(count),
        stride{1, padded(cells[0]), padded(cells[0]) * cells[1]},
        variable_stride(std::int64_t{stride[2]} * cells[2]) {
    // Variables that lie a multiple of 2 KiB (256 doubles) apart would compete for the same sets of
    // the cache, so they are staggered by three cache lines of 64 bytes.
    if (variable_stride % 256 == 0) variable_stride += 24;
  }

  [[nodiscard]] constexpr int cell_count() const { return cells[0] * cells[1] * cells[2]; }
  [[nodiscard]] constexpr std::int64_t size(std::int64_t blocks) const {
    return blocks * variables * variable_stride + std::int64_t{2} * margin;
  }
  [[nodiscard]] constexpr BoxIndexer indexer(std::int64_t block) const {
    return {margin + block * variables * variable_stride, variable_stride, stride};
  }
  [[nodiscard]] constexpr std::int64_t at(int block, int variable, const Index3& cell) const {
    return indexer(block).at(variable, cell);
  }
};

/// The indices of cell `number` of a box that starts at the origin, with x fastest.
constexpr Index3 cell_in(const Index3& extent, int number) {
  const int row = number / extent[0];
  return {number % extent[0], row % extent[1], row / extent[1]};
}

/// The cell that lies `steps` cells from `cell` along an axis.
constexpr Index3 moved(Index3 cell, int axis, int steps) {
  cell[axis] += steps;
  return cell;
}

}  // namespace quintet
