#pragma once

#include <exception>
#include <memory>
#include <optional>

#include "mesh/blocks/remap.hpp"
#include "physics/mhd/diagnostics.hpp"
#include "physics/mhd/fluid.hpp"
#include "physics/mhd/heating_cooling.hpp"
#include "physics/mhd/refinement_criteria.hpp"
#include "physics/mhd/run/step_control.hpp"
#include "physics/mhd/source_term_watch.hpp"
#include "physics/mhd/step/hydrostatic_balance.hpp"
#include "physics/mhd/step/stepper.hpp"
#include "physics/mhd/tallies.hpp"

namespace quintet::mhd {

/// One MHD simulation, as the run loop and the couplings drive it. It owns the flow, and orders the
/// time steps, regrids, diagnostics, output and checkpoints.
class Run : public Fluid {
 public:
  Run(const RunContext& run_context, Options options);

  double propose_step(const Clock& now) override;
  void update(double dt) override;
  void update_flow(double dt) override;
  void heat_and_cool(double time, double duration) override;
  bool finish_step(const Clock& now, double dt) override;
  [[nodiscard]] const BlockMesh& mesh() const override { return flow_.mesh(); }
  [[nodiscard]] double step_with_added_sound_speed(double speed) const override;
  [[nodiscard]] double total_energy() const override { return latest_.total_energy; }
  std::vector<Field> whole_fields() override;
  void sample_velocity_and_field(const PaddedArray& motion) override;
  void add_sources(const ExternalSources& sources) override;
  [[nodiscard]] Status status() const override { return Status::running; }
  [[nodiscard]] Progress progress() const override;
  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override;
  std::vector<double> history_row() override;
  std::vector<Field> fields() override;
  std::vector<Field> fields_among(const std::vector<std::string>& names) override;
  [[nodiscard]] const BlockMesh* refined_mesh() const override;
  Results results(double solve_seconds) override;
  void save(CheckpointWriter& checkpoint) override;
  void restore(const CheckpointReader& checkpoint) override;

 private:
  void set_initial_state();
  void set_floors();
  /// If not even the first step is acceptable, the deck is at fault, so this throws InputError.
  void require_first_step(const Clock& now);
  /// Throws InputError if the ranks have too little memory for a refined tree.
  void require_memory_for(const BlockTree& tree) const;
  /// What the run keeps of its initial state, by its name in a checkpoint. It is saved, since a
  /// restart with other refinement would find other values.
  [[nodiscard]] std::vector<std::pair<const char*, double*>> initial_values();
  /// Reads the saved state onto the blocks that the deck now asks for, and returns whether they are
  /// the saved ones.
  bool restore_flow(const CheckpointReader& checkpoint);
  /// A message that says why the ranks have too little memory for a tree; empty if they have
  /// enough.
  [[nodiscard]] std::string memory_shortage(const BlockTree& tree) const;
  void change_tree(BlockTree tree, bool keep_state);
  /// Recomputes the diagnostics and the tallies from the state, `dt` after their last update.
  void update_diagnostics(double dt);
  /// Returns whether the mesh has changed.
  bool regrid();
  [[nodiscard]] StepControl step_control();

  RunContext run_context_;
  Options options_;
  double memory_;  ///< the bytes available to this rank
  RefinementCriteria refinement_;
  Flow flow_;
  std::unique_ptr<Stepper> stepper_;
  HydrostaticBalance balance_;
  HeatingCooling heating_cooling_;
  SourceTermWatch source_terms_;
  Tallies tallies_;
  Floors floors_;
  Floors default_floors_;                ///< from the initial state
  std::optional<BoxGather> whole_grid_;  ///< made when a coupling first asks

  double time_ = 0;  ///< the sum of the steps, which may differ from the clock by its rounding
  Diagnostics initial_;
  Diagnostics latest_;
  PositivityFixes step_fixes_;  ///< in the last step
  PositivityFixes fixes_;       ///< since the start
  std::int64_t cell_updates_ = 0;
  /// An error in the regrid or the diagnostics that follow a completed step. history_row() rethrows
  /// it, once the clock has counted that step.
  std::exception_ptr deferred_error_;
};

}  // namespace quintet::mhd
