#include "physics/transport/stepping/flight_times.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace quintet::transport {
namespace {

/// Times of flight that are evenly spread from `first` to `last`.
struct FlightInterval {
  double first;
  double last;

  /// The fraction that has arrived after `time`.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double arrived(double time) const {
    return math::min(math::max((time - first) / (last - first), 0.0), 1.0);
  }
  /// The integral of arrived() up to `time`.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double arrived_integral(double time) const {
    const double share = arrived(time);
    return 0.5 * share * share * (last - first) + math::max(time - last, 0.0);
  }

  /// The convolution with one `column` of an EmissionHistory (docs/transport-methods.md, eq. 14).
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double convolve(const Array2<double>& table, int steps,
                                                       int column, double start,
                                                       double length) const {
    // Times count from `start`. Bisection finds the first step whose neutrons may still arrive.
    int step = 0;
    for (int beyond = steps; beyond - step > 1;) {
      const int middle = (step + beyond) / 2;
      (table(middle, 0) - start <= -last ? step : beyond) = middle;
    }
    double sum = 0;
    for (const double latest = length - first; step < steps; ++step) {
      const double from = math::max(table(step, 0) - start, -last);
      if (from >= latest) break;
      const double to = step + 1 < steps ? math::min(table(step + 1, 0) - start, latest) : latest;
      sum += table(step, column) *
             (length > 0 ? (arrived_integral(length - from) - arrived_integral(length - to) -
                            arrived_integral(-from) + arrived_integral(-to)) /
                               length
                         : arrived(-from) - arrived(-to));
    }
    return sum;
  }
};

using DampedMoments = std::array<double, FlightTimes::transforms>;
/// Intervals of time, each as its first and last time and its share of the neutrons.
using Arrivals = std::vector<std::array<double, 3>>;

constexpr double least_z = 1e-4;     // later arrivals are brought forward to this
constexpr double least_time = 1e-9;  // as a fraction of the scale, so that intervals have a width
constexpr int tail_intervals = 8;

/// In a plane the polar angle gives the arrivals a sharp front and a long tail. This fits
/// z = exp(-t / scale), whose moments are `damped`, with z0 times a beta(a, b) variate. It returns
/// nothing where that fails, as in a void.
Arrivals fit_front_and_tail(const DampedMoments& damped, double scale) {
  constexpr double least_b = 0.4;  // a line source gives about a half; less puts the front late
  constexpr double most_b = 4;     // more is nearly symmetric, and may be round-off
  if (!(damped[3] > std::numeric_limits<double>::min())) return {};
  // Moment k + 1 over moment k is z0 (a + k) / (a + b + k).
  const double mean = damped[1] / damped[0];
  const double rise = damped[2] / damped[1] - mean;
  const double next_rise = damped[3] / damped[2] - mean - rise;
  if (!(rise > least_time && mean > least_z)) return {};
  double b = most_b;
  if (rise > next_rise) {
    const double sum = 2 * next_rise / (rise - next_rise);
    b = std::clamp(sum * (1 - mean / (mean + rise * (1 + sum))), least_b, most_b);
  }
  const double a = std::sqrt((b + 1) * (b + 1) / 4 + b * mean / rise) - (b + 1) / 2;
  const double front = -std::log(mean * (a + b) / a);
  if (!(a > 1 && front > 0)) return {};
  // The delay x after the front has the density exp(-a x) (1 - exp(-x))^(b - 1), and all but a
  // thousandth is within `span`. Each share is by the two-point Gauss rule in x^b.
  const double span = (b + 4 * std::sqrt(b) + 3) / a;
  Arrivals arrivals;
  double total = 0;
  for (int n = 0; n < tail_intervals; ++n) {
    const double first = span * std::pow(1.0 * n / tail_intervals, 3);
    const double last = span * std::pow((n + 1.0) / tail_intervals, 3);
    const double low = std::pow(first, b);
    const double width = std::pow(last, b) - low;
    double share = 0;
    for (const int sign : {-1, 1}) {
      const double x = std::pow(low + width * (1 + sign / std::numbers::sqrt3) / 2, 1 / b);
      share += width * std::exp(-a * x) * std::pow(-std::expm1(-x) / x, b - 1);
    }
    arrivals.push_back({scale * (front + first), scale * (front + last), share});
    total += share;
  }
  for (auto& interval : arrivals) interval[2] /= total;
  return arrivals;
}

/// Two intervals, from the two-point Gauss rule for the distribution of z.
Arrivals fit_two_bursts(const DampedMoments& damped, double scale, double spread) {
  constexpr double most_skewness = 100;  // more is round-off
  const auto time_of = [&](double z) {
    return scale * std::max(-std::log(std::max(z, least_z)), least_time);
  };
  if (std::abs(damped[0]) < std::numeric_limits<double>::min()) return {{0, 2 * time_of(1), 1}};
  const double mean = damped[1] / damped[0];
  const double variance = std::max(damped[2] / damped[0] - mean * mean, 1e-14);
  const double deviation = std::sqrt(variance);
  const double third = damped[3] / damped[0] - mean * (3 * variance + mean * mean);
  const double skewness = std::clamp(third / (variance * deviation), -most_skewness, most_skewness);
  const double root = std::sqrt(1 + skewness * skewness / 4);
  const double early = time_of(mean + deviation * (skewness / 2 + root));
  const double late = time_of(mean + deviation * (skewness / 2 - root));
  const double late_share = 0.5 + skewness / (4 * root);
  const double gap = late - early;
  const auto bounded = [&](double half, double middle) {
    return std::max(std::min({half, spread / 2, middle}), time_of(1));
  };
  // With no bound on the spread, as in a plane, the early interval is a sharp front, and the late
  // one a long tail that adjoins it.
  constexpr double front_width = 0.6;  // its half-width, over the gap times the tail's share
  const double front = spread < unbounded ? gap / 2 : front_width * late_share * gap;
  const double early_half = bounded(front, early);
  const double late_half = bounded(gap - front, late);
  return {{early - early_half, early + early_half, 1 - late_share},
          {late - late_half, late + late_half, late_share}};
}

}  // namespace

void EmissionHistory::set_from(double start, const std::vector<double>& factors) {
  while (!rows_.empty() && rows_[rows_.size() - width_] >= start)
    rows_.resize(rows_.size() - width_);
  rows_.push_back(start);
  rows_.insert(rows_.end(), factors.begin(), factors.end());
  upload();
}

void EmissionHistory::scale(double factor) {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    if (i % width_ != 0) rows_[i] *= factor;
  }
  upload();
}

void EmissionHistory::forget_before(double time) {
  std::size_t kept = 0;
  while (kept + width_ < rows_.size() && rows_[kept + width_] <= time) kept += width_;
  rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(kept));
  upload();
}

std::pair<double, double> EmissionHistory::last_change(double now) const {
  constexpr double notable = 1e-3;  // the factors are about 1 at the source's peak
  for (int i = static_cast<int>(rows_.size()) - 1; i >= width_; --i) {
    if (i % width_ == 0 || std::abs(rows_[i] - rows_[i - width_]) < notable) continue;
    const int row = i - i % width_;
    return {rows_[row],
            (row + width_ < std::ssize(rows_) ? rows_[row + width_] : now) - rows_[row]};
  }
  return {-unbounded, 0};
}

bool EmissionHistory::has_emitted() const {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    if (i % width_ != 0 && rows_[i] != 0) return true;
  }
  return false;
}

void EmissionHistory::save_or_restore(CheckpointIo& io, const std::string& name) {
  io.list(name, rows_);
  upload();
}

void EmissionHistory::upload() {
  constexpr int fewest_rows = 256;  // spare rows keep the steps from allocating
  if (table_.extent_int(0) < steps())
    table_ = Array2<double>("transport::emission_history", fewest_rows + 2 * steps(), width_);
  std::vector<double> values = rows_;
  values.resize(table_.size());
  copy_to_device(table_, values);
}

FlightTimes::FlightTimes(const std::array<Array2<double>, transforms>& damped, int group_axis,
                         const std::vector<double>& scales, const std::vector<double>& spreads)
    : intervals_("transport::flight_times", damped[0].extent(0), damped[0].extent(1),
                 3 * (spreads.front() < unbounded ? 2 : tail_intervals)),
      group_axis_(group_axis) {
  std::array<std::vector<double>, transforms> values;
  for (int k = 0; k < transforms; ++k) values[k] = to_host(damped[k]);
  const std::size_t columns = damped[0].extent(1);
  std::vector<double> intervals;
  intervals.reserve(intervals_.size());
  for (std::size_t i = 0; i < values[0].size(); ++i) {
    const std::size_t group = group_axis == 0 ? i / columns : i % columns;
    const DampedMoments moments{values[0][i], values[1][i], values[2][i], values[3][i]};
    Arrivals fit;
    if (spreads[group] == unbounded) fit = fit_front_and_tail(moments, scales[group]);
    if (fit.empty()) fit = fit_two_bursts(moments, scales[group], spreads[group]);
    for (const auto& interval : fit) {
      intervals.insert(intervals.end(), interval.begin(), interval.end());
      longest_ = std::max(longest_, interval[1]);
    }
    intervals.resize((i + 1) * intervals_.extent(2));
  }
  copy_to_device(intervals_, intervals);
}

void FlightTimes::add_arrivals(const EmissionHistory& history, double start, double length,
                               const Array2<double>& steady, const Array2<double>& sum) const {
  const Array3<double> intervals = intervals_;
  const Array2<double>& table = history.table();
  const int steps = history.steps();
  const int group_axis = group_axis_;
  const auto columns = static_cast<std::int64_t>(intervals.extent(1));
  Kokkos::parallel_for(
      "transport::add_arrivals", Range(0, intervals.extent_int(0) * columns),
      KOKKOS_LAMBDA(std::int64_t entry) {
        const std::int64_t i = entry / columns;
        const std::int64_t j = entry % columns;
        if (steady(i, j) == 0) return;
        const int column = 1 + static_cast<int>(group_axis == 0 ? i : j);
        for (int n = 0; n < intervals.extent_int(2); n += 3) {
          const double share = intervals(i, j, n + 2);
          if (share == 0) continue;
          const FlightInterval flight{intervals(i, j, n), intervals(i, j, n + 1)};
          sum(i, j) += steady(i, j) * share * flight.convolve(table, steps, column, start, length);
        }
      });
}

}  // namespace quintet::transport
