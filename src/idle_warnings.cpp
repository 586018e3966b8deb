#include "src/idle_warnings.hpp"

#include <fmt/format.h>

#include "physics/common/idle_input.hpp"
#include "physics/common/step_count.hpp"

namespace quintet {
namespace {

std::vector<std::string> warnings_of_unreached(const Problem& problem, double end, double until) {
  const UnreachedTimes unreached{end, until, {problem.type->time_unit}};
  std::vector<std::string> warnings = late_input_warnings(problem.model, unreached);
  const auto add = [&](const deck::Value& section, const Cadence& cadence, const char* outcome) {
    // An interval that fits `time.end` is sound, even if `time.steps` cuts the run short.
    if (!cadence.time || has_reached(problem.model.time->end.value_or(end), *cadence.time)) return;
    if (!unreached.contains(*cadence.time)) return;
    const deck::Value& every = section["every"];
    warnings.push_back(unreached.warning(
        fmt::format("{}: {}: first falls due", every.where().text(), every.path()), *cadence.time,
        outcome));
  };
  for (std::size_t i = 0; i < problem.streams.size(); ++i) {
    add(problem.deck["output"].at(i), problem.streams[i].cadence,
        "it adds no snapshot between the start and the end");
  }
  add(problem.deck["checkpoint"], problem.checkpoints.cadence, "it adds no checkpoint");
  return warnings;
}

}  // namespace

std::vector<std::string> idle_warnings_before_run(const Problem& problem) {
  if (!problem.plan.time_dependent) return {};
  return warnings_of_unreached(problem, latest_end(problem.model.time.value()), unbounded);
}

std::vector<std::string> idle_warnings_after_run(const Problem& problem, double end) {
  if (!problem.plan.time_dependent) return {};
  return warnings_of_unreached(problem, end, latest_end(problem.model.time.value()));
}

}  // namespace quintet
