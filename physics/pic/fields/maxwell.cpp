#include "physics/pic/fields/maxwell.hpp"

#include <cassert>
#include <cmath>

#include "physics/pic/fields/laser_injection.hpp"
#include "physics/pic/fields/prescribed.hpp"
#include "physics/pic/fields/window_front.hpp"

// The FDTD update of Maxwell's equations on the Yee grid, with conductors and a split-field
// perfectly matched layer (PML). With a PML, the array of fields has six more variables: the first
// split part of each component. The second is the component minus the first. The parts leave out
// the guide fields, which are not damped.

namespace quintet::pic {
namespace {

using PmlTables = Kokkos::Array<Array1<PmlCoefficients>, 3>;

/// Tabulates the coefficients of an update over `dt` (docs/pic-methods.md, eq. 8), by index from
/// the first ghost cell. `offset` is 0 for nodes and 0.5 for staggered points.
std::vector<PmlCoefficients> pml_along(const Options& options, int axis, double offset, double dt) {
  const SolverFrame& frame = options.frame;
  const bool is_periodic = options.faces[axis][0].fields == FaceBoundary::Fields::periodic;
  const int low = frame.domain.begin[axis];
  const int high = frame.domain.end[axis];
  std::vector<PmlCoefficients> table;
  for (int index = -ghost_depth.low; index < options.grid.cells(axis) + ghost_depth.high; ++index) {
    const double place = index + offset;
    const bool is_open = is_periodic || (place > 0 && place < high + options.pml_cells(axis, 1));
    const double depth = is_open && !is_periodic
                             ? std::max({low - place, place - high, 0.0}) / options.pml_thickness
                             : 0;
    const double loss = peak_conductivity * frame.inverse_width(axis) * std::pow(depth, 3) * dt;
    table.push_back({std::exp(-loss),
                     frame.inverse_width(axis) * dt * (loss > 0 ? -std::expm1(-loss) / loss : 1),
                     is_open ? 1.0 : 0.0});
  }
  return table;
}

/// One FDTD update of dE/dt = curl B - J, or of dB/dt = -curl E (docs/pic-methods.md, eq. 2). For
/// component c, with (c, a, b) in cyclic order, the PML damps the part driven by the difference
/// along a separately from that driven along b.
template <bool is_electric>
struct YeeUpdate {
  PaddedArray fields;
  PaddedArray current;
  Array1<BlockInfo> blocks;
  PmlTables own;      ///< at the points where the differences are centred
  PmlTables faces;    ///< at the points half a cell above the nodes
  IndexBox interior;  ///< the cells that are in no PML and on no wall
  Vector3 gains;      ///< c dt / dx along each axis
  double dt;
  std::array<double, variable::count> guide;

  static constexpr int target = is_electric ? variable::electric : variable::magnetic;
  static constexpr int source = is_electric ? variable::magnetic : variable::electric;

  /// Updates component c in a row of `count` cells along x, from `cell` on.
  template <int c, bool is_interior>
  KOKKOS_FORCEINLINE_FUNCTION void component(int block, const Index3& cell, int count) const {
    constexpr int a = (c + 1) % 3;
    constexpr int b = (c + 2) % 3;
    double* __restrict__ field = &fields(block, target + c, cell);
    const double* along_a = &fields(block, source + a, cell);
    const double* along_b = &fields(block, source + b, cell);
    const double* j = is_electric ? &current(block, c, cell) : nullptr;
    // E takes backward differences and B forward ones. Both are written as f[i] - f[i + step],
    // which gives B its minus sign.
    const int step_a = is_electric ? -fields.layout.stride[a] : fields.layout.stride[a];
    const int step_b = is_electric ? -fields.layout.stride[b] : fields.layout.stride[b];
    const double h = dt;
    if constexpr (is_interior) {
      const double gain_a = gains[a];
      const double gain_b = gains[b];
      for (int i = 0; i < count; ++i) {
        field[i] += gain_a * (along_b[i] - along_b[i + step_a]) -
                    gain_b * (along_a[i] - along_a[i + step_b]) - (is_electric ? h * j[i] : 0);
      }
    } else {
      const Index3 index =
          blocks(block).first + cell + Index3{ghost_depth.low, ghost_depth.low, ghost_depth.low};
      const PmlCoefficients* pml_a = &own[a](index[a]);
      const PmlCoefficients* pml_b = &own[b](index[b]);
      const PmlCoefficients* pml_c = &faces[c](index[c]);
      double* __restrict__ part = fields.layout.variables > variable::count
                                      ? &fields(block, variable::count + target + c, cell)
                                      : nullptr;
      const double kept = guide[target + c];
      for (int i = 0; i < count; ++i) {
        // Only the coefficients along x change along the row.
        const PmlCoefficients in_a = pml_a[a == 0 ? i : 0];
        const PmlCoefficients in_b = pml_b[b == 0 ? i : 0];
        const double before = part != nullptr ? part[i] : 0;
        const double first = in_a.decay * before + in_a.gain * (along_b[i] - along_b[i + step_a]);
        const double second = in_b.decay * (field[i] - kept - before) -
                              in_b.gain * (along_a[i] - along_a[i + step_b]);
        const double is_open =
            is_electric ? in_a.is_open * in_b.is_open * pml_c[c == 0 ? i : 0].is_open : 1;
        const double driven = is_electric ? h * j[i] : 0;
        field[i] = kept + is_open * (first + second - driven);
        // The current drives the part that is damped more, so that it leaves no static field.
        if (part != nullptr) part[i] = is_open * (first - (in_a.decay < in_b.decay ? driven : 0));
      }
    }
  }

  template <bool is_interior>
  KOKKOS_FORCEINLINE_FUNCTION void run(int block, const Index3& cell, int begin, int end) const {
    if (begin == end) return;
    component<0, is_interior>(block, moved(cell, 0, begin), end - begin);
    component<1, is_interior>(block, moved(cell, 0, begin), end - begin);
    component<2, is_interior>(block, moved(cell, 0, begin), end - begin);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int block, const Index3& cell, int count) const {
    const Index3 at = blocks(block).first + cell;
    const bool has_interior = at[1] >= interior.begin[1] && at[1] < interior.end[1] &&
                              at[2] >= interior.begin[2] && at[2] < interior.end[2];
    const int begin =
        has_interior ? math::min(count, math::max(0, interior.begin[0] - at[0])) : count;
    const int end = math::max(begin, math::min(count, interior.end[0] - at[0]));
    run<false>(block, cell, 0, begin);
    run<true>(block, cell, begin, end);
    run<false>(block, cell, end, count);
  }
};

/// Fits initial fields to the boundary conditions. Clears E in the conductors, and assigns each
/// component in a PML to its less damped split part, so that a static field persists.
void fit_to_boundaries(const Plasma& plasma, const PmlTables& nodes, const PmlTables& faces) {
  // A moving window would draw in what lies beyond its front wall, so that is cleared too.
  const int front = plasma.options().window ? plasma.frame.window_axis : -1;
  const int wall =
      front < 0 ? 0 : plasma.frame.domain.end[front] + plasma.options().pml_cells(front, 1);
  const std::array guide = guide_fields(plasma.options());
  const PaddedArray& fields = plasma.fields;
  const Array1<BlockInfo>& blocks = plasma.mesh().device_blocks();
  for_each_row(
      "pic::fit_to_boundaries", plasma.mesh().block_count(), fields.layout.grown(ghost_depth),
      KOKKOS_LAMBDA(int block, Index3 cell, int count) {
        for (int i = 0; i < count; ++i, ++cell[0]) {
          for (int which = 0; which < variable::count; ++which) {
            const auto pml = [&](int axis) {
              return (is_staggered(which, axis) ? faces : nodes)[axis](
                  blocks(block).first[axis] + cell[axis] + ghost_depth.low);
            };
            double value = fields(block, which, cell) - guide[which];
            if (which < variable::magnetic)
              value *= pml(0).is_open * pml(1).is_open * pml(2).is_open;
            if (front >= 0 && blocks(block).first[front] + cell[front] >= wall) value = 0;
            fields(block, which, cell) = guide[which] + value;
            if (pml((which + 1) % 3).decay > pml((which + 2) % 3).decay)
              fields(block, variable::count + which, cell) = value;
          }
        }
      });
}

}  // namespace

MaxwellSolver::MaxwellSolver(Plasma& plasma)
    : plasma_(plasma),
      guide_(guide_fields(plasma.options())),
      electric_faces_(GhostExchange::faces(plasma.mesh(), plasma.fields.layout,
                                           {variable::electric, 3}, {.low = 0, .high = 1})),
      magnetic_faces_(GhostExchange::faces(plasma.mesh(), plasma.fields.layout,
                                           {variable::magnetic, 3}, {.low = 1, .high = 0})),
      ghosts_(GhostExchange::all(plasma.mesh(), plasma.fields.layout, {0, variable::count},
                                 ghost_depth)) {
  tabulate(/*dt=*/1);
}

void MaxwellSolver::tabulate(double dt) {
  for (int axis = 0; axis < 3; ++axis) {
    nodes_[axis] = to_device("pic::pml_nodes", pml_along(plasma_.options(), axis, 0, dt));
    faces_[axis] = to_device("pic::pml_faces", pml_along(plasma_.options(), axis, 0.5, dt / 2));
  }
  tabulated_dt_ = dt;
}

void MaxwellSolver::start() {
  if (plasma_.options().initial.is_empty()) return;
  PrescribedFields(plasma_.options().initial, plasma_).write(/*time=*/0, plasma_.fields);
  fit_initial_fields();
}

void MaxwellSolver::fit_initial_fields() {
  fit_to_boundaries(plasma_, nodes_, faces_);
  fill_ghosts();
}

void MaxwellSolver::update(int first_variable, double time, double dt) {
  assert(first_variable == variable::electric || first_variable == variable::magnetic);
  const SolverFrame& frame = plasma_.frame;
  IndexBox interior = frame.domain;
  Vector3 gains{};
  for (int axis = 0; axis < 3; ++axis) {
    // The first nodes lie on a conductor at the low face.
    if (plasma_.options().faces[axis][0].fields == FaceBoundary::Fields::conductor)
      ++interior.begin[axis];
    gains[axis] = dt * frame.inverse_width(axis);
  }
  const BlockMesh& mesh = plasma_.mesh();
  const IndexBox cells{{}, mesh.cells()};
  if (first_variable == variable::electric) {
    for_each_row("pic::update_electric", mesh.block_count(), cells,
                 YeeUpdate<true>{plasma_.fields, plasma_.current, mesh.device_blocks(), nodes_,
                                 faces_, interior, gains, dt, guide_});
  } else {
    for_each_row("pic::update_magnetic", mesh.block_count(), cells,
                 YeeUpdate<false>{plasma_.fields, plasma_.current, mesh.device_blocks(), faces_,
                                  faces_, interior, gains, dt, guide_});
  }
  for (const Laser& laser : plasma_.options().lasers)
    inject_laser(laser, plasma_, first_variable, time, dt);
  if (front_ != nullptr) front_->correct(first_variable, time, dt);
}

void MaxwellSolver::advance(double time, double dt) {
  if (dt != tabulated_dt_) tabulate(dt);
  update(variable::magnetic, time, dt / 2);
  magnetic_faces_.run(plasma_.fields);
  update(variable::electric, time + dt / 2, dt);
  electric_faces_.run(plasma_.fields);
  update(variable::magnetic, time + dt, dt / 2);
}

}  // namespace quintet::pic
