#include "src/idle_warnings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/deck/comparison.hpp"
#include "physics/common/new_input.hpp"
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

/// Whether an entry of the deck has an interval `time` in which it is on, and that has ended.
bool is_over_by(double time, const std::string& key, const Problem& problem) {
  const deck::Value* end = value_at(problem.deck, key + ".time.1");
  return end != nullptr && has_reached(time, end->number());
}

/// Whether a restart has changed only the `time` of a source, which is a way to switch it off.
bool is_only_retimed(const std::string& key, const Problem& problem, const deck::Value& earlier) {
  const deck::Value* before = value_at(earlier, key);
  const deck::Value* now = value_at(problem.deck, key);
  return before != nullptr && now != nullptr &&
         std::ranges::all_of(deck::differences(*before, *now), [](const deck::Difference& found) {
           return !found.keys.empty() && found.keys.front() == "time";
         });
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

std::vector<std::string> idle_warnings_at_restart(const Problem& problem,
                                                  const Continuation& continuation) {
  const deck::Value* sources = problem.deck.find("sources");
  if (sources == nullptr || continuation.new_changes().empty()) return {};
  const double now = continuation.new_changes().front().time;
  std::vector<std::string> warnings;
  for (std::size_t i = 0; i < sources->size(); ++i) {
    const std::string key = fmt::format("sources.{}", i);
    if (!is_over_by(now, key, problem) ||
        !is_new_input(key, problem.deck, continuation.earlier_deck) ||
        is_only_retimed(key, problem, continuation.earlier_deck))
      continue;
    const deck::Value& time = sources->at(i)["time"];
    warnings.push_back(fmt::format(
        "{}: {}: is over by the restart at t = {}, so the source never acts as now given; times "
        "count from t = 0, not from the restart",
        time.where().text(), time.path(), problem.time_text(now, /*digits=*/6)));
  }
  return warnings;
}

std::vector<std::string> warnings_of_idle(const std::vector<IdleInput>& inputs,
                                          const Problem& problem,
                                          const Continuation& continuation) {
  std::vector<std::string> warnings;
  for (const auto& [key, warning] : inputs) {
    if (!continuation.is_restart()) {
      warnings.push_back(warning);
    } else if (!continuation.new_changes().empty() &&
               is_new_input(key, problem.deck, continuation.earlier_deck) &&
               !is_over_by(continuation.new_changes().front().time, key, problem)) {
      warnings.push_back(warning + " (since the restart that changed it)");
    }
  }
  return warnings;
}

}  // namespace quintet
