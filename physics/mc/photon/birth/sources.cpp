#include "physics/mc/photon/birth/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "mesh/geometry/mixing.hpp"
#include "physics/mc/photon/pointwise/heat.hpp"
#include "physics/mc/photon/pointwise/planck.hpp"
#include "physics/mc/photon/tracking/cells.hpp"

namespace quintet::mc::photon {
namespace {

/// Of the part of `patch` that lies in the source's shape.
double area_of(const Model& model, const Source& source, const Box& patch) {
  const StructuredGrid& grid = model.grid;
  double area = grid.is_cylindrical ? 2 * std::numbers::pi * patch.centre()[0] : 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (patch.width(axis) < 0) return 0;
    if (grid.active[axis] && axis != source.face / 2) area *= patch.width(axis);
  }
  if (area == 0 || source.shape.kind == ShapeKind::box) return area;
  std::vector<Piece> pieces;
  cut_into_pieces(model.geometry, grid, patch, source.shape, pieces);
  double share = 0;
  for (const Piece& piece : pieces) share += piece.fraction;
  return share * area;
}

SourceCells face_cells(const Model& model, const Source& source) {
  const StructuredGrid& grid = model.grid;
  const int axis = source.face / 2;
  const bool is_high = source.face % 2 == 1;
  IndexBox layer = grid.all();
  layer.begin[axis] = is_high ? grid.cells(axis) - 1 : 0;
  layer.end[axis] = layer.begin[axis] + 1;
  SourceCells cells;
  for (std::int64_t i = 0; i < layer.size(); ++i) {
    Box patch = cell_bounds(grid, layer.cell(i));
    patch.low[axis] = patch.high[axis] =
        is_high ? grid.edges[axis].back() : grid.edges[axis].front();
    patch = patch.intersection(source.shape.bounding_box());
    const double area = area_of(model, source, patch);
    if (area == 0) continue;
    cells.cells.push_back(grid.all().number(layer.cell(i)));
    cells.volumes.push_back(area);
    cells.bounds.push_back(patch);
  }
  if (!cells.cells.empty()) return cells;
  throw InputError(
      source.where,
      fmt::format("the shape of the source '{}' covers none of its face; move it there",
                  source.name));
}

double highest_energy(const Spectrum& spectrum) {
  return 1e-3 * (spectrum.energies.empty() ? spectrum.a : spectrum.energies.back());
}

}  // namespace

Sources::Sources(const Model& model, const Options& options) : model_(model), seed_(options.seed) {
  for (const Source& source : model.sources) {
    places_.push_back(source.face >= 0 ? face_cells(model, source)
                                       : source_cells(model, source, model.grid.all(),
                                                      Communicator(MPI_COMM_SELF)));
  }
}

/// The fourth root of the mean of T^4, by Gauss's three-point rule in time.
double Sources::temperature_of(const Source& source, const Site& site, double time) const {
  if (!source.temperature) return 0;
  const Vector3 at = site.bounds.centre();
  double energy = 0;
  for (const int node : {-1, 0, 1}) {
    const double when = time + std::lerp(site.start, site.end, 0.5 + node * std::sqrt(0.15));
    const double value = (*source.temperature)(
        {at[0], at[1], at[2], when, static_cast<std::uint64_t>(site.cell), seed_});
    if (!(value >= 0 && value < highest_temperature)) {
      throw InputError(source.where, fmt::format("the temperature of the source '{}' is {:g} keV "
                                                 "in {} at t = {:g}; check its expression there",
                                                 source.name, value,
                                                 describe_cell(model_.grid, site.cell), when));
    }
    energy += (node == 0 ? 8 : 5) / 18.0 * black_body_energy(value);
  }
  return black_body_temperature(energy);
}

Supply Sources::during(double time, double dt) const {
  Supply supply;
  for (int number = 0; number < std::ssize(places_); ++number) {
    const Source& source = model_.sources[number];
    const SourceCells& place = places_[number];
    Site site{.start = std::max(source.start - time, 0.0),
              .end = std::min(source.end - time, dt),
              .source = number};
    if (site.end <= site.start) continue;
    const bool is_face = source.face >= 0;
    const std::vector<double> powers =
        is_face ? std::vector<double>() : source_rates(source, place, time, time + dt);
    for (std::size_t i = 0; i < place.cells.size(); ++i) {
      site.bounds = place.bounds[i];
      site.cell = static_cast<int>(place.cells[i]);
      site.temperature = temperature_of(source, site, time);
      site.energy = is_face ? 0.25 * light_speed * black_body_energy(site.temperature) *
                                  place.volumes[i] * (site.end - site.start)
                            : powers[i] * dt;
      if (site.energy == 0) continue;
      (source.heats_material ? supply.heating : supply.radiation).push_back(site);
      supply.hottest = std::max(supply.hottest,
                                source.energy ? highest_energy(*source.energy) : site.temperature);
      supply.has_volumes |= !is_face && !source.heats_material;
    }
  }
  return supply;
}

}  // namespace quintet::mc::photon
