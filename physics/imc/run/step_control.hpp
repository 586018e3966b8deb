#pragma once

#include "physics/imc/run/overheating.hpp"

namespace quintet::imc {

/// Chooses the solver's steps (docs/imc-methods.md, "Step control"). A step that overheats a cell
/// is undone and taken again, shorter. The steps then follow the heating, until they are as long as
/// the deck's again. If the deck gives no step, they always do.
class StepControl {
 public:
  /// What the choice of later steps depends on, besides the solver.
  struct State {
    Overheating overheating;
    double limit = unbounded;
    double power = 0;  ///< of all sources in the last step, in erg/s
    std::int64_t extra_steps = 0;
    double unresolved_heat = 0;
  };

  /// The arguments must outlive this. `subcells` is null unless the solver has them.
  StepControl(const RunContext& run_context, Solver& solver, const Subcells* subcells);

  /// The longest step that the heating allows, in s; it may be infinite.
  [[nodiscard]] double limit() const { return state_.limit; }

  /// Collective. Advances the solver by `span`, or by an equal part of it, and returns by how much.
  /// `now.steps` counts the run loop's steps, and `is_first_part` says whether this one starts
  /// here. If it throws Interrupted, the solver is as it was, and the caller must reset state().
  double advance(const Clock& now, double span, bool is_first_part);

  /// Whether the last step says nothing of one from `now`, because there has been none or because
  /// the sources become much stronger.
  [[nodiscard]] bool needs_trial(const Clock& now, double dt);
  /// Collective. Lowers limit() until a step of at most `dt` passes, and undoes that step.
  void try_steps(const Clock& now, double dt);

  [[nodiscard]] const Overheating& overheating() const { return state_.overheating; }
  /// The sum of imc::unresolved_heat() over the kept steps, in erg.
  [[nodiscard]] double unresolved_heat() const { return state_.unresolved_heat; }
  /// The steps that the solver has taken beyond those of the run loop, undone ones included.
  [[nodiscard]] std::int64_t extra_steps() const { return state_.extra_steps; }

  [[nodiscard]] const State& state() const { return state_; }
  void set_state(const State& state) { state_ = state; }

  void save(CheckpointWriter& checkpoint, const std::string& prefix) const;
  void restore(const CheckpointReader& checkpoint, const std::string& prefix);

 private:
  /// A step that the solver has taken, and that is not yet recorded.
  struct Attempt {
    double dt = 0;
    StepHeating heating;
    double power = 0;   ///< of all sources, in erg/s
    double change = 0;  ///< the fastest change of temperature, over that aimed at
    double gain = 0;    ///< the change of the material's total energy, over that energy
  };

  [[nodiscard]] bool resolves_sources(const Clock& now, double dt) const;
  [[nodiscard]] Attempt attempt(const Clock& now, double dt, bool may_interrupt);
  /// Repeats attempt() with shorter steps until one passes.
  [[nodiscard]] Attempt find_step(const Clock& now, double span, bool may_interrupt);
  void update_limit(const Attempt& kept, const Clock& now);

  const RunContext& run_context_;
  const TimeOptions& time_;
  Solver& solver_;
  State state_;
};

}  // namespace quintet::imc
