// Which sources of a fixed-source run are traced along rays, and with how many
// (docs/transport-methods.md, "Rays").

#include "physics/transport/run/first_collision_plan.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "physics/common/open_faces.hpp"
#include "physics/transport/rays/ray_sampling.hpp"

namespace quintet::transport {
namespace {

/// The greatest streaming_range() of the groups in which a source emits, in the mesh's materials.
double greatest_streaming_range(const SourceSpots& source, const Discretisation& space) {
  std::vector<double> rates = source.group_rates;
  rates.resize(space.layout.groups());
  space.communicator.sum(rates);
  std::vector<bool> is_present(space.medium.materials().size());
  for (const Mixture& mixture : space.medium.mixtures().distinct) {
    for (const MaterialFraction& share : mixture) is_present[share.material] = true;
  }
  double range = 0;
  for (std::size_t m = 0; m < is_present.size(); ++m) {
    for (int g = 0; is_present[m] && g < space.layout.groups(); ++g) {
      if (rates[g] > 0) range = std::max(range, streaming_range(space.medium.materials()[m], g));
    }
  }
  return space.communicator.max(range);
}

}  // namespace

/// Rays carry no negative weight, so a response function of either sign is left to the sweeps.
bool leaves_ray_effects(const SourceSpots& source, const Footprint& footprint,
                        const Discretisation& space) {
  return !space.communicator.any(source.has_negative_rate) &&
         footprint.least_angle(greatest_streaming_range(source, space)) <
             resolved_angle(space.direction_count >> space.dimensions);
}

/// The default number of rays or, in a long mesh, enough that 64 cross a cell of the mean size in
/// the furthest corner. A coarse mesh, whose tallies have few cells to average the noise, gets as
/// many as cross 8e6 cells; fewer with elements or many groups, which are slower to cross.
double rays_to_reach(const Footprint& footprint, const Solver& solver) {
  const Discretisation& space = solver.space;
  const double usual = default_rays(space.global_cells, space.dimensions);
  double volume = 1;
  double crossings = (space.nodal_mesh() != nullptr ? 2e6 : 8e6) / std::sqrt(space.layout.groups());
  double rays = 64 * (space.dimensions == 3 ? 4 : 2) * std::numbers::pi;
  for (int axis = 0; axis < 3; ++axis) {
    if (!solver.model.grid.active[axis]) continue;
    volume *= solver.model.grid.edges[axis].back() - solver.model.grid.edges[axis].front();
    if (std::ranges::count(solver.model.boundaries[axis], BoundaryKind::reflect, &Boundary::kind))
      rays /= 2;
    // Between two closed sides a ray crosses the mesh several times.
    if (open_face_count(solver.model, axis) == 0) crossings /= 4;
  }
  const double width =
      std::pow(volume / static_cast<double>(space.global_cells), 1.0 / space.dimensions);
  rays *= std::pow(footprint.furthest() / width, space.dimensions - 1);
  if (space.dimensions == 3) {
    const double across = std::max(std::cbrt(static_cast<double>(space.global_cells)), 20.0);
    rays = std::max(rays, crossings / across);
  }
  return std::clamp(std::round(rays), usual, 32 * usual);
}

std::vector<double> plan_first_collision(Solver& solver) {
  Options& options = solver.options;
  if (!options.first_collision && !options.automatic_first_collision) return {};
  const bool chooses = std::exchange(options.automatic_first_collision, false);
  std::vector<Footprint> footprints;
  for (const SourceSpots& source : solver.sources.spots(solver.scorer, options.response)) {
    footprints.emplace_back(solver.model, source.spots, solver.space.communicator);
    if (chooses)
      options.swept_sources.push_back(!leaves_ray_effects(source, footprints.back(), solver.space));
  }
  const auto is_traced = [&](std::size_t i) {
    return (options.swept_sources.empty() || !options.swept_sources[i]) && footprints[i].rate() > 0;
  };
  double count = 0;
  double rate = 0;
  for (std::size_t i = 0; i < footprints.size(); ++i) {
    count += is_traced(i) ? 1 : 0;
    rate += is_traced(i) ? footprints[i].rate() : 0;
  }
  if (chooses) options.first_collision = count > 0;
  if (!options.first_collision) return {};
  // If every source is traced, the rays are shared by rate. Small ones are each given their own, up
  // to four times the rays of one, as a weak source may be all that lights its part of the mesh.
  const double usual = default_rays(solver.space.global_cells, solver.space.dimensions);
  const bool all = options.swept_sources.empty();
  std::vector<double> rays(footprints.size());
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (!is_traced(i)) continue;
    const double chosen = all ? usual : std::min(count, 4.0) * rays_to_reach(footprints[i], solver);
    rays[i] = (options.rays ? static_cast<double>(*options.rays) : chosen) *
              (all ? footprints[i].rate() / rate : 1 / count);
  }
  return rays;
}

}  // namespace quintet::transport
