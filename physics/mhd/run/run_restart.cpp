// How an MHD run is saved, and continued under a deck that may have changed.

#include <utility>

#include "physics/mhd/run/checkpoint.hpp"
#include "physics/mhd/run/recut.hpp"
#include "physics/mhd/run/run.hpp"

namespace quintet::mhd {
namespace {

constexpr const char* scalar_survey_key = "mhd.scalar_survey";
constexpr const char* balance_key = "mhd.is_balanced";

}  // namespace

void Run::save(CheckpointWriter& checkpoint) {
  save_flow(flow_, checkpoint);
  if (options_.gas.scalars > 0) checkpoint.write_list(scalar_survey_key, flow_.scalars().saved());
  if (balance_.terms().acts()) checkpoint.write_integer(balance_key, 1);
  if (balance_.equilibrium().size() > 0)
    save_equilibrium(flow_, balance_.equilibrium(), checkpoint);
  tallies_.save(checkpoint);
  checkpoint.write_real("mhd.time", time_);
  checkpoint.write_integer("mhd.cell_updates", cell_updates_);
  checkpoint.write_list("mhd.repairs", std::array{fixes_.fallback_cells, fixes_.floored_cells,
                                                  fixes_.mass, fixes_.energy});
  for (const auto& [name, value] : initial_values()) checkpoint.write_real(name, *value);
}

std::vector<std::pair<const char*, double*>> Run::initial_values() {
  return {{"mhd.initial.mass", &initial_.mass},
          {"mhd.initial.momentum_x", &initial_.momentum[0]},
          {"mhd.initial.momentum_y", &initial_.momentum[1]},
          {"mhd.initial.momentum_z", &initial_.momentum[2]},
          {"mhd.initial.total_energy", &initial_.total_energy},
          {"mhd.initial.kinetic_energy", &initial_.kinetic_energy},
          {"mhd.initial.magnetic_energy", &initial_.magnetic_energy},
          {"mhd.initial.gravitational_energy", &initial_.gravitational_energy},
          {"mhd.initial.div_b", &initial_.div_b},
          {"mhd.initial.density_floor", &default_floors_.density},
          {"mhd.initial.pressure_floor", &default_floors_.pressure}};
}

bool Run::restore_flow(const CheckpointReader& checkpoint) {
  SavedBlocks saved = saved_blocks(options_, checkpoint);
  const bool has_new_refinement = run_context_.continuation.has_changed("mesh.refine");
  if (saved.cells == options_.block && !has_new_refinement) {
    require_memory_for(saved.tree);
    change_tree(std::move(saved.tree), /*keep_state=*/false);
    restore_state(flow_, checkpoint);
    return true;
  }
  const BlockOptions& blocks = run_context_.model.blocks;
  BlockTree target = refinement_.first_tree();
  if (blocks.is_adaptive()) target = covering_tree(saved, options_, blocks.levels, target);
  require_memory_for(target);
  stepper_.reset();
  whole_grid_.reset();
  restore_recut(flow_, target, saved, checkpoint);
  stepper_ = std::make_unique<Stepper>(options_, flow_);
  if (!has_new_refinement) return false;
  // The new criteria refine at once. Coarsening is left to the regular regrids.
  while (std::optional<BlockTree> tree =
             refinement_.next_tree(flow_, time_, /*may_coarsen=*/false)) {
    require_memory_for(*tree);
    change_tree(std::move(*tree), /*keep_state=*/true);
  }
  return false;
}

void Run::restore(const CheckpointReader& checkpoint) {
  const Continuation& continuation = run_context_.continuation;
  time_ = checkpoint.read_real("mhd.time");
  const bool has_survey = checkpoint.has(scalar_survey_key);
  if (has_survey) flow_.scalars().restore(checkpoint.read_list(scalar_survey_key));
  const bool has_same_blocks = restore_flow(checkpoint);
  if (!has_survey) flow_.scalars().add_state(flow_.mesh(), flow_.state());
  if (checkpoint.has(balance_key))
    balance_.resume(flow_,
                    has_same_blocks ? saved_equilibrium(flow_, checkpoint) : Array1<double>());
  tallies_.restore(checkpoint, continuation);
  for (const auto& [name, value] : initial_values()) {
    if (checkpoint.has(name)) *value = checkpoint.read_real(name);
  }
  set_floors();
  cell_updates_ = checkpoint.read_integer("mhd.cell_updates");
  const std::vector<double> fixes = checkpoint.read_list("mhd.repairs");
  fixes_ = {fixes.at(0), fixes.at(1), fixes.at(2), fixes.at(3)};
  update_diagnostics(0);
  if (continuation.has_changed("time.step"))
    require_first_step({continuation.changes.back().step, time_});
}

}  // namespace quintet::mhd
