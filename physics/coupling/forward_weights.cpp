#include "physics/coupling/forward_weights.hpp"

#include <algorithm>

#include "physics/common/monte_carlo/tracking_grid.hpp"
#include "physics/coupling/streaming_importance.hpp"

namespace quintet::coupling {
namespace {

/// Raises each bin's value in the ratio by which streaming raises the flux in it.
void add_streaming_to_bins(const Model& model, const mc::ImportanceMap& flux,
                           std::vector<double>& values) {
  mc::ImportanceMap streamed = flux;
  add_streaming(model, Solution::forward, streamed);
  if (streamed.ducts.ducts.empty()) return;
  const Tally& tally = model.tallies.front();
  std::vector<double> before(values.size());
  std::vector<double> after(values.size());
  for (const TallyWeight& weight : bin_volumes(model, tally)) {
    const std::int64_t cell = flat_cell_index(model.grid, model.grid.all().cell(weight.cell));
    for (int group = 0; group < model.groups; ++group) {
      if (tally.energy_bin_of_group[group] < 0) continue;
      const int bin = weight.bin * tally.energy_bins + tally.energy_bin_of_group[group];
      const double factor = weight.volume * tally.factor(tally.scores.front(),
                                                         model.materials[weight.material], group);
      before[bin] += factor * flux.values[cell * flux.bins + flux.group_of(group)];
      after[bin] += factor * streamed.values[cell * flux.bins + flux.group_of(group)];
    }
  }
  for (std::size_t bin = 0; bin < values.size(); ++bin) {
    if (before[bin] > 0) values[bin] *= after[bin] / before[bin];
  }
}

}  // namespace

std::vector<TallyWeight> bin_volumes(const Model& model, const Tally& tally) {
  const StructuredGrid& grid = model.grid;
  const IndexBox all = grid.all();
  if (tally.place != TallyPlace::points)
    return tally_weights(model, tally, all, compute_volume_fractions(model.geometry, grid, all));
  std::vector<TallyWeight> weights;
  for (int bin = 0; bin < tally.place_bins; ++bin) {
    const Vector3& point = tally.points[bin];
    const Index3 cell{grid.locate(0, point[0]), grid.locate(1, point[1]), grid.locate(2, point[2])};
    weights.push_back({all.number(cell), bin, model.geometry.locate(point).material, 1});
  }
  return weights;
}

std::vector<double> fw_cadis_weights(const Model& model, const mc::ImportanceMap& flux,
                                     std::vector<double> values, double flux_floor) {
  add_streaming_to_bins(model, flux, values);
  const double floor = flux_floor * std::ranges::max(values);
  double least = unbounded;
  for (const double value : values) least = value > floor ? std::min(least, value) : least;
  for (double& value : values) value = least < unbounded ? 1 / std::max(value, least) : 1;
  return values;
}

}  // namespace quintet::coupling
