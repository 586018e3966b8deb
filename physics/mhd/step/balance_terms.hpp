#pragma once

#include "mesh/blocks/block.hpp"
#include "physics/mhd/pointwise/gas.hpp"

namespace quintet::mhd {

/// The terms that cancel the truncation error of a hydrostatic equilibrium, as kernels read them
/// (docs/mhd-methods.md, eq. 32). `V` is a double for one cell, or a pack for those that start
/// there.
struct BalanceTerms {
  /// The variables of `values`. The first two have one for each axis.
  static constexpr int mismatch = 0;  ///< at the cell's low face
  static constexpr int force = 3;     ///< per volume
  static constexpr int density = 6;   ///< in the equilibrium
  static constexpr int variables = 7;

  const double* values = nullptr;  ///< null if there are none
  BlockLayout layout;              ///< with one more cell along each axis, for the last face

  [[nodiscard]] constexpr bool acts() const { return values != nullptr; }

  template <class V = double>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V at(int block, int variable,
                                                 const Index3& cell) const {
    return lanes::read<V>(values + layout.at(block, variable, cell));
  }

  /// Corrects the edge states at the low face of `cell` along `axis`.
  KOKKOS_FORCEINLINE_FUNCTION void match(int block, const Index3& cell, int axis,
                                         Primitive<double>& left, Primitive<double>& right) const {
    const double share = at(block, mismatch + axis, cell);
    left.density *= 1 - share;
    left.pressure *= 1 - share;
    right.density *= 1 + share;
    right.pressure *= 1 + share;
  }
};

}  // namespace quintet::mhd
