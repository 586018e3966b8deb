#include "physics/mc/tallies/tally_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "physics/common/read/shapes.hpp"
#include "physics/common/tally_filters.hpp"
#include "physics/mc/tallies/filtered_setup.hpp"

namespace quintet::mc {
namespace {

Index3 cell_holding(const StructuredGrid& grid, const Vector3& point) {
  return {grid.locate(0, point[0]), grid.locate(1, point[1]), grid.locate(2, point[2])};
}

/// Gives a point tally a grid with just the edges of the cells that hold its points, so that a
/// segment crosses few of them.
void set_point_grid(const Model& model, const Tally& tally, TrackLengthTally& scorer,
                    TableArena& arena) {
  StructuredGrid grid = model.grid;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double>& edges = grid.edges[axis];
    edges.clear();
    for (const Vector3& point : tally.points) {
      const int i = model.grid.locate(axis, point[axis]);
      edges.insert(edges.end(), {model.grid.edges[axis][i], model.grid.edges[axis][i + 1]});
    }
    std::ranges::sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  }
  std::vector<int> bin_of_cell(grid.all().size(), -1);
  const std::vector<int> bins = scoring_bins(model, tally);
  for (std::size_t i = 0; i < bins.size(); ++i) {
    const Index3 own = cell_holding(model.grid, tally.points[i]);
    const Index3 cell = cell_holding(grid, cell_bounds(model.grid, own).centre());
    bin_of_cell[flat_cell_index(grid, cell)] = bins[i];
  }
  scorer.grid = make_tracking_grid(grid, arena);
  scorer.bin_of_cell = arena.keep(bin_of_cell);
}

TrackLengthTally::SpatialFilter spatial_filter_of(const Tally& tally) {
  using SpatialFilter = TrackLengthTally::SpatialFilter;
  if (tally.filters) return static_cast<SpatialFilter>(tally.filters->list.front().number);
  // In the order of TallyPlace, which is the kind of a tally's spatial bins: material, region,
  // lattice, shape, points, mesh.
  constexpr std::array filters{SpatialFilter::material, SpatialFilter::region,
                               SpatialFilter::lattice,  SpatialFilter::body,
                               SpatialFilter::grid,     SpatialFilter::grid};
  return filters.at(static_cast<std::size_t>(tally.place));
}

TrackLengthTally make_track_length_tally(const Model& model, const Tally& tally,
                                         TableArena& arena) {
  TrackLengthTally scorer{.filter = spatial_filter_of(tally),
                          .place_bins = tally.place_bins,
                          .energy_bins = tally.energy_bins,
                          .time_bins = tally.time_bins(),
                          .time_edges = arena.keep(tally.time_edges),
                          .body = ConvexBody::from_shape(tally.shape)};
  if (tally.by_energy && model.groups > 0) {
    scorer.bin_of_group = arena.keep(tally.energy_bin_of_group);
  } else if (tally.by_energy) {
    scorer.energy_edges = arena.keep(tally.energy_edges);
  }
  if (tally.filters) scorer.bin_of_cell = arena.keep(tally.filters->list.front().bins_of);
  if (tally.place == TallyPlace::mesh) scorer.grid = make_tracking_grid(tally.mesh, arena);
  return scorer;
}

bool is_average(const Tally& tally) {
  return tally.average || tally.place == TallyPlace::points;
}

}  // namespace

Box cell_extent(const StructuredGrid& grid, const Index3& cell) {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid.active[axis]) continue;
    box.low[axis] = grid.edges[axis][cell[axis]];
    box.high[axis] = grid.edges[axis][cell[axis] + 1];
  }
  return box;
}

Shape place_shape(const Model& model, const Tally& tally, int place) {
  if (tally.place == TallyPlace::mesh)
    return Shape::box(cell_extent(tally.mesh, cell_from_flat_index(tally.mesh, place)));
  if (tally.place != TallyPlace::points) return tally.shape;
  return Shape::box(cell_extent(model.grid, cell_holding(model.grid, tally.points[place])));
}

int bin_of_fill(const Tally& tally, const Fill& fill) {
  return TrackLengthTally{.filter = spatial_filter_of(tally), .place_bins = tally.place_bins}
      .bin_of_fill(fill);
}

void check_tally_filters(const Model& model, const VolumeCalculator& volume_calculator) {
  for (const Tally& tally : model.tallies) {
    const auto refuse = [&](const char* problem) {
      throw InputError(tally.where, fmt::format("the tally '{}' {}", tally.name, problem));
    };
    if (tally.place == TallyPlace::points) continue;
    if (tally.filters) {
      if (tally.average) check_filtered_average(model, tally, volume_calculator);
    } else if (tally.average && !volume_calculator.box_around(place_shape(model, tally, 0))) {
      refuse(endless_average);
    }
    if (tally.mesh.dimensions() == 0) continue;
    const Box shared =
        read::mesh_bounds(tally.mesh).intersection(model.geometry.domain.bounding_box());
    if (shared.width(0) <= 0 || shared.width(1) <= 0 || shared.width(2) <= 0) {
      refuse("lies outside the domain; move it inside");
    }
  }
}

std::vector<TrackLengthTally> make_score_sets(const Model& model, const TallyLayout& layout,
                                              const Tally& tally, TableArena& arena) {
  // The layout interleaves a tally's scores in sets, so a score's stride is the size of its set.
  std::vector<TrackLengthTally> sets;
  for (int first = 0; first < std::ssize(layout.scores); first += layout.scores[first].stride) {
    const TallyScore& lead = layout.scores[first];
    if (lead.tally != &tally) continue;
    TrackLengthTally& scorer = sets.emplace_back(make_track_length_tally(model, tally, arena));
    scorer.first_value = lead.first_value;
    scorer.first_score_index = first;
    scorer.score_count = lead.stride;
    for (int i = 0; i < lead.stride; ++i) {
      if (layout.scores[first + i].score == Score::leakage) scorer.leakage_score = i;
    }
  }
  return sets;
}

TableView<TrackLengthTally> make_track_length_tallies(const Model& model, const TallyLayout& layout,
                                                      std::int64_t first_sampled,
                                                      bool has_cell_means, TableArena& arena) {
  std::vector<TrackLengthTally> tallies;
  const Tally* last = nullptr;
  for (const TallyScore& tally_score : layout.scores) {
    const Tally& tally = *tally_score.tally;
    const bool has_points = tally.place == TallyPlace::points;
    if (std::exchange(last, &tally) == &tally || needs_filtered_scorer(tally) ||
        (has_points && !has_cell_means))
      continue;
    for (TrackLengthTally& scorer : make_score_sets(model, layout, tally, arena)) {
      if (has_points) set_point_grid(model, tally, scorer, arena);
      if (scorer.first_value >= first_sampled)
        scorer.filter = TrackLengthTally::SpatialFilter::sampled_grid;
      if (scorer.first_value == first_sampled) scorer.blocks = CellBlocks::of(tally.mesh);
      tallies.push_back(scorer);
    }
  }
  return arena.keep(tallies);
}

std::vector<int> scoring_bins(const Model& model, const Tally& tally) {
  std::vector<int> bins(tally.place_bins);
  std::iota(bins.begin(), bins.end(), 0);
  std::map<Index3, int> first_in_cell;
  for (int i = 0; i < std::ssize(tally.points); ++i) {
    bins[i] = first_in_cell.try_emplace(cell_holding(model.grid, tally.points[i]), i).first->second;
  }
  return bins;
}

std::vector<double> volume_divisors(const Model& model, const Tally& tally,
                                    const VolumeCalculator& volume_calculator) {
  std::vector<double> volumes(tally.place_bins);
  // From `shape` on (shape, points, mesh) each bin has a shape of its own. The others (material,
  // region, lattice) need the volumes of all that fills the domain.
  if (tally.filters) {
    if (tally.average) volumes = filtered_volumes(tally, volume_calculator);
  } else if (is_average(tally) && tally.place >= TallyPlace::shape) {
    for (int place = 0; place < tally.place_bins; ++place) {
      const Shape shape = place_shape(model, tally, place);
      volumes[place] = volume_calculator.volume(volume_calculator.box_around(shape).value(), shape);
    }
  } else if (is_average(tally)) {
    volume_calculator.for_each_fill(volume_calculator.box_around({}).value(), {},
                                    [&](const Fill& fill, double volume) {
                                      if (const int bin = bin_of_fill(tally, fill); bin >= 0)
                                        volumes[bin] += volume;
                                    });
  }
  // A tally that is no average, and a bin of no volume, are divided by 1.
  std::ranges::replace(volumes, 0.0, 1.0);
  return volumes;
}

}  // namespace quintet::mc
