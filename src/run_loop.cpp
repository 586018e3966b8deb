#include "src/run_loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>

#include "core/interruption.hpp"
#include "core/kokkos.hpp"
#include "core/profile.hpp"
#include "core/temporary.hpp"
#include "src/run_length.hpp"

namespace quintet {
namespace {

/// Adds its lifetime to a sum of seconds, so that work that ends in an exception counts too.
class ScopedTimer {
 public:
  explicit ScopedTimer(double& seconds) : seconds_(seconds) {}
  ScopedTimer(const ScopedTimer&) = delete;
  ScopedTimer& operator=(const ScopedTimer&) = delete;
  ~ScopedTimer() { seconds_ += watch_.seconds(); }

 private:
  double& seconds_;
  Stopwatch watch_;
};

std::string step_phrase(std::int64_t step) {
  return step == 0 ? "before the first step" : fmt::format("in step {}", step);
}

}  // namespace

void RunLoop::run() {
  assert(state_.outcome.status == RunStatus::running);
  Outcome& outcome = state_.outcome;
  const std::int64_t first_step = outcome.clock.steps;
  try {
    take_steps();
  } catch (const Interrupted&) {
    stop_within_step(first_step);
    // Before the first step there is nothing to keep.
    if (outcome.clock.steps == 0) return;
  } catch (const SolveError& error) {
    outcome.status = RunStatus::failed;
    outcome.reason =
        fmt::format("the solve failed {}: {}", step_phrase(current_step_), error.what());
    return;
  } catch (const InputError& error) {
    // Writing the outputs is collective, so it is possible only if every rank has this error.
    if (!error_barrier_.all_arrive()) throw;
    outcome.status = RunStatus::failed;
    outcome.bad_input = true;
    outcome.reason = fmt::format("{} (found {})", error.what(), step_phrase(current_step_));
    return;
  }
  if (outcome.status == RunStatus::failed) return;
  if (outcome.status == RunStatus::stopped || state_.problem.checkpoints.at_end)
    write_last_checkpoint();
}

void RunLoop::take_steps() {
  Outcome& outcome = state_.outcome;
  const bool is_starting = outcome.clock.steps == 0 && state_.problem.plan.time_dependent;
  std::string snapshot_error = is_starting ? record_start() : "";
  while (snapshot_error.empty()) {
    if (has_ended()) return;
    const Clock before = outcome.clock;
    const Stopwatch step_watch;
    stop_.begin_step();
    snapshot_error = take_step();
    show_progress();
    // The recorder tries a snapshot of the last step again, with the other results.
    if (has_ended()) return;
    if (snapshot_error.empty() && stops_after(before, step_watch.seconds())) return;
  }
  // To go on, or to write a checkpoint here, would leave a gap in the series for good.
  outcome.status = RunStatus::failed;
  outcome.cannot_write = true;
  outcome.reason =
      fmt::format("the run ended after step {}, for want of a snapshot", outcome.clock.steps);
  outcome.unwritten.push_back({"the snapshot", snapshot_error});
}

bool RunLoop::stops_after(const Clock& before, double step_seconds) {
  Outcome& outcome = state_.outcome;
  const StopRequest::Decision decision = stop_.poll(step_seconds, state_.world);
  if (!decision.stop_reason.empty()) {
    outcome.status = RunStatus::stopped;
    outcome.reason =
        fmt::format("stopped by {} after step {}", decision.stop_reason, outcome.clock.steps);
    return true;
  }
  if (decision.checkpoint_is_due ||
      (outcome.clock.steps > before.steps &&
       state_.problem.checkpoints.cadence.is_due(before, outcome.clock)))
    write_checkpoint();
  return false;
}

bool RunLoop::stops_while_assessing() {
  while (state_.package.status() == Status::converged) {
    const Stopwatch watch;
    if (!state_.package.assess()) break;
    show_progress();
    if (stops_after(state_.outcome.clock, watch.seconds())) return true;
  }
  return false;
}

void RunLoop::stop_within_step(std::int64_t first_step) {
  Outcome& outcome = state_.outcome;
  const std::string cause = stop_.poll(/*step_seconds=*/0, state_.world).stop_reason;
  outcome.status = RunStatus::stopped;
  outcome.reason =
      fmt::format("stopped by {} in step {}, which was given up", cause, current_step_);
  if (cause != "--walltime" || outcome.clock.steps > first_step) return;
  outcome.reason += "; allow more time or use more ranks, since not one step fits";
  // A job that is queued again whenever it has stopped would repeat that step for ever.
  if (may_be_requeued_) outcome.status = RunStatus::failed;
}

bool RunLoop::has_ended() {
  if (stops_while_assessing()) return true;
  Outcome& outcome = state_.outcome;
  const Status status = state_.package.status();
  if (status == Status::not_converged) {
    outcome.status = RunStatus::not_converged;
    const std::string cause = state_.package.progress().text;
    outcome.reason = state_.problem.plan.time_dependent
                         ? cause
                         : fmt::format("the solve did not converge in {} steps ({})",
                                       outcome.clock.steps, cause);
  } else if (status == Status::converged) {
    outcome.status = RunStatus::finished;
  } else if (state_.problem.plan.time_dependent) {
    const TimeOptions& time = *state_.problem.model.time;
    if ((time.end && has_reached(outcome.clock.time, *time.end)) ||
        (time.steps && outcome.clock.steps >= *time.steps)) {
      outcome.status = RunStatus::finished;
    }
  }
  return outcome.status != RunStatus::running;
}

RunLoop::Step RunLoop::choose_step() {
  if (!state_.problem.plan.time_dependent) return {};
  assert(state_.problem.model.time.has_value());
  const Clock& now = state_.outcome.clock;
  double target = recorder_.next_time(now.time);
  if (const auto& end = state_.problem.model.time->end; end && has_reached(target, *end))
    target = *end;

  // `target` is the next output time or the end time. If the proposed step misses it only by the
  // round-off that has accumulated in the clock, the step keeps its length and counts as landing on
  // it. That avoids a tiny extra step, and spares an implicit solver a new matrix for a slightly
  // different step.
  const double proposed = state_.package.propose_step(now);
  require_reachable_end(state_.problem, now, proposed);
  const double gap = target - now.time;
  // The round-off allowed is one epsilon of `target` for each step so far, plus eight, but at most
  // 1% of the gap.
  const double rounding =
      std::min(static_cast<double>(now.steps + 8) * std::numeric_limits<double>::epsilon() * target,
               0.01 * gap);
  Step step{proposed, now.time + proposed};
  // A package with a fixed step goes past the target instead of landing on it.
  const bool overshoots = state_.problem.plan.never_shorten_step && proposed > gap + rounding;
  if (std::isfinite(target) && proposed >= gap - rounding && !overshoots) {
    step = {proposed <= gap + rounding ? proposed : gap, target};
  }
  if (!(step.end > now.time) || std::isinf(step.end)) {
    throw SolveError(
        fmt::format("a time step of {} cannot advance from t = {}", proposed, now.time));
  }
  return step;
}

std::string RunLoop::record_start() {
  std::vector<Field> fields;
  {
    // A package may have to solve for its initial state.
    const ScopedTimer timer(state_.outcome.solve_seconds);
    recorder_.record_initial_values(state_.package.history_row());
    if (recorder_.wants_start()) fields = state_.package.fields();
    Kokkos::fence();
  }
  return recorder_.record_start(fields);
}

std::string RunLoop::take_step() {
  Outcome& outcome = state_.outcome;
  const Clock before = outcome.clock;
  current_step_ = before.steps + 1;
  Step step;
  {
    const ScopedTimer timer(outcome.solve_seconds);
    const StepRegion region;
    step = choose_step();
    state_.package.advance(before, step.dt);
    Kokkos::fence();
  }
  if (before.steps == 0) release_temporaries();  // some packages set up in their first step
  outcome.clock = {before.steps + 1, step.end};
  return recorder_.record_step(before, step.dt);
}

void RunLoop::show_progress() {
  const double seconds = since_first_step_.seconds();
  if (!console_.wants_progress(seconds)) return;
  const Clock& now = state_.outcome.clock;
  const Progress progress = state_.package.progress();
  double fraction = progress.fraction;
  std::string text = fmt::format("step {}", now.steps);
  if (state_.problem.plan.time_dependent) {
    const TimeOptions& time = *state_.problem.model.time;
    fraction = std::max(
        time.end ? now.time / *time.end : 0,
        time.steps ? static_cast<double>(now.steps) / static_cast<double>(*time.steps) : 0);
    text += ", t " + state_.problem.time_text(now.time, /*digits=*/5);
  }
  console_.progress(seconds, fraction, progress.text.empty() ? text : text + ", " + progress.text);
}

void RunLoop::write_checkpoint() {
  const Stopwatch watch;
  const std::string error = recorder_.write_checkpoint();
  stop_.record_checkpoint_time(watch.seconds());
  if (!error.empty() && !has_lost_checkpoint_)
    state_.log.warn(error + ". The run goes on, and tries again when the next checkpoint is due");
  has_lost_checkpoint_ = !error.empty();
}

void RunLoop::write_last_checkpoint() {
  Outcome& outcome = state_.outcome;
  const std::string error = recorder_.write_checkpoint();
  if (!error.empty()) outcome.unwritten.push_back({"the last checkpoint", error});
  if (outcome.status != RunStatus::stopped) return;
  outcome.reason += error.empty() ? "; add --restart to continue" : ", but without a checkpoint";
  if (error.empty()) return;
  // A job that is queued again whenever it has stopped would repeat the same steps for ever.
  outcome.status = RunStatus::failed;
  outcome.cannot_write = true;
}

}  // namespace quintet
