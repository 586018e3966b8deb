#include "physics/common/step_count.hpp"

#include <algorithm>
#include <cmath>

namespace quintet {
namespace {

/// The number of steps that are shorter than the schedule's `max`, which may be infinite.
double growing_steps(const StepSchedule& schedule) {
  return std::ceil((std::log(schedule.max) - std::log(schedule.first)) / std::log(schedule.growth));
}

/// The sum of the lengths of the first `steps` steps.
double time_after(const StepSchedule& schedule, double steps) {
  if (schedule.growth == 1) return steps * schedule.first;
  const double growing = std::min(steps, growing_steps(schedule));
  const double last = std::exp(std::log(schedule.first) + growing * std::log(schedule.growth));
  const double geometric = (last - schedule.first) / (schedule.growth - 1);
  return steps > growing ? geometric + (steps - growing) * schedule.max : geometric;
}

/// The inverse of time_after(), with a fraction for the last step.
double steps_until(const StepSchedule& schedule, double end) {
  if (schedule.growth == 1) return end / schedule.first;
  const double growing = growing_steps(schedule);
  const double grown = time_after(schedule, growing);
  if (end > grown) return growing + (end - grown) / schedule.max;
  // The logarithms are taken apart, since the ratio of the end to a tiny first step may overflow.
  return (std::log(schedule.first + end * (schedule.growth - 1)) - std::log(schedule.first)) /
         std::log(schedule.growth);
}

}  // namespace

double count_steps(const TimeOptions& time, const StepSchedule& schedule) {
  const double limit = time.steps ? static_cast<double>(*time.steps) : unbounded;
  if (!time.end) return limit;
  // The run loop takes no extra step for a remainder that is only round-off.
  return std::min(limit, std::max(1.0, std::ceil(steps_until(schedule, *time.end) * (1 - 1e-12))));
}

double latest_end(const TimeOptions& time) {
  const double end = time.end.value_or(unbounded);
  if (!time.step || !time.steps) return end;
  return std::min(end, time_after(*time.step, static_cast<double>(*time.steps)));
}

}  // namespace quintet
