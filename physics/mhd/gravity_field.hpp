#pragma once

#include "core/lanes.hpp"
#include "mesh/blocks/block.hpp"

namespace quintet::mhd {

/// Gravity in the cells of a mesh, as kernels read it. `V` is a double for one cell, or a pack for
/// the cells that start there. Faces are numbered 2 * axis + side.
struct GravityField {
  /// The variables of `values`, after the three components of g. Only a steady potential has them.
  static constexpr int potential = 3;
  static constexpr int first_rise = 4;  ///< by face, the potential there less that at the centre
  static constexpr int with_potential = first_rise + faces_per_block;  ///< their count

  const double* values = nullptr;  ///< null if there is no gravity
  BlockLayout layout;
  std::array<bool, 3> pulls_along{true, true, true};  ///< false if that component is always zero

  [[nodiscard]] constexpr bool acts() const { return values != nullptr; }
  [[nodiscard]] constexpr bool stores_potential() const { return layout.variables > potential; }

  template <class V = double>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V at(int block, int variable,
                                                 const Index3& cell) const {
    return lanes::read<V>(values + layout.at(block, variable, cell));
  }

  /// The work against gravity that lifts a unit mass from the centre of a cell to a face.
  template <class V = double>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V rise(const BlockInfo* blocks, int block,
                                                   const Index3& cell, int face) const {
    if (stores_potential()) return at<V>(block, first_rise + face, cell);
    return (face % 2 == 0 ? 0.5 : -0.5) * blocks[block].width[face / 2] *
           at<V>(block, face / 2, cell);
  }
};

}  // namespace quintet::mhd
