#pragma once

// How the gas varies around a cell, which sets the truncation error of its total energy. `V` is a
// double for one cell, or a pack for the cells that start there.

#include "mesh/blocks/face_ghosts.hpp"
#include "physics/mhd/gravity_field.hpp"
#include "physics/mhd/pointwise/cold_gas.hpp"

namespace quintet::mhd {

/// The array that `sample(V{}, other, face, is_inside)` gives for the cells `step` further along
/// `axis`. Along x some lanes of a pack may be ghost cells, which are sampled one by one.
template <class V, class Sample>
KOKKOS_FORCEINLINE_FUNCTION auto sample_beside(const BlockLayout& layout, const Index3& cell,
                                               int axis, int step, const Sample& sample) {
  constexpr int width = sizeof(V) / sizeof(double);
  const int length = layout.cells[axis];
  const int face = 2 * axis + (step > 0 ? 1 : 0);
  const Index3 other = moved(cell, axis, step);
  const bool is_mixed = width > 1 && axis == 0;
  auto values = sample(V{}, other, face, is_mixed || (other[axis] >= 0 && other[axis] < length));
  if constexpr (width > 1) {
    if (!is_mixed) return values;
    const int end = math::min(step < 0 ? -other[0] : length - cell[0], width);
    for (int lane = step < 0 ? 0 : math::max(length - other[0], 0); lane < end; ++lane) {
      const auto ghost = sample(0.0, moved(other, 0, lane), face, false);
      const auto is_lane = lanes::indices() == static_cast<double>(lane);
      for (std::size_t v = 0; v < values.size(); ++v)
        values[v] = is_lane ? broadcast(ghost[v]) : values[v];
    }
  }
  return values;
}

template <bool magnetic, class V>
struct CellVariation {
  const BlockReader& state;
  const BlockInfo& info;
  const GravityField& gravity;
  int block;
  Index3 cell;

  /// About a hundred times the heat that the truncation error can add or remove in a smooth flow
  /// (docs/mhd-methods.md, eq. 33). It needs only the nearest neighbours.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION V error_scale() const {
    const Values own = beside(0, 0);
    V sum{};
    for (int axis = 0; axis < 3; ++axis) {
      if (!state.layout.active[axis]) continue;
      const Values below = beside(axis, -1);
      const Values above = beside(axis, 1);
      V squares{};
      for_components(axis, own[variable::density], [&](int v, V weight) {
        const V down = own[v] - below[v];
        const V up = above[v] - own[v];
        squares += weight * (down * down + up * up);
      });
      V work{};
      if (gravity.acts() && gravity.pulls_along[axis]) {
        const V speed = own[variable::momentum + axis];
        const V curvature =
            (below[variable::density] + above[variable::density]) - 2.0 * own[variable::density];
        work = lanes::abs(curvature) *
               lanes::min(speed * speed, 2.0 * info.level_cells[axis] * fall(axis));
      }
      sum += 2.0 * squares + 4.0 * work;
    }
    return sum;
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Variation<V> variation() const {
    const Values own = beside(0, 0);
    Variation<V> sum;
    for (int axis = 0; axis < 3; ++axis) {
      if (!state.layout.active[axis]) continue;
      const Stencil<Values> s{beside(axis, -2), beside(axis, -1), own, beside(axis, 1),
                              beside(axis, 2)};
      Variation<V> along;
      for_components(axis, own[variable::density], [&](int v, V weight) {
        along.add({s.far_below[v], s.below[v], s.q[v], s.above[v], s.far_above[v]}, weight);
      });
      sum.first += along.first;
      sum.third += along.third;
      if (gravity.acts() && gravity.pulls_along[axis])
        sum.fall += own[variable::density] * fall(axis);
    }
    return sum;
  }

  /// Negative where the flow is smooth, and yet the truncation error spoils the `heat`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V spoilt_margin(V heat) const {
    const V margin = heat - error_scale();
    if (!any_negative(margin)) return V{};
    return variation().smoothness(heat) >= 0 ? margin : V{};
  }

 private:
  static constexpr int count = magnetic ? variable::psi : variable::energy;
  /// The density, the velocity and any field, at the indices of the conserved variables.
  using Values = std::array<V, count>;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V fall(int axis) const {
    return info.width[axis] * lanes::abs(gravity.at<V>(block, axis, cell));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Values beside(int axis, int step) const {
    const auto sample = [&](auto zero, const Index3& other, int face, bool is_inside) {
      const BlockReader::CellRef u =
          is_inside ? state.inside(block, other) : state.across(block, face, other);
      std::array<decltype(zero), count> values{};
      for (int v = 0; v < count; ++v) {
        if (v != variable::energy)
          values[v] = lanes::read<decltype(zero)>(u.address + v * u.variable_stride);
      }
      return values;
    };
    Values values = sample_beside<V>(state.layout, cell, axis, step, sample);
    const V specific_volume = 1.0 / values[variable::density];
    for (int v = variable::momentum; v < variable::energy; ++v) values[v] *= specific_volume;
    return values;
  }

  /// Calls `visit(variable, weight)` for the velocity and the field. The components come in the
  /// frame of the faces, so that x and y are treated alike.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void for_components(int axis, V density, const Visit& visit) {
    for (int v = 0; v < 3; ++v) {
      const int component = from_face_frame(variable::momentum + v, axis, magnetic);
      visit(component, density);
      if constexpr (magnetic) visit(component - variable::momentum + variable::field, V{} + 1.0);
    }
  }
};

}  // namespace quintet::mhd
