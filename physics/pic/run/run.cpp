#include "physics/pic/run/run.hpp"

#include <fmt/format.h>

#include "physics/pic/measure/failure.hpp"
#include "physics/pic/measure/gauss.hpp"
#include "physics/pic/measure/totals.hpp"
#include "physics/pic/run/archive.hpp"
#include "physics/pic/run/histograms.hpp"
#include "physics/pic/run/publish.hpp"
#include "physics/pic/run/summary.hpp"
#include "physics/pic/stepper.hpp"

namespace quintet::pic {
namespace {

class Run final : public Package {
 public:
  Run(const Setting& setting, Options options)
      : setting_(setting),
        options_(std::move(options)),
        loader_(options_),
        plasma_(std::make_unique<Plasma>(
            options_, setting.communicator,
            loads_of(options_, loader_.expected_counts(setting.communicator)))),
        stepper_(std::make_unique<Stepper>(*plasma_, loader_, setting.log)),
        histograms_(options_) {
    stepper_->start();
    count_energy();
    if (!ledger_.is_finite())
      throw InputError(
          fmt::format("at the start, {}; check the units in the deck", name_failure(*plasma_)));
    record_.first_energy = ledger_.total();
    gauss_.measure(*plasma_);
    histograms_.record(*counter_of(*plasma_, 0), 0);
  }

  double propose_step(const Clock& /*now*/) override { return options_.frame.step; }

  void advance(const Clock& now, double dt) override {
    const Stepper::Outcome outcome = stepper_->advance(now.steps, now.time, dt, record_.lag);
    record_.steps = now.steps + 1;
    record_.time = now.time + dt;
    record_.lag = dt / 2;
    record_.particle_steps += ledger_.particles;
    if (has_kinetics())
      record_.radiated += options_.frame.energy_unit() * plasma_->ranks().sum(outcome.radiated);
    ledger_ = Ledger(*plasma_, outcome.kinetic);
    if (!ledger_.is_finite())
      throw SolveError(
          name_failure(*plasma_) +
          "; check the units in the deck, and that the step resolves the plasma period");

    const TimeOptions& time = options_.model->time.value();
    const bool is_last =
        record_.steps == time.steps || record_.time + 1e-6 * dt >= time.end.value_or(unbounded);
    if (is_last || record_.steps % options_.gauss_interval == 0) {
      gauss_.measure(*plasma_);
      record_.largest_gauss_error = std::max(record_.largest_gauss_error, gauss_.error);
    }
    histograms_.record(*counter_of(*plasma_, record_.time), record_.time);
    if (!is_last && record_.steps % options_.balance_interval == 0 && stepper_->balance()) {
      ++record_.rebalances;
      gauss_.forget_mesh();
    }
  }

  [[nodiscard]] Status status() const override { return Status::running; }
  [[nodiscard]] Progress progress() const override {
    return {.text = fmt::format("{:.3g} particles", ledger_.particles)};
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

  std::vector<Field> fields() override { return fields_among(field_names(options_)); }
  std::vector<Field> fields_among(const std::vector<std::string>& names) override {
    return publish_fields(*plasma_, names, setting_.decomposition.local(), record_.lag);
  }
  [[nodiscard]] Vector3 mesh_shift() const override { return plasma_->frame.travel(); }
  std::vector<ParticleSet> particles(const ParticleSelection& wanted) override {
    return publish_particles(*plasma_, wanted, record_.time, record_.lag);
  }

  Results results(double solve_seconds) override {
    Results all = summarise(*plasma_, record_, ledger_, solve_seconds);
    histograms_.report(*counter_of(*plasma_, record_.time), record_.time, all);
    return all;
  }

  void save(CheckpointWriter& checkpoint) override {
    save_plasma(*plasma_, checkpoint);
    histograms_.save(checkpoint);
    checkpoint.write_integer("pic.steps", record_.steps);
    checkpoint.write_integer("pic.rebalances", record_.rebalances);
    for (const auto& [name, value] : saved_reals()) checkpoint.write_real(name, *value);
  }

  void restore(const CheckpointReader& checkpoint) override {
    stepper_.reset();
    gauss_.forget_mesh();
    plasma_.reset();
    plasma_ = restore_plasma(options_, setting_.communicator, checkpoint);
    stepper_ = std::make_unique<Stepper>(*plasma_, loader_, setting_.log);
    histograms_.restore(checkpoint);
    record_.steps = checkpoint.read_integer("pic.steps");
    record_.rebalances = checkpoint.read_integer("pic.rebalances");
    for (const auto& [name, value] : saved_reals()) *value = checkpoint.read_real(name);
    count_energy();
  }

 private:
  void count_energy() {
    std::vector<double> kinetic(options_.species.size());
    for (int i = 0; i < plasma_->species_count(); ++i)
      kinetic[i] = take_census(*plasma_, i).kinetic_energy;
    ledger_ = Ledger(*plasma_, kinetic);
  }

  [[nodiscard]] bool has_kinetics() const {
    return std::ranges::any_of(options_.species,
                               [](const Species& species) { return species.kinetics.has_value(); });
  }

  [[nodiscard]] std::vector<std::pair<HistoryColumn, double>> history() const {
    std::vector<std::pair<HistoryColumn, double>> all{
        {{"electric_energy"}, ledger_.electric}, {{"magnetic_energy"}, ledger_.magnetic},
        {{"kinetic_energy"}, ledger_.kinetic},   {{"gauss_error"}, gauss_.error},
        {{"total_energy"}, ledger_.total()},     {{"particles"}, ledger_.particles}};
    if (std::ranges::any_of(options_.species,
                            [](const Species& species) { return species.atom.has_value(); })) {
      all.push_back({{"internal_energy"}, ledger_.internal});
    }
    if (has_kinetics()) all.push_back({{"radiated_energy"}, record_.radiated});
    for (std::size_t i = 0; i < options_.species.size(); ++i) {
      const Species& species = options_.species[i];
      all.push_back({{.name = species.name + "_kinetic_energy",
                      .plotted = options_.species.size() > 1 || species.is_test},
                     ledger_.species[i].kinetic_energy});
      if (species.atom)
        all.push_back({{species.name + "_mean_charge"}, ledger_.species[i].mean_charge});
    }
    return all;
  }

  std::vector<std::pair<const char*, double*>> saved_reals() {
    return {{"pic.time", &record_.time},
            {"pic.lag", &record_.lag},
            {"pic.particle_steps", &record_.particle_steps},
            {"pic.radiated", &record_.radiated},
            {"pic.first_energy", &record_.first_energy},
            {"pic.largest_gauss_error", &record_.largest_gauss_error},
            {"pic.gauss_error", &gauss_.error},
            {"pic.largest_charge", &gauss_.largest_charge}};
  }

  Setting setting_;
  Options options_;
  Loader loader_;
  std::unique_ptr<Plasma> plasma_;
  std::unique_ptr<Stepper> stepper_;
  Histograms histograms_;
  GaussWatch gauss_;
  Record record_;
  Ledger ledger_;
};

}  // namespace

std::unique_ptr<Package> make_run(const Setting& setting, Options options) {
  return std::make_unique<Run>(setting, std::move(options));
}

}  // namespace quintet::pic
