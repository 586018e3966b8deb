#include "physics/imc/run/step_control.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "physics/imc/subcells/unresolved_heat.hpp"

namespace quintet::imc {
namespace {

/// A step aims to raise a cell ahead of a heat front by this fraction of the bound on temperatures.
constexpr double wanted_front_rise = 0.25;
/// A step aims to take at most this fraction of the material's energy.
constexpr double wanted_cooling = 0.05;
/// A step is undone if it changes either by this many times what it aims at.
constexpr double max_change = 2;
/// Steps grow only while they change the material's energy by less than this fraction.
constexpr double max_gain_for_growth = 0.04;
constexpr double max_step_growth = 1.5;
/// A step in which noise overheats a cell is halved up to this many times.
constexpr int max_noise_retries = 3;
/// A step may miss a source's energy by this fraction of that in the material and supplied so far.
constexpr double negligible_source = 1e-4;
/// No step is undone more often than this, which shortens it by a factor of at least 1e12.
constexpr int max_step_retries = 40;

/// Rounds a step down to a power of 2^(1/8). The sums that it comes from differ by round-off
/// between numbers of ranks and threads, and the step must not.
double rounded_step(double dt) {
  return std::exp2(std::floor(8 * std::log2(dt) + 1e-6) / 8);
}

}  // namespace

StepControl::StepControl(const RunContext& run_context, Solver& solver, const Subcells* subcells)
    : run_context_(run_context),
      time_(run_context.model.time.value()),
      solver_(solver),
      state_{Overheating(solver, subcells)} {}

bool StepControl::resolves_sources(const Clock& now, double dt) const {
  const EnergyBalance& balance = solver_.balance();
  return solver_.sources().resolves(now.time, dt,
                                    negligible_source * (balance.material + balance.supplied));
}

StepControl::Attempt StepControl::attempt(const Clock& now, double dt, bool may_interrupt) {
  const double before = solver_.balance().material;
  // Every attempt has random streams of its own.
  const StepSources sources =
      solver_.step({now.steps + state_.extra_steps, now.time}, dt, may_interrupt);
  Attempt made{.dt = dt,
               .heating = state_.overheating.examine(solver_, sources),
               .power = sources.energy() / dt};
  if (time_.step && state_.limit == unbounded) return made;
  const double after = solver_.balance().material;
  made.gain = before > 0 ? (after - before) / std::max(before, after) : 0;
  made.change = std::max(largest_front_rise(solver_, made.heating.bound) / wanted_front_rise,
                         -made.gain / wanted_cooling);
  return made;
}

StepControl::Attempt StepControl::find_step(const Clock& now, double span, bool may_interrupt) {
  double longest = state_.limit;
  // Once halving has failed to remove the noise, it is not tried again.
  int noise_retries = state_.overheating.steps() == 0 ? max_noise_retries : 0;
  for (int retries = 0;; ++retries) {
    const double dt = span / std::max(std::ceil(span / longest - 1e-9), 1.);
    if (retries < max_step_retries && !resolves_sources(now, dt)) {
      longest = state_.limit = rounded_step(dt / 2);
      continue;
    }
    const Attempt made = attempt(now, dt, may_interrupt);
    if (retries == max_step_retries) return made;
    if (made.heating.excess > 0 || made.change > max_change) {
      const double factor = std::max(made.heating.excess / wanted_front_rise, made.change);
      longest = state_.limit = rounded_step(dt / std::max(factor, max_change));
    } else if (made.heating.is_noisy && noise_retries-- > 0) {
      longest = dt / 2;
    } else {
      return made;
    }
    solver_.undo();
    ++state_.extra_steps;
  }
}

void StepControl::update_limit(const Attempt& kept, const Clock& now) {
  if (time_.step && state_.limit == unbounded) return;
  const double held = state_.limit < unbounded ? state_.limit : kept.dt;
  state_.limit = rounded_step(
      std::min({max_step_growth * state_.limit, kept.change > 0 ? kept.dt / kept.change : unbounded,
                std::max(held, kept.dt * max_gain_for_growth / std::abs(kept.gain))}));
  if (time_.step && state_.limit >= time_.step->length(now.steps + 1)) state_.limit = unbounded;
}

double StepControl::advance(const Clock& now, double span, bool is_first_part) {
  if (!is_first_part) ++state_.extra_steps;
  const Attempt kept = find_step(now, span, /*may_interrupt=*/true);
  state_.overheating.accept(kept.heating, solver_, run_context_, now);
  state_.power = kept.power;
  state_.unresolved_heat += imc::unresolved_heat(solver_.surroundings(), now.time + kept.dt / 2);
  update_limit(kept, now);
  return kept.dt;
}

bool StepControl::needs_trial(const Clock& now, double dt) {
  return now.steps == 0 || !resolves_sources(now, dt) ||
         solver_.source_energy(now.time, dt) > max_change * state_.power * dt;
}

void StepControl::try_steps(const Clock& now, double dt) {
  static_cast<void>(find_step(now, dt, /*may_interrupt=*/false));
  solver_.undo();
}

void StepControl::save(CheckpointWriter& checkpoint, const std::string& prefix) const {
  state_.overheating.save(checkpoint, prefix);
  checkpoint.write_list(prefix + "step_control", std::array{state_.limit, state_.power,
                                                            static_cast<double>(state_.extra_steps),
                                                            state_.unresolved_heat});
}

void StepControl::restore(const CheckpointReader& checkpoint, const std::string& prefix) {
  state_.overheating.restore(checkpoint, prefix);
  if (!checkpoint.has(prefix + "step_control")) return;
  const std::vector<double> values = checkpoint.read_list(prefix + "step_control");
  state_.limit = values.at(0);
  state_.power = values.at(1);
  state_.extra_steps = static_cast<std::int64_t>(values.at(2));
  if (values.size() > 3) state_.unresolved_heat = values[3];
}

}  // namespace quintet::imc
