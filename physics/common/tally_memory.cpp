#include "physics/common/tally_memory.hpp"

#include <algorithm>
#include <cmath>

#include "mesh/geometry/mixing.hpp"
#include "physics/common/element_mesh_input.hpp"
#include "physics/common/tally_filters.hpp"
#include "physics/common/tally_result.hpp"
#include "physics/common/tally_weights.hpp"

namespace quintet {
namespace {

double score_count(const Tally& tally) {
  return static_cast<double>(tally.scores.size() + tally.formulas.size() + tally.reactions.size());
}

/// The number of intervals into which the edges of two grids cut their common part of an axis.
double common_intervals(const std::vector<double>& first, const std::vector<double>& second) {
  std::vector<double> edges(first.size() + second.size());
  std::ranges::merge(first, second, edges.begin());
  const double low = std::max(first.front(), second.front());
  const double high = std::min(first.back(), second.back());
  double count = 0;
  for (std::size_t i = 1; i < edges.size(); ++i) {
    if (edges[i - 1] >= low && edges[i] <= high && edges[i] - edges[i - 1] > 1e-12 * (high - low))
      ++count;
  }
  return count;
}

/// The number of pieces into which a tally's bins cut the cells of the whole grid.
double pieces_in_grid(const StructuredGrid& grid, const Tally& tally) {
  if (tally.place != TallyPlace::mesh) {
    const IndexBox near = cells_touching(grid, grid.all(), tally.shape.bounding_box());
    return static_cast<double>(std::max<std::int64_t>(near.size(), tally.place_bins));
  }
  double count = 1;
  for (int axis = 0; axis < 3; ++axis) {
    count *= tally.mesh.active[axis] ? common_intervals(grid.edges[axis], tally.mesh.edges[axis])
                                     : grid.cells(axis);
  }
  return count;
}

}  // namespace

double tally_value_count(const Model& model) {
  double count = 0;
  for (const Tally& tally : model.tallies)
    count += score_count(tally) * static_cast<double>(tally.size());
  return count;
}

double tally_output_bytes(const Model& model) {
  // These allowances are measured: for a value in the summary, as a JSON number and as text; for a
  // lattice cell's label and box; and for a point of a curve in the report.
  constexpr double summary_value_bytes = 100;
  constexpr double lattice_cell_bytes = 100;
  constexpr double curve_point_bytes = 24;
  double bytes = 0;
  double curve_points = 0;  // of the longest curve, since only one at a time is held whole
  for (const Tally& tally : model.tallies) {
    const auto size = static_cast<double>(tally.size());
    const auto edges = static_cast<double>(tally.time_edges.size() + tally.energy_edges.size());
    double labels = tally.place == TallyPlace::lattice ? tally.place_bins : 0;
    if (tally.filters) {
      for (const TallyFilter& filter : tally.filters->list) {
        labels += filter.bins();
        // The table of bins is on the host and on the device.
        bytes += filter.bins() * lattice_cell_bytes +
                 static_cast<double>(2 * filter.bins_of.size() * sizeof(int));
      }
    }
    const double in_summary = size <= max_json_tally_values ? size : 0;
    bytes += edges * sizeof(double) +
             score_count(tally) * (edges * sizeof(double) + labels * lattice_cell_bytes +
                                   in_summary * summary_value_bytes);
    const double last_axis = tally.time_edges.empty() ? tally.energy_bins : tally.time_bins();
    const double profile = tally.mesh.dimensions() == 1 ? tally.place_bins : 0;
    curve_points = std::max({curve_points, profile, last_axis});
  }
  return bytes + curve_points * curve_point_bytes;
}

double tally_weight_count(const Model& model, const Tally& tally, double cells, double share) {
  if (tally.place == TallyPlace::points) return 0;
  if (!model.elements) return share * pieces_in_grid(model.grid, tally);
  // Each piece of an element has a weight at each of the element's nodes. Along every axis, the
  // faces of the elements and those of the bins both cut.
  const double elements = model.elements->count();
  const double nodes_per_element = cells / (share * elements);
  const double dimensions = model.elements->dimensions;
  const double bins = tally.place == TallyPlace::mesh ? tally.place_bins : 1;
  const double along = std::pow(elements, 1 / dimensions) + std::pow(bins, 1 / dimensions) - 1;
  return share * nodes_per_element * std::pow(along, dimensions);
}

double tally_scorer_bytes(const Model& model, double cells, double share) {
  double kept = 0;
  double scoring = 0;  // what one tally takes while it is scored
  for (const Tally& tally : model.tallies) {
    const double weights = tally_weight_count(model, tally, cells, share);
    const double chunks = std::min(weights, share * tally.place_bins + weights / 256);
    // The weights are on the host and on the device. A chunk has a bin, a material and an offset,
    // and a bin has a volume.
    kept += 2 * weights * sizeof(TallyWeight) + (2 * chunks + tally.place_bins) * sizeof(double);
    // The flux of each chunk is on the device and on the host, beside the rates in the bins.
    scoring = std::max(scoring, 2 * chunks * model.groups +
                                    score_count(tally) * tally.place_bins * tally.energy_bins);
  }
  const double values = tally_value_count(model);
  return kept + values * sizeof(double) +
         std::max(scoring * sizeof(double), values * sizeof(double) + tally_output_bytes(model));
}

}  // namespace quintet
