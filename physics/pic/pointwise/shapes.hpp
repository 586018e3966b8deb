#pragma once

#include <array>
#include <cassert>
#include <type_traits>

#include "core/real_pack.hpp"
#include "physics/pic/pointwise/rounding.hpp"

// The B-spline shape factors of a macroparticle along one axis, its move, and the one-dimensional
// factors of Esirkepov's deposit. Its `offset` within its cell lies from 0 to 1. Node i is the low
// edge of cell i, and face i is the staggered point half a cell above node i. `Value` is a number
// or a SIMD pack.

namespace quintet::pic {

/// Calls `run` with an order from 1 to 3 as a compile-time constant.
template <class Run>
KOKKOS_FORCEINLINE_FUNCTION void with_order(int order, const Run& run) {
  assert(order >= 1 && order <= 3);
  if (order == 1) {
    run(std::integral_constant<int, 1>());
  } else if (order == 2) {
    run(std::integral_constant<int, 2>());
  } else {
    run(std::integral_constant<int, 3>());
  }
}

/// The weights that a particle gives to consecutive nodes, and to the staggered points between
/// them.
template <int order, class Value>
struct ShapeFactors {
  Value first;  ///< the first node and face, counted from the particle's cell
  std::array<Value, order + 1> nodes;
  std::array<Value, order> faces;
};

/// Evaluates the B-spline of this order on the nodes, and that of one order less on the faces. The
/// gather is then the adjoint of Esirkepov's deposit, so it conserves energy as dt goes to zero.
template <int order, class Value>
KOKKOS_FORCEINLINE_FUNCTION ShapeFactors<order, Value> bspline(Value offset) {
  const auto half = constant<Value>(0.5);
  if constexpr (order == 1) {
    return {Value{}, {1 - offset, offset}, {constant<Value>(1)}};
  } else if constexpr (order == 2) {
    const Value first = offset < half ? constant<Value>(-1) : Value{};
    const Value high = offset - first - half;
    const Value low = 1 - high;
    return {first, {half * low * low, half + low * high, half * high * high}, {low, high}};
  } else {
    const Value rest = 1 - offset;
    const Value low = half * rest * rest;
    const Value high = half * offset * offset;
    const auto third = constant<Value>(1.0 / 3);
    const auto peak = constant<Value>(2.0 / 3);
    return {constant<Value>(-1),
            {third * low * rest, peak + high * (offset - 2), peak + low * (rest - 2),
             third * high * offset},
            {low, half + rest * offset, high}};
  }
}

/// Returns linear weights for nodes and faces alike, on the stencil of the spline of order 2.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION ShapeFactors<2, Value> linear_weights(Value offset) {
  ShapeFactors<2, Value> weights = bspline<2>(offset);
  const Value past_node = offset - weights.first - 1;
  const Value below = lanes::max(-past_node, Value{});
  const Value above = lanes::max(past_node, Value{});
  weights.nodes = {below, 1 - below - above, above};
  return weights;
}

/// Chooses the gather's shape factors: energy-conserving of some order, or trilinear.
struct GatherScheme {
  int order = 2;
  bool is_linear = false;  ///< trilinear, which uses the stencil of order 2

  template <int own_order, class Value>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION ShapeFactors<own_order, Value> weights(
      Value offset) const {
    if constexpr (own_order == 2) {
      if (is_linear) return linear_weights(offset);
    }
    return bspline<own_order>(offset);
  }
};

/// A position after a move: the offset within the new cell, and the change of cell.
template <class Value>
struct NewPosition {
  Value offset;
  Value cells;  ///< -1, 0 or 1
};

/// Returns the offset after a move, before it is wrapped into a cell. The move is clamped just
/// below one cell, so neither rounding nor a NaN can take a particle beyond the grid points that
/// are held for its tile.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Value displaced(Value offset, Value move, const DitheredSum& add = {}) {
  constexpr double most = sizeof(ScalarOf<Value>) == sizeof(float) ? 1 - 0x1p-21 : 1 - 0x1p-50;
  return add(offset, lanes::clamp(move, constant<Value>(-most), constant<Value>(most)));
}

/// Reflects a displaced particle in walls at `low` and `high` cells from its own cell's low edge.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION void reflect_at_walls(Value low, Value high, Value& offset,
                                                  Value& momentum) {
  const Value held = lanes::clamp(offset, low, high);
  momentum = held == offset ? momentum : -momentum;
  offset = held + (held - offset);
}

template <class Value>
KOKKOS_FORCEINLINE_FUNCTION NewPosition<Value> wrap_into_cell(Value offset) {
  const Value cells =
      offset < 0 ? constant<Value>(-1) : (offset > 1 ? constant<Value>(1) : Value{});
  return {offset - cells, cells};
}

/// The factors of Esirkepov's scheme along one axis, on the nodes that the shape covers before or
/// after its move. The current through a face along x is flux_x (mean_y mean_z + change_y change_z)
/// (docs/pic-methods.md, eq. 6).
template <int order, class Value>
struct EsirkepovFactors {
  Value first;  ///< the first node, counted from the particle's old cell
  Value shift;  ///< the move of the first node; if zero, the last entry of each array is not needed
  std::array<Value, order + 2> mean;    ///< of the old and the new shape
  std::array<Value, order + 2> change;  ///< the new shape minus the old, over sqrt(12)
  /// Through each face: `scale` times the shape that crosses it.
  std::array<Value, order + 1> flux;
};

/// `scale` is q w dx / dt, the current of a particle that crosses a whole cell in the step.
template <int order, class Value>
KOKKOS_FORCEINLINE_FUNCTION EsirkepovFactors<order, Value> esirkepov_factors(
    Value offset, const NewPosition<Value>& end, Value scale) {
  const ShapeFactors<order, Value> from = bspline<order>(offset);
  const ShapeFactors<order, Value> to = bspline<order>(end.offset);
  EsirkepovFactors<order, Value> factors;
  factors.shift = end.cells + to.first - from.first;
  factors.first = from.first + lanes::min(factors.shift, Value{});
  Value passed{};
  QUINTET_UNROLL
  for (int node = 0; node <= order + 1; ++node) {
    const auto at = [](const ShapeFactors<order, Value>& weights, int i) {
      return i >= 0 && i <= order ? weights.nodes[i] : Value{};
    };
    const Value before = factors.shift < 0 ? at(from, node - 1) : at(from, node);
    const Value after = factors.shift > 0 ? at(to, node - 1) : at(to, node);
    factors.mean[node] = constant<Value>(0.5) * (before + after);
    // The constant is 1 / sqrt(12).
    factors.change[node] = constant<Value>(0.28867513459481287) * (after - before);
    passed += scale * (before - after);
    if (node <= order) factors.flux[node] = passed;
  }
  return factors;
}

}  // namespace quintet::pic
