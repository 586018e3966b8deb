#include "physics/transport/run/memory.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/machine.hpp"
#include "physics/common/open_faces.hpp"
#include "physics/common/tally_memory.hpp"
#include "physics/transport/convergence_monitor.hpp"
#include "physics/transport/estimate/comparisons.hpp"
#include "physics/transport/method.hpp"
#include "physics/transport/precursors.hpp"
#include "physics/transport/rays/source_angle.hpp"
#include "physics/transport/state_layout.hpp"
#include "physics/transport/stepping/step_control.hpp"

namespace quintet::transport {
namespace {

/// Returns the leakage of the fundamental diffusion mode for each collision, B^2 / (3 Sigma^2),
/// from a box of the mesh's size that has this total cross section.
double leakage_per_collision(const Model& model, double total) {
  constexpr double extrapolation = 0.71;  // mean free paths beyond each open face
  double leakage = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const int open = open_face_count(model, axis);
    if (!model.grid.active[axis] || open == 0 || model.elements) continue;
    const double width = model.grid.edges[axis].back() - model.grid.edges[axis].front();
    // A mirror doubles the width.
    leakage += std::pow(std::numbers::pi / (2 * (total * width / open + extrapolation)), 2) / 3;
  }
  return leakage;
}

/// Predicts the factor by which a step of GMRES without acceleration cuts the error, from the
/// largest scattering ratio. It is 1 where that is unknown, as with fission or lagged faces.
double expected_convergence_factor(const Model& model, const MethodSize& size) {
  if (size.lagged > 0 || std::ranges::any_of(model.materials, &Material::is_fissile)) return 1;
  double ratio = -1;
  for (const Material& material : model.materials) {
    for (int group = 0; group < model.groups; ++group) {
      const double total = material.total[group];
      if (total <= 0) continue;
      ratio = std::max(ratio, total_of(material.scatter[0][group]) / total /
                                  (1 + leakage_per_collision(model, total)));
    }
  }
  // A coupling may leave the cross sections empty until the run.
  if (ratio < 0) return 1;
  // This is the Chebyshev bound for eigenvalues between 1 - ratio and 1.
  const double root = std::sqrt(std::max(0.0, 1 - ratio));
  return (1 - root) / (1 + root);
}

/// Returns the number of Krylov vectors that a solve fills. On a CPU the others take no memory,
/// though they count against a limit on the address space.
double krylov_vectors_used(const Options& options, double convergence_factor) {
  const double all = options.krylov_vectors;
  if (!device_is_host || convergence_factor >= 1 || std::isfinite(process_memory())) return all;
  return std::min(all, std::log(options.tolerance) / std::log(convergence_factor));
}

}  // namespace

/// `values`, and the members of MethodSize that are added to it, count doubles.
Estimate estimate_size(const Model& model, const Options& given,
                       const Decomposition& decomposition) {
  Options options = given;
  options.first_collision = given.first_collision || may_choose_first_collision(model, given);
  const Index3& ranks = decomposition.ranks();
  const MethodSize size = model.elements
                              ? element_method_size(model, options, ranks[0] * ranks[1] * ranks[2])
                              : grid_method_size(model, options, decomposition);
  const double groups = model.groups;
  const double factor = expected_convergence_factor(model, size);
  // The state and its residual, and a pair of vectors for each step that GMRES or Anderson keeps.
  const double vectors =
      2 + (options.source_iteration ? 0 : 2 * krylov_vectors_used(options, factor));
  // The groups, with their padding.
  const double rows = StateLayout::rows_of(model.groups, static_cast<int>(size.moments));
  double values = vectors * (size.cells * rows * size.moments + size.lagged) + size.sweep;
  // Per cell and group: the moments of the source and, with a first-collision source, also those
  // of the uncollided flux and of its collisions; and an allowance of 6 for other arrays, such as
  // the output fields. Per cell: an allowance of 14 for the mixtures and the sources.
  values += size.cells * (groups * (size.moments * (options.first_collision ? 3 : 1) + 6) + 14);
  // The diffusion matrices are built only once a step leaves too much of the error.
  if (options.diffusion_acceleration && factor > ConvergenceMonitor::break_even)
    values += size.diffusion;
  if (options.mode == Mode::transient) {
    const auto families = static_cast<double>(Precursors::families(model.materials).size());
    // Each family of delayed-neutron precursors has a density and a birth rate in every cell.
    values += size.angular + 2 * families * size.cells;
    // A traced source has its times of flight, and six more copies while they are fitted.
    if (options.first_collision) values += 14 * groups * size.cells;
    if (StepControl::is_wanted(model)) values += StepControl::flux_copies * groups * size.cells;
  }
  values += tally_scorer_bytes(model, size.cells, size.cells / size.global_cells) / sizeof(double);
  // The set-up has freed its memory before the solve allocates any, so only the greater counts.
  values = std::max(values, size.set_up);
  return {.sizes = {{"groups", groups},
                    {"directions", size.directions},
                    {"moments", size.moments},
                    {"unknowns", groups * size.directions * size.global_cells}},
          .bytes_per_rank = values * sizeof(double),
          .replicated_bytes = 2 * tally_value_count(model) * sizeof(double),
          .root_bytes = std::max(0.0, size.set_up + size.whole_mesh - values) * sizeof(double)};
}

double even_share_of_bytes(const Model& model, const Options& options, int ranks) {
  const Decomposition whole(model.grid, Split::none, /*ranks=*/1, /*rank=*/0);
  return estimate_size(model, options, whole).bytes_per_rank / ranks;
}

/// The run frees its Krylov vectors, and then holds one companion at a time.
Estimate estimate_size_with_companions(const Model& model, const Options& options,
                                       const Decomposition& decomposition) {
  Estimate size = estimate_size(model, options, decomposition);
  if (!estimates_error(model, options)) return size;
  Options without_vectors = options;
  without_vectors.source_iteration = true;
  const Comparisons plan(model, options, /*has_mixed_elements=*/false);
  // Each solve has a list of the results, and each result has three errors.
  const double lists =
      static_cast<double>(plan.solves.size() + 3) * tally_value_count(model) * sizeof(double);
  const double kept = estimate_size(model, without_vectors, decomposition).bytes_per_rank + lists;
  size.replicated_bytes += lists;
  const auto [nx, ny, nz] = decomposition.ranks();
  // A companion that does not fit is left out, so the run needs no more than its own memory.
  for (int solve = 1; solve < std::ssize(plan.solves); ++solve) {
    auto [other, its_options] = plan.problem(solve, model, options);
    its_options.automatic_first_collision = false;  // a companion takes the run's uncollided flux
    const double bytes = kept + even_share_of_bytes(other, its_options, nx * ny * nz);
    size.unused_bytes += std::max(0.0, bytes - size.bytes_per_rank);
    size.bytes_per_rank = std::max(size.bytes_per_rank, bytes);
  }
  return size;
}

}  // namespace quintet::transport
