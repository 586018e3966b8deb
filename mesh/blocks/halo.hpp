#pragma once

#include <string>
#include <vector>

#include "mesh/blocks/planner.hpp"

namespace quintet {

/// Where the ghost cells across one face of a block lie, in the block's own indices.
struct GhostWindow {
  Window window;
  bool in_halo = false;  ///< if not, they are the cells of another block of this rank
};

/// Reads the cells of blocks, and the ghost cells across their faces.
struct BlockReader {
  BlockLayout layout;
  const double* cells = nullptr;
  const double* halo = nullptr;
  const GhostWindow* ghosts = nullptr;  ///< by block and face

  /// The first variable of a cell, and the way from there to other cells of the same block or face.
  struct Place {
    const double* address;
    std::int64_t variable_stride;
    int row_stride;

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double operator[](int variable) const {
      return address[variable * variable_stride];
    }
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Place inside(int block, const Index3& cell) const {
    return {cells + layout.at(block, 0, cell), layout.variable_stride, layout.stride[1]};
  }

  /// A ghost cell across `face`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Place across(int block, int face,
                                                         const Index3& cell) const {
    const GhostWindow& ghost = ghosts[block * faces_per_block + face];
    return {(ghost.in_halo ? halo : cells) + ghost.window.at(0, cell), ghost.window.variable_stride,
            ghost.window.stride[1]};
  }

  /// `cell` may lie outside the block along one axis.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Place at(int block, const Index3& cell) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (cell[axis] >= 0 && cell[axis] < layout.cells[axis]) continue;
      return across(block, 2 * axis + (cell[axis] > 0), cell);
    }
    return inside(block, cell);
  }
};

/// Ghost cells that the package must write.
struct GivenGhosts {
  int block = 0;
  int face = 0;
  IndexBox box;   ///< in the block's indices
  Window window;  ///< within Halo::values(), in the same indices
};

/// Provides the ghost cells across the faces of blocks. A block of the same level on the same rank
/// is read in place; only other ranks, other levels and the edges of the mesh need a copy.
class Halo {
 public:
  /// Collective. Blocks must be `depth` cells wide, or twice that on a refined mesh.
  Halo(const std::string& label, const BlockMesh& mesh, int variables, int depth,
       const EdgeRules& edges, Prolonger prolonger);

  /// Begins to fill the ghost cells of `cells`. Those of the inner blocks are then ready.
  void start(const Array1<double>& cells);
  /// Completes those of the outer blocks.
  void finish();
  void fill(const Array1<double>& cells) {
    start(cells);
    finish();
  }

  /// The blocks that need nothing from other ranks, and the rest.
  [[nodiscard]] const Array1<int>& inner_blocks() const { return inner_blocks_; }
  [[nodiscard]] const Array1<int>& outer_blocks() const { return outer_blocks_; }
  [[nodiscard]] BlockReader reader(const Array1<double>& cells) const {
    return {layout_, cells.data(), values_.data(), ghosts_.data()};
  }
  [[nodiscard]] const Array1<GivenGhosts>& given() const { return given_; }
  [[nodiscard]] const Array1<double>& values() const { return values_; }

 private:
  void prolong(const Array1<Prolongation>& boxes) const;

  BlockLayout layout_;
  Prolonger prolonger_;
  Exchange exchange_;
  Array1<double> values_;
  Array1<GhostWindow> ghosts_;
  Array1<GivenGhosts> given_;
  Array1<int> inner_blocks_;
  Array1<int> outer_blocks_;
  Array1<Prolongation> inner_prolongations_;
  Array1<Prolongation> outer_prolongations_;
};

}  // namespace quintet
