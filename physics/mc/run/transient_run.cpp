// The time step of a transient: population control, new source particles, and tracking to the
// census.

#include "physics/mc/run/transient_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/interruption.hpp"
#include "core/machine.hpp"
#include "physics/mc/run/fields.hpp"
#include "physics/mc/run/saved_tallies.hpp"
#include "physics/mc/run/summary.hpp"
#include "physics/mc/tracking/population.hpp"

namespace quintet::mc {
namespace {

/// A batch with few fissions makes about this many delayed neutrons in a step, for each particle.
constexpr double delayed_per_particle = 0.02;

std::string census_name(std::size_t batch) {
  return fmt::format("mc.census_{}", batch);
}

/// The time at which a run that has reached `now` will end, if no output shortens a step.
double end_of_run(const TimeOptions& time, Clock now) {
  const double end = time.end.value_or(unbounded);
  if (!time.steps) return end;
  // The sum stops at a million steps, which is far enough to see.
  const std::int64_t last = std::min(*time.steps, now.steps + 1'000'000);
  for (; now.steps < last && now.time < end; ++now.steps)
    now.time += time.step ? time.step->length(now.steps) : end / TransientRun::fewest_steps;
  return now.steps < *time.steps ? end : std::min(now.time, end);
}

/// Point detectors score neutrons that are still on their way, up to the end of the run. A tally
/// that reaches past the earlier or the present end would so miss some, or hold too many.
void refuse_moved_end(const Solver& solver) {
  const Continuation& continuation = solver.continuation;
  if (solver.context.points.detectors.empty() ||
      !(continuation.has_changed("time.end") || continuation.has_changed("time.steps")))
    return;
  const double end =
      std::min(solver.context.points.end_time, solver.model.time.value().end.value_or(unbounded));
  for (const Tally& tally : solver.model.tallies) {
    if (tally.place != TallyPlace::points || !saved_position(tally, continuation) ||
        (!tally.time_edges.empty() && tally.time_edges.back() <= end * (1 + 1e-12)))
      continue;
    throw InputError(
        tally.where,
        fmt::format("the points of the tally '{}' have scored the neutrons that reach them up to "
                    "{:g} s, so a restart cannot move the end of the run; remove the tally, or "
                    "start a new run",
                    tally.name, solver.context.points.end_time));
  }
}

}  // namespace

TransientRun::TransientRun(const RunContext& run_context, std::shared_ptr<Inputs> inputs)
    : solver_(run_context, std::move(inputs)),
      initial_(solver_.model, solver_.inputs->initial_source_terms, solver_.context.navigator,
               unbounded, solver_.inputs->arena),
      tallies_("mc::batch_tallies", solver_.options.active, solver_.inputs->first_field_value),
      fields_(solver_.inputs->layout.size - solver_.inputs->first_field_value),
      census_(solver_.options.active),
      counts_(census_.size()),
      earlier_tallies_("mc::earlier_tallies", tallies_.extent(0), tallies_.extent(1)),
      earlier_fields_(solver_.inputs->layout.size - solver_.inputs->first_field_value) {
  // Banks are a quarter larger than needed, and delayed neutrons can double a census.
  const double census_bytes = 2.5 * sizeof(TransportParticle) * solver_.options.active *
                              static_cast<double>(solver_.options.particles) / solver_.ranks.size();
  if (2 * census_bytes < memory_of_rank(solver_.ranks).bytes)
    earlier_census_.resize(census_.size());
  solver_.inputs->arena.sync_to_device();
  sample_initial_population();
}

/// The bins of the initial flux give its population only roughly, if the flux or the speed varies
/// in space. The weights of the particles make up the difference.
void TransientRun::sample_initial_population() {
  const double expected = initial_.prepare(0, 0);
  if (expected == 0) return;
  const Options& options = solver_.options;
  const auto [first, own] = solver_.share_of(options.particles);
  for (int batch = 0; batch < options.active; ++batch) {
    const double weight = initial_.emit(options.seed, batch, first, own, /*weight=*/1, starting_);
    initial_.check(solver_.ranks);
    counts_.population[batch] =
        expected * solver_.ranks.sum(weight) / static_cast<double>(options.particles);
    starting_.resize(0);
  }
}

void TransientRun::follow_reactivity(double start, double dt) {
  const Options& options = solver_.options;
  const auto factor_at = [&](double time) {
    const double reactivity = options.reactivity({.t = time});
    if (reactivity < 1 && std::isfinite(reactivity)) return 1 / (1 - reactivity);
    throw InputError(
        options.reactivity_location,
        fmt::format("the reactivity is {:g} at t = {:g}; it is 1 - 1/k, so it must be below 1",
                    reactivity, time));
  };
  CollisionRules& rules = solver_.rules;
  rules.yield_factor = factor_at(start + 0.5 * dt);
  if (options.reactivity.is_constant()) return;
  constexpr int slices = 256;
  constexpr int samples = 8;  // in each slice, so that a jump within it counts for its share
  std::vector<double> factors(slices);
  for (int i = 0; i < slices * samples; ++i)
    factors[i / samples] += factor_at(start + dt * (i + 0.5) / (slices * samples)) / samples;
  if (yield_factors_.size() == 0) yield_factors_ = Array1<double>("mc::yield_factors", slices);
  copy_to_device(yield_factors_, factors);
  rules.yield_factors = {yield_factors_.data(), slices};
  rules.step_start = start;
  rules.slices_per_second = slices / dt;
}

TransientRun::Inflows TransientRun::prepare_inflows(const Clock& now, double dt) {
  return {StepSource{&solver_.sources, solver_.sources.prepare(now.time, now.time + dt)},
          StepSource{&initial_, now.steps == 0 ? initial_.prepare(0, 0) : 0}};
}

void TransientRun::advance(const Clock& now, double dt) {
  follow_reactivity(now.time, dt);
  const Inflows inflows = prepare_inflows(now, dt);
  solver_.context.points.end_time =
      end_of_run(solver_.model.time.value(), {now.steps + 1, now.time + dt});
  advance_or_undo(now, dt, inflows);
}

void TransientRun::advance_or_undo(const Clock& now, double dt, const Inflows& inflows) {
  const Interruptible interruptible(/*can_undo=*/!earlier_census_.empty());
  const Counts earlier_counts = counts_;
  const auto totals =
      std::tuple(solver_.histories, solver_.segments, solver_.lost, solver_.near_field);
  copy_array(earlier_tallies_, tallies_);
  std::swap(earlier_fields_, fields_);
  fields_.clear();
  int batch = 0;
  try {
    for (; batch < solver_.options.active; ++batch) advance_batch(batch, now, dt, inflows);
  } catch (const Interrupted&) {
    for (; batch >= 0; --batch) std::swap(census_[batch], earlier_census_[batch]);
    counts_ = earlier_counts;
    std::tie(solver_.histories, solver_.segments, solver_.lost, solver_.near_field) = totals;
    std::swap(earlier_tallies_, tallies_);
    std::swap(earlier_fields_, fields_);
    throw;
  }
}

/// Delayed neutrons that are not yet born can outweigh those in flight by any factor, so each kind
/// gets `particles` of its own. Those that are born in this step are not worth splitting, since
/// their noise comes from their small number.
double TransientRun::start_from_census(const ParticleBank& census, double census_unit,
                                       std::int64_t particles, double time, double dt,
                                       double inflow) {
  const WeightWindows& windows = solver_.context.windows;
  const auto count = [&](double start, double end) {
    return census_unit * effective_count(census, windows, solver_.ranks, start, end);
  };
  const double start = just_after(time);
  const double end = time + dt;
  // The census is the bank of particles left at the end of the last step. In neutrons, `unborn` are
  // its delayed ones that are still to be born, `due` those of them that are born in this step, and
  // `inflow` what the sources emit in it.
  const double unborn = count(start, unbounded);
  const double due = unborn > 0 ? count(start, end) : 0;
  const double flying = count(-unbounded, start) + due + inflow;
  if (!(flying + unborn < 1e290)) throw SolveError("the population has grown past 1e290 neutrons");
  const auto size = static_cast<double>(particles);
  // `unit` is the number of neutrons that a weight of 1 stands for. The unborn count in it only if
  // some are due or nothing else flies. Otherwise they only keep their own weights from
  // overflowing, through the factor 1e-100.
  const double unit = std::max(flying, (due > 0 || flying == 0 ? 1 : 1e-100) * unborn) / size;
  starting_.resize(0);
  if (unit < 1e-290) return 0;
  const double waiting_weight = unborn / size / unit;
  rescale(census, {census_unit / unit, end, waiting_weight}, windows, starting_);
  return unit;
}

std::int64_t TransientRun::emit(const Inflows& inflows, double unit, std::uint64_t seed,
                                std::int64_t stream, double* emitted) {
  std::int64_t number = 0;
  for (const auto& [sources, added] : inflows) {
    if (added == 0 || unit == 0) continue;
    const std::int64_t count = std::max<std::int64_t>(std::llround(added / unit), 1);
    const auto [first, own] = solver_.share_of(count);
    const double weight = sources->emit(seed, stream, number + first, own,
                                        added / unit / static_cast<double>(count), starting_);
    if (emitted != nullptr && !sources->has_failed()) solver_.score_births(*sources, own);
    sources->check(solver_.ranks);
    number += count;
    if (emitted != nullptr) *emitted += unit * solver_.ranks.sum(weight);
  }
  return number;
}

void TransientRun::advance_batch(int batch, const Clock& now, double dt, const Inflows& inflows) {
  assert(batch >= 0 && batch < std::ssize(census_));
  const Options& options = solver_.options;
  const Communicator& ranks = solver_.ranks;
  ParticleBank& census = census_[batch];
  const double unit = start_from_census(census, counts_.unit[batch], options.particles, now.time,
                                        dt, inflows[0].neutrons + inflows[1].neutrons);
  std::int64_t particles = starting_.balance(ranks);
  particles += emit(inflows, unit, options.seed, now.steps * options.active + batch,
                    &counts_.emitted[batch]);

  if (!earlier_census_.empty()) std::swap(census, earlier_census_[batch]);
  census.resize(0);
  census.reserve(starting_.size());
  solver_.rules.forced_delayed = counts_.forced_delayed;
  solver_.track(starting_, census, /*is_scored=*/true, now.time + dt);
  const GlobalTallies totals = solver_.end_batch(particles);
  const double* values = solver_.accumulator.collect_values(ranks).data();
  const std::int64_t tally_size = solver_.inputs->first_field_value;
  add_scaled(tallies_.data() + batch * tally_size, values, unit, tally_size);
  solver_.near_field.add(values, unit);
  fields_.add(values + tally_size, unit / dt);
  counts_.unit[batch] = unit;
  if (particles > 0) counts_.resolution = unit / options.active;
  const double fission_neutrons = totals.estimator(estimator::collision);
  counts_.forced_delayed = std::min(
      delayed_per_particle * static_cast<double>(options.particles) / (1 + fission_neutrons), 1.0);
  counts_.population[batch] = unit * ranks.sum(total_weight(census.particles(), now.time + dt));
  counts_.leaked[batch] += unit * totals.leakage;
  counts_.leakage_rate[batch] = unit * totals.leakage / dt;
  counts_.fission_rate[batch] = unit * totals.estimator(estimator::track_length) / dt;
}

/// If no particle is in flight, the mean is 0 and its sigma is what one particle would have added.
Mean TransientRun::population() const {
  const Mean mean = mean_of(counts_.population);
  return mean.value == 0 && mean.sigma == 0 ? Mean{0, counts_.resolution} : mean;
}

Progress TransientRun::progress() const {
  return {.text = "neutrons " + with_error(population())};
}

std::vector<HistoryColumn> TransientRun::history_columns() const {
  return {{.name = "population"},
          {.name = "population_sigma", .plotted = false},
          {.name = "fission_source", .describes_step = true},
          {.name = "leakage_rate", .describes_step = true}};
}

std::vector<double> TransientRun::history_row() {
  const Mean in_flight = population();
  return {in_flight.value, in_flight.sigma, mean_of(counts_.fission_rate).value,
          mean_of(counts_.leakage_rate).value};
}

std::vector<Field> TransientRun::fields() {
  const Inputs& inputs = *solver_.inputs;
  return make_fields(solver_.model, inputs, fields_, inputs.first_field_value, solver_.cells);
}

Results TransientRun::results(double solve_seconds) {
  const std::int64_t size = solver_.inputs->first_field_value;
  BatchMoments tallies(size);
  for (int batch = 0; batch < solver_.options.active; ++batch)
    tallies.add(tallies_.data() + batch * size, /*scale=*/1);
  solver_.sources.warn_of_zero_sources(solver_.log);
  Results results{.idle_inputs = solver_.sources.zero_sources()};
  report(results, "population", "Neutrons in flight", population());
  const Mean emitted = mean_of(counts_.emitted);
  results.values["emitted"] = emitted.value;
  results.values["emitted_sigma"] = emitted.sigma;
  if (solver_.histories == 0 && !solver_.is_mid_batch)
    solver_.log.warn("no source has emitted by this time, so every result is zero");
  results.values["active_batches"] = solver_.options.active;
  summarise(solver_, tallies, ratio_of(counts_.leaked, counts_.emitted), solve_seconds, results);
  mark_late_tallies(results.tallies, solver_.continuation, solver_.log);
  return results;
}

void TransientRun::save(CheckpointWriter& checkpoint) {
  solver_.save(checkpoint);
  save_replicated("mc.tallies", tallies_, checkpoint);
  fields_.save("mc.fields", checkpoint);
  solver_.near_field.save(checkpoint);
  solver_.sources.save(checkpoint);
  checkpoint.write_list("mc.emitted", counts_.emitted);
  checkpoint.write_list("mc.unit", counts_.unit);
  checkpoint.write_list("mc.population", counts_.population);
  checkpoint.write_real("mc.forced_delayed", counts_.forced_delayed);
  checkpoint.write_real("mc.resolution", counts_.resolution);
  checkpoint.write_list("mc.leaked", counts_.leaked);
  for (std::size_t i = 0; i < census_.size(); ++i)
    census_[i].save(census_name(i), checkpoint, solver_.ranks);
}

void TransientRun::restore(const CheckpointReader& checkpoint) {
  counts_.unit = checkpoint.read_list("mc.unit");
  if (counts_.unit.size() != census_.size()) {
    throw InputError(
        fmt::format("the batches of a transient advance together, so a restart cannot "
                    "change their number; set mc.batches.active back to {}",
                    counts_.unit.size()));
  }
  solver_.restore(checkpoint);
  refuse_moved_end(solver_);
  const Continuation& continuation = solver_.continuation;
  restore_replicated("mc.tallies", tallies_, checkpoint, tally_layouts(solver_), continuation);
  fields_.restore("mc.fields", checkpoint, field_layouts(solver_), continuation);
  solver_.near_field.restore(checkpoint, continuation);
  solver_.sources.restore(
      checkpoint, continuation.has_changed("sources") || continuation.has_changed("boundaries"));
  counts_.emitted = checkpoint.read_list("mc.emitted");
  counts_.population = checkpoint.read_list("mc.population");
  if (checkpoint.has("mc.forced_delayed"))
    counts_.forced_delayed = checkpoint.read_real("mc.forced_delayed");
  if (checkpoint.has("mc.resolution")) counts_.resolution = checkpoint.read_real("mc.resolution");
  counts_.leaked = checkpoint.read_list("mc.leaked");
  for (std::size_t i = 0; i < census_.size(); ++i)
    census_[i].restore(census_name(i), checkpoint, solver_.ranks);
}

}  // namespace quintet::mc
