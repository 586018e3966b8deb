// The life of an MHD run: its initial mesh and state, the operator-split step, and regridding.

#include "physics/mhd/run/run.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "core/machine.hpp"
#include "core/runtime.hpp"
#include "physics/mhd/formula_inputs.hpp"
#include "physics/mhd/run/coupling.hpp"
#include "physics/mhd/run/memory.hpp"

namespace quintet::mhd {
namespace {

/// An initial Diagnostics::div_b above this is more likely a mistake in the deck than a
/// discontinuity.
constexpr double suspect_divergence = 0.05;

}  // namespace

Run::Run(const RunContext& run_context, Options options)
    : run_context_(run_context),
      options_(std::move(options)),
      memory_(memory_of_rank(run_context.communicator).bytes),
      refinement_(options_, run_context.model.blocks, run_context.model.grid),
      flow_(options_, run_context.model.grid, refinement_.first_tree(), run_context.communicator),
      stepper_(std::make_unique<Stepper>(options_, flow_)),
      balance_(options_, run_context.model.blocks.is_adaptive()),
      heating_cooling_(options_),
      source_terms_(options_),
      tallies_(options_, run_context.model) {
  for (const std::string& note : options_.notes) run_context.log.note(note);
  set_initial_state();
  const Gas& gas = options_.gas;
  default_floors_.density = default_density_floor * min_input(flow_, gas, variable::density);
  if (!gas.is_isothermal())
    default_floors_.pressure =
        default_pressure_floor * min_input(flow_, gas, FormulaInputs::pressure);
  set_floors();
  update_diagnostics(0);
  initial_ = latest_;
  // A restarted run takes no step from the initial state.
  if (run_context.continuation.is_restart()) return;

  balance_.start(flow_);
  if (initial_.div_b > suspect_divergence) {
    run_context.log.warn(
        fmt::format("the initial field is far from solenoidal (div B dx / B is {:.2g}); "
                    "give it as mhd.initial.vector_potential",
                    initial_.div_b));
  }
  require_first_step({});
}

void Run::set_floors() {
  floors_.density = options_.density_floor.value_or(default_floors_.density);
  if (!options_.gas.is_isothermal())
    floors_.pressure = options_.pressure_floor.value_or(default_floors_.pressure);
}

void Run::require_first_step(const Clock& now) {
  try {
    static_cast<void>(propose_step(now));
  } catch (const SolveError& error) {
    throw InputError(run_context_.model.time.value().where, error.what());
  }
}

void Run::require_memory_for(const BlockTree& tree) const {
  if (refined_mesh() == nullptr) return;
  if (const std::string shortage = memory_shortage(tree); !shortage.empty())
    run_context_.model.blocks.refine->fail(shortage);
}

void Run::set_initial_state() {
  const auto write = [&] {
    write_initial_state(options_, flow_.mesh(), flow_.state());
    flow_.scalars().add_state(flow_.mesh(), flow_.state());
  };
  write();
  // Each new level is filled from the expressions, and may reveal features that the coarser level
  // missed.
  while (std::optional<BlockTree> tree =
             refinement_.next_tree(flow_, /*time=*/0, /*may_coarsen=*/false)) {
    require_memory_for(*tree);
    change_tree(std::move(*tree), /*keep_state=*/false);
    write();
  }
}

std::string Run::memory_shortage(const BlockTree& tree) const {
  const double need = bytes_per_block(options_, /*is_refined=*/true) *
                      std::ceil(1.0 * tree.size() / run_context_.communicator.size());
  if (need <= memory_) return {};
  return fmt::format(
      "refinement calls for {} blocks, or {:.3g} GB on each rank, but only {:.3g} GB "
      "is available; use more nodes, fewer levels or a higher threshold",
      tree.size(), need / 1e9, memory_ / 1e9);
}

void Run::change_tree(BlockTree tree, bool keep_state) {
  stepper_.reset();
  whole_grid_.reset();
  flow_.change_tree(std::move(tree), keep_state);
  stepper_ = std::make_unique<Stepper>(options_, flow_);
}

void Run::update_diagnostics(double dt) {
  latest_ = compute_diagnostics(flow_, options_.gas, time_);
  tallies_.evaluate(flow_, time_, dt);
}

StepControl Run::step_control() {
  return {options_,
          run_context_.model.time.value(),
          flow_,
          flow_.gravity(),
          heating_cooling_,
          run_context_.log,
          time_,
          latest_.max_crossing_rate};
}

double Run::propose_step(const Clock& now) {
  return step_control().length(now.steps);
}

double Run::step_with_added_sound_speed(double speed) const {
  const double width = mesh().describe({mesh().tree().finest_level()}).least_width;
  return options_.cfl / std::hypot(latest_.max_crossing_rate, speed / width);
}

void Run::heat_and_cool(double time, double duration) {
  source_terms_.sample_heating_and_cooling(flow_, time + duration / 2);
  heating_cooling_.advance(flow_, floors_, time, duration);
}

void Run::update(double dt) {
  // Strang splitting: half a step of heating and cooling on each side of the flow's step. Heating
  // raises the sound speed, so a fixed step is checked again after the first half.
  heat_and_cool(time_, dt / 2);
  if (const StepControl control = step_control();
      control.is_fixed() && !options_.heating_cooling.empty()) {
    control.check_fixed(dt, compute_diagnostics(flow_, options_.gas, time_).max_crossing_rate);
  }
  const double middle = time_ + dt / 2;
  update_flow(dt);
  heat_and_cool(middle, dt / 2);
}

void Run::update_flow(double dt) {
  const BlockMesh& mesh = flow_.mesh();
  // The cleaning waves are as fast as the step allows on the finest level (docs/mhd-methods.md,
  // eq. 8).
  const double cleaning_speed =
      latest_.max_crossing_rate * mesh.describe({mesh.tree().finest_level()}).least_width;
  for (const double part : {0.0, 0.5, 1.0}) source_terms_.sample_gravity(flow_, time_ + part * dt);
  // Where gravity sets the step, gas at rest may turn cold within it.
  const bool has_cold_gas =
      latest_.has_cold_gas || flow_.gravity().rate() > latest_.max_crossing_rate;
  balance_.drop_if_disturbed(flow_);
  step_fixes_ = stepper_->step(time_, dt, cleaning_speed, floors_, has_cold_gas, balance_.terms());
  time_ += dt;
  fixes_.add(step_fixes_);
  cell_updates_ += mesh.total_cells();
}

bool Run::finish_step(const Clock& now, double dt) {
  // The step itself is complete, so an error here is kept for history_row() to throw, after the
  // clock has counted the step.
  bool is_new = false;
  try {
    is_new = (now.steps + 1) % run_context_.model.blocks.interval == 0 && regrid();
    update_diagnostics(dt);
  } catch (const SolveError&) {
    deferred_error_ = std::current_exception();
  } catch (const InputError&) {
    deferred_error_ = std::current_exception();
  }
  return is_new;
}

bool Run::regrid() {
  std::optional<BlockTree> tree = refinement_.next_tree(flow_, time_, /*may_coarsen=*/true);
  if (!tree) return false;
  if (const std::string shortage = memory_shortage(*tree); !shortage.empty())
    throw SolveError(shortage);
  std::optional<PressureRemap> pressures;
  if (latest_.has_cold_gas) pressures.emplace(flow_, options_.gas);
  change_tree(std::move(*tree), /*keep_state=*/true);
  if (pressures) fixes_.add(pressures->apply(flow_, time_));
  balance_.follow_regrid(flow_);
  return true;
}

void Run::sample_velocity_and_field(const PaddedArray& motion) {
  write_velocity_and_field(flow_, time_, motion);
}

void Run::add_sources(const ExternalSources& sources) {
  add_external_sources(sources, options_.gas, flow_);
}

const BlockMesh* Run::refined_mesh() const {
  return run_context_.model.blocks.levels > 0 ? &flow_.mesh() : nullptr;
}

}  // namespace quintet::mhd
