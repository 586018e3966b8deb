#include "physics/imc/source/external_sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "mesh/geometry/mixing.hpp"
#include "physics/imc/pointwise/planck.hpp"

// Divides the energy of the deck's sources among the cells, for each step. A source's `face` is 2 *
// axis + side for a black body on a face of the mesh, and otherwise negative.
namespace quintet::imc {
namespace {

/// Returns the area of the part of `patch`, a cell's face, that lies in the source's shape.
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

/// Finds the boundary cells that a surface source covers, with the area in each.
SourceCells face_cells(const Model& model, const Source& source) {
  const StructuredGrid& grid = model.grid;
  const int axis = source.face / 2;
  const bool is_high = source.face % 2 == 1;
  IndexBox layer = grid.all();
  layer.begin[axis] = is_high ? grid.cells(axis) - 1 : 0;
  layer.end[axis] = layer.begin[axis] + 1;
  SourceCells cells{.ranks = Communicator(MPI_COMM_SELF), .is_cylindrical = grid.is_cylindrical};
  for (std::int64_t i = 0; i < layer.size(); ++i) {
    Box patch = cell_bounds(grid, layer.cell(i));
    patch.low[axis] = patch.high[axis] =
        is_high ? grid.edges[axis].back() : grid.edges[axis].front();
    patch = patch.intersection(source.shape.bounding_box());
    const double area = area_of(model, source, patch);
    if (area == 0) continue;
    cells.cells.push_back(grid.all().number(layer.cell(i)));
    cells.global_cells.push_back(cells.cells.back());
    cells.volumes.push_back(area);
    cells.bounds.push_back(patch);
  }
  if (!cells.cells.empty()) return cells;
  throw InputError(
      source.where,
      fmt::format("the shape of the source '{}' covers none of its face; move it there",
                  source.name));
}

/// Returns, for each cell of a source, the fourth root of the mean of T^4 from `start` to `end`.
std::vector<double> mean_temperatures(const Source& source, const SourceCells& cells, double start,
                                      double end) {
  if (!source.temperature) return std::vector<double>(cells.cells.size());
  // T^4 is computed as sqrt(T)^8, so that a negative temperature is an error.
  const Expression fourth_power = Expression::apply(
      Operation::power, {Expression::apply(Operation::sqrt, {*source.temperature}), Expression(8)});
  // source_rates() averages the expression over the interval, and integrates it over each cell.
  std::vector<double> values = source_rates(
      {.name = source.name, .where = source.where, .strength = {fourth_power}}, cells, start, end);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = std::pow(values[i] / cells.volumes[i], 0.25);
  return values;
}

/// The power of a source in one of its cells at an instant, in erg/s.
double power_at(const Source& source, const SourceCells& place, std::size_t i, double time) {
  const auto [x, y, z] = place.bounds[i].centre();
  const FieldPoint point{x, y, z, time};
  if (source.face >= 0)
    return 0.25 * light_speed * black_body_energy((*source.temperature)(point)) * place.volumes[i];
  return source.strength[0](point) * place.volumes[i] /
         (source.is_total_rate ? place.total_volume : 1);
}

/// Whether the three-point Gauss rule from `start` to `end` agrees with a much finer midpoint rule,
/// in a sample of the source's cells.
bool is_resolved(const Source& source, const SourceCells& place, double start, double end,
                 double negligible) {
  constexpr std::size_t sampled_cells = 8;
  constexpr int instants = 256;
  constexpr double tolerance = 0.01;
  const std::size_t stride = (place.cells.size() + sampled_cells - 1) / sampled_cells;
  double mean = 0;
  double error = 0;
  for (std::size_t i = stride / 2; i < place.cells.size(); i += stride) {
    const auto power = [&](double share) {
      return power_at(source, place, i, std::lerp(start, end, share));
    };
    double fine = 0;
    for (int k = 0; k < instants; ++k) fine += power((k + 0.5) / instants) / instants;
    const double node = std::sqrt(0.15);
    mean += fine;
    error += std::abs((5 * power(0.5 - node) + 8 * power(0.5) + 5 * power(0.5 + node)) / 18 - fine);
  }
  // A formula that is not finite passes, and is reported when the step is taken.
  return !(error > tolerance * mean + negligible / (static_cast<double>(stride) * (end - start)));
}

}  // namespace

double StepSources::energy() const {
  const auto energy_of = [](const std::vector<SourceSite>& sites) {
    double total = 0;
    for (const SourceSite& site : sites) total += site.energy;
    return total;
  };
  return energy_of(radiation) + energy_of(heating);
}

ExternalSources::ExternalSources(const Model& model) : model_(model), watch_(model) {
  for (const Source& source : model.sources) {
    places_.push_back(source.face >= 0 ? face_cells(model, source)
                                       : source_cells(model, source, model.grid.all(),
                                                      Communicator(MPI_COMM_SELF)));
  }
}

bool ExternalSources::resolves(double time, double dt, double negligible) const {
  for (std::size_t number = 0; number < places_.size(); ++number) {
    const Source& source = model_.sources[number];
    const Expression& formula = source.face >= 0 ? *source.temperature : source.strength[0];
    const double start = std::max(source.start, time);
    const double end = std::min(source.end, time + dt);
    if (end > start && formula.depends_on(Variable::t) &&
        !is_resolved(source, places_[number], start, end, negligible))
      return false;
  }
  return true;
}

std::vector<double> ExternalSources::peak_temperatures(double end) const {
  std::vector<double> peaks;
  for (std::size_t number = 0; number < places_.size(); ++number) {
    const Source& source = model_.sources[number];
    if (source.face < 0) continue;
    const double last = std::min(source.end, end);
    const double span = std::isfinite(last) ? std::max(last - source.start, 0.) : 0;
    const int instants = source.temperature->depends_on(Variable::t) ? 64 : 1;
    double hottest = 0;
    for (const Box& patch : places_[number].bounds) {
      const auto [x, y, z] = patch.centre();
      for (int i = 1; i <= instants; ++i) {
        const double value = (*source.temperature)({x, y, z, source.start + span * i / instants});
        if (std::isfinite(value)) hottest = std::max(hottest, value);
      }
    }
    if (hottest > 0) peaks.push_back(hottest);
  }
  return peaks;
}

std::vector<std::uint8_t> ExternalSources::lit_faces() const {
  std::vector<std::uint8_t> faces(model_.grid.all().size());
  for (std::size_t number = 0; number < places_.size(); ++number) {
    const int face = model_.sources[number].face;
    if (face < 0) continue;
    for (const std::int64_t cell : places_[number].cells)
      faces[cell] |= 1U << static_cast<unsigned>(face);
  }
  return faces;
}

StepSources ExternalSources::during(double time, double dt) {
  StepSources step_sources;
  for (int number = 0; number < std::ssize(places_); ++number) {
    const Source& source = model_.sources[number];
    const SourceCells& place = places_[number];
    SourceSite site{.start = std::max(source.start - time, 0.0),
                    .end = std::min(source.end - time, dt),
                    .source = number};
    if (site.end <= site.start) {
      watch_.record(number, time + dt, /*strengths=*/{});
      continue;
    }
    const bool is_face = source.face >= 0;
    const std::vector<double> powers =
        is_face ? std::vector<double>() : source_rates(source, place, time, time + dt);
    const std::vector<double> temperatures =
        mean_temperatures(source, place, time + site.start, time + site.end);
    watch_.record(number, time + dt, is_face ? temperatures : powers);
    for (std::size_t i = 0; i < place.cells.size(); ++i) {
      site.bounds = place.bounds[i];
      site.cell = static_cast<int>(place.cells[i]);
      site.temperature = temperatures[i];
      // A black body emits c a T^4 / 4 per area and time.
      site.energy = is_face ? 0.25 * light_speed * black_body_energy(site.temperature) *
                                  place.volumes[i] * (site.end - site.start)
                            : powers[i] * dt;
      if (site.energy == 0) continue;
      (source.heats_material ? step_sources.heating : step_sources.radiation).push_back(site);
      if (is_face) {
        double& hottest = step_sources.black_bodies[source.face];
        hottest = std::max(hottest, site.temperature);
      }
      step_sources.has_volume_sources |= !is_face && !source.heats_material;
    }
  }
  return step_sources;
}

}  // namespace quintet::imc
