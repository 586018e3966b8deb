#include "physics/transport/estimate/mesh_tally_error.hpp"

#include <algorithm>
#include <cmath>

#include "physics/transport/grid/space.hpp"

namespace quintet::transport {
namespace {

bool has_mesh_tally(const Model& model) {
  return std::ranges::count(model.tallies, TallyPlace::mesh, &Tally::place) > 0;
}

/// The scalar flux on this rank's cells and their neighbours, for its slopes.
class FluxSlopes {
 public:
  FluxSlopes(const GridSpace& space, const Array2<double>& flux)
      : grid_(&space.xyz_grid), box_(space.partition.local()) {
    for (int axis = 0; axis < 3; ++axis) {
      --box_.begin[axis];
      ++box_.end[axis];
    }
    box_ = box_.overlap(grid_->all());
    flux_ = FluxSnapshot(space, to_host(flux)).on_grid(*grid_, box_, box_.size());
  }

  /// The change in the flux over `offset` from the centre of a cell. Of the slopes to the two
  /// neighbours it takes the gentler, since the other may cross an interface.
  [[nodiscard]] double change(const Index3& cell, int group, const Vector3& offset) const {
    const double* flux = &flux_[group * box_.size()];
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
      double gentlest = unbounded;
      for (const int step : {-1, 1}) {
        Index3 other = cell;
        other[axis] += step;
        if (!box_.contains(other)) continue;
        const double slope = (flux[box_.number(other)] - flux[box_.number(cell)]) /
                             (grid_->centre(axis, other[axis]) - grid_->centre(axis, cell[axis]));
        if (std::abs(slope) < std::abs(gentlest)) gentlest = slope;
      }
      if (std::isfinite(gentlest)) sum += offset[axis] * gentlest;
    }
    return sum;
  }

 private:
  const StructuredGrid* grid_;
  IndexBox box_;
  std::vector<double> flux_;
};

/// From the centre of a cell to that of its part in a bin of a tally's mesh.
Vector3 centroid_offset(const StructuredGrid& grid, const Index3& cell, const StructuredGrid& bins,
                        int bin) {
  Vector3 offset{};
  for (int axis = 2; axis >= 0; bin /= bins.cells(axis--)) {
    if (!bins.active[axis] || !grid.active[axis]) continue;
    const int index = bin % bins.cells(axis);
    const double low = std::max(bins.edges[axis][index], grid.edges[axis][cell[axis]]);
    const double high = std::min(bins.edges[axis][index + 1], grid.edges[axis][cell[axis] + 1]);
    if (high > low && high - low < (1 - 1e-9) * grid.width(axis, cell[axis]))
      offset[axis] = 0.5 * (low + high) - grid.centre(axis, cell[axis]);
  }
  return offset;
}

/// Adds the errors of one mesh tally on this rank to `errors`, which start with that tally's.
void add_flat_flux_error(const Solver& solver, int index, const FluxSlopes& slopes,
                         std::span<double> errors) {
  const auto& space = dynamic_cast<const GridSpace&>(solver.space);
  const Tally& tally = solver.model.tallies[index];
  for (const TallyWeight& weight : solver.scorer.weights(index)) {
    const Index3 cell = space.partition.local().cell(weight.cell);
    const Vector3 offset = centroid_offset(space.xyz_grid, cell, tally.mesh, weight.bin);
    if (offset == Vector3{}) continue;
    const double volume =
        weight.volume / (tally.average ? solver.scorer.bin_volumes(index)[weight.bin] : 1);
    for (int g = 0; g < solver.model.groups; ++g) {
      if (tally.energy_bin_of_group[g] < 0) continue;
      const double missed = volume * slopes.change(cell, g, offset);
      std::int64_t at = std::int64_t{weight.bin} * tally.energy_bins + tally.energy_bin_of_group[g];
      for (const Score score : tally.scores) {
        errors[at] -= missed * tally.factor(score, solver.model.materials[weight.material], g);
        at += tally.size();
      }
    }
  }
}

}  // namespace

Values change_by_averaging(SteadyRun& run, const Values& own, Solver& coarse) {
  Values change(own.size());
  if (!has_mesh_tally(coarse.model)) return change;
  const StateLayout& layout = coarse.space.layout;
  const Array2<double> flux("transport::averaged_flux", layout.groups(), layout.stride());
  copy_to_device(flux, FluxSnapshot(run.solver().space, to_host(run.flux())).on(coarse.space));
  coarse.scorer.score(flux, coarse.interpolate(flux));
  std::size_t at = 1;
  for (const TallyResult& result : coarse.scorer.results()) {
    const bool is_mesh =
        std::ranges::find(coarse.model.tallies, result.tally, &Tally::name)->place ==
        TallyPlace::mesh;
    for (std::size_t i = 0; is_mesh && i < result.mean.size(); ++i)
      change[at + i] = result.mean[i] - own[at + i];
    at += result.mean.size();
  }
  return change;
}

Values flat_flux_error(SteadyRun& run) {
  const Solver& solver = run.solver();
  Values errors(1 + solver.scorer.state().size());
  if (!has_mesh_tally(solver.model)) return errors;
  const FluxSlopes slopes(dynamic_cast<const GridSpace&>(solver.space), run.flux());
  std::size_t at = 1;
  for (int index = 0; index < std::ssize(solver.model.tallies); ++index) {
    const Tally& tally = solver.model.tallies[index];
    if (tally.place == TallyPlace::mesh)
      add_flat_flux_error(solver, index, slopes, std::span(errors).subspan(at));
    at += tally.scores.size() * tally.size();
  }
  solver.space.communicator.sum(errors);
  return errors;
}

}  // namespace quintet::transport
