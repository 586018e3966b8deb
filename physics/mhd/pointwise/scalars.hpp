#pragma once

// The limiter that keeps passive scalars within their bounds, and keeps the sum of mass fractions.

#include <cfloat>

#include "physics/mhd/pointwise/gas.hpp"

namespace quintet::mhd {

inline constexpr int max_scalars = max_variables - fluid_variables(/*magnetic=*/true);

/// What holds for the scalars in all the gas that has been on the mesh or has flowed into it.
struct ScalarLimits {
  /// A bound may be passed by this fraction of itself, which leaves room for round-off.
  static constexpr double tolerance = 5e-13;

  int count = 0;
  std::array<double, max_scalars> low{};
  std::array<double, max_scalars> high{};
  /// The sets of scalars whose sum is the same everywhere, with bit i for scalar i. Sets may
  /// overlap, but each has a member that is in no earlier one.
  int set_count = 0;
  std::array<std::uint32_t, max_scalars> sets{};

  /// Negative if a scalar of the conserved `amounts`, which lie `stride` apart, is out of bounds.
  template <class V>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V margin_within(V density, const double* amounts,
                                                            std::int64_t stride) const {
    // A bound of zero gets this fraction of the range instead, for the tails of a front.
    constexpr double negligible = 1e-20;
    V least{};
    for (int i = 0; i < count; ++i) {
      const V amount = lanes::read<V>(amounts + i * stride);
      const double slack = negligible * (high[i] - low[i]);
      const double from = low[i] - tolerance * math::abs(low[i]) - slack;
      const double to = high[i] + tolerance * math::abs(high[i]) + slack;
      least = lanes::min(least, lanes::min(amount - from * density, to * density - amount));
    }
    return least;
  }
};

/// The ratio of the mass that stays in a cell during a stage to that which leaves, with a margin
/// for the variation of the flow across the cell, and kept from 1 to 4. `velocity` is the address
/// of the first of the cell's three components.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V scalar_reach(const double* velocity, std::int64_t stride,
                                           double dt_over_width) {
  const auto along = [&](int axis) { return lanes::abs(lanes::read<V>(velocity + axis * stride)); };
  const V courant = dt_over_width * ((along(0) + along(1)) + along(2));
  // The gas may leave up to 1 / 0.7 times as fast as the cell's mean velocity implies.
  constexpr double margin = 0.7;
  constexpr double least_courant = 0.14;  // at which the ratio is 4
  constexpr double most_courant = 0.35;   // and 1
  return margin / lanes::clamp(courant, broadcast<V>(least_courant), broadcast<V>(most_courant)) -
         1.0;
}

/// Limits the scalars' values at one edge of a cell, in place (docs/mhd-methods.md, eq. 25).
template <class V>
struct ScalarLimiter {
  const ScalarLimits& limits;
  const double* means;  ///< the cell's scalars, per mass
  std::int64_t mean_stride;
  double* edges;
  std::int64_t edge_stride;
  V reach;  ///< from scalar_reach()

  KOKKOS_FORCEINLINE_FUNCTION void apply() const {
    for (int i = 0; i < limits.count; ++i) set_edge(i, edge(i));
    std::uint32_t settled = 0;
    V shortfall{};
    for (int set = 0; set < limits.set_count; ++set) {
      shortfall = lanes::max(shortfall, restore_sum(limits.sets[set], settled));
      settled |= limits.sets[set];
    }
    // Only a set that overlaps another can lack the room. The cell's own values always serve.
    if (!any_negative(-shortfall)) return;
    for_members(settled, [&](int i) { set_edge(i, shortfall > 0 ? mean(i) : edge(i)); });
  }

  /// Moves the members of `set` that are not `settled`, each by one fraction of its room, until the
  /// sum is the cell's. Returns a positive number if their room is too little for that.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V restore_sum(std::uint32_t set,
                                                          std::uint32_t settled) const {
    constexpr double round_off = 1e-14;
    V excess{};
    V magnitude{};
    for_members(set, [&](int i) {
      excess += edge(i) - mean(i);
      magnitude += lanes::abs(mean(i));
    });
    const auto room = [&](int i) { return excess > 0 ? edge(i) - least(i) : most(i) - edge(i); };
    V total{};
    for_members(set & ~settled, [&](int i) { total += room(i); });
    // A division under a condition here would crash GCC 12 on AVX-512.
    const V fraction =
        lanes::clamp(excess, -total, total) / lanes::max(total, broadcast<V>(DBL_MIN));
    for_members(set & ~settled, [&](int i) { set_edge(i, edge(i) - fraction * room(i)); });
    return lanes::abs(excess) - total - round_off * magnitude;
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_members(std::uint32_t set, const Visit& visit) const {
    for (int i = 0; set != 0; ++i, set >>= 1U) {
      if ((set & 1U) != 0) visit(i);
    }
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V mean(int i) const {
    return lanes::read<V>(means + i * mean_stride);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V edge(int i) const {
    return lanes::read<V>(edges + i * edge_stride);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V above_low(int i) const {
    return lanes::max(mean(i) - limits.low[i], V{});
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V below_high(int i) const {
    return lanes::max(limits.high[i] - mean(i), V{});
  }
  /// An edge must be within the bounds, and so must the gas that stays when some leaves through it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V least(int i) const {
    return mean(i) - lanes::min(above_low(i), reach * below_high(i));
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V most(int i) const {
    return mean(i) + lanes::min(below_high(i), reach * above_low(i));
  }
  KOKKOS_FORCEINLINE_FUNCTION void set_edge(int i, V value) const {
    lanes::write(edges + i * edge_stride, lanes::clamp(value, least(i), most(i)));
  }
};

}  // namespace quintet::mhd
