#include "physics/transport/stepping/traced_source.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mesh/elements/nodal_mesh.hpp"

namespace quintet::transport {
namespace {

Array2<double> moment_of(const StateLayout& layout, const Array3<double>& moments, int m) {
  return layout.scalar_flux(Kokkos::subview(moments, m, Kokkos::ALL, Kokkos::ALL));
}

/// The scalar flux of `moments` or, on elements, its mean over each. The value at a node is a sum
/// with weights of either sign, and so has no distribution in time.
Array2<double> level_flux(const Discretisation& space, const Array3<double>& moments) {
  const Array2<double> flux = space.layout.scalar_flux(moments);
  const NodalMesh* const mesh = space.nodal_mesh();
  if (mesh == nullptr) return flux;
  const std::vector<double> volumes = to_host(space.volumes);
  std::vector<double> values = to_host(flux);
  for (int g = 0; g < space.layout.groups(); ++g) {
    for (int element = 0; element < mesh->elements().size(); ++element) {
      const double* const weights = &volumes[mesh->first_node(element)];
      double* const own = &values[g * space.layout.stride() + mesh->first_node(element)];
      const int nodes = mesh->basis(element).size();
      std::fill_n(own, nodes,
                  std::inner_product(own, own + nodes, weights, 0.0) /
                      std::reduce(weights, weights + nodes));
    }
  }
  const Array2<double> means("transport::element_means", flux.extent(0), flux.extent(1));
  copy_to_device(means, values);
  return means;
}

/// The time in which each group flies `distance` in the material where it is slowest.
std::vector<double> times_to_fly(const Model& model, double distance) {
  std::vector<double> times(model.groups);
  for (const Material& material : model.materials) {
    for (int g = 0; g < model.groups; ++g)
      times[g] = std::max(times[g], distance * material.inverse_speed[g]);
  }
  return times;
}

}  // namespace

TracedSource::TracedSource(const Solver& solver, std::size_t part, double peak_time,
                           const Footprint& footprint, double rays)
    : solver_(&solver),
      part_(part),
      peak_(emission({peak_time, peak_time, peak_time})),
      reach_(footprint.furthest()),
      history_(solver.model.groups) {
  const Discretisation& space = solver.space;
  const std::vector<double> scales = times_to_fly(solver.model, 2 * space.mesh_width);
  // In a plane, the polar angle spreads the arrivals more than the source's width does.
  const std::vector<double> spreads = times_to_fly(
      solver.model, space.dimensions == 2 ? unbounded : 2 * footprint.least_angle(reach_) * reach_);
  std::vector<double> counts(solver.model.sources.size() + 1);
  counts[part] = rays;
  std::array<std::array<Array2<double>, FlightTimes::transforms>, 6> faces;
  std::array<Array2<double>, FlightTimes::transforms> cells;
  std::array<UncollidedFlux, FlightTimes::transforms> damped;
  for (int k = 0; k < FlightTimes::transforms; ++k) {
    // To weight a neutron by exp(-k t / scale) is to add k / (speed scale) to the cross section.
    const Array2<double> total =
        space.medium.mix("transport::damped_total", space.layout.groups(), [&](int m, int g) {
          const Material& material = space.medium.materials()[m];
          return material.total[g] + k * material.inverse_speed[g] / scales[g];
        });
    damped[k] = solver.sources.rays_at(peak_time, total)->uncollided_flux(counts);
    cells[k] = level_flux(space, damped[k].moments);
    for (int face = 0; face < 6; ++face) faces[face][k] = damped[k].leakage[face];
  }
  steady_ = damped[0];
  steady_.swept_source = {};
  to_cells_ = FlightTimes(cells, /*group_axis=*/0, scales, spreads);
  longest_flight_ = to_cells_.longest();
  for (int face = 0; face < 6; ++face) {
    to_faces_[face] =
        FlightTimes(faces[face], space.nodal_mesh() != nullptr ? 1 : 0, scales, spreads);
    longest_flight_ = std::max(longest_flight_, to_faces_[face].longest());
  }
  longest_flight_ = space.communicator.max(longest_flight_);
}

TracedSource::Emission TracedSource::emission(const SourceTime& time) const {
  const Discretisation& space = solver_->space;
  Emission result;
  if (is_incoming()) {
    const FaceValues flux = solver_->sources.incoming(time.instant);
    for (int face = 0; face < 6; ++face) {
      const std::vector<double> values = to_host(flux[face]);
      result.values.insert(result.values.end(), values.begin(), values.end());
    }
    result.rates = {space.inflow(flux)};
    return result;
  }
  const Array3<double> density = solver_->sources.density_of_some({part_}, time);
  result.values = to_host(space.layout.scalar_flux(density));
  const std::vector<double> volumes = to_host(space.volumes);
  for (int g = 0; g < space.layout.groups(); ++g) {
    result.rates.push_back(std::inner_product(volumes.begin(),
                                              volumes.begin() + space.layout.cells(),
                                              &result.values[g * space.layout.stride()], 0.0));
  }
  space.communicator.sum(result.rates);
  return result;
}

std::optional<std::vector<double>> TracedSource::factors_for(const Emission& now) const {
  constexpr double most_misfit = 0.01;
  const std::size_t columns = now.values.size() / now.rates.size();
  std::vector<double> factors;
  std::vector<double> sums(2);  // of the misfit, and of the values
  for (std::size_t row = 0; row < now.rates.size(); ++row) {
    if (peak_.rates[row] == 0 && now.rates[row] != 0) return std::nullopt;
    factors.push_back(peak_.rates[row] == 0 ? 0 : now.rates[row] / peak_.rates[row]);
    for (std::size_t i = row * columns; i < (row + 1) * columns; ++i) {
      sums[0] += std::abs(now.values[i] - factors.back() * peak_.values[i]);
      sums[1] += std::abs(now.values[i]);
    }
  }
  solver_->space.communicator.sum(sums);
  if (sums[0] > most_misfit * sums[1]) return std::nullopt;
  factors.resize(solver_->model.groups, factors.back());
  return factors;
}

std::optional<Balance> TracedSource::emit(const SourceTime& time) {
  const Emission now = emission(time);
  const std::optional<std::vector<double>> factors = factors_for(now);
  // Before its first step, a run's history says that nothing was emitted.
  const std::vector<double> none(solver_->model.groups);
  if (history_.steps() == 0) history_.set_from(-unbounded, none);
  history_.set_from(time.end > time.start ? time.start : -unbounded, factors.value_or(none));
  const double rate = std::reduce(now.rates.begin(), now.rates.end());
  if (factors) return is_incoming() ? Balance{.inflow = rate} : Balance{.source = rate};
  constexpr double negligible = 0.01;  // of the peak rate
  if (!solver_->options.automatic_quadrature ||
      rate < negligible * std::reduce(peak_.rates.begin(), peak_.rates.end())) {
    return std::nullopt;
  }
  throw SolveError(
      (is_incoming() ? "the incoming flux"
                     : "the source '" + solver_->model.sources[part_].name + "'") +
      " is small and moves or changes its shape, so it would leave ray effects; write it as "
      "several sources that each keep their shape, or give a transport.quadrature that resolves "
      "it");
}

void TracedSource::add_flux(double start, double length, int count,
                            const Array3<double>& moments) const {
  const StateLayout& layout = solver_->space.layout;
  for (int m = 0; m < count; ++m) {
    to_cells_.add_arrivals(history_, start, length, moment_of(layout, steady_.moments, m),
                           moment_of(layout, moments, m));
  }
}

void TracedSource::add_leakage(double start, double length, const FaceValues& leakage) const {
  for (int face = 0; face < 6; ++face)
    to_faces_[face].add_arrivals(history_, start, length, steady_.leakage[face], leakage[face]);
}

std::vector<double> TracedSource::signature() const {
  const Discretisation& space = solver_->space;
  return {reach_, std::reduce(peak_.rates.begin(), peak_.rates.end()),
          space.integral(space.layout.scalar_flux(steady_.moments))};
}

}  // namespace quintet::transport
