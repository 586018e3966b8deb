#pragma once

// When the uncollided neutrons of a source arrive (docs/transport-methods.md, "Rays in a
// transient"). Times are in seconds.

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "physics/transport/checkpoint_io.hpp"
#include "physics/transport/discretisation.hpp"

namespace quintet::transport {

/// What a source has emitted: a factor on its rate in each group, constant within each step.
class EmissionHistory {
 public:
  explicit EmissionHistory(int groups) : width_(groups + 1) {}

  /// Sets the factors from `start` on, in place of any that were set from then or later.
  void set_from(double start, const std::vector<double>& factors);
  void scale(double factor);
  void forget_before(double time);
  /// The start of the last step whose factors differ notably from those before, and its length,
  /// given that the history ends at `now`. The start is -infinity if there is none.
  [[nodiscard]] std::pair<double, double> last_change(double now) const;
  [[nodiscard]] bool has_emitted() const;
  void save_or_restore(CheckpointIo& io, const std::string& name);

  [[nodiscard]] int steps() const { return static_cast<int>(rows_.size()) / width_; }
  /// A row for each step, with its start and then its factors. Rows beyond steps() are unused.
  [[nodiscard]] const Array2<double>& table() const { return table_; }

 private:
  void upload();

  int width_;  ///< the length of a row
  std::vector<double> rows_;
  Array2<double> table_;
};

/// The distribution of the time of flight to each entry of an array of uncollided flux or leakage:
/// two intervals, which have its first three moments. So a source and its image in a mirror arrive
/// each at its own time. In a plane, more intervals make a front and a tail.
class FlightTimes {
 public:
  static constexpr int transforms = 4;  ///< the moments 0 to 3, which a two-point Gauss rule needs

  FlightTimes() = default;
  /// `damped[k]` is the steady array with each neutron weighted by exp(-k t / scale), for its time
  /// of flight t. `scales`, and the `spreads` of t that the source's width causes, are by group.
  /// The group is the index `group_axis` of the arrays.
  FlightTimes(const std::array<Array2<double>, transforms>& damped, int group_axis,
              const std::vector<double>& scales, const std::vector<double>& spreads);

  /// The longest time of flight on this rank.
  [[nodiscard]] double longest() const { return longest_; }
  /// Adds `steady` times the factor that arrives, as a mean over `length` from `start`, to `sum`.
  /// If `length` is 0, the factor is that at `start`.
  void add_arrivals(const EmissionHistory& history, double start, double length,
                    const Array2<double>& steady, const Array2<double>& sum) const;

 private:
  /// By (entry, entry, value): the first time, the last time and the share of each interval.
  Array3<double> intervals_;
  int group_axis_ = 0;
  double longest_ = 0;
};

}  // namespace quintet::transport
