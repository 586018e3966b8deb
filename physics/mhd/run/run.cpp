// The life of an MHD run: its initial mesh and state, the operator-split step, regridding, and its
// history, results and checkpoints.

#include "physics/mhd/run/run.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "core/machine.hpp"
#include "core/runtime.hpp"
#include "physics/common/tally_restart.hpp"
#include "physics/mhd/formula_inputs.hpp"
#include "physics/mhd/run/checkpoint.hpp"
#include "physics/mhd/run/coupling.hpp"
#include "physics/mhd/run/fields.hpp"
#include "physics/mhd/run/memory.hpp"
#include "physics/mhd/run/recut.hpp"
#include "physics/mhd/run/summary.hpp"

namespace quintet::mhd {
namespace {

/// An initial Diagnostics::div_b above this is more likely a mistake in the deck than a
/// discontinuity.
constexpr double suspect_divergence = 0.05;

constexpr const char* scalar_survey_key = "mhd.scalar_survey";
constexpr const char* balance_key = "mhd.is_balanced";

}  // namespace

Run::Run(const RunContext& run_context, Options options)
    : run_context_(run_context),
      options_(std::move(options)),
      memory_(memory_of_rank(run_context.communicator).bytes),
      refinement_(options_, run_context.model.blocks, run_context.model.grid),
      flow_(options_, run_context.model.grid, refinement_.first_tree(), run_context.communicator),
      stepper_(std::make_unique<Stepper>(options_, flow_)),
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

  set_balance();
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

void Run::set_balance() {
  if (!run_context_.model.blocks.is_adaptive()) balance_ = HydrostaticBalance(options_, flow_);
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
  const BlockMesh& mesh = flow_.mesh();
  // The cleaning waves are as fast as the step allows on the finest level (docs/mhd-methods.md,
  // eq. 8).
  const double cleaning_speed =
      latest_.max_crossing_rate * mesh.describe({mesh.tree().finest_level()}).least_width;
  // Strang splitting: half a step of heating and cooling on each side of the flow's step. Heating
  // raises the sound speed, so a fixed step is checked again after the first half.
  heat_and_cool(time_, dt / 2);
  if (const StepControl control = step_control();
      control.is_fixed() && !options_.heating_cooling.empty()) {
    control.check_fixed(dt, compute_diagnostics(flow_, options_.gas, time_).max_crossing_rate);
  }
  for (const double part : {0.0, 0.5, 1.0}) source_terms_.sample_gravity(flow_, time_ + part * dt);
  // Where gravity sets the step, gas at rest may turn cold within it.
  const bool has_cold_gas =
      latest_.has_cold_gas || flow_.gravity().rate() > latest_.max_crossing_rate;
  balance_.drop_if_disturbed(flow_);
  step_fixes_ = stepper_->step(time_, dt, cleaning_speed, floors_, has_cold_gas, balance_.terms());
  heat_and_cool(time_ + dt / 2, dt / 2);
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
  if (pressures) fixes_.add(pressures->apply(flow_));
  return true;
}

Progress Run::progress() const {
  return {.text = refined_mesh() != nullptr ? fmt::format("{} blocks", flow_.mesh().tree().size())
                                            : ""};
}

std::vector<HistoryColumn> Run::history_columns() const {
  std::vector<HistoryColumn> columns{
      {"mass"},
      {"total_energy"},
      {"kinetic_energy"},
      {"magnetic_energy"},
      {"div_b"},
      {.name = "momentum_x", .plotted = false},
      {.name = "momentum_y", .plotted = false},
      {.name = "momentum_z", .plotted = false},
      {.name = "cells", .plotted = run_context_.model.blocks.is_adaptive()},
      {"fallback_cells"},
      {"floored_cells"},
      {"floor_mass"},
      {"floor_energy"}};
  if (Gravity::has_potential(options_)) columns.push_back({"gravitational_energy"});
  for (const std::string& name : tallies_.column_names()) columns.push_back({name});
  return columns;
}

std::vector<double> Run::history_row() {
  if (deferred_error_) std::rethrow_exception(deferred_error_);
  std::vector<double> row{latest_.mass,
                          latest_.total_energy,
                          latest_.kinetic_energy,
                          latest_.magnetic_energy,
                          latest_.div_b,
                          latest_.momentum[0],
                          latest_.momentum[1],
                          latest_.momentum[2],
                          static_cast<double>(flow_.mesh().total_cells()),
                          step_fixes_.fallback_cells,
                          step_fixes_.floored_cells,
                          fixes_.mass,
                          fixes_.energy};
  if (Gravity::has_potential(options_)) row.push_back(latest_.gravitational_energy);
  for (const double value : tallies_.column_values()) row.push_back(value);
  return row;
}

std::vector<Field> Run::fields() {
  if (refined_mesh() != nullptr) return output_fields(flow_, options_, nullptr);
  BoxGather own(mesh(), options_.gas.variables(), run_context_.decomposition.local());
  return output_fields(flow_, options_, &own);
}

std::vector<Field> Run::fields_among(const std::vector<std::string>& names) {
  std::vector<Field> all = fields();
  if (std::ranges::count(names, "temperature") > 0) all.push_back(temperature_field(all));
  return all;
}

std::vector<Field> Run::whole_fields() {
  if (!whole_grid_) whole_grid_.emplace(mesh(), options_.gas.variables(), mesh().grid().all());
  return output_fields(flow_, options_, &*whole_grid_);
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

Results Run::results(double solve_seconds) {
  if (fixes_.floored_cells > 0) {
    run_context_.log.warn(
        fmt::format("floors were needed; they added {:.2g} of the mass and {:.2g} of the energy",
                    fixes_.mass / latest_.mass,
                    options_.gas.is_isothermal() ? 0 : fixes_.energy / latest_.total_energy));
  }
  Results results = summarise({initial_, latest_, fixes_, cell_updates_, solve_seconds}, options_,
                              run_context_.model, flow_.mesh());
  results.idle_inputs = source_terms_.findings(heating_cooling_.has_acted());
  // A restart may have inherited the very blocks that its new condition asks for.
  const char* const key = mesh().tree().finest_level() == 0 ? "mesh.refine" : "";
  for (const std::string& warning : refinement_.idle_warnings())
    results.idle_inputs.push_back({key, warning});
  results.tallies = tallies_.results(time_);
  mark_late_tallies(results.tallies, run_context_.continuation, run_context_.log);
  return results;
}

void Run::save(CheckpointWriter& checkpoint) {
  save_flow(flow_, checkpoint);
  if (options_.gas.scalars > 0) checkpoint.write_list(scalar_survey_key, flow_.scalars().saved());
  if (balance_.terms().acts()) checkpoint.write_integer(balance_key, 1);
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

void Run::restore_flow(const CheckpointReader& checkpoint) {
  SavedBlocks saved = saved_blocks(options_, checkpoint);
  const bool has_new_refinement = run_context_.continuation.has_changed("mesh.refine");
  if (saved.cells == options_.block && !has_new_refinement) {
    require_memory_for(saved.tree);
    change_tree(std::move(saved.tree), /*keep_state=*/false);
    restore_state(flow_, checkpoint);
    return;
  }
  const BlockOptions& blocks = run_context_.model.blocks;
  BlockTree target = refinement_.first_tree();
  if (blocks.is_adaptive()) target = covering_tree(saved, options_, blocks.levels, target);
  require_memory_for(target);
  stepper_.reset();
  whole_grid_.reset();
  restore_recut(flow_, target, saved, checkpoint);
  stepper_ = std::make_unique<Stepper>(options_, flow_);
  if (!has_new_refinement) return;
  // The new criteria refine at once. Coarsening is left to the regular regrids.
  while (std::optional<BlockTree> tree =
             refinement_.next_tree(flow_, time_, /*may_coarsen=*/false)) {
    require_memory_for(*tree);
    change_tree(std::move(*tree), /*keep_state=*/true);
  }
}

void Run::restore(const CheckpointReader& checkpoint) {
  const Continuation& continuation = run_context_.continuation;
  time_ = checkpoint.read_real("mhd.time");
  const bool has_survey = checkpoint.has(scalar_survey_key);
  if (has_survey) flow_.scalars().restore(checkpoint.read_list(scalar_survey_key));
  restore_flow(checkpoint);
  if (!has_survey) flow_.scalars().add_state(flow_.mesh(), flow_.state());
  if (checkpoint.has(balance_key)) set_balance();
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
