#pragma once

#include <string>

#include "physics/common/package.hpp"
#include "physics/mhd/flow.hpp"
#include "physics/mhd/gravity.hpp"
#include "physics/mhd/heating_cooling.hpp"

namespace quintet::mhd {

/// Chooses the time step for one state of the flow, from the Courant (CFL) condition
/// (docs/mhd-methods.md, eq. 8), gravity, heating and the deck. Its methods are collective, and
/// throw SolveError if no step is acceptable.
struct StepControl {
  const Options& options;
  const TimeOptions& settings;
  Flow& flow;
  Gravity& gravity;
  HeatingCooling& heating_cooling;
  Log& log;
  double time;
  double max_crossing_rate;  ///< the largest (|v| + fast speed) / cell width

  /// The length of the step with this number, counted from 0.
  [[nodiscard]] double length(std::int64_t step);
  /// Whether the deck's step is taken whatever the flow does.
  [[nodiscard]] bool is_fixed() const {
    return settings.step && !settings.cfl && settings.step->growth == 1;
  }
  /// Refuses a fixed step whose Courant number, `dt` times the crossing rate `signal_rate`, is
  /// above 1. Warns of one that may be unstable.
  void check_fixed(double dt, double signal_rate) const;

 private:
  [[nodiscard]] double stable_length();
  /// The longest step for the present state, with the inflow and the sources evaluated at `when`.
  [[nodiscard]] double limit_at(double when);
  /// Names, for a message, a cell that has about this crossing rate, or else the inflow.
  [[nodiscard]] std::string fastest_place(double signal_rate) const;
};

}  // namespace quintet::mhd
