#pragma once

// The finite-volume scheme for one face or one cell at a time. First-order flux correction uses it
// to recompute the few flagged cells and their neighbours. It gives the same bits as the drivers in
// drivers.hpp.

#include <cassert>

#include "physics/mhd/step/gravity_work.hpp"
#include "physics/mhd/step/stage.hpp"

namespace quintet::mhd {

/// The variables whose flux through a face is of first order.
enum class FirstOrder : std::uint8_t {
  none,
  scalars,  ///< the mass flux carries the upwind cell's means
  all,      ///< the Rusanov flux between the two cell means
};

/// The flux through the low face of `cell` along `axis`, in the frame of the mesh.
template <bool magnetic>
class FaceFlux {
 public:
  KOKKOS_FUNCTION FaceFlux(const Stage& stage, int block, const Index3& cell, int axis,
                           FirstOrder order)
      : stage_(stage),
        method_(stage.method.at_face(stage.takes_hll(block, cell, axis))),
        block_(block),
        cell_(cell),
        axis_(axis),
        dt_over_width_(stage.dt / stage.blocks[block].width[axis]),
        order_(order) {
    const bool first_order = order == FirstOrder::all;
    assert(axis >= 0 && axis < 3 && stage.input.layout.active[axis]);
    const int stencil_radius = first_order ? 0 : stage.method.stencil_radius();
    // cells_[3] is `cell`. Entries beyond the stencil repeat its last cell, so that nothing is read
    // past the ghost cells.
    for (int i = 0; i < 6; ++i) {
      const int step = math::min(math::max(i - 3, -1 - stencil_radius), stencil_radius);
      cells_[i] = stage.input.at(block, moved(cell, axis, step));
      const Primitive<double> w = to_primitive<magnetic>(
          read_state<magnetic, Conserved>(cells_[i].address, cells_[i].variable_stride), stage.gas);
      specific_volumes_[i] = 1 / w.density;
      pressures_[i] = w.pressure;
    }
    if (first_order || !stage.method.needs_flattening_pass()) return;
    for (int side = 0; side < 2; ++side) {
      const auto cells = [&](int v) { return stencil(from_face_frame(v, axis, magnetic), side); };
      const auto ends = [&](int v) { return edges(cells(v)); };
      flattening_[side] = find_flattening<magnetic, double>(cells, ends, stage.method.flattening)
                              .coefficient(total_pressures<magnetic>(cells));
    }
  }

  /// The states on the low and the high side, in the frame of the face.
  [[nodiscard]] KOKKOS_FUNCTION std::array<Primitive<double>, 2> edge_states() const {
    constexpr int count = fluid_variables(magnetic);
    std::array<double, count> left{};
    std::array<double, count> right{};
    for (int v = 0; v < count; ++v) {
      left[v] = at_face(from_face_frame(v, axis_, magnetic), 0);
      right[v] = at_face(from_face_frame(v, axis_, magnetic), 1);
    }
    return {read_state<magnetic, Primitive>(left.data(), 1),
            read_state<magnetic, Primitive>(right.data(), 1)};
  }

  /// Writes variable v to `flux[v * stride]`.
  KOKKOS_FUNCTION void write(double* flux, std::int64_t stride) const {
    constexpr int count = fluid_variables(magnetic);
    std::array<Primitive<double>, 2> sides = edge_states();
    if (stage_.balance.acts() && order_ != FirstOrder::all)
      stage_.balance.match(block_, cell_, axis_, sides[0], sides[1]);
    const auto solve = [&](auto solver) {
      return solve_riemann<decltype(solver)>(sides[0], sides[1], stage_.gas, stage_.cleaning_speed);
    };
    std::array<double, count> result{};
    write_state<magnetic>(result.data(), 1,
                          order_ == FirstOrder::all
                              ? solve(Rusanov<magnetic>{})
                              : with_riemann<magnetic>(method_, stage_.gas, solve));
    for (int v = 0; v < count; ++v) flux[from_face_frame(v, axis_, magnetic) * stride] = result[v];
    const double mass_flux = result[variable::density];
    const std::array<double, max_scalars> upwind = scalars_at_face(mass_flux > 0 ? 0 : 1);
    for (int i = 0; i < stage_.gas.scalars; ++i) flux[(count + i) * stride] = mass_flux * upwind[i];
    for (int side = 0; side < 2; ++side) {
      if (cell_[axis_] != side * stage_.input.layout.cells[axis_] ||
          !stage_.boundaries.acts_on(stage_.blocks[block_], 2 * axis_ + side))
        continue;
      stage_.boundaries.close(stage_.input, stage_.gas, block_, 2 * axis_ + side,
                              moved(cell_, axis_, -side),
                              [&](int v) -> double& { return flux[v * stride]; });
    }
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION std::array<double, max_scalars> scalars_at_face(int side) const {
    std::array<double, max_scalars> means{};
    std::array<double, max_scalars> values{};
    for (int i = 0; i < stage_.gas.scalars; ++i) {
      means[i] = stencil(fluid_variables(magnetic) + i, side).q;
      values[i] = at_face(fluid_variables(magnetic) + i, side);
    }
    if (order_ != FirstOrder::none) return means;
    Vector3 velocity{};
    for (int axis = 0; axis < 3; ++axis)
      velocity[axis] = stencil(variable::momentum + axis, side).q;
    const auto reach = scalar_reach<double>(velocity.data(), 1, dt_over_width_);
    ScalarLimiter<double>{stage_.scalar_limits, means.data(), 1, values.data(), 1, reach}.apply();
    return values;
  }

  /// Primitive variable v around the cell on the low (0) or high (1) side of the face.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Stencil<double> stencil(int v, int side) const {
    const bool is_per_mass =
        (v > variable::density && v < variable::energy) || v >= fluid_variables(magnetic);
    const auto at = [&](int i) {
      if (v == variable::energy) return pressures_[i];
      return is_per_mass ? cells_[i][v] * specific_volumes_[i] : cells_[i][v];
    };
    return {at(side), at(side + 1), at(side + 2), at(side + 3), at(side + 4)};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION EdgeStates<double> edges(
      const Stencil<double>& cells) const {
    return with_reconstruction(stage_.method, [&](auto scheme) { return scheme.edges(cells); });
  }

  [[nodiscard]] KOKKOS_FUNCTION double at_face(int v, int side) const {
    const Stencil<double> cells = stencil(v, side);
    if (order_ == FirstOrder::all) return cells.q;
    const EdgeStates<double> both = flattened(edges(cells), cells, flattening_[side]);
    return side == 0 ? both.upper : both.lower;
  }

  const Stage& stage_;
  Method method_;
  int block_;
  Index3 cell_;
  int axis_;
  double dt_over_width_;
  FirstOrder order_;
  std::array<BlockReader::CellRef, 6> cells_{};  ///< three cells on each side of the face
  std::array<double, 6> specific_volumes_{};
  std::array<double, 6> pressures_{};
  std::array<double, 2> flattening_{};
};

/// Whether a face of a cell lies on the same face of its block.
constexpr bool is_block_face(const BlockLayout& layout, const Index3& cell, int face) {
  return cell[face / 2] == (face % 2 == 0 ? 0 : layout.cells[face / 2] - 1);
}

/// Advances a cell through a stage (docs/mhd-methods.md, eq. 9), given `flux(face, variable)`, and
/// records its fluxes through coarse-fine faces.
template <class Flux>
KOKKOS_INLINE_FUNCTION void advance_cell(const Stage& stage, int block, const Index3& cell,
                                         const Flux& flux) {
  const BlockLayout& layout = stage.input.layout;
  const Stage::Factors factors = stage.factors(block);
  for (int v = 0; v < layout.variables; ++v) {
    double outflow = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (!layout.active[axis]) continue;
      outflow += factors.dt_over_width[axis] * (flux(2 * axis + 1, v) - flux(2 * axis, v));
    }
    const std::int64_t at = layout.at(block, v, cell);
    stage.next[at] = runge_kutta_update(stage.start[at], stage.input.cells[at], outflow,
                                        stage.weight, factors.for_variable(v, stage.gas));
  }
  for (int face = 0; face < faces_per_block; ++face) {
    if (!stage.blocks[block].is_coarse_fine_face(face) || !is_block_face(layout, cell, face))
      continue;
    const BoxIndexer record = stage.faces.indexer(block, face);
    for (int v = 0; v < layout.variables; ++v) stage.recorded[record.at(v, cell)] = flux(face, v);
  }
  if (stage.gravity.acts()) {
    advance_energy<double>(stage, block, cell, factors, flux);
    stage.add_gravity<double>(block, cell);
  }
  if (stage.floors.margin_above(stage.updated_primitives(block, cell)) < 0 ||
      stage.scalar_margin<double>(block, cell) < 0)
    stage.flag_troubled(block);
}

}  // namespace quintet::mhd
