#include "physics/transport/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace quintet::transport {
namespace {

/// What a unit flux in `group` adds to the tally's first score.
double response_of(const Tally& tally, const Material& material, int group) {
  if (tally.by_energy && tally.energy_bin_of_group[group] < 0) return 0;
  return tally.factor(tally.scores.front(), material, group);
}

Emission point_response(const Model& model, const Discretisation& space, const Tally& tally,
                        const Vector3& point) {
  Source source{.name = tally.name, .where = tally.where, .point = point, .is_total_rate = true};
  const Material& material = model.materials[model.geometry.locate(point).material];
  for (int g = 0; g < model.groups; ++g)
    source.strength.emplace_back(response_of(tally, material, g));
  const SourceCells cells =
      source_cells(model, source, space.partition.local(), space.communicator);
  return {cells.cells, cells.bounds, source_rates(source, cells), point};
}

}  // namespace

FieldPoint centre_of(const Model& model, const Index3& cell) {
  const StructuredGrid& grid = model.grid;
  return {.x = grid.centre(0, cell[0]),
          .y = grid.centre(1, cell[1]),
          .z = grid.centre(2, cell[2]),
          .cell = static_cast<std::uint64_t>(grid.all().number(cell))};
}

Sources::Sources(const Model& model, const Discretisation& space) : model_(&model), space_(&space) {
  for (const Source& source : model.sources) {
    cells_.push_back(source_cells(model, source, space.partition.local(), space.communicator));
  }
}

std::vector<Emission> Sources::emissions(const SourceTime& time) const {
  std::vector<Emission> result;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const Source& source = model_->sources[i];
    const bool always_on = source.start <= time.start && time.end < source.end;
    result.push_back({cells_[i].cells, cells_[i].bounds,
                      always_on ? source_rates(source, cells_[i], time.instant, time.instant)
                                : source_rates(source, cells_[i], time.start, time.end),
                      source.point});
  }
  return result;
}

std::vector<double> Sources::incoming_at(int axis, int side, double time) const {
  const int deck_axis = space_->grid.deck_axis[axis];
  const Boundary& boundary = model_->boundaries[deck_axis][side];
  const std::vector<double>& edges = model_->grid.edges[deck_axis];
  const IndexBox layer = space_->grid.layer(axis, side);
  std::vector<double> values;
  for (const Expression& flux : boundary.flux) {
    for (std::int64_t n = 0; n < layer.size(); ++n) {
      const auto cell = space_->partition.local().cell(space_->grid.local.number(layer.cell(n)));
      FieldPoint point = centre_of(*model_, cell);
      *std::array{&point.x, &point.y, &point.z}[deck_axis] =
          side == 0 ? edges.front() : edges.back();
      point.t = time;
      values.push_back(flux(point));
      if (!std::isfinite(values.back()) || values.back() < 0) {
        throw InputError(boundary.where,
                         fmt::format("the incoming flux is {} at ({}, {}, {}), t = {}",
                                     values.back(), point.x, point.y, point.z, time));
      }
    }
  }
  return values;
}

FaceValues Sources::incoming(double time) const {
  FaceValues flux = space_->open_faces("transport::incoming");
  for (int face = 0; face < 6; ++face) {
    if (flux[face].size() > 0 &&
        space_->grid.boundary[face / 2][face % 2] == BoundaryKind::incoming) {
      copy_to_device(flux[face], incoming_at(face / 2, face % 2, time));
    } else {
      flux[face] = {};
    }
  }
  return flux;
}

bool Sources::depends_on_time() const {
  return std::ranges::any_of(model_->sources, &Source::depends_on_time);
}

std::vector<Emission> response_emissions(const Model& model, const Discretisation& space,
                                         const TallyScorer& scorer, int tally_index) {
  const Tally& tally = model.tallies[tally_index];
  std::vector<Emission> result;
  result.reserve(tally.points.size() + 1);
  for (const Vector3& point : tally.points)
    result.push_back(point_response(model, space, tally, point));
  if (tally.place == TallyPlace::points) return result;

  Emission& emission = result.emplace_back();
  for (const TallyWeight& weight : scorer.weights(tally_index)) {
    emission.cells.push_back(weight.cell);
    emission.bounds.push_back(cell_bounds(model.grid, space.partition.local().cell(weight.cell)));
  }
  for (int g = 0; g < model.groups; ++g) {
    for (const TallyWeight& weight : scorer.weights(tally_index)) {
      const double divisor = tally.average ? scorer.bin_volumes(tally_index)[weight.bin] : 1;
      emission.rates.push_back(weight.volume / divisor *
                               response_of(tally, model.materials[weight.material], g));
    }
  }
  return result;
}

Array3<double> source_density(const Discretisation& space, const std::vector<Emission>& emissions) {
  const Array3<double> density = space.layout.make_moments("transport::external", 1);
  std::vector<double> values(density.size());
  for (const Emission& emission : emissions) {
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

}  // namespace quintet::transport
