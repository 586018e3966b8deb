#include "physics/mc/source/profile.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

#include "physics/mc/geometry/volume_calculator.hpp"

namespace quintet::mc {
namespace {

/// x, y, z and t.
using SpaceTimePoint = std::array<double, 4>;

struct SpaceTimeCell {
  SpaceTimePoint low;
  SpaceTimePoint high;
  double mean = 0;
  double variation = 0;  ///< the range of the strength's values in it, times its size

  [[nodiscard]] ProfileCell profile_cell() const {
    return {{{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}, low[3], high[3], mean};
  }
};

/// Evaluates a strength in cells, and bisects cells along the axes on which it depends.
class StrengthSampler {
 public:
  StrengthSampler(const Expression& strength, const SpaceTimeCell& typical,
                  const ReportNan& report_nan)
      : strength_(&strength), report_nan_(&report_nan) {
    // Axes 0 to 3 are x, y, z and t, as in Variable.
    for (int axis = 0; axis < 4; ++axis) {
      const bool has_width = typical.high[axis] > typical.low[axis];
      if (has_width && strength.depends_on(static_cast<Variable>(axis))) axes_.push_back(axis);
    }
  }

  [[nodiscard]] int corners() const { return 1 << axes_.size(); }

  /// Sets a cell's mean and variation. It evaluates the corners, which show a peak to every cell
  /// around it, and three quasi-random points within. Some may lie outside the source, where the
  /// expression need make no sense.
  [[nodiscard]] SpaceTimeCell sampled(SpaceTimeCell cell) const {
    // The steps of a low-discrepancy sequence: the powers of 1 / g, where g^5 = g + 1.
    constexpr std::array steps{0.8566748838545, 0.7338918566271, 0.6287067210378, 0.5385972572236};
    double least = unbounded;
    double most = 0;
    cell.mean = 0;
    // A negative i is an inner point. Any other is a corner, whose bit j picks the end of axis j.
    // The inner points and the corners each make half of the mean.
    for (int i = -3; i < corners(); ++i) {
      SpaceTimePoint at{};
      std::ranges::transform(cell.low, cell.high, at.begin(),
                             [](double low, double high) { return std::midpoint(low, high); });
      for (std::size_t j = 0; j < axes_.size(); ++j) {
        const double share = i < 0 ? std::fmod(0.5 - (i + 1) * steps.at(j), 1) : (i >> j) & 1;
        at[axes_[j]] = std::lerp(cell.low[axes_[j]], cell.high[axes_[j]], share);
      }
      double value =
          std::abs((*strength_)({at[0], at[1], at[2], at[3], static_cast<std::uint64_t>(i)}));
      // The corners and the centre (i = -1) may be removable singularities, as of sin(x) / x.
      if (i < -1 && std::isnan(value)) (*report_nan_)({at[0], at[1], at[2]}, at[3]);
      if (!std::isfinite(value)) value = 0;
      cell.mean += value / (i < 0 ? 6 : 2 * corners());
      least = std::min(least, value);
      most = std::max(most, value);
    }
    cell.variation = axes_.empty() ? 0 : (most - least) * cell.profile_cell().size();
    return cell;
  }

  [[nodiscard]] SpaceTimeCell child(SpaceTimeCell cell, int number) const {
    for (std::size_t j = 0; j < axes_.size(); ++j) {
      const double middle = std::midpoint(cell.low[axes_[j]], cell.high[axes_[j]]);
      (((number >> j) & 1) != 0 ? cell.low : cell.high)[axes_[j]] = middle;
    }
    return sampled(cell);
  }

  /// Whether the cell's halves would still have a width above rounding.
  [[nodiscard]] bool can_halve(const SpaceTimeCell& cell) const {
    return std::ranges::all_of(axes_, [&](int axis) {
      return cell.high[axis] - cell.low[axis] > 1e-12 * (std::abs(cell.low[axis]) + 1e-30);
    });
  }

 private:
  const Expression* strength_;
  const ReportNan* report_nan_;
  std::vector<int> axes_;
};

SpaceTimeCell space_time_cell(const ProfileCell& profile_cell) {
  const auto& [low, high] = profile_cell.box;
  return {{low[0], low[1], low[2], profile_cell.start},
          {high[0], high[1], high[2], profile_cell.end}};
}

}  // namespace

double ProfileCell::size() const {
  return VolumeCalculator::size(box) * (end > start ? end - start : 1);
}

bool varies_in_space(const Expression& strength) {
  return strength.depends_on(Variable::x) || strength.depends_on(Variable::y) ||
         strength.depends_on(Variable::z);
}

std::vector<ProfileCell> refine_profile(const Expression& strength,
                                        const std::vector<ProfileCell>& profile_cells, int most,
                                        const ReportNan& report_nan) {
  assert(!profile_cells.empty());
  assert(most >= 0);
  const StrengthSampler sampler(strength, space_time_cell(profile_cells.front()), report_nan);
  std::vector<SpaceTimeCell> cells;
  double total = 0;
  double size = 0;
  const auto add = [&](const SpaceTimeCell& cell) {
    cells.push_back(cell);
    std::ranges::push_heap(cells, {}, &SpaceTimeCell::variation);
    total += cell.mean * cell.profile_cell().size();
  };
  for (const ProfileCell& profile_cell : profile_cells) {
    add(sampler.sampled(space_time_cell(profile_cell)));
    size += profile_cell.size();
  }
  // `cells` is a heap with the largest variation in front. Bisection stops once that is below 0.1%
  // of `total`, the integral of the strength.
  while (cells.size() < profile_cells.size() + most && cells.front().variation > 1e-3 * total &&
         sampler.can_halve(cells.front())) {
    std::ranges::pop_heap(cells, {}, &SpaceTimeCell::variation);
    const SpaceTimeCell worst = cells.back();
    cells.pop_back();
    total = std::max(total - worst.mean * worst.profile_cell().size(), 0.0);
    for (int number = 0; number < sampler.corners(); ++number) add(sampler.child(worst, number));
  }
  std::vector<ProfileCell> result;
  for (const SpaceTimeCell& cell : cells) {
    result.push_back(cell.profile_cell());
    // The floor, 1% of the overall mean, lets a feature between the evaluated points be sampled.
    result.back().strength = std::max(cell.mean, 0.01 * total / size);
  }
  return result;
}

}  // namespace quintet::mc
