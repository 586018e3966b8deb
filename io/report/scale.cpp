#include "io/report/scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace quintet::report {
namespace {

/// Larger magnitudes are not drawn: their range would overflow, and the run has failed anyway.
constexpr double largest_shown = 1e300;

/// The least of 1, 2 and 5 times a power of ten that is at least `step`.
double round_step(double step) {
  const double decade = std::pow(10.0, std::floor(std::log10(step)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * decade >= step) return factor * decade;
  }
  return 10 * decade;
}

}  // namespace

Scale::Scale(std::span<const double> values, Kind kind) {
  double least = largest_shown;
  double least_positive = largest_shown;
  double smallest = largest_shown;  // the least magnitude other than zero
  double most = -largest_shown;
  for (const double value : values) {
    if (!shows(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
    if (value > 0) least_positive = std::min(least_positive, value);
    if (value != 0) smallest = std::min(smallest, std::abs(value));
  }
  if (least > most) return;
  least_ = least;
  // The positive values span over three decades, and any negative ones are small beside them.
  const bool wide = most > 1e3 * least_positive && least > -1e-3 * most;
  logarithmic_ = most > 0 && (kind == Kind::logarithmic || (kind == Kind::automatic && wide));
  // An automatic scale resolves at most 12 decades, so that a few tiny values do not flatten the
  // rest.
  const double resolved = kind == Kind::automatic ? 1e-12 * most : 0;
  if (logarithmic_ && least <= resolved) {
    make_symmetric(std::max({smallest, resolved, 1 / largest_shown}), most);
    return;
  }
  low_ = position(least);
  high_ = position(most);
  if (logarithmic_) {
    if (high_ - low_ < 2) {
      // Ticks lie only on whole decades, so a short range is widened to the decades beyond it.
      low_ = std::floor(low_ - 0.01);
      high_ = std::ceil(high_ + 0.01);
    }
  } else if (const double size = std::abs(high_); high_ - low_ <= 1e-10 * size + 1e-300) {
    // The values are constant to round-off, so the range is opened by 5%, or by 1 about zero.
    low_ -= size > 1e-300 ? 0.05 * size : 1;
    high_ += size > 1e-300 ? 0.05 * size : 1;
  }
}

void Scale::make_symmetric(double smallest, double most) {
  const auto decades = [&](double end) {
    return std::log10(std::max(end, smallest)) - std::log10(smallest);
  };
  // This leaves room for the ticks of the linear part.
  tick_decades_ = std::max(std::ceil((decades(most) + decades(-least_)) / 6), 1.0);
  linear_reach_ = std::pow(10.0, std::floor(std::log10(smallest)));
  // However small the negative values are, they get a visible part of the scale.
  low_ = least_ < 0 ? std::min(position(least_), -0.5 * tick_decades_) : 0;
  high_ = std::max(position(most), tick_decades_);
}

double Scale::position(double value) const {
  if (!logarithmic_) return value;
  if (linear_reach_ == 0)
    return value > 0 ? std::log10(value) : -std::numeric_limits<double>::infinity();
  if (std::abs(value) <= linear_reach_) return tick_decades_ * value / linear_reach_;
  return std::copysign(tick_decades_ + std::log10(std::abs(value)) - std::log10(linear_reach_),
                       value);
}

double Scale::value_at(double tick) const {
  if (linear_reach_ == 0) return std::pow(10.0, tick);
  if (tick == 0) return 0;
  return std::copysign(std::pow(10.0, std::abs(tick) - tick_decades_ + std::log10(linear_reach_)),
                       tick);
}

bool Scale::shows(double value) {
  return std::abs(value) < largest_shown;
}

double Scale::fraction(double value) const {
  return std::clamp((position(value) - low_) / (high_ - low_), 0.0, 1.0);
}

std::string Scale::note(double least_elsewhere) const {
  if (!logarithmic_) return {};
  const double least = std::min(least_, least_elsewhere);
  std::string text = least < 0 ? fmt::format("Negative values reach {:.3g}. ", least) : "";
  if (linear_reach_ > 0)
    text += fmt::format("The scale is linear within {:g} of 0.", linear_reach_);
  return text;
}

void Scale::widen(double share) {
  const double margin = share * (high_ - low_);
  low_ -= margin;
  high_ += margin;
}

std::vector<Scale::Tick> Scale::ticks() const {
  constexpr int max_intervals = 7;
  const double step = linear_reach_ > 0 ? tick_decades_
                                        : std::max(round_step((high_ - low_) / max_intervals),
                                                   logarithmic_ ? 1.0 : 0.0);
  const double size = std::max(std::abs(low_), std::abs(high_));
  // The labels need enough digits to tell neighbouring ticks apart.
  const int digits = std::max(5, static_cast<int>(std::log10(size / step)) + 2);
  std::vector<Tick> ticks;
  for (auto i = std::llround(std::ceil(low_ / step - 1e-9));; ++i) {
    const double value = i == 0 ? 0 : static_cast<double>(i) * step;  // never "-0"
    if (value > high_ + 1e-9 * step) return ticks;
    ticks.push_back({(value - low_) / (high_ - low_), logarithmic_
                                                          ? fmt::format("{:.5g}", value_at(value))
                                                          : fmt::format("{:.{}g}", value, digits)});
  }
}

}  // namespace quintet::report
