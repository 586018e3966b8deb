#pragma once

#include <memory>
#include <vector>

#include "physics/coupling/member.hpp"
#include "physics/mc/guidance.hpp"
#include "physics/transport/options.hpp"

namespace quintet::coupling {

/// All that a run of [transport, mc] takes from its deck.
struct Guidance {
  std::shared_ptr<const Member> exact;  ///< Monte Carlo's deck and model
  mc::GuidedPlan monte_carlo;
  const Tally* aim = nullptr;
  Model model;  ///< for transport
  transport::Options options;
  std::vector<double> edges;  ///< of the groups, with continuous energy
  bool evens_errors = false;  ///< FW-CADIS, in place of CADIS
  int max_split = 0;
};

/// How the ranks share a solve. If its mesh cannot give each a cell, each makes all of it.
[[nodiscard]] int ranks_in_solve(const StructuredGrid& grid, Split split, int ranks);

/// Its steps are the sweeps of a forward solve, if that is needed, and of the adjoint solve, and
/// then the batches. `guidance` must outlive it.
[[nodiscard]] std::unique_ptr<Package> make_guided_run(const Setting& setting,
                                                       const Guidance& guidance);

}  // namespace quintet::coupling
