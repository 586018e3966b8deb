#pragma once

#include <memory>
#include <vector>

#include "physics/coupling/package_deck.hpp"
#include "physics/mc/cadis_plan.hpp"
#include "physics/transport/options.hpp"

// The run of [transport, mc]: Monte Carlo with weight windows from CADIS or FW-CADIS
// (docs/coupling-methods.md, eqs. 1 to 3).
namespace quintet::coupling {

/// The checked input of a CADIS or FW-CADIS run.
struct CadisInputs {
  std::shared_ptr<const PackageDeck> mc_input;  ///< Monte Carlo's deck and model
  mc::CadisPlan monte_carlo;
  const Tally* target = nullptr;  ///< the tally whose variance is to be reduced
  Model model;                    ///< the discrete-ordinates problem, from adjoint_model()
  transport::Options options;     ///< for the discrete-ordinates solves
  std::vector<double> edges;      ///< ascending group edges in eV; empty if the deck is multigroup
  bool is_fw_cadis = false;       ///< if false, the method is CADIS
  int max_split = 0;              ///< the most particles that one split may make
};

/// Returns the number of ranks over which a discrete-ordinates solve is partitioned. That is all of
/// them, or 1 if the mesh has too few cells, in which case every rank repeats the whole solve.
[[nodiscard]] int ranks_in_solve(const StructuredGrid& grid, Split split, int ranks);

/// Makes a run whose steps are the sweeps of the forward solve (for FW-CADIS only), then the sweeps
/// of the adjoint solve, and then the Monte Carlo batches. `inputs` must outlive the run.
[[nodiscard]] std::unique_ptr<Package> make_cadis_run(const RunContext& run_context,
                                                      const CadisInputs& inputs);

/// The key of a coupled deck that names the tally to optimise, or null if there is none.
[[nodiscard]] const deck::Value* target_name(const deck::Value& deck);

}  // namespace quintet::coupling
