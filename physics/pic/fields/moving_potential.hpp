#pragma once

#include "physics/pic/plasma.hpp"

namespace quintet::pic {

/// The tensor 1 - v v in the equation for the potential of charges that move at v.
constexpr double contraction(const Vector3& velocity, int a, int b) {
  return (a == b ? 1 : 0) - velocity[a] * velocity[b];
}

/// The fields on the Yee grid of a potential on its nodes that moves rigidly (docs/pic-methods.md,
/// eq. 21). The discrete div E is the solver's source, and div B is zero.
struct MovingPotential {
  PaddedArray potential;  ///< with valid ghost cells
  PaddedArray levelled;   ///< the same for E, as fit_to_pml() makes it
  SolverFrame frame;
  Vector3 velocity;

  /// The potential half a cell above a node along `axis`.
  [[nodiscard]] KOKKOS_FUNCTION double on_edge(int block, int axis, const Index3& node) const {
    return 0.5 * (potential(block, 0, node) + potential(block, 0, moved(node, axis, 1)));
  }

  [[nodiscard]] KOKKOS_FUNCTION double electric(int block, int axis, const Index3& cell) const {
    // The difference along `b`, from a node to the side of it that `step` gives.
    const auto difference = [&](const Index3& node, int b, int step) {
      return step * (levelled(block, 0, moved(node, b, step)) - levelled(block, 0, node));
    };
    double field = 0;
    for (int b = 0; b < frame.dimensions; ++b) {
      const double factor = contraction(velocity, axis, b) * frame.inverse_width(b);
      // The two ends of the edge look to opposite sides, as PoissonSolver's mixed derivatives do.
      const int step = factor > 0 ? 1 : -1;
      field -= factor * (b == axis ? difference(cell, b, 1)
                                   : 0.5 * (difference(moved(cell, axis, 1), b, step) +
                                            difference(cell, b, -step)));
    }
    return field;
  }

  [[nodiscard]] KOKKOS_FUNCTION double magnetic(int block, int axis, const Index3& cell) const {
    // The derivative along `a` of the vector potential along `b`.
    const auto derivative = [&](int a, int b) {
      return frame.inverse_width(a) * velocity[b] *
             (on_edge(block, b, moved(cell, a, 1)) - on_edge(block, b, cell));
    };
    return derivative((axis + 1) % 3, (axis + 2) % 3) - derivative((axis + 2) % 3, (axis + 1) % 3);
  }
};

}  // namespace quintet::pic
