// Maps the external and adjoint sources, and the incoming flux, onto the cells of a structured
// grid. A response is the adjoint source of a tally: what a unit flux adds to its first score.

#include "physics/transport/grid/sources.hpp"

#include <cmath>

#include "core/temporary.hpp"
#include "physics/common/fail_on_all_ranks.hpp"
#include "physics/common/read/values.hpp"
#include "physics/transport/grid/nodal_moments.hpp"
#include "physics/transport/grid/rays/first_collision.hpp"
#include "physics/transport/grid/rays/grid_rays.hpp"
#include "physics/transport/narrow_peaks.hpp"

namespace quintet::transport {
namespace {

/// The factor, from Options::response_weights, on one bin of the response. `place` numbers the
/// tally's points or spatial bins. Empty `weights` are all 1.
double bin_weight(const Tally& tally, const std::vector<double>& weights, int place, int group) {
  const int bin = tally.by_energy ? tally.energy_bin_of_group[group] : 0;
  return weights.empty() || bin < 0 ? 1 : weights[place * tally.energy_bins + bin];
}

GridEmission point_response(const Model& model, const GridSpace& space, const Tally& tally,
                            const std::vector<double>& weights, int place) {
  const Vector3& point = tally.points[place];
  Source source{.name = tally.name, .where = tally.where, .point = point, .is_total_rate = true};
  const Material& material = model.materials[model.geometry.locate(point).material];
  for (int g = 0; g < model.groups; ++g)
    source.strength.emplace_back(bin_weight(tally, weights, place, g) *
                                 response_of(tally, material, g));
  const SourceCells cells =
      source_cells(model, source, space.partition.local(), space.communicator);
  return {cells.cells, cells.bounds, source_rates(source, cells), point};
}

std::vector<GridEmission> response_emissions(const Model& model, const GridSpace& space,
                                             const TallyScorer& scorer, int tally_index,
                                             const std::vector<double>& weights) {
  const Tally& tally = model.tallies[tally_index];
  std::vector<GridEmission> result;
  result.reserve(tally.points.size() + 1);
  for (int place = 0; place < std::ssize(tally.points); ++place)
    result.push_back(point_response(model, space, tally, weights, place));
  if (tally.place == TallyPlace::points) return result;

  GridEmission& emission = result.emplace_back();
  for (const TallyWeight& weight : scorer.weights(tally_index)) {
    emission.cells.push_back(weight.cell);
    emission.bounds.push_back(cell_bounds(model.grid, space.partition.local().cell(weight.cell)));
  }
  for (int g = 0; g < model.groups; ++g) {
    for (const TallyWeight& weight : scorer.weights(tally_index)) {
      const double divisor = tally.average ? scorer.bin_volumes(tally_index)[weight.bin] : 1;
      emission.rates.push_back(weight.volume / divisor * bin_weight(tally, weights, weight.bin, g) *
                               response_of(tally, model.materials[weight.material], g));
    }
  }
  return result;
}

SourceCells parts_of(const Model& model, const Source& source, const SourceCells& cells) {
  SourceCells parts;
  for (const auto& [index, boxes] : resolving_boxes(model, source, cells, /*most_boxes=*/4e4)) {
    for (const Box& box : boxes) {
      double volume = cells.volumes[index];
      for (int axis = 0; axis < 3; ++axis) {
        if (box.width(axis) > 0) volume *= box.width(axis) / cells.bounds[index].width(axis);
      }
      parts.cells.push_back(static_cast<std::int64_t>(index));
      parts.global_cells.push_back(cells.global_cells[index]);
      parts.volumes.push_back(volume);
      parts.bounds.push_back(box);
    }
  }
  parts.ranks = cells.ranks;
  parts.total_volume =
      cells.ranks.sum(static_cast<double>(parts.cells.size())) > 0 ? cells.total_volume : 0;
  return parts;
}

/// The rates of source_rates(), with those of a cell that has `parts` summed from them.
std::vector<double> resolved_rates(const Source& source, const SourceCells& cells,
                                   const SourceCells& parts, double start, double end) {
  std::vector<double> rates = source_rates(source, cells, start, end);
  if (parts.total_volume == 0) return rates;  // no rank has parts
  const std::vector<double> finer = source_rates(source, parts, start, end);
  const std::size_t count = parts.cells.size();
  const auto whole = [&](std::size_t i) -> double& {
    return rates[i / count * cells.cells.size() + parts.cells[i % count]];
  };
  for (std::size_t i = 0; i < finer.size(); ++i) whole(i) = 0;
  for (std::size_t i = 0; i < finer.size(); ++i) whole(i) += finer[i];
  return rates;
}

/// The mean over a cell's face, whose centre is `point`, so that a small patch keeps its current.
double mean_incoming(const Boundary& boundary, int group, const FieldPoint& point,
                     const Box& face) {
  const double central = incoming_flux(boundary, group, point);
  const Expression& flux = boundary.flux[group];
  if (!read::varies_in_space(flux) || flux.depends_on(Variable::random)) return central;
  const double mean = adaptive_mean(flux, face, point.t, /*most_boxes=*/100);
  return std::isfinite(mean) && mean >= 0 ? mean : central;
}

}  // namespace

Array3<double> source_density(const GridSpace& space, const std::vector<GridEmission>& emissions) {
  const StateLayout& layout = space.layout;
  const auto density = temporary<double>("transport::external", 1, layout.rows(), layout.stride());
  std::vector<double> values(density.size());
  for (const GridEmission& emission : emissions) {
    const std::size_t count = emission.cells.size();
    for (std::size_t i = 0; i < count; ++i) {
      const double volume = space.grid.whole.volume(space.grid.local.cell(emission.cells[i]));
      for (int g = 0; g < space.layout.groups(); ++g) {
        values[g * space.layout.stride() + emission.cells[i]] +=
            emission.rates[g * count + i] / volume;
      }
    }
  }
  copy_to_device(density, values);
  return density;
}

GridSources::GridSources(const Model& model, const GridSpace& space, Log& log,
                         std::vector<double> response_weights)
    : Sources(model),
      model_(&model),
      space_(&space),
      log_(&log),
      response_weights_(std::move(response_weights)) {
  for (const Source& source : model.sources) {
    cells_.push_back(source_cells(model, source, space.partition.local(), space.communicator));
    parts_.push_back(parts_of(model, source, cells_.back()));
  }
}

GridEmission GridSources::emission(std::size_t index, const SourceTime& time) const {
  const Source& source = model_->sources[index];
  const SourceCells& cells = cells_[index];
  const auto [start, end] = time.interval_for(source);
  GridEmission result{cells.cells, cells.bounds,
                      resolved_rates(source, cells, parts_[index], start, end), source.point};
  watch().record(index, time.end, result.rates);
  return result;
}

std::vector<GridEmission> GridSources::emissions(const SourceTime& time) const {
  std::vector<GridEmission> result;
  result.reserve(cells_.size());
  for (std::size_t i = 0; i < cells_.size(); ++i) result.push_back(emission(i, time));
  return result;
}

std::vector<double> GridSources::incoming_at(int axis, int side, double time) const {
  const int deck_axis = space_->grid.deck_axis[axis];
  const Boundary& boundary = model_->boundaries[deck_axis][side];
  const std::vector<double>& edges = model_->grid.edges[deck_axis];
  const IndexBox edge_cells = space_->grid.boundary_cells(axis, side);
  std::vector<double> values;
  for (int g = 0; g < model_->groups; ++g) {
    for (std::int64_t n = 0; n < edge_cells.size(); ++n) {
      const std::int64_t cell = space_->grid.local.number(edge_cells.cell(n));
      FieldPoint point = space_->point_of(cell);
      Box face = cell_bounds(model_->grid, space_->partition.local().cell(cell));
      // Move the point from the cell's centre to the boundary.
      *std::array{&point.x, &point.y, &point.z}[deck_axis] = face.low[deck_axis] =
          face.high[deck_axis] = side == 0 ? edges.front() : edges.back();
      point.t = time;
      values.push_back(mean_incoming(boundary, g, point, face));
    }
  }
  watch().record(boundary, values);
  return values;
}

FaceValues GridSources::incoming(double time) const {
  FaceValues flux = space_->open_faces("transport::incoming");
  fail_on_all_ranks(space_->communicator, [&] {
    // face is 2 * axis + side. Only the sides with an incoming flux keep their arrays.
    for (int face = 0; face < 6; ++face) {
      if (flux[face].size() > 0 &&
          space_->grid.boundary[face / 2][face % 2] == BoundaryKind::incoming) {
        copy_to_device(flux[face], incoming_at(face / 2, face % 2, time));
      } else {
        flux[face] = {};
      }
    }
  });
  return flux;
}

Array3<double> GridSources::density(const SourceTime& time) const {
  return source_density(*space_, with_linear_moments(*space_, emissions(time), /*is_smooth=*/true));
}

Array3<double> GridSources::density_of_some(const std::vector<std::size_t>& indices,
                                            const SourceTime& time) const {
  std::vector<GridEmission> chosen;
  chosen.reserve(indices.size());
  for (const std::size_t index : indices) chosen.push_back(emission(index, time));
  return source_density(*space_, with_linear_moments(*space_, chosen, /*is_smooth=*/true));
}

Array3<double> GridSources::density_of(const Source& source) const {
  const SourceCells cells =
      source_cells(*model_, source, space_->partition.local(), space_->communicator);
  const GridEmission emission{cells.cells, cells.bounds,
                              resolved_rates(source, cells, parts_of(*model_, source, cells), 0, 0),
                              source.point};
  return source_density(*space_, with_linear_moments(*space_, {emission}, /*is_smooth=*/true));
}

Array3<double> GridSources::response_density(const TallyScorer& scorer, int tally) const {
  return source_density(
      *space_, with_linear_moments(
                   *space_, response_emissions(*model_, *space_, scorer, tally, response_weights_),
                   /*is_smooth=*/false));
}

std::vector<GridEmission> GridSources::steady_emissions(const TallyScorer& scorer,
                                                        std::optional<int> response) const {
  return response ? response_emissions(*model_, *space_, scorer, *response, response_weights_)
                  : emissions({});
}

std::vector<SourceSpots> GridSources::spots(const TallyScorer& scorer,
                                            std::optional<int> response) const {
  return spots_of(*space_, steady_emissions(scorer, response),
                  response ? FaceValues() : incoming(0));
}

std::unique_ptr<RayTracer> GridSources::rays(const TallyScorer& scorer,
                                             std::optional<int> response) const {
  if (space_->infinite) return nullptr;
  return std::make_unique<GridRayTracer>(*space_, *log_, steady_emissions(scorer, response),
                                         response ? FaceValues() : incoming(0), space_->total);
}

std::vector<SourceSpots> GridSources::spots_at(double time) const {
  return spots_of(*space_, emissions({time, time, time}), incoming(time));
}

std::unique_ptr<RayTracer> GridSources::rays_at(double time, const Array2<double>& total) const {
  return std::make_unique<GridRayTracer>(*space_, *log_, emissions({time, time, time}),
                                         incoming(time), total);
}

}  // namespace quintet::transport
