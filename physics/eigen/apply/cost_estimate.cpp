// A term of a force (pp, pn, ...) removes a group of nucleons from a basis state and leaves the
// spectators; a channel is the groups that it mixes (force_term.hpp).

#include "physics/eigen/apply/cost_estimate.hpp"

#include <algorithm>

#include "physics/eigen/apply/element_count.hpp"
#include "physics/eigen/apply/factorised.hpp"
#include "physics/eigen/apply/jobs.hpp"
#include "physics/eigen/apply/kernel_choice.hpp"

namespace quintet::eigen {

CostEstimate::CostEstimate(const SectorTable& sector_table, const Basis& basis,
                           const std::vector<int>& particle_ranks)
    : dimension(basis.dimension), has_limits(!sector_table.space().limits.empty()) {
  for (const int particle_rank : particle_ranks) {
    for (const ForceTerm& term : ForceTerm::all(sector_table, basis, particle_rank)) {
      for (const ForceTerm::Channel& channel : term.channels()) {
        const auto size = static_cast<double>(channel.size);
        channel_matrix_bytes += sizeof(float) * size * size;
      }
      for (const ForceTerm::SpectatorBlock& spectator_block : term.spectator_blocks()) {
        // The BlockJumps are built on the host and then copied, so they count twice.
        job_bytes += sizeof(Job) + 2.0 * sizeof(BlockJumps) * spectator_block.block_count;
      }
      const KernelChoice kernels(sector_table, term);
      const int outer = kernels.lane_work.empty() ? proton : kernels.outer;
      fetched +=
          basis.dimension * binomial(sector_table.space().active[outer], term.removed()[outer]);
      min_import += kernels.min_entries;
      factorised_seconds += 1e-9 * kernels.cost;  // from nanoseconds
      scratch_bytes = std::max(scratch_bytes, kernels.scratch_bytes);
    }
  }
  // A force of higher particle rank connects all the pairs that a lower one does.
  elements = estimate_elements(sector_table, basis, std::ranges::max(particle_ranks));
  // A run is the consecutive basis states that share a proton determinant.
  double state_runs = 0;
  for (const BasisBlock& block : basis.blocks) {
    state_runs += static_cast<double>(sector_table.size(block, proton));
    min_import +=
        static_cast<double>(sector_table.size(block, proton) + sector_table.size(block, neutron));
  }
  const double width = basis.dimension / state_runs;
  // The model allows 50 ns to evaluate an element, 1 ns to screen a pair of runs or a pair of
  // states within a run, and 1.2 ns to apply an element.
  build_seconds = 50e-9 * elements + 1e-9 * state_runs * (state_runs + width * width);
  stored_seconds = 1.2e-9 * elements;
}

/// Equal shares of the work do not import equally, so the largest is allowed three times the mean.
/// In a truncated space they are so uneven that the only safe bound is the whole vector.
double CostEstimate::import_entries(double ranks) const {
  return has_limits ? dimension : std::min(dimension, 3 * fetched / ranks + min_import);
}

double CostEstimate::import_bytes(double ranks) const {
  // What a rank imports from itself, 1 / ranks of the whole, needs no message.
  const double exported = std::min(dimension, fetched / ranks);
  return FactorisedOperator::work_bytes(dimension, import_entries(ranks),
                                        (import_entries(ranks) + exported) * (1 - 1 / ranks));
}

}  // namespace quintet::eigen
