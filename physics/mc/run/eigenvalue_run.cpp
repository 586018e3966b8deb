#include "physics/mc/run/eigenvalue_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "core/constants.hpp"
#include "physics/mc/run/summary.hpp"
#include "physics/mc/tracking/population.hpp"

namespace quintet::mc {
namespace {

/// The three estimators of k, in the order of the constants in `estimator`, which also index `k_`.
constexpr std::array estimator_names{"collision", "absorption", "track_length"};

/// A uniform mesh over the fissile regions, with about one cell for 20 particles, and from
/// about 2 to 32768 cells in all.
StructuredGrid default_entropy_mesh(const Box& bounds, std::int64_t particles) {
  StructuredGrid grid;
  for (int axis = 0; axis < 3; ++axis) grid.active[axis] = bounds.width(axis) > 0;
  const double wanted = std::clamp(static_cast<double>(particles) / 20, 2.0, 32768.0);
  const auto cells =
      static_cast<int>(std::ceil(std::pow(wanted, 1.0 / std::max(grid.dimensions(), 1))));
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid.active[axis]) continue;
    grid.edges[axis].clear();
    for (int i = 0; i <= cells; ++i) {
      grid.edges[axis].push_back(std::lerp(bounds.low[axis], bounds.high[axis], 1.0 * i / cells));
    }
  }
  return grid;
}

}  // namespace

EigenvalueRun::EigenvalueRun(const RunContext& run_context, std::shared_ptr<Inputs> inputs)
    : SteadyRun(run_context, std::move(inputs)) {
  Inputs& given = *solver().inputs;
  const Options& options = given.options;
  entropy_grid_ = make_tracking_grid(
      options.entropy_mesh.value_or(default_entropy_mesh(given.fissile_bounds, options.particles)),
      given.arena);
  given.arena.sync_to_device();
  // The sources' rate does not matter here, since they only start the first batch.
  static_cast<void>(solver().prepare_steady_sources());
  if (!solver().model.sources.empty())
    solver().log.note("the sources only give the first batch its start");
}

void EigenvalueRun::start_from_guess() {
  Solver& own = solver();
  const auto [first, count] = own.share_of(own.options.particles);
  own.sources.emit(own.options.seed, /*batch=*/0, first, count, /*weight=*/1, source_);
  own.sources.check(own.ranks);
}

void EigenvalueRun::advance(const Clock& now, double /*dt*/) {
  const Kokkos::Timer timer;
  Solver& own = solver();
  const Options& options = own.options;
  const bool is_active = now.steps >= options.inactive;
  if (now.steps == 0) start_from_guess();
  const std::int64_t particles = source_.balance(own.ranks);
  if (particles == 0) throw SolveError("the fission source has died out; use more particles");

  // Dividing the yield by the last k keeps the fission bank near the size of the source.
  own.rules.yield_factor = now.steps == 0 ? 1 : 1 / std::max(k_[estimator::collision].back(), 1e-6);
  sites_.resize(0);
  sites_.reserve(source_.size());
  own.track(source_, sites_, is_active);
  const GlobalTallies totals = own.end_batch(particles);
  const std::int64_t site_count = own.ranks.sum(sites_.size());
  if (site_count == 0) {
    throw SolveError(
        "no neutron caused a fission; use more particles, or start them nearer the fuel");
  }
  for (int i = 0; i < 3; ++i) k_[i].push_back(totals.estimator(i) / static_cast<double>(particles));
  entropy_.push_back(entropy(sites_, entropy_grid_, own.ranks));
  resample(sites_, static_cast<double>(options.particles) / static_cast<double>(site_count),
           source_);
  if (!is_active) return;

  add_to_combined(batches_done() - 1);
  const double joules =
      totals.estimator(estimator::fission_energy) * fission_energy_unit * si::elementary_charge;
  if (options.power && joules == 0)
    throw SolveError("the fissions release no energy, so there is no power");
  // Tallies are scaled to the given power, or else are per source neutron.
  score_batch(totals, static_cast<double>(particles),
              options.power ? *options.power / joules : 1 / static_cast<double>(particles));
  active_seconds_ += own.ranks.max(timer.seconds());
  active_histories_ += static_cast<double>(particles);
}

void EigenvalueRun::add_to_combined(int batch) {
  assert(batch >= 0 && batch < batches_done());
  combined_.add({k_[0][batch], k_[1][batch], k_[2][batch]});
}

Mean EigenvalueRun::k() const {
  if (active_done() > 0) return combined_.result();
  return {entropy_.empty() ? 0 : k_[estimator::collision].back()};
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

/// The entropy jumps when a restart changes the particles or its mesh, so only the unbroken series
/// around the first active batch is tested.
std::optional<int> EigenvalueRun::batches_to_settle() const {
  const int inactive = solver().options.inactive;
  int begin = 0;
  int end = batches_done();
  for (const DeckChange& change : solver().continuation.changes) {
    if (!lies_within(change.key, "mc.particles") && !lies_within(change.key, "mc.entropy_mesh"))
      continue;
    const auto batch = static_cast<int>(change.step);
    if (batch <= inactive) begin = batch;
    if (batch > inactive) end = std::min(end, batch);
  }
  const std::optional<int> needed = batches_to_converge(
      std::span(entropy_).subspan(begin, end - begin), std::max(end - inactive, 0));
  // A source that had settled before the series began may still be a few batches from the band.
  constexpr int chance_batches = 5;
  if (!needed || (begin > 0 && *needed <= chance_batches)) return std::nullopt;
  return begin + *needed;
}

Results EigenvalueRun::results(double solve_seconds) {
  const int inactive = solver().options.inactive;
  Results results;
  report(results, "k_eff", "k-effective", k());
  ResultTable table{"Estimators of k", {"", "mean"}};
  for (int i = 0; i < 3; ++i) {
    const Mean mean = mean_of(std::span(k_[i]).last(active_done()));
    results.values["k_estimators"][estimator_names.at(i)] = {{"mean", mean.value},
                                                             {"sigma", mean.sigma}};
    std::string label = estimator_names.at(i);
    std::ranges::replace(label, '_', ' ');
    table.rows.push_back({label, with_error(mean)});
  }
  table.rows.push_back({"combined", with_error(k())});
  if (active_done() > 1) results.tables.push_back(table);
  results.values["entropy"] = mean_of(std::span(entropy_).last(active_done())).value;
  if (const std::optional<int> needed = batches_to_settle(); needed && *needed > inactive) {
    solver().log.warn(
        fmt::format("the fission source had not converged when scoring began: its entropy settled "
                    "only after {} "
                    "batches, and {} were inactive. Raise mc.batches.inactive to {} or more",
                    *needed, inactive, 2 * *needed));
  }
  add_results(solve_seconds, results);
  if (active_seconds_ > 0)
    results.performance["active_particles_per_second"] = active_histories_ / active_seconds_;
  return results;
}

void EigenvalueRun::save(CheckpointWriter& checkpoint) {
  SteadyRun::save(checkpoint);
  source_.save("mc.source", checkpoint, solver().ranks);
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
  if (batches_done() > solver().options.inactive) {
    SteadyRun::restore(checkpoint);
  } else {
    // All the batches so far are inactive, even if they were scored under the earlier deck.
    solver().restore(checkpoint);
  }
  source_.restore("mc.source", checkpoint, solver().ranks);
  if (solver().continuation.has_changed("mc.particles")) {
    resample(source_, particle_ratio(), sites_);
    std::swap(source_, sites_);
  }
  for (int i = 0; i < 3; ++i)
    k_[i] = checkpoint.read_list(fmt::format("mc.k_{}", estimator_names.at(i)));
  active_seconds_ = checkpoint.read_real("mc.active_seconds");
  active_histories_ = checkpoint.read_real("mc.active_histories");
  for (int batch = solver().options.inactive; batch < batches_done(); ++batch)
    add_to_combined(batch);
}

}  // namespace quintet::mc
