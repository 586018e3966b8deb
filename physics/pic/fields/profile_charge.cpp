#include "physics/pic/fields/profile_charge.hpp"

#include <algorithm>

namespace quintet::pic {
namespace {

std::vector<Expression> densities_of(const Options& options, const std::vector<int>& species) {
  std::vector<Expression> densities;
  for (const int i : species) {
    const Profile& profile = options.species[i].profile;
    if (profile.per_cell > 0) densities.push_back(profile.expressions.values[Profile::density]);
  }
  return densities;
}

/// The largest density of a species in the domain, once that has moved by `shift` cells.
double largest_density(const Options& options, const Profile& profile, int shift) {
  SolverFrame frame = options.frame;
  frame.window_shift = shift;
  double largest = 0;
  for (int n = 0; n < scan_points; ++n) {
    largest = std::max(largest, profile.expressions.values[Profile::density](
                                    scan_point(frame, n, /*at_cell_centre=*/true)));
  }
  return largest;
}

/// The mean charge of a layer beyond the mesh, weighted by the hat that peaks at its centre.
KOKKOS_INLINE_FUNCTION double mean_over_layer(const ProfileCharge& profile,
                                              const SolverFrame& frame,
                                              const PoissonLayerPoint& layer) {
  // A wide layer is far away, so it needs no more samples than this.
  constexpr int samples = 96;
  const int axis = frame.window_axis;
  const int centre = layer.point[axis];
  const int stride = math::max(1, (layer.above + layer.below) / samples);
  double sum = 0;
  double weights = 0;
  for (int offset = -layer.below; offset < layer.above; offset += stride) {
    const double weight = 1 - 1.0 * offset / (offset < 0 ? -layer.below : layer.above);
    Index3 node = layer.point;
    node[axis] = centre + offset;
    sum += weight * profile.at_node(frame, node, /*time=*/0);
    weights += weight;
  }
  return sum / weights;
}

}  // namespace

ProfileCharge::ProfileCharge(const Options& options, const std::vector<int>& species, double sign)
    : is_periodic(options.roots.periodic),
      densities("pic::densities", densities_of(options, species)) {
  std::vector<double> signed_charges;
  std::vector<double> inflows;
  for (const int i : species) {
    const Species& own = options.species[i];
    if (own.profile.per_cell == 0) continue;
    signed_charges.push_back(sign * own.charge);
    inflows.push_back(own.profile.inflow_speed /
                      options.frame.cell_size[options.frame.window_axis]);
  }
  charges = to_device("pic::charges", signed_charges);
  speeds = to_device("pic::speeds", inflows);
  speed = inflows.front();
}

bool has_charge_ahead(const Options& options, const std::vector<int>& species) {
  // The path is sampled in at most this many places.
  constexpr int most_places = 32;
  const SolverFrame& frame = options.frame;
  const int along = frame.window_axis;
  const int length = frame.domain.extent(along);
  if (!options.window) return false;
  return std::ranges::any_of(species, [&](int i) {
    const Profile& profile = options.species[i].profile;
    if (profile.per_cell == 0) return false;
    const double path =
        std::clamp(options.window_travel() -
                       profile.inflow_speed * options.duration() / frame.cell_size[along],
                   0.0, 1e9);
    const double least = front_share * largest_density(options, profile, /*shift=*/0);
    const auto stride = static_cast<int>(std::max(1.0 * length, path / most_places));
    for (int shift = length; shift <= length + path; shift += stride) {
      if (largest_density(options, profile, shift) > least) return true;
    }
    return false;
  });
}

bool looks_ahead(const Options& options, const std::vector<int>& species) {
  const int along = options.frame.window_axis;
  return !is_periodic_across(options, along) &&
         options.frame.domain.extent(along) >= least_look_ahead &&
         options.pml_cells(along, 0) > 0 && options.pml_cells(along, 1) > 0 &&
         has_charge_ahead(options, species);
}

PoissonProblem continued_problem(const Options& options, const Vector3& velocity) {
  PoissonProblem problem = potential_problem(options, velocity);
  problem.faces[options.frame.window_axis].fill(PoissonFace::continued);
  return problem;
}

void solve_with_profile(const BlockMesh& mesh, const PoissonProblem& problem,
                        const ProfileCharge& profile, const SolverFrame& frame, bool with_domain,
                        const PaddedArray& array) {
  const Array1<BlockInfo>& blocks = mesh.device_blocks();
  for_each_cell(
      "pic::add_profile_charge", mesh, KOKKOS_LAMBDA(int block, const Index3& cell) {
        array(block, 0, cell) +=
            profile.at_node(frame, blocks(block).first + cell, /*time=*/0, with_domain);
      });
  PoissonSolver solver(mesh, array.layout, problem);
  const Array1<PoissonLayerPoint> layers = solver.layer_points();
  Kokkos::parallel_for(
      "pic::sample_layers", Range(0, layers.size()), KOKKOS_LAMBDA(std::int64_t i) {
        layers(i).source = mean_over_layer(profile, frame, layers(i));
      });
  solver.solve(array);
}

}  // namespace quintet::pic
