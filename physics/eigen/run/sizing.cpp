#include "physics/eigen/run/sizing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "physics/eigen/apply/costs.hpp"
#include "physics/eigen/matrix/stored.hpp"
#include "physics/eigen/solvers/workers.hpp"

namespace quintet::eigen {
namespace {

/// Beyond this no machine holds the vectors, and only they are counted.
constexpr double largest_dimension = 1e12;

double operator_bytes(const PairBasis& basis) {
  double elements = 0;
  for (const PairBasis::Channel& channel : basis.channels()) {
    elements += static_cast<double>(channel.pairs.size() * channel.pairs.size());
  }
  return sizeof(double) * elements;
}

}  // namespace

std::vector<Basis> bases_in_use(const NuclearInputs& inputs) {
  std::vector<Basis> bases;
  for (const Target& target : inputs.targets) bases.push_back(target.basis);
  for (const Target& target : inputs.targets) {
    if (!target.has_fixed_spin)
      bases.push_back(inputs.census.basis(target.basis.two_m + 2, target.basis.parity));
  }
  return bases;
}

Sizing::Sizing(const NuclearInputs& inputs, int ranks, double available) {
  const Target& largest = inputs.largest_target();
  const double dimension = largest.basis.dimension;
  const Method method = inputs.solver.method;
  estimate.sizes = {{"dimension", dimension}, {"states", 1.0 * inputs.count}};
  if (dimension > largest_dimension) {
    estimate.bytes_per_rank = sizeof(double) * dimension * inputs.count / ranks;
    return;
  }

  const Distribution distribution(static_cast<std::int64_t>(dimension), ranks, 0);
  const std::vector<int> force_ranks = inputs.forces.ranks();
  const Costs costs(inputs.census, largest.basis, force_ranks);
  const Configurations configurations(inputs.census, bases_in_use(inputs));
  double vectors = 0;
  double kept = 0;
  for (const Target& target : inputs.targets) {
    const Distribution own(static_cast<std::int64_t>(target.basis.dimension), ranks, 0);
    vectors = std::max(vectors, kept + solver_bytes(method, target.count, own));
    kept += sizeof(double) * static_cast<double>(own.length) * target.count;
  }
  // J, T and the centre of mass are measured by a factorised product either way, once the solver's
  // vectors are gone.
  const double product = costs.window_bytes(ranks) + costs.job_bytes / ranks +
                         costs.scratch_bytes * worker_count() + costs.group_matrix_bytes;
  const double shared =
      4 * operator_bytes(inputs.forces.pair_basis()) + std::max(vectors, 2 * kept + product);
  const double factorised = shared + configurations.bytes(force_ranks.back()) + product;
  const double stored = shared + configurations.bytes(force_ranks.front()) +
                        costs.elements * sizeof(Element<float>) / ranks +
                        StoredMatrix<float>::work_bytes(distribution, method == Method::lobpcg);

  const double applies = 60.0 + 20 * largest.count;
  const double per_vector = method == Method::lobpcg ? 0.3 : 1;
  // The host builds the matrix, which takes longer than all of a GPU's products.
  const bool is_quicker =
      device_is_host && costs.build_seconds + applies * per_vector * costs.stored_seconds <
                            applies * costs.factorised_seconds;
  is_stored = std::max(stored, factorised) < 0.7 * available ? is_quicker : stored < factorised;
  if (inputs.apply != Apply::automatic) is_stored = inputs.apply == Apply::stored;
  if (is_stored) estimate.sizes.push_back({"stored elements", std::round(costs.elements)});
  estimate.bytes_per_rank = is_stored ? stored : factorised;
  estimate.replicated_bytes =
      costs.window_bytes(std::numeric_limits<double>::infinity()) +
      configurations.bytes(is_stored ? force_ranks.front() : force_ranks.back());
}

}  // namespace quintet::eigen
