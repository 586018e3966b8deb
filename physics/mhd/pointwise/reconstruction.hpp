#pragma once

// The values at the two faces of a cell, from the means of the cells in a line around it. None of
// the schemes has a parameter with a dimension, so a deck may choose any units.

#include "core/lanes.hpp"

namespace quintet::mhd {

/// Five cells in a row; `q` is the middle one.
template <class V>
struct Line {
  V far_below, below, q, above, far_above;
};

template <class V>
struct Edges {
  V lower, upper;
};

/// Piecewise linear, with van Leer's monotonised central limiter.
struct Plm {
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION static Edges<V> edges(const Line<V>& line) {
    const V down = line.q - line.below;
    const V up = line.above - line.q;
    const V half_step = lanes::clamp(0.25 * (down + up), lanes::min(lanes::max(down, up), V{}),
                                     lanes::max(lanes::min(down, up), V{}));
    return {line.q - half_step, line.q + half_step};
  }
};

/// Piecewise parabolic, with the limiter of Colella and Sekora (2008), which keeps smooth extrema.
struct Ppm {
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION static Edges<V> edges(const Line<V>& line) {
    using lanes::abs, lanes::fma, lanes::minmod;
    const auto [far_below, below, q, above, far_above] = line;
    // The second differences, with the allowance C = 1.25.
    const V bend_below = 1.25 * fma(-2.0, below, far_below + q);
    const V bend = 1.25 * fma(-2.0, q, below + above);
    const V bend_above = 1.25 * fma(-2.0, above, q + far_above);
    const V allowed_below = minmod(bend_below, bend);
    const V allowed_above = minmod(bend_above, bend);
    const V down = face(far_below + above, below, q, allowed_below) - q;
    const V up = face(below + far_above, above, q, allowed_above) - q;

    const V curvature = 6.0 * (down + up);
    const V allowed = minmod(curvature, minmod(allowed_below, allowed_above));
    const V share = allowed != 0 ? allowed / curvature : V{};
    const auto is_monotone = lanes::min(-down * up, (above - q) * (q - below)) > 0;
    const auto limited = [&](V own, V other) {
      return q + (is_monotone ? (abs(own) > 2.0 * abs(other) ? -2.0 * other : own) : share * own);
    };
    return {limited(down, up), limited(up, down)};
  }

  /// The fourth-order value between the cells `a` and `b`, whose outer neighbours sum to `outer`.
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION static V face(V outer, V a, V b, V allowed) {
    const V inner = a + b;
    const V curvature = 0.5 * (outer - inner);
    const auto overshoots = lanes::abs(curvature) > 3.0 * lanes::abs(a - b);
    return lanes::fma(-1.0 / 6, overshoots ? lanes::minmod(curvature, allowed) : curvature,
                      0.5 * inner);
  }
};

/// Fifth-order WENO-Z (Borges, Carmona, Costa and Don 2008), with the weights
/// d_k (1 + (tau / beta_k)^2). They are multiplied through by the product of the beta^2, so that
/// both edges take one division. The beta are first scaled to order one, to keep that in range.
struct Weno5z {
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION static Edges<V> edges(const Line<V>& line) {
    using lanes::fma;
    const V down = line.q - line.below;
    const V up = line.above - line.q;
    const V bend0 = down - (line.below - line.far_below);
    const V bend1 = up - down;
    const V bend2 = (line.far_above - line.above) - up;
    const V across = down + up;
    const auto roughness = [](V bend, V slope) {
      return fma(13.0 / 3 * bend, bend, slope * slope);
    };
    const V beta0 = roughness(bend0, fma(2.0, down, bend0));
    const V beta1 = roughness(bend1, across);
    const V beta2 = roughness(bend2, fma(-2.0, up, bend2));

    const V scale = lanes::rough_reciprocal(beta0 + beta2);
    const V least = broadcast<V>(1e-20);
    const V scaled0 = fma(beta0, scale, least);
    const V scaled1 = fma(beta1, scale, least);
    const V scaled2 = fma(beta2, scale, least);
    const V tau = scaled0 - scaled2;
    const V square0 = scaled0 * scaled0;
    const V square1 = scaled1 * scaled1;
    const V square2 = scaled2 * scaled2;
    const V weight0 = fma(tau, tau, square0) * (square1 * square2);
    const V weight1 = fma(tau, tau, square1) * (square0 * square2);
    const V weight2 = fma(tau, tau, square2) * (square0 * square1);

    // Each edge is that of the middle parabola, plus the weighted departures of the other two.
    const V third0 = weight0 * (bend0 - bend1);
    const V third2 = weight2 * (bend1 - bend2);
    const V sum_lower = fma(3.0, weight0, fma(6.0, weight1, weight2));
    const V sum_upper = fma(3.0, weight2, fma(6.0, weight1, weight0));
    const V inverse = (1.0 / 3) / (sum_lower * sum_upper);
    return {
        fma(-fma(1.5, third0, third2), sum_upper * inverse, fma(-1.0 / 6, across + down, line.q)),
        fma(fma(1.5, third2, third0), sum_lower * inverse, fma(1.0 / 6, across + up, line.q))};
  }
};

/// Decides how far a cell's edges are drawn back to its mean: in a strong shock, by the flattening
/// of Colella and Woodward (1984), and wholly where an edge's density or pressure has dropped far
/// below those of the cells around it.
template <class V>
struct Flattening {
  V shock;       ///< negative in a shock
  V undershoot;  ///< negative at such an edge

  KOKKOS_FORCEINLINE_FUNCTION static Flattening detect(const Line<V>& density,
                                                       const Edges<V>& density_edges,
                                                       const Line<V>& pressure,
                                                       const Edges<V>& pressure_edges,
                                                       const Line<V>& velocity, bool in_shocks) {
    using lanes::min;
    const auto headroom = [](const Line<V>& line, const Edges<V>& edges) {
      return lanes::fma(-0.25, min(min(line.below, line.above), line.q),
                        min(edges.lower, edges.upper));
    };
    const V calm = lanes::fma(0.33, min(pressure.below, pressure.above),
                              -lanes::abs(pressure.above - pressure.below));
    return {in_shocks ? lanes::max(calm, velocity.above - velocity.below) : V{},
            min(headroom(density, density_edges), headroom(pressure, pressure_edges))};
  }

  /// From 0, for none, to 1.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V share(const Line<V>& pressure) const {
    const V one = broadcast<V>(1);
    const V steepness =
        lanes::abs((pressure.above - pressure.below) / (pressure.far_above - pressure.far_below));
    const V in_shock = lanes::clamp(10.0 * (steepness - 0.75), V{}, one);
    return undershoot < 0 ? one : (shock < 0 ? in_shock : V{});
  }
};

template <class V>
KOKKOS_FORCEINLINE_FUNCTION V flattened(V edge, V mean, V share) {
  return share > 0 ? lanes::fma(1.0 - share, edge - mean, mean) : edge;
}

}  // namespace quintet::mhd
