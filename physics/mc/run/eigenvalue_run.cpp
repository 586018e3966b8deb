#include "physics/mc/run/eigenvalue_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "core/constants.hpp"
#include "core/interruption.hpp"
#include "physics/mc/run/library_check.hpp"
#include "physics/mc/run/summary.hpp"
#include "physics/mc/tracking/cancellation.hpp"
#include "physics/mc/tracking/population.hpp"

namespace quintet::mc {
namespace {

/// The three estimators of k, in the order of the constants in `estimator`, which also index `k_`.
constexpr std::array estimator_names{"collision", "absorption", "track_length"};

/// A uniform mesh over the fissile regions, with about one cell for 20 particles, and from
/// about 2 to 32768 cells in all.
StructuredGrid default_entropy_mesh(const Box& bounds, std::int64_t particles) {
  int dimensions = 0;
  for (int axis = 0; axis < 3; ++axis) dimensions += bounds.width(axis) > 0 ? 1 : 0;
  const double wanted = std::clamp(static_cast<double>(particles) / 20, 2.0, 32768.0);
  const auto cells = static_cast<int>(std::ceil(std::pow(wanted, 1.0 / std::max(dimensions, 1))));
  return uniform_mesh(bounds, {cells, cells, cells});
}

}  // namespace

EigenvalueRun::EigenvalueRun(const RunContext& run_context, std::shared_ptr<Inputs> inputs)
    : SteadyRun(run_context, std::move(inputs)), source_(solver()) {
  Inputs& given = *solver().inputs;
  const Options& options = given.options;
  entropy_grid_ = make_tracking_grid(
      options.entropy_mesh.value_or(default_entropy_mesh(given.fissile_bounds, options.particles)),
      given.arena);
  given.arena.sync_to_device();
  solver().inactive_batches = source_.inactive();
  // The sources' rate does not matter here, since they only start the first batch.
  static_cast<void>(solver().prepare_steady_sources());
  if (!solver().model.sources.empty())
    solver().log.note("the sources only give the first batch its start");
}

GlobalTallies EigenvalueRun::track_generation(std::int64_t particles) {
  Solver& own = solver();
  // A batch that is soon over is not worth the copy of the sums that giving it up needs.
  constexpr double long_batch_seconds = 0.25;
  const bool is_long = batch_seconds_ > long_batch_seconds;
  if (is_long) families().hold();
  const Interruptible interruptible(is_long);
  sites_.resize(0);
  sites_.reserve(source_.bank().size());
  own.track(source_.bank(), sites_, source_.is_active());
  try {
    return own.end_batch(particles);
  } catch (const Interrupted&) {
    families().roll_back();
    throw;
  }
}

void EigenvalueRun::advance(const Clock& now, double /*dt*/) {
  const Kokkos::Timer timer;
  Solver& own = solver();
  const bool is_active = source_.is_active();
  require_loss();
  if (now.steps == 0) source_.start_from_guess();
  const std::int64_t particles = source_.bank().balance(own.ranks);
  if (particles == 0) throw SolveError("the fission source has died out; use more particles");

  // Dividing the yield by the last k keeps the fission bank near the size of the source.
  own.rules.yield_factor = now.steps == 0 ? 1 : 1 / std::max(k_[estimator::collision].back(), 1e-6);
  const GlobalTallies totals = track_generation(particles);
  if (std::ranges::count(own.inputs->is_signed, 1) > 0)
    cancel_negative_sites(sites_, cancelled_, own.inputs->fissile_bounds, own.ranks);
  const std::int64_t site_count = own.ranks.sum(sites_.size());
  if (site_count == 0) {
    throw SolveError(
        "no neutron caused a fission; use more particles, or start them nearer the fuel");
  }
  for (int i = 0; i < 3; ++i) k_[i].push_back(totals.estimator(i) / static_cast<double>(particles));
  entropy_.push_back(entropy(sites_, entropy_grid_, own.ranks));
  if (is_active) score_generation(totals, static_cast<double>(particles));
  source_.renew(
      sites_, site_count,
      static_cast<double>(site_count) / static_cast<double>(particles) / own.rules.yield_factor);
  own.inactive_batches = source_.inactive();
  batch_seconds_ = own.ranks.max(timer.seconds());
  if (is_active) active_seconds_ += batch_seconds_;
}

void EigenvalueRun::score_generation(const GlobalTallies& totals, double particles) {
  const std::optional<double>& power = solver().options.power;
  const double joules =
      totals.estimator(estimator::fission_energy) * fission_energy_unit * si::elementary_charge;
  if (power && joules == 0)
    throw SolveError("the fissions release no energy, so there is no power");
  weights_.push_back(source_.weight());
  add_to_combined(batches_done() - 1);
  // Tallies are scaled to the given power, or else are per source neutron.
  score_batch(totals, particles, power ? *power / joules : 1 / particles, source_.family_sizes(),
              source_.weight());
  active_histories_ += particles;
}

void EigenvalueRun::add_to_combined(int batch) {
  assert(batch >= 0 && batch < batches_done());
  combined_.add({k_[0][batch], k_[1][batch], k_[2][batch]}, weights_[batch - source_.inactive()]);
}

Mean EigenvalueRun::k() const {
  if (active_done() == 0) return {entropy_.empty() ? 0 : k_[estimator::collision].back()};
  const auto [mean, shares] = combined_.result();
  return correlated(mean, {shares[0], shares[1], shares[2]});
}

Mean EigenvalueRun::correlated(const Mean& mean, const FamilySums::Combination& combination) const {
  if (active_done() < 2) return mean;
  return {mean.value, std::max(mean.sigma, families().sigma(combination, active_done()))};
}

std::string EigenvalueRun::obstacle(bool is_last_batch) const {
  if (solver().options.has_fixed_batches) return {};
  return is_last_batch && source_.is_active() ? source_.drift() : source_.obstacle();
}

Progress EigenvalueRun::progress() const {
  Progress progress = SteadyRun::progress();
  progress.text = fmt::format("k {}{}{}{}", with_error(k()), active_done() > 0 ? "" : " (inactive)",
                              progress.text.empty() ? "" : ", ", progress.text);
  return progress;
}

std::vector<HistoryColumn> EigenvalueRun::history_columns() const {
  return {{.name = "k_eff"},
          {.name = "entropy"},
          {.name = "k_mean"},
          {.name = "k_mean_sigma", .plotted = false},
          {.name = "active", .plotted = false}};
}

std::vector<double> EigenvalueRun::history_row() {
  const Mean mean = k();
  return {k_[estimator::collision].back(), entropy_.back(), mean.value, mean.sigma,
          active_done() > 0 ? 1.0 : 0.0};
}

Mean EigenvalueRun::k_of(int estimator) const {
  std::vector<double> weighted(weights_.size());
  std::ranges::transform(std::span(k_[estimator]).last(weights_.size()), weights_, weighted.begin(),
                         std::multiplies());
  FamilySums::Combination alone{};
  alone.at(estimator) = 1;
  return correlated(ratio_of(weighted, weights_), alone);
}

void EigenvalueRun::add_generations(openmc::RunRecord& record) const {
  record.k_by_batch = k_;
  record.k_by_estimator = {k_of(0), k_of(1), k_of(2)};
  record.k = k();
  record.entropy = entropy_;
  record.active_seconds = active_seconds_;
}

void EigenvalueRun::report_estimators(Results& results) const {
  ResultTable table{"Estimators of k", {"", "mean"}};
  for (int i = 0; i < 3; ++i) {
    const Mean mean = k_of(i);
    results.values["k_estimators"][estimator_names.at(i)] = {{"mean", mean.value},
                                                             {"sigma", mean.sigma}};
    std::string label = estimator_names.at(i);
    std::ranges::replace(label, '_', ' ');
    table.rows.push_back({label, with_error(mean)});
  }
  table.rows.push_back({"combined", with_error(k())});
  if (active_done() > 1) results.tables.push_back(table);
}

void EigenvalueRun::report_convergence(Results& results) {
  const SourceConvergence& convergence = source_.convergence();
  const int inactive = batches_done() - active_done();
  results.values["entropy"] = mean_of(std::span(entropy_).last(active_done())).value;
  results.values["inactive_batches"] = inactive;
  if (solver().options.has_fixed_batches && !source_.drift().empty())
    solver().log.warn_for_now(source_.drift());
  if (convergence.is_resolved()) {
    results.values["correlation_batches"] = convergence.correlation_time();
    results.tables.push_back(
        {"Fission source",
         {"", "value"},
         {{"inactive batches", std::to_string(inactive)},
          {"correlation time, batches", fmt::format("{:.1f}", convergence.correlation_time())},
          {"accelerations", std::to_string(convergence.accelerations())}}});
    return;
  }
  // Scoring began without the tests of SourceConvergence, so only the entropy can tell.
  if (const std::optional<int> needed = batches_to_converge(entropy_, active_done());
      needed && *needed > inactive && !solver().continuation.last_change("mc.particles") &&
      !solver().continuation.last_change("mc.entropy_mesh")) {
    solver().log.warn(fmt::format(
        "the fission source had not converged when scoring began: its entropy settled only after "
        "{} batches, and {} were inactive. Raise mc.batches.inactive to {} or more",
        *needed, inactive, 2 * *needed));
  }
}

Results EigenvalueRun::results(double solve_seconds) {
  Results results;
  report(results, "k_eff", "k-effective", k());
  if (solver().inputs->mgxs_layout.bins > 0 && active_done() > 1 &&
      !solver().ranks.any(status() != Status::converged))
    set_current_share(check_library(solver(), library(), active_done(), k(), results));
  report_estimators(results);
  report_convergence(results);
  add_results(solve_seconds, results);
  if (active_seconds_ > 0)
    results.performance["active_particles_per_second"] = active_histories_ / active_seconds_;
  return results;
}

void EigenvalueRun::save(CheckpointWriter& checkpoint) {
  SteadyRun::save(checkpoint);
  source_.save(checkpoint);
  if (!weights_.empty()) checkpoint.write_list("mc.batch_weights", weights_);
  for (int i = 0; i < 3; ++i)
    checkpoint.write_list(fmt::format("mc.k_{}", estimator_names.at(i)), k_[i]);
  checkpoint.write_list("mc.entropy", entropy_);
  checkpoint.write_real("mc.active_seconds", active_seconds_);
  checkpoint.write_real("mc.active_histories", active_histories_);
}

void EigenvalueRun::require_meaningful_changes() const {
  const Continuation& continuation = solver().continuation;
  const deck::Value& earlier = continuation.earlier_deck["mc"];
  const auto refuse = [](const std::string& cause) {
    throw InputError(cause + "; undo the change, or start a new run without restarting");
  };
  if (continuation.has_changed("mc.seed"))
    refuse("mc.seed has changed, but the stored fission source carries the random streams on");
  if (continuation.has_changed("transport.power") && !earlier.has("power"))
    refuse("transport.power has changed, but the stored tallies are scaled to the old power");
  if (const int inactive = solver().options.inactive;
      continuation.has_changed("mc.batches.inactive") && inactive < batches_done()) {
    refuse(fmt::format(
        "mc.batches.inactive has changed to {}, but the checkpoint is already after {} batches, "
        "so it can change only to that many or more",
        inactive, batches_done()));
  }
}

void EigenvalueRun::restore(const CheckpointReader& checkpoint) {
  entropy_ = checkpoint.read_list("mc.entropy");
  require_meaningful_changes();
  source_.restore(checkpoint, batches_done(), sites_);
  solver().inactive_batches = source_.inactive();
  if (batches_done() > source_.inactive()) {
    weights_.assign(batches_done() - source_.inactive(), 1);
    if (checkpoint.has("mc.batch_weights")) weights_ = checkpoint.read_list("mc.batch_weights");
    SteadyRun::restore(checkpoint);
  } else {
    // All the batches so far are inactive, even if they were scored under the earlier deck.
    solver().restore(checkpoint);
  }
  for (int i = 0; i < 3; ++i)
    k_[i] = checkpoint.read_list(fmt::format("mc.k_{}", estimator_names.at(i)));
  active_seconds_ = checkpoint.read_real("mc.active_seconds");
  active_histories_ = checkpoint.read_real("mc.active_histories");
  for (int batch = source_.inactive(); batch < batches_done(); ++batch) add_to_combined(batch);
}

}  // namespace quintet::mc
