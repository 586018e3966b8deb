#include "physics/transport/stepping/traced_source.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "mesh/elements/nodal_mesh.hpp"

namespace quintet::transport {
namespace {

Array2<double> moment_of(const StateLayout& layout, const Array3<double>& moments, int m) {
  return layout.scalar_flux(Kokkos::subview(moments, m, Kokkos::ALL, Kokkos::ALL));
}

/// The scalar flux of `moments` or, on elements, its mean over each. The value at a node is a sum
/// with weights of either sign, and so has no distribution in time.
Array2<double> element_mean_flux(const Discretisation& space, const Array3<double>& moments) {
  Array2<double> flux = space.layout.scalar_flux(moments);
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

/// Which index of FaceValues is the group.
int face_group_axis(const Discretisation& space) {
  return space.nodal_mesh() != nullptr ? 1 : 0;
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

SourceShape::SourceShape(const Solver& solver, std::size_t source_part, const SourceTime& time)
    : part(source_part), instant(time.instant), values(solver.model.groups) {
  const Discretisation& space = solver.space;
  if (part == solver.model.sources.size()) {
    const FaceValues flux = solver.sources.incoming(time.instant);
    for (int face = 0; face < 6; ++face) {
      const std::vector<double> all = to_host(flux[face]);
      const std::size_t columns = flux[face].extent(1);
      for (std::size_t i = 0; i < all.size(); ++i)
        values[face_group_axis(space) == 0 ? i / columns : i % columns].push_back(all[i]);
    }
    rate = space.inflow(flux);
  } else {
    const Array2<double> density =
        space.layout.scalar_flux(solver.sources.density_of_some({part}, time));
    const std::vector<double> all = to_host(density);
    const std::vector<double> volumes = to_host(space.volumes);
    for (int g = 0; g < space.layout.groups(); ++g) {
      values[g].resize(space.layout.cells());
      for (std::int64_t n = 0; n < space.layout.cells(); ++n)
        values[g][n] = volumes[n] * all[g * space.layout.stride() + n];
    }
    rate = space.integral(density);
  }
  for (const std::vector<double>& row : values) sums.push_back(std::reduce(row.begin(), row.end()));
  space.communicator.sum(sums);
}

std::optional<std::vector<double>> SourceShape::factors_for(const SourceShape& other,
                                                            const Communicator& ranks) const {
  constexpr double most_misfit = 0.01;
  std::vector<double> factors;
  std::vector<double> norms(2);  // of the misfit, and of the values
  for (std::size_t g = 0; g < sums.size(); ++g) {
    if (sums[g] == 0 && other.sums[g] != 0) return std::nullopt;
    factors.push_back(sums[g] == 0 ? 0 : other.sums[g] / sums[g]);
    for (std::size_t i = 0; i < values[g].size(); ++i) {
      norms[0] += std::abs(other.values[g][i] - factors.back() * values[g][i]);
      norms[1] += std::abs(other.values[g][i]);
    }
  }
  ranks.sum(norms);
  if (norms[0] > most_misfit * norms[1]) return std::nullopt;
  return factors;
}

TracedSource::TracedSource(const Solver& solver, SourceShape shape, const Footprint& footprint,
                           double rays)
    : solver_(&solver),
      shape_(std::move(shape)),
      reach_(footprint.furthest()),
      history_(solver.model.groups) {
  const Discretisation& space = solver.space;
  const std::vector<double> scales = times_to_fly(solver.model, 2 * space.mesh_width);
  // In a plane, the polar angle spreads the arrivals more than the source's width does.
  const std::vector<double> spreads = times_to_fly(
      solver.model, space.dimensions == 2 ? unbounded : 2 * footprint.least_angle(reach_) * reach_);
  std::vector<double> counts(solver.model.sources.size() + 1);
  counts[shape_.part] = rays;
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
    damped[k] = solver.sources.rays_at(shape_.instant, total)->uncollided_flux(counts);
    cells[k] = element_mean_flux(space, damped[k].moments);
    for (int face = 0; face < 6; ++face) faces[face][k] = damped[k].leakage[face];
  }
  steady_ = damped[0];
  steady_.swept_source = {};
  to_cells_ = FlightTimes(cells, /*group_axis=*/0, scales, spreads);
  longest_flight_ = to_cells_.longest();
  for (int face = 0; face < 6; ++face) {
    to_faces_[face] = FlightTimes(faces[face], face_group_axis(space), scales, spreads);
    longest_flight_ = std::max(longest_flight_, to_faces_[face].longest());
  }
  longest_flight_ = space.communicator.max(longest_flight_);
}

void TracedSource::emit(const SourceTime& time, const std::optional<std::vector<double>>& factors) {
  // Before its first step, a run's history says that nothing was emitted.
  const std::vector<double> none(solver_->model.groups);
  if (history_.steps() == 0) history_.set_from(-unbounded, none);
  history_.set_from(time.end > time.start ? time.start : -unbounded, factors.value_or(none));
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
  return {reach_, space.integral(space.layout.scalar_flux(steady_.moments)) / shape_.rate};
}

}  // namespace quintet::transport
