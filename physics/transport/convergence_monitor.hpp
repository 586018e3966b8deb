#pragma once

#include <algorithm>
#include <limits>

namespace quintet::transport {

/// Follows how quickly the error of one solve falls, to decide when to switch on
/// diffusion-synthetic acceleration (DSA) and when the solve has stalled.
class ConvergenceMonitor {
 public:
  /// A sweep with DSA costs about two plain ones, and leaves about a sixth of the error. So DSA
  /// pays if a plain sweep leaves more than the square root of that.
  static constexpr double break_even = 0.4;

  /// Takes the error after one more step, in any norm that stays the same through the solve.
  void record(double error) {
    slow_ = error > allowed_;
    // The limit falls by break_even in each step. The factor of 2 caps the credit that earlier fast
    // steps can earn.
    allowed_ = break_even * std::min(allowed_, 2 * error);
    ++steps_;
    if (error < 0.9 * mark_) {
      mark_ = error;
      marked_step_ = steps_;
    }
  }

  /// Whether DSA would save more than it costs.
  [[nodiscard]] bool slow() const { return slow_; }
  [[nodiscard]] int steps() const { return steps_; }
  /// The steps since the error last fell by a tenth.
  [[nodiscard]] int steps_without_progress() const { return steps_ - marked_step_; }

 private:
  /// A greater error in the next step counts as slow.
  double allowed_ = std::numeric_limits<double>::infinity();
  /// The error when it last fell by a tenth, which was in step marked_step_.
  double mark_ = std::numeric_limits<double>::infinity();
  int steps_ = 0;
  int marked_step_ = 0;
  bool slow_ = false;
};

}  // namespace quintet::transport
