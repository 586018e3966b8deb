#include "physics/mc/eigenvalue/source_convergence.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <numeric>
#include <utility>

namespace quintet::mc {
namespace {

/// An interval over which the slowest mode has more autocorrelation than this is too short. Coarse
/// cells then mix the source more than the neutrons do, and hide how slow it is.
constexpr double max_autocorrelation = 0.7;
/// A source with a shorter correlation time, in generations, is not accelerated.
constexpr double least_accelerated_time = 5;
/// The noise of an acceleration is common to all families, so no sigma shows it. It is left to
/// decay for this many correlation times.
constexpr double settling_times = 1.25;

double particles_in(const Dense& counts) {
  return std::accumulate(counts.values.begin(), counts.values.end(), 0.0);
}

/// The standard deviation that so many generations add to the amplitude of a mode that lasts.
double branching_noise(const SourceConvergence::Generation& generation, double generations) {
  return std::sqrt((1 + generation.offspring_variance * generations) /
                   particles_in(generation.counts));
}

}  // namespace

void SourceConvergence::open_interval(std::vector<double> ancestors) {
  ancestors_ = std::move(ancestors);
  age_ = 0;
  if (settled_ == 0) before_settling_ = ancestors_;
}

std::optional<std::vector<double>> SourceConvergence::add(const Generation& generation) {
  ++settled_;
  if (++age_ < lag_) return std::nullopt;
  if (intervals_++ == 0) {
    pooled_ = generation.counts;
  } else {
    pooled_.add(1, generation.counts);
  }
  // Short intervals are many, and the modes are found anew only when their number has doubled.
  if (lag_ > 2 || std::has_single_bit(static_cast<unsigned>(intervals_))) {
    modes_ = slow_modes(pooled_, generation.offspring_variance * lag_);
    lag_of_modes_ = lag_;
  }
  std::vector<double> factors = acceleration(generation);
  if (!factors.empty()) {
    ++accelerations_;
    settled_ = 0;
  }
  // A longer interval would leave too few lines of descent to tell anything.
  const double longest = particles_in(generation.counts) / (12 * generation.offspring_variance);
  if (!modes_.empty() && modes_.front().autocorrelation > max_autocorrelation &&
      1.5 * lag_ <= longest) {
    const double wanted = std::min(0.5 * correlation_time(), longest);
    lag_ = static_cast<int>(std::ceil(std::clamp(wanted, 1.5 * lag_, 4.0 * lag_)));
    intervals_ = 0;
  }
  return factors;
}

/// The first interval of each lag is extrapolated, and a later one if the source has plainly moved.
std::vector<double> SourceConvergence::acceleration(const Generation& generation) const {
  if (!may_accelerate_ || correlation_time() < least_accelerated_time) return {};
  const std::vector<double> source = descendants_by_cell(generation.counts);
  const double noise = branching_noise(generation, lag_);
  const auto has_moved = [&](const SourceMode& mode) {
    return std::abs(mode.amplitude(source) - mode.amplitude(ancestors_)) > 4 * noise;
  };
  if (intervals_ > 1 && std::ranges::none_of(modes_, has_moved)) return {};
  // Each power repeats the interval's noise, which must stay a small part of the source.
  const int powers = std::min(static_cast<int>(0.35 / noise), 3);
  if (powers == 0) return {};
  return extrapolation_factors(generation.counts, ancestors_, modes_, powers);
}

/// A mode that has moved by d while it decayed to the fraction f has d f / (1 - f) still to go.
/// That is compared with its noise in a converged source (docs/mc-methods.md, eq. 14b).
bool SourceConvergence::has_converged(const Generation& generation) const {
  if (!is_resolved() || settled_ < settling_times * correlation_time()) return false;
  const std::vector<double> source = descendants_by_cell(generation.counts);
  return std::ranges::all_of(modes_, [&](const SourceMode& mode) {
    const double moved = std::abs(mode.amplitude(source) - mode.amplitude(before_settling_));
    const double time = decay_time(mode);
    return moved / std::expm1(settled_ / time) <= 0.5 * branching_noise(generation, 0.5 * time);
  });
}

bool SourceConvergence::has_drifted(const Generation& generation) const {
  const std::vector<double> source = descendants_by_cell(generation.counts);
  const double scale =
      particles_in(generation.counts) / std::accumulate(ancestors_.begin(), ancestors_.end(), 0.0);
  // Particles come in clusters of relatives, of at most about this size. After a restart with more
  // particles, the noise is that of the fewer.
  const double cluster =
      (2 + generation.offspring_variance * (1 + correlation_time())) * std::max(scale, 1.0);
  for (std::size_t cell = 0; cell < source.size(); ++cell) {
    const auto [few, many] = std::minmax({source[cell], scale * ancestors_[cell]});
    if (many - few > 6 * std::sqrt(cluster * (many + cluster))) return true;
  }
  return false;
}

double SourceConvergence::decay_time(const SourceMode& mode) const {
  return -lag_of_modes_ / std::log(mode.autocorrelation);
}

double SourceConvergence::correlation_time() const {
  return modes_.empty() ? 0 : decay_time(modes_.front());
}

/// N particles leave about N / (v t) lines of descent after t generations, where v is the variance
/// of the offspring.
double SourceConvergence::particles_needed(double offspring_variance) const {
  const double time = correlation_time();
  return !is_resolved() || time < 2 * least_accelerated_time ? 0 : 5 * offspring_variance * time;
}

void SourceConvergence::save(CheckpointWriter& checkpoint) const {
  const std::vector<int> counters{lag_, age_, intervals_, lag_of_modes_, accelerations_, settled_};
  checkpoint.write_list("mc.interval", std::vector<double>(counters.begin(), counters.end()));
  // Each row has a value for each cell: two sources, the pooled counts, and then the modes.
  std::vector<double> rows = ancestors_;
  rows.insert(rows.end(), before_settling_.begin(), before_settling_.end());
  rows.insert(rows.end(), pooled_.values.begin(), pooled_.values.end());
  rows.resize(ancestors_.size() * (2 + ancestors_.size()));
  std::vector<double> autocorrelations{static_cast<double>(ancestors_.size())};
  for (const SourceMode& mode : modes_) {
    rows.insert(rows.end(), mode.shape.begin(), mode.shape.end());
    autocorrelations.push_back(mode.autocorrelation);
  }
  checkpoint.write_list("mc.interval_rows", rows);
  checkpoint.write_list("mc.interval_modes", autocorrelations);
}

void SourceConvergence::restore(const CheckpointReader& checkpoint) {
  const std::vector<double> counters = checkpoint.read_list("mc.interval");
  auto counter = counters.begin();
  for (int* value : {&lag_, &age_, &intervals_, &lag_of_modes_, &accelerations_, &settled_})
    *value = static_cast<int>(*counter++);
  // The number of cells comes before the autocorrelations.
  const std::vector<double> autocorrelations = checkpoint.read_list("mc.interval_modes");
  const auto cells = static_cast<int>(autocorrelations.front());
  const std::vector<double> rows = checkpoint.read_list("mc.interval_rows");
  auto next = rows.begin();
  const auto take = [&](std::ptrdiff_t count) {
    next += count * cells;
    return std::vector<double>(next - count * cells, next);
  };
  ancestors_ = take(1);
  before_settling_ = take(1);
  pooled_ = Dense(cells, cells);
  pooled_.values = take(cells);
  modes_.clear();
  for (std::size_t m = 1; m < autocorrelations.size(); ++m)
    modes_.push_back({autocorrelations[m], take(1)});
  assert(next == rows.end());
}

}  // namespace quintet::mc
