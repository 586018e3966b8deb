#include "physics/pic/run/run.hpp"

#include <fmt/format.h>

#include <cmath>

#include "physics/pic/diagnostics/failure.hpp"
#include "physics/pic/diagnostics/gauss.hpp"
#include "physics/pic/diagnostics/totals.hpp"
#include "physics/pic/run/checkpoint.hpp"
#include "physics/pic/run/energy_watch.hpp"
#include "physics/pic/run/histograms.hpp"
#include "physics/pic/run/output.hpp"
#include "physics/pic/run/summary.hpp"
#include "physics/pic/stepper.hpp"

namespace quintet::pic {
namespace {

/// The PIC package as the run loop sees it. It owns the plasma and its stepper, and provides the
/// diagnostics, the output and the checkpoints.
class Run final : public Package {
 public:
  Run(const RunContext& run_context, Options options)
      : run_context_(run_context),
        options_(std::move(options)),
        loader_(options_),
        plasma_(std::make_unique<Plasma>(
            options_, run_context.communicator,
            loads_of(options_, loader_.expected_counts(run_context.communicator)))),
        stepper_(std::make_unique<Stepper>(*plasma_, loader_, run_context.log)),
        histograms_(options_, run_context.continuation) {
    stepper_->start();
    if (!run_context.continuation.is_restart()) stepper_->start_self_fields();
    count_energy();
    if (!budget_.is_finite())
      throw InputError(
          fmt::format("at the start, {}; check the units in the deck", describe_failure(*plasma_)));
    state_.first_energy = budget_.total();
    gauss_.evaluate(*plasma_);
    histograms_.record(*make_counter(*plasma_, 0), 0);
  }

  double propose_step(const Clock& /*now*/) override { return options_.frame.time_step; }

  void advance(const Clock& now, double dt) override {
    const Stepper::StepEnergies energies = stepper_->advance(now.steps, now.time, dt, state_.lag);
    state_.steps = now.steps + 1;
    state_.time = now.time + dt;
    state_.lag = dt / 2;  // the leapfrog leaves the momenta at the middle of the step
    state_.particle_steps += budget_.particles;
    if (has_kinetics())
      state_.radiated += options_.frame.energy_unit() * plasma_->ranks().sum(energies.radiated);
    budget_ = EnergyBudget(*plasma_, energies.kinetic);
    if (!budget_.is_finite())
      throw SolveError(
          describe_failure(*plasma_) +
          "; check the units in the deck, and that the step resolves the plasma period");
    watch_.check(*plasma_, budget_, state_.time, energies.injected);

    const TimeOptions& time = options_.model->time.value();
    const bool is_last =
        state_.steps == time.steps || state_.time + 1e-6 * dt >= time.end.value_or(unbounded);
    if (is_last || state_.steps % options_.gauss_interval == 0) {
      gauss_.evaluate(*plasma_);
      state_.largest_gauss_error = std::max(state_.largest_gauss_error, gauss_.error);
    }
    histograms_.record(*make_counter(*plasma_, state_.time), state_.time);
    if (!is_last && state_.steps % options_.balance_interval == 0 && stepper_->balance()) {
      ++state_.rebalances;
      gauss_.forget_mesh();
    }
  }

  [[nodiscard]] Status status() const override { return Status::running; }
  [[nodiscard]] Progress progress() const override {
    return {.text = fmt::format("{:.3g} particles", budget_.particles)};
  }

  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override {
    std::vector<HistoryColumn> columns;
    for (const auto& [column, value] : history()) columns.push_back(column);
    return columns;
  }
  std::vector<double> history_row() override {
    std::vector<double> row;
    for (const auto& [column, value] : history()) row.push_back(value);
    return row;
  }

  std::vector<Field> fields() override {
    return fields_among(names_of_fields(declare_fields(options_)));
  }
  std::vector<Field> fields_among(const std::vector<std::string>& names) override {
    return output_fields(*plasma_, names, run_context_.decomposition.local(), state_.lag,
                         Placement::staggered);
  }
  std::vector<Field> centred_fields(const std::vector<std::string>& names) override {
    return output_fields(*plasma_, names, run_context_.decomposition.local(), state_.lag,
                         Placement::centred);
  }
  [[nodiscard]] Vector3 mesh_shift() const override { return plasma_->frame.window_displacement(); }
  std::vector<ParticleSet> particles(const ParticleSelection& wanted) override {
    return output_particles(*plasma_, wanted, state_.time, state_.lag);
  }

  Results results(double solve_seconds) override {
    Results all = summarise(*plasma_, state_, budget_, solve_seconds);
    all.idle_inputs = stepper_->idle_inputs();
    histograms_.report(*make_counter(*plasma_, state_.time), state_.time, all);
    return all;
  }

  void save(CheckpointWriter& checkpoint) override {
    save_plasma(*plasma_, checkpoint);
    histograms_.save(checkpoint);
    checkpoint.write_integer("pic.steps", state_.steps);
    checkpoint.write_integer("pic.rebalances", state_.rebalances);
    for (const auto& [name, value] : saved_reals()) checkpoint.write_real(name, *value);
  }

  void restore(const CheckpointReader& checkpoint) override {
    // The old plasma is freed first, so that two are never in memory at once.
    stepper_.reset();
    gauss_.forget_mesh();
    plasma_.reset();
    plasma_ = restore_plasma(options_, run_context_.communicator, checkpoint);
    stepper_ = std::make_unique<Stepper>(*plasma_, loader_, run_context_.log);
    histograms_.restore(checkpoint);
    state_.steps = checkpoint.read_integer("pic.steps");
    state_.rebalances = checkpoint.read_integer("pic.rebalances");
    for (const auto& [name, value] : saved_reals()) *value = checkpoint.read_real(name);
    gauss_.largest_charge *= std::pow(step_ratio(options_, checkpoint), 2);
    count_energy();
    histograms_.record(*make_counter(*plasma_, state_.time), state_.time);
  }

 private:
  void count_energy() {
    std::vector<double> kinetic(options_.species.size());
    for (int i = 0; i < plasma_->species_count(); ++i)
      kinetic[i] = sum_species(*plasma_, i).kinetic_energy;
    budget_ = EnergyBudget(*plasma_, kinetic);
    watch_ = EnergyWatch(*plasma_, budget_, state_.time);
  }

  [[nodiscard]] bool has_kinetics() const {
    return std::ranges::any_of(options_.species,
                               [](const Species& species) { return species.kinetics.has_value(); });
  }

  [[nodiscard]] std::vector<std::pair<HistoryColumn, double>> history() const {
    std::vector<std::pair<HistoryColumn, double>> all{
        {{"electric_energy"}, budget_.electric}, {{"magnetic_energy"}, budget_.magnetic},
        {{"kinetic_energy"}, budget_.kinetic},   {{"gauss_error"}, gauss_.error},
        {{"total_energy"}, budget_.total()},     {{"particles"}, budget_.particles}};
    if (std::ranges::any_of(options_.species,
                            [](const Species& species) { return species.atom.has_value(); })) {
      all.push_back({{"internal_energy"}, budget_.internal});
    }
    if (has_kinetics()) all.push_back({{"radiated_energy"}, state_.radiated});
    for (std::size_t i = 0; i < options_.species.size(); ++i) {
      const Species& species = options_.species[i];
      all.push_back({{.name = species.name + "_kinetic_energy",
                      .plotted = options_.species.size() > 1 || species.is_test},
                     budget_.species[i].kinetic_energy});
      if (species.atom)
        all.push_back({{species.name + "_mean_charge"}, budget_.species[i].mean_charge});
    }
    return all;
  }

  std::vector<std::pair<const char*, double*>> saved_reals() {
    return {{"pic.time", &state_.time},
            {"pic.lag", &state_.lag},
            {"pic.particle_steps", &state_.particle_steps},
            {"pic.radiated", &state_.radiated},
            {"pic.first_energy", &state_.first_energy},
            {"pic.largest_gauss_error", &state_.largest_gauss_error},
            {"pic.gauss_error", &gauss_.error},
            {"pic.largest_charge", &gauss_.largest_charge}};
  }

  RunContext run_context_;
  Options options_;
  Loader loader_;
  std::unique_ptr<Plasma> plasma_;
  std::unique_ptr<Stepper> stepper_;
  Histograms histograms_;
  GaussLawCheck gauss_;
  RunProgress state_;
  EnergyBudget budget_;
  EnergyWatch watch_;
};

}  // namespace

std::unique_ptr<Package> make_run(const RunContext& run_context, Options options) {
  return std::make_unique<Run>(run_context, std::move(options));
}

}  // namespace quintet::pic
