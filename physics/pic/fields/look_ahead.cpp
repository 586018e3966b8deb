#include "physics/pic/fields/look_ahead.hpp"

namespace quintet::pic {
namespace {

/// Successive slabs overlap by half.
constexpr int slab_planes = least_look_ahead;
constexpr int slab_stride = slab_planes / 2;

int round_down(int value, int multiple) {
  return value - (value % multiple + multiple) % multiple;
}

/// A slab spans the mesh and one ghost cell on each side of it.
IndexBox slab_box(const Plasma& plasma) {
  IndexBox box{{}, {1, 1, 1}};
  for (int axis = 0; axis < plasma.frame.dimensions; ++axis) {
    const bool is_along = axis == plasma.frame.window_axis;
    box.begin[axis] = is_along ? 0 : -1;
    box.end[axis] = is_along ? slab_planes : plasma.options().grid.cells(axis) + 1;
  }
  return box;
}

/// An array of one block, which takes the indices of the whole mesh.
PaddedArray make_slab(const Plasma& plasma) {
  const IndexBox box = slab_box(plasma);
  PaddedArray slab;
  slab.values = Array1<double>("pic::potential_ahead", box.size());
  for (int axis = 0, stride = 1; axis < plasma.frame.dimensions; stride *= box.extent(axis++)) {
    slab.layout.stride[axis] = stride;
    slab.layout.origin -= std::int64_t{stride} * box.begin[axis];
  }
  return slab;
}

/// Collective. Gives every rank the planes of `whole` from the index `first` on.
void share_slab(const Plasma& plasma, const PaddedArray& whole, int first,
                const PaddedArray& slab) {
  const BlockMesh& mesh = plasma.mesh();
  const Array1<BlockInfo>& blocks = mesh.device_blocks();
  const int along = plasma.frame.window_axis;
  const IndexBox box = slab_box(plasma);
  const Index3 cells = mesh.cells();
  fill_array(slab.values, 0.0);
  for_each_row(
      "pic::share_slab", mesh.block_count(), whole.layout.grown({1, 1}),
      KOKKOS_LAMBDA(int block, Index3 cell, int count) {
        for (int i = 0; i < count; ++i, ++cell[0]) {
          const Index3 at = moved(blocks(block).first + cell, along, -first);
          bool is_own = box.contains(at);
          for (int axis = 0; axis < 3; ++axis) {
            const bool is_beyond = axis != along && (at[axis] < 0 || at[axis] + 1 == box.end[axis]);
            is_own = is_own && (is_beyond || (cell[axis] >= 0 && cell[axis] < cells[axis]));
          }
          if (is_own) slab(0, 0, at) = whole(block, 0, cell);
        }
      });
  if (plasma.ranks().size() == 1) return;
  std::vector<double> values = to_host(slab.values);
  plasma.ranks().sum(values);
  copy_to_device(slab.values, values);
}

}  // namespace

LookAhead::LookAhead(const Plasma& plasma, const Vector3& velocity)
    : plasma_(&plasma),
      whole_{plasma.make_array("pic::potential_ahead", 1),
             plasma.make_array("pic::levelled_potential", 1), plasma.frame, velocity},
      slab_{make_slab(plasma), make_slab(plasma), plasma.frame, velocity},
      ghosts_(GhostExchange::all(plasma.mesh(), whole_.potential.layout, {0, 1}, ghost_depth)) {}

void LookAhead::reach(const ProfileCharge& profile, int plane) {
  const int start = round_down(plane - slab_stride / 2, slab_stride);
  if (start == slab_start_) return;
  const IndexBox& domain = plasma_->frame.domain;
  const int axis = plasma_->frame.window_axis;
  const int served = round_down(domain.extent(axis) - slab_stride, slab_stride);
  const int shift = round_down(start, served) - domain.begin[axis];
  if (shift != whole_shift_) solve(profile, shift);
  share_slab(*plasma_, whole_.potential, start - shift, slab_.potential);
  share_slab(*plasma_, whole_.levelled, start - shift, slab_.levelled);
  slab_start_ = start;
}

void LookAhead::solve(const ProfileCharge& profile, int shift) {
  SolverFrame frame = plasma_->frame;
  frame.window_shift = shift;
  const PoissonProblem problem = continued_problem(plasma_->options(), whole_.velocity);
  fill_array(whole_.potential.values, 0.0);
  solve_with_profile(plasma_->mesh(), problem, profile, frame, /*with_domain=*/true,
                     whole_.potential);
  fit_to_pml(*plasma_, problem, whole_, ghosts_);
  whole_shift_ = shift;
}

MovingPotential LookAhead::shifted(int shift) const {
  MovingPotential view = slab_;
  for (PaddedLayout* layout : {&view.potential.layout, &view.levelled.layout}) {
    layout->origin +=
        std::int64_t{shift - slab_start_.value()} * layout->stride[slab_.frame.window_axis];
  }
  return view;
}

}  // namespace quintet::pic
