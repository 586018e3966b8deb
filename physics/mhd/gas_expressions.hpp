#pragma once

#include <array>
#include <vector>

#include "io/deck/value.hpp"
#include "mesh/geometry/shape.hpp"
#include "physics/mhd/pointwise/gas.hpp"

namespace quintet::mhd {

/// A state of the gas as a deck's expressions give it, in this order: density, velocity, pressure,
/// magnetic field, vector potential and passive scalars.
struct GasExpressions {
  /// Indices into `values`. The first eight are those of the primitive variables (see `variable`).
  static constexpr int potential = 8;
  static constexpr int first_scalar = 11;

  std::vector<Expression> values = std::vector<Expression>(first_scalar);
  /// The deck's entry for each value, for messages; null where the deck leaves it at zero.
  std::vector<const deck::Value*> origins = std::vector<const deck::Value*>(first_scalar);

  /// A component of the magnetic field B + curl A, as a formula whose inputs are the cell's widths
  /// along x, y and z. The curl is differenced between the centres of the neighbouring cells, so
  /// its centred divergence is zero to round-off.
  [[nodiscard]] Expression field(int axis) const;
};

/// f(r + distance) - f(r - distance), with the `distance` along an axis.
[[nodiscard]] Expression difference_across(const Expression& expression, int axis,
                                           const Expression& distance);

}  // namespace quintet::mhd
