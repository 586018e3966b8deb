// Drives the KBA (Koch, Baker and Alcouffe) sweep of a structured grid: loops over the stages,
// sets their boundary conditions, and exchanges their faces with the neighbouring ranks. A stage is
// a batch of groups, one set of directions in one octant, and a chunk of cells along the first
// axis. A mirror is a reflecting side, and a lagged side takes its inflow from the previous sweep.

#include "physics/transport/grid/sweep/sweeper.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "core/narrow.hpp"
#include "physics/transport/grid/angular_flux.hpp"
#include "physics/transport/grid/checkpoint.hpp"

namespace quintet::transport {
namespace {

/// 2 / (cell width) by local index. Widths that differ only by round-off are made equal, in the
/// same way on every rank, so that their cells can share one division.
std::vector<double> streaming_factors(const SweepGrid& grid, int axis) {
  std::vector<double> factors;
  double width = 0;
  for (int i = 0; i < grid.local.end[axis]; ++i) {
    const double own = grid.whole.width(axis, i);
    if (std::abs(own - width) > 1e-12 * own) width = own;
    if (i >= grid.local.begin[axis]) factors.push_back(grid.infinite ? 0 : 2 / width);
  }
  return factors;
}

/// Builds KbaStage::run_length: how many cells in a row, from each cell on, have the same width and
/// mixture. Row 0 counts forward and row 1 backward, up to the 255 that a byte holds.
Array2<std::uint8_t> run_lengths(const GridSpace& space) {
  const std::vector<double> streaming = streaming_factors(space.grid, 0);
  const std::vector<int>& mixture = space.medium.mixtures().of_cell;
  const std::size_t cells = mixture.size();
  const auto like_next = [&](std::size_t cell) {
    const std::size_t i = cell % streaming.size();
    return i + 1 < streaming.size() && streaming[i] == streaming[i + 1] &&
           mixture[cell] == mixture[cell + 1];
  };
  const auto longer = [](int length) {
    return static_cast<std::uint8_t>(std::min(length + 1, 255));
  };
  std::vector<std::uint8_t> lengths(2 * cells, 1);
  for (std::size_t cell = 0; cell < cells; ++cell) {
    if (like_next(cell)) lengths[cells + cell + 1] = longer(lengths[cells + cell]);
    const std::size_t opposite = cells - 1 - cell;
    if (like_next(opposite)) lengths[opposite] = longer(lengths[opposite + 1]);
  }
  const Array2<std::uint8_t> result("transport::run_length", 2, cells);
  copy_to_device(result, lengths);
  return result;
}

/// An octant's number among those that enter through one side of `axis`: its bits without that one.
int octant_on_side(int octant, int axis) {
  return (octant >> (axis + 1) << axis) | (octant & ((1 << axis) - 1));
}

}  // namespace

GridSweeper::GridSweeper(const GridSpace& space, bool transient)
    : space_(&space),
      schedule_(space.grid, space.layout.groups(),
                static_cast<int>(space.communicator.min(gpu_loops ? 1 : Device().concurrency()))),
      stage_{.dimensions = space.grid.dimensions,
             .width = space.angle_layout.width,
             .angles = space.angles,
             .total = space.total,
             .run_length = run_lengths(space),
             .nodal = space.nodal(),
             .inverse_speed = space.total} {
  leakage_ = space.open_faces("transport::leakage");
  for (int axis = 0; axis < 3; ++axis) {
    stage_.cells[axis] = space.grid.local.extent(axis);
    stage_.streaming[axis] = to_device("transport::streaming", streaming_factors(space.grid, axis));
    if (axis < space.grid.dimensions) allocate_faces(axis);
  }
  if (transient) {
    stage_.angular = uninitialised<Array3<double>>(
        "transport::angular_flux", space.layout.groups() * space.angles.harmonics.extent(0),
        space.layout.cells(), stage_.width);
    clear(Vector(stage_.angular.data(), stage_.angular.size()));
  }
}

void GridSweeper::allocate_faces(int axis) {
  const SweepGrid& grid = space_->grid;
  const std::size_t cells = grid.face_cells(axis);
  stage_.faces[axis].flux =
      Array3<double>("transport::face_flux", schedule_.face_slots(grid, axis), cells, stage_.width);
  stage_.faces[axis].lagged_scale = space_->lagged.scale();
  const std::size_t sent = axis == 0 ? cells : cells / grid.local.extent(0) * schedule_.chunk;
  exchanges_.emplace_back(space_->communicator, axis,
                          grid.ranks[axis] > 1 ? sent * schedule_.batch * stage_.width : 0);
}

void GridSweeper::set_time_step(const Array2<double>& inverse_speeds, double dt, double theta) {
  assert(inverse_speeds.extent_int(0) == space_->layout.groups());
  in_time_step_ = true;
  stage_.theta = theta;
  stage_.inverse_speed = inverse_speeds;
  const std::vector<Material>& materials = space_->medium.materials();
  stage_.has_uniform_speeds = std::ranges::all_of(materials, [&](const Material& material) {
    return material.inverse_speed == materials.front().inverse_speed;
  });
  stage_.time_rate = 1 / (theta * dt);
}

void GridSweeper::set_isotropic(const Array2<double>& scalar) {
  transport::set_isotropic(*space_, scalar, stage_.angular);
}

void GridSweeper::integrate_directions(const Array2<double>& scalar) const {
  transport::integrate_directions(*space_, stage_.angular, scalar);
}

void GridSweeper::checkpoint_angular_flux(CheckpointIo& io) {
  checkpoint_grid_angular_flux(io, *space_, stage_.angular);
}

void GridSweeper::sweep(const Array3<double>& source, const Vector& before, const Vector& after,
                        const SweepTerms& terms) {
  assert(source.extent_int(0) == space_->harmonics.count());
  assert(before.size() == space_->layout.size() && after.size() == before.size());
  assert(!terms.commit || stage_.angular.size() > 0);
  const int groups = space_->layout.groups();
  const AngleLayout& angles = space_->angle_layout;
  stage_.source = source;
  stage_.flux = space_->layout.moments(after);
  stage_.fixup = terms.fixup;
  stage_.has_old_flux = terms.commit || (terms.inhomogeneous && in_time_step_);
  stage_.commit = terms.commit;
  clear(Vector(after.data(), stage_.flux.size()));
  for (int face = 0; terms.inhomogeneous && face < 6; ++face) {
    clear(Vector(leakage_[face].data(), leakage_[face].size()));
  }

  for (int set = 0; set < angles.sets; ++set) {
    stage_.first_direction = set * angles.width;
    for (int first = 0; first < groups; first += schedule_.group_set) {
      for (const int octant : schedule_.octants) {
        stage_.octant = octant;
        stage_.table = set * angles.octants + octant;
        for (int axis = 0; axis < stage_.dimensions; ++axis) {
          connect_face(axis, before, after, terms.inhomogeneous);
        }
        sweep_groups(first, std::min(groups, first + schedule_.group_set));
      }
    }
  }
  for (KbaFaceExchange& face_exchange : exchanges_) face_exchange.finish();
  swap_periodic_faces(after);
}

/// Sets where the flux of the current octant comes from and goes to along `axis`.
void GridSweeper::connect_face(int axis, const Vector& before, const Vector& after,
                               bool inhomogeneous) {
  const SweepGrid& grid = space_->grid;
  const int upwind = stage_.backward(axis) ? 1 : 0;
  const int downwind = 1 - upwind;
  // Whether this is the way back along the axis, for which the first way has left its reflection.
  const bool second = upwind != grid.first_side(axis);
  StageFace& face = stage_.faces[axis];
  face.incoming = incoming_[2 * axis + upwind];
  face.leakage = leakage_[2 * axis + downwind];
  face.lagged_shift = octant_on_side(stage_.octant, axis) * space_->layout.groups();

  face.entry = inhomogeneous && face.incoming.size() > 0 ? InflowKind::incoming : InflowKind::zero;
  if (!grid.at_edge(axis, upwind) || (second && grid.mirror(axis, upwind))) {
    face.entry = InflowKind::present;
  }
  face.exit = inhomogeneous && face.leakage.size() > 0 ? OutflowKind::leaks : OutflowKind::stays;
  // What leaves a periodic face enters the opposite one. If another rank has that face, the outflow
  // is stored here, and the two ranks swap after the sweep.
  const int target = grid.periodic(axis) && grid.ranks[axis] == 1 ? upwind : downwind;
  for (const auto& lagged : space_->lagged.faces()) {
    if (lagged.axis == axis && lagged.side == upwind) {
      face.entry = InflowKind::lagged;
      face.lagged_in = space_->lagged_flux(before, lagged);
    }
    if (lagged.axis == axis && lagged.side == target) {
      face.exit = OutflowKind::lagged;
      face.lagged_out = space_->lagged_flux(after, lagged);
    }
  }
}

void GridSweeper::sweep_groups(int set_begin, int set_end) {
  for (int first = set_begin; first < set_end; first += schedule_.batch) {
    stage_.first_group = first;
    stage_.groups = std::min(schedule_.batch, set_end - first);
    for (int axis = 0; axis < stage_.dimensions; ++axis) {
      // A group's slot in the face array is group + slot_shift. At a mirror, every octant and group
      // of the set has a slot of its own; elsewhere each batch reuses the same ones.
      stage_.faces[axis].slot_shift =
          KbaSchedule::keeps_reflection(space_->grid, axis)
              ? octant_on_side(stage_.octant, axis) * schedule_.group_set - set_begin
              : -first;
    }
    sweep_chunks();
  }
}

/// The first axis is cut into chunks only if it is not divided among ranks, so every stage
/// exchanges faces with every neighbour.
void GridSweeper::sweep_chunks() {
  const int chunks = (stage_.cells[0] + schedule_.chunk - 1) / schedule_.chunk;
  const auto neighbour = [&](int axis, bool upwind) {
    return space_->grid.neighbour[axis][stage_.backward(axis) == upwind ? 1 : 0];
  };
  for (int n = 0; n < chunks; ++n) {
    stage_.chunk_begin = (stage_.backward(0) ? chunks - 1 - n : n) * schedule_.chunk;
    stage_.chunk_end = std::min(stage_.chunk_begin + schedule_.chunk, stage_.cells[0]);
    for (int axis = 0; axis < stage_.dimensions; ++axis) {
      if (neighbour(axis, true) >= 0) exchanges_[axis].receive(stage_, neighbour(axis, true));
    }
    if constexpr (gpu_loops) {
      sweep_wavefronts(stage_);
    } else {
      sweep_tiles(stage_);
    }
    for (int axis = 0; axis < stage_.dimensions; ++axis) {
      if (neighbour(axis, false) >= 0) exchanges_[axis].send(stage_, neighbour(axis, false));
    }
  }
}

void GridSweeper::swap_periodic_faces(const Vector& after) {
  const SweepGrid& grid = space_->grid;
  for (const auto& face : space_->lagged.faces()) {
    if (!grid.periodic(face.axis) || grid.ranks[face.axis] == 1) continue;
    const Array3<double> flux = space_->lagged_flux(after, face);
    const int partner = grid.wrapped_neighbour[face.axis][face.side];
    std::vector<double> values = to_host(flux);
    check_mpi(
        MPI_Sendrecv_replace(values.data(), narrow(values.size(), "values on a periodic face"),
                             MPI_DOUBLE, partner, /*sendtag=*/0, partner, /*recvtag=*/0,
                             space_->communicator.handle(), MPI_STATUS_IGNORE),
        "MPI_Sendrecv_replace");
    copy_to_device(flux, values);
  }
}

}  // namespace quintet::transport
