// Builds the Method for a structured grid, and estimates its memory.

#include "physics/transport/method.hpp"

#include <algorithm>
#include <cmath>

#include "physics/transport/grid/nodal_moments.hpp"
#include "physics/transport/grid/point_interpolation.hpp"
#include "physics/transport/grid/rays/traversal.hpp"
#include "physics/transport/grid/sources.hpp"
#include "physics/transport/grid/sweep/kba_schedule.hpp"

namespace quintet::transport {

Method grid_method(const RunContext& run_context, const Options& options) {
  const Model& model = run_context.model;
  SubCells grids(model, options, run_context.decomposition);
  const CellPieces pieces = grids.pieces();
  auto space =
      std::make_unique<GridSpace>(std::move(grids), run_context.communicator, options, pieces);
  TallyScorer scorer(
      model,
      {space->layout.cells(),
       [&](const Tally& tally) { return sub_cell_weights(space->sub_cells, tally, pieces); },
       [&](const Vector3& point) { return model.geometry.locate(point).material; }},
      tally_run(options), run_context.communicator);
  PointValues interpolate(run_context.communicator, interpolation(space->grid, scorer.points()));
  if (options.mode == Mode::transient)
    warn_of_points_at_faces(model, space->xyz_grid, scorer.points(), run_context.log);
  auto sources = std::make_unique<GridSources>(space->sub_cells.model(), *space, run_context.log,
                                               options.response_weights);
  return {std::move(space), std::move(scorer), std::move(interpolate), std::move(sources)};
}

/// The sizes count doubles on one rank.
MethodSize grid_method_size(const Model& model, const Options& options,
                            const Decomposition& decomposition) {
  const GridSetup setup(SubCells(model, options, decomposition), options);
  const DiscretisationInfo info = setup.info(options);
  const SweepGrid& grid = setup.grid;
  const AngleLayout& angles = setup.angle_layout;
  const double groups = model.groups;
  const double padded_directions = 1.0 * angles.padded_directions() * angles.octants;
  MethodSize size{.cells = static_cast<double>(grid.local.size()),
                  .global_cells = static_cast<double>(info.global_cells),
                  .moments = 1.0 * info.harmonics.count(),
                  .directions = 1.0 * info.direction_count};
  // The tables of spherical harmonics, plain and weighted, with an allowance for the smaller
  // tables.
  size.sweep = 3 * padded_directions * size.moments;
  // A batch of rays is held three times: waiting, sorted, and on the device.
  if (options.first_collision) {
    // A plane needs so few rays that they may not fill one.
    const double rays =
        grid.dimensions == 3 ? unbounded : default_rays(info.global_cells, grid.dimensions);
    size.sweep += 3 * std::min(1.0 * RayQueue::batch_values,
                               (options.rays ? static_cast<double>(*options.rays) : rays) *
                                   (ray::weights + padded(model.groups)));
  }
  // A checkpoint makes two more copies of one group.
  size.angular = size.cells * (groups + 2) * padded_directions;
  // A matrix for each group and one for the grey equation, each with 2 dimensions + 1 entries in a
  // row. The rest is a rough allowance for the coarse levels and the work arrays.
  size.diffusion = size.cells * ((groups + 1) * (2 * grid.dimensions + 5) + 30);
  // The nodal scheme has a row for each whole cell, and a factor for the jumps in each sub-cell.
  if (setup.nodal())
    size.diffusion = std::ldexp(size.diffusion, -grid.dimensions) + size.cells * (groups + 2);

  const KbaSchedule schedule(grid, model.groups, gpu_loops ? 1 : Device().concurrency());
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const double cells = size.cells / grid.local.extent(axis);
    // One receive buffer and four send buffers, each for a batch of groups.
    const int messages = grid.ranks[axis] > 1 ? 5 * schedule.batch : 0;
    size.sweep += cells * angles.width * (schedule.face_slots(grid, axis) + messages);
    for (int side = 0; side < 2; ++side) {
      // Such a side keeps its inflow, in half of the directions, for the next sweep.
      if (grid.lagged_at_edge(axis, side)) size.lagged += cells * groups * padded_directions / 2;
    }
  }
  return size;
}

}  // namespace quintet::transport
