#include "physics/imc/run/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "core/interruption.hpp"
#include "physics/common/results.hpp"
#include "physics/common/tally_restart.hpp"
#include "physics/imc/run/companions.hpp"
#include "physics/imc/run/step_control.hpp"
#include "physics/imc/run/tallies.hpp"
#include "physics/imc/subcells/grading.hpp"

namespace quintet::imc {
namespace {

/// Unless the deck gives a step, a run takes at least this many.
constexpr double min_steps = 100;
/// A run fails if it ends with more than this share of the material's energy in unresolved cells.
constexpr double max_unresolved_share = 0.2;

std::string method_text(const StructuredGrid& grid, const Options& options) {
  std::string mesh =
      fmt::format("{}D {}", grid.dimensions(), grid.is_cylindrical ? "cylindrical" : "Cartesian");
  if (grid.dimensions() == 0) mesh = "an infinite medium";
  return fmt::format("implicit Monte Carlo in {}, {}; {:.3g} photons a step, tracked by {}{}{}",
                     mesh,
                     options.groups() > 1 ? fmt::format("{} groups", options.groups()) : "gray",
                     static_cast<double>(options.photons),
                     options.loop.tracking == Tracking::event ? "event" : "history",
                     options.source_tilting ? ", tilted emission" : "",
                     options.random_walk ? ", random walk in thick cells" : "");
}

ResultTable balance_table(const EnergyBalance& balance, const std::string& unit) {
  const auto text = [](double value) { return fmt::format("{:.6g}", value); };
  return {fmt::format("Energy ({})", unit),
          {"", "at the start", "at the end"},
          {{"material", text(balance.initial_material_energy), text(balance.material)},
           {"radiation", text(balance.initial_radiation_energy), text(balance.radiation)},
           {"from sources", "", text(balance.supplied)},
           {"leaked", "", text(balance.leaked)}}};
}

std::string edges_key(const std::string& prefix, int axis) {
  return fmt::format("{}subcell_edges_{}", prefix, axis);
}

/// Connects the Solver to the run loop: it takes the steps and provides
/// the tallies, fields, history, results and checkpoints.
class Run final : public RunInGas {
 public:
  Run(const RunContext& run_context, std::shared_ptr<const Inputs> inputs, const CellPieces& pieces)
      : run_context_(run_context),
        inputs_(std::move(inputs)),
        tallies_(run_context.model, inputs_->tallies, pieces) {
    make_solver(run_context.model, pieces);
    if (!inputs_->options.is_moving) cut_cells();
    record(/*dt=*/0);
  }

  void start_in(const GasState& gas) override {
    const auto start = [&] {
      solver_->start_in(for_solver(gas));
      make_control();
    };
    start();
    cut_cells();
    if (subcells_) start();
    record(/*dt=*/0);
  }
  void set_gas(const GasState& gas) override { solver_->set_gas(for_solver(gas)); }
  void set_heated_gas(const GasState& gas, double dt) override {
    solver_->set_heated_gas(for_solver(gas), dt);
  }
  [[nodiscard]] Array2<const double> gains() const override {
    const Array2<const double> own = solver_->motion().gains();
    return subcells_ ? subcells_->mean_gains(own, solver_->material_state().view()) : own;
  }
  [[nodiscard]] double radiation_energy() const override { return solver_->balance().radiation; }
  [[nodiscard]] double radiation_sound_speed() const override {
    return imc::radiation_sound_speed(quantities().materials, quantities().radiation);
  }

  bool needs_trial(const Clock& now, double dt) override { return control_->needs_trial(now, dt); }
  void try_steps(const Clock& now, double dt) override { control_->try_steps(now, dt); }

  /// The deck's steps stay those of the run loop, and advance() divides them where it must. A gas
  /// has to take every step that the radiation takes.
  double propose_step(const Clock& now) override {
    if (inputs_->options.is_moving) return control_->limit();
    const TimeOptions& time = run_context_.model.time.value();
    return time.step ? time.step->length(now.steps)
                     : std::min(control_->limit(), time.end.value() / min_steps);
  }

  void advance(const Clock& now, double dt) override {
    const StepControl::State control = control_->state();
    const RunCounts counts = solver_->counts();
    const double time = time_;
    double left = dt;
    try {
      while (left > 0) left -= advance_part(now, dt, left);
    } catch (const Interrupted&) {
      if (left < dt) rewind();
      control_->set_state(control);
      solver_->set_counts(counts);
      time_ = time;
      record(/*dt=*/0);
      throw;
    }
    steps_ = now.steps + 1;
  }

  [[nodiscard]] Status status() const override {
    const TimeOptions& time = run_context_.model.time.value();
    const bool is_over =
        (time.end && time_ >= *time.end * (1 - 1e-9)) || (time.steps && steps_ >= *time.steps);
    return is_over && inputs_->options.subcells && unresolved_share() > max_unresolved_share
               ? Status::not_converged
               : Status::running;
  }

  [[nodiscard]] Progress progress() const override {
    if (status() == Status::not_converged)
      return {.text = fmt::format("{:.0f}% of the heat is in surface cells that are too thick, and "
                                  "take too much. Make curved or slanted surfaces follow the mesh, "
                                  "refine it there, or give more imc.photons, which allow more "
                                  "subcells; imc.subcells: false accepts the mesh as it is",
                                  100 * unresolved_share())};
    return {.text =
                fmt::format("hottest {:.4g} keV, census {}", hottest(), solver_->counts().census)};
  }

  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override {
    std::vector<HistoryColumn> columns;
    for (std::string& name : tallies_.column_names()) columns.push_back({std::move(name)});
    columns.insert(columns.end(), {{"material_energy"},
                                   {"radiation_energy"},
                                   {"max_temperature"},
                                   {.name = "census", .describes_step = true},
                                   {.name = "source_energy", .plotted = false},
                                   {.name = "leaked_energy", .plotted = false},
                                   {.name = "energy_error", .plotted = false}});
    return columns;
  }

  std::vector<double> history_row() override {
    const EnergyBalance& balance = solver_->balance();
    std::vector<double> row;
    tallies_.append_columns(row);
    row.insert(row.end(), {balance.material, balance.radiation, hottest(),
                           static_cast<double>(solver_->counts().census), balance.supplied,
                           balance.leaked, balance.error()});
    return row;
  }

  std::vector<Field> fields() override {
    return make_fields(quantities(), run_context_.model, run_context_.decomposition.local());
  }

  Results results(double solve_seconds) override {
    const EnergyBalance& balance = solver_->balance();
    const RunCounts& counts = solver_->counts();
    const StructuredGrid& grid = run_context_.model.grid;
    Results results{.headlines = {{"Hottest material", fmt::format("{:.4g} keV", hottest())},
                                  {"Energy error", fmt::format("{:.2g}", balance.error())}},
                    .tallies = tallies_.results(time_),
                    .method = method_text(grid, inputs_->options),
                    .tables = {balance_table(balance, unit_of_tally({}, grid, "erg/cm3"))}};
    if (companions_) companions_->add_sigmas(results.tallies, time_);
    if (inputs_->options.has_companions && results.tallies.front().sigma.empty())
      results.method += "; error bars need imc.replicas";
    mark_late_tallies(results.tallies, run_context_.continuation, run_context_.log);
    results.values = {{"segments", counts.segments},
                      {"energy_error", balance.error()},
                      {"material_energy", balance.material},
                      {"radiation_energy", balance.radiation},
                      {"source_energy", balance.supplied},
                      {"leaked_energy", balance.leaked},
                      {"max_temperature", hottest()},
                      {"histories", counts.histories},
                      {"largest_census", counts.largest_census},
                      {"subcells", solver_->material_state().cell_count()},
                      {"unresolved_heat", unresolved_share()},
                      {"extra_steps", control_->extra_steps()},
                      {"overheated_steps", control_->overheating().steps()}};
    if (solve_seconds > 0)
      results.performance["segments_per_second"] =
          static_cast<double>(counts.segments) / solve_seconds;
    results.idle_inputs = solver_->sources().watch().findings(run_context_.communicator);
    return results;
  }

  void save(CheckpointWriter& checkpoint) override {
    checkpoint.write_real(prefix_ + "time", time_);
    checkpoint.write_real(prefix_ + "steps", static_cast<double>(steps_));
    for (int axis = 0; axis < 3 && subcells_; ++axis)
      checkpoint.write_list(edges_key(prefix_, axis), subcells_->model().grid.edges[axis]);
    solver_->save(checkpoint, prefix_);
    control_->save(checkpoint, prefix_);
    tallies_.save(checkpoint, prefix_);
    if (companions_) companions_->save(checkpoint, prefix_);
  }

  void restore(const CheckpointReader& checkpoint) override {
    time_ = checkpoint.read_real(prefix_ + "time");
    if (checkpoint.has(prefix_ + "steps"))
      steps_ = static_cast<std::int64_t>(checkpoint.read_real(prefix_ + "steps"));
    // The subcells are those of the checkpoint, whatever the restart has changed.
    StructuredGrid grid = run_context_.model.grid;
    for (int axis = 0; axis < 3 && checkpoint.has(edges_key(prefix_, axis)); ++axis)
      grid.edges[axis] = checkpoint.read_list(edges_key(prefix_, axis));
    use_grid(grid);
    solver_->restore(checkpoint, prefix_);
    control_->restore(checkpoint, prefix_);
    tallies_.restore(checkpoint, prefix_, run_context_.continuation);
    if (companions_) companions_->restore(checkpoint, prefix_, run_context_.continuation, time_);
    record(/*dt=*/0);
  }

 private:
  /// Takes the next part of a step of `dt` from `now`, of which `left` remains. Returns its length.
  double advance_part(const Clock& now, double dt, double left) {
    const double start = now.time + (dt - left);
    const double part = control_->advance({now.steps, start}, left, left == dt);
    // A divided step may be given up in any part, unless a gas has taken it already.
    const bool holds_start = left == dt && part < left && !inputs_->options.is_moving;
    if (holds_start) {
      solver_->hold_step_start();
      tallies_.hold();
    }
    if (companions_)
      companions_->advance({now.steps + control_->extra_steps(), start}, part, holds_start);
    time_ = now.time + (dt - (left - part));
    record(part);
    return part;
  }

  /// Returns to the start of a divided step.
  void rewind() {
    solver_->rewind();
    tallies_.rewind();
    if (companions_) companions_->rewind();
  }

  void make_solver(const Model& model, const CellPieces& pieces) {
    const auto& [unused, decomposition, ranks, log, continuation] = run_context_;
    solver_context_.emplace(RunContext{model, decomposition, ranks, log, continuation});
    const Options& options = subcells_ ? subcells_->options() : inputs_->options;
    solver_ = std::make_unique<Solver>(*solver_context_, options, pieces);
    make_control();
    if (Companions::are_possible(options, pieces.cells()))
      companions_.emplace(*solver_context_, options, pieces, run_context_.model, inputs_->tallies,
                          subcells_.get());
  }

  void make_control() {
    control_ = std::make_unique<StepControl>(solver_context_.value(), *solver_, subcells_.get());
  }

  /// Starts the solver anew on the deck's grid or on one of subcells, unless it has that grid.
  void use_grid(const StructuredGrid& grid) {
    if (grid.edges == solver_context_.value().model.grid.edges) return;
    companions_.reset();
    solver_.reset();
    const bool is_cut = grid.edges != run_context_.model.grid.edges;
    subcells_ =
        is_cut ? std::make_unique<Subcells>(run_context_.model, inputs_->options, grid) : nullptr;
    const Model& model = is_cut ? subcells_->model() : run_context_.model;
    make_solver(model, compute_volume_fractions(model.geometry, grid, grid.all()));
  }

  void cut_cells() {
    if (!inputs_->options.subcells) return;
    use_grid(
        cut_thick_cells(run_context_, inputs_->options, *solver_, control_->overheating().bound()));
  }

  [[nodiscard]] GasState for_solver(const GasState& gas) const {
    return subcells_ ? subcells_->spread(gas, solver_->material_state().view()) : gas;
  }

  /// Brings quantities() and the tallies up to date, after a step of `dt`.
  void record(double dt) {
    if (subcells_) subcells_->collect({solver_->material_state().view(), solver_->radiation()});
    tallies_.accumulate(quantities(), time_, dt);
  }

  /// The state of the deck's cells.
  [[nodiscard]] CellQuantities quantities() const {
    if (subcells_) return subcells_->quantities();
    return {solver_->material_state().view(), solver_->radiation()};
  }
  [[nodiscard]] double unresolved_share() const {
    const double energy = solver_->balance().material;
    return energy > 0 ? std::clamp(control_->unresolved_heat() / energy, 0., 1.) : 0;
  }
  [[nodiscard]] double hottest() const { return hottest_material(quantities().materials); }

  RunContext run_context_;
  std::shared_ptr<const Inputs> inputs_;
  /// What its names in a checkpoint start with.
  std::string prefix_ = inputs_->options.replica == 0
                            ? "imc."
                            : fmt::format("imc.replica_{}.", inputs_->options.replica);
  std::unique_ptr<Subcells> subcells_;        ///< null unless cells are cut
  std::optional<RunContext> solver_context_;  ///< has the model on the solver's grid
  std::unique_ptr<Solver> solver_;
  std::unique_ptr<StepControl> control_;
  std::optional<Companions> companions_;
  Tallies tallies_;
  double time_ = 0;         ///< the end of the last step, in s
  std::int64_t steps_ = 0;  ///< the run loop's steps, or zero until this has taken one
};

}  // namespace

std::unique_ptr<Package> make_run(const RunContext& run_context,
                                  std::shared_ptr<const Inputs> inputs) {
  const Model& model = run_context.model;
  return std::make_unique<Run>(
      run_context, std::move(inputs),
      compute_volume_fractions(model.geometry, model.grid, model.grid.all()));
}

}  // namespace quintet::imc
