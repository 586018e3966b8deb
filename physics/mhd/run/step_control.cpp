#include "physics/mhd/run/step_control.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "physics/mhd/diagnostics.hpp"

namespace quintet::mhd {
namespace {

/// The fraction by which heating may raise a pressure in one step. More would invalidate the sound
/// speed that the step was chosen for.
constexpr double max_heating = 0.25;
/// A step below this fraction of the time so far would never reach the end.
constexpr double min_relative_step = 1e-10;

}  // namespace

double StepControl::length(std::int64_t step) {
  if (!settings.step) return stable_length();
  const double asked = settings.step->length(step);
  if (!is_fixed()) return std::min(asked, stable_length());
  check_fixed(asked,
              std::max(max_crossing_rate, flow.inflow_rate_at(std::min(
                                              time + asked, settings.end.value_or(unbounded)))));
  return asked;
}

void StepControl::check_fixed(double dt, double signal_rate) const {
  const double courant = dt * signal_rate;
  if (courant > 1) {
    throw SolveError(
        fmt::format("the fixed step gives a Courant number of {:.3g} in {}; shorten "
                    "time.step, or add time.cfl to limit it",
                    courant, fastest_place(signal_rate)));
  }
  if (courant * flow.mesh().grid().dimensions() > 1) {
    log.warn("the fixed time.step may be unstable; add time.cfl to limit it");
  }
}

double StepControl::stable_length() {
  double step = limit_at(time);
  // Sources and inflow may grow within the step, so it must also be stable for their values at its
  // middle and its end.
  while (options.is_driven_in_time && step > min_relative_step * time) {
    const double span = std::min(step, settings.end.value_or(unbounded) - time);
    const double middle = limit_at(time + span / 2);
    const double limit = std::min(middle, limit_at(time + span));
    if (limit >= span) break;
    step = std::max(limit, span / 2);
    if (step == limit) break;
  }
  if (step > min_relative_step * time) return step;
  const bool by_signals = options.cfl / max_crossing_rate <= min_relative_step * time;
  throw SolveError(fmt::format(
      "the time step has collapsed to {:.3g}, because of {}", step,
      by_signals ? "signals in " + fastest_place(max_crossing_rate) + "; raise mhd.floors.density"
                 : "heating, gravity or inflow that grows without bound"));
}

double StepControl::limit_at(double when) {
  gravity.update(when);
  const double inflow = when > time ? flow.inflow_rate_at(when) : 0;
  // Heating that does not depend on time has already limited the step at its start.
  const double heating = when == time || heating_cooling.depends_on_time()
                             ? heating_cooling.heating_rate(flow, when)
                             : 0;
  return 1 / std::max(std::max({max_crossing_rate, inflow, gravity.rate()}) / options.cfl,
                      heating / max_heating);
}

std::string StepControl::fastest_place(double signal_rate) const {
  // The factor 0.999 allows for rounding, since the rate is computed again.
  const double cell_id = find_fast_cell(flow, options.gas, 0.999 * signal_rate);
  return cell_id > 0 ? flow.mesh().name_cell(cell_id) : "the inflow";
}

}  // namespace quintet::mhd
