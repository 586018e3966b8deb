#pragma once

#include "physics/common/model.hpp"

// What a deck's `time` section implies for the number of steps and for the end of a run.

namespace quintet {

/// The most steps that a run may need to reach its end. They take days even at 10 us each, so more
/// are a mistake in the units.
inline constexpr double max_run_steps = 1e10;

/// Returns the number of steps that a run takes if each is as long as `schedule` allows.
[[nodiscard]] double count_steps(const TimeOptions& time, const StepSchedule& schedule);

/// Returns the latest time at which the deck lets a run end, which is infinite if it gives only a
/// number of steps.
[[nodiscard]] double latest_end(const TimeOptions& time);

}  // namespace quintet
