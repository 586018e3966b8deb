#pragma once

#include <span>
#include <string>
#include <vector>

namespace quintet::report {

/// Maps a range of values onto [0, 1], for an axis or a colour bar. A logarithmic scale that must
/// hold zero or negative values is *symmetric*: linear about zero, and logarithmic on both sides.
class Scale {
 public:
  enum class Kind { linear, logarithmic, automatic };
  struct Tick {
    double fraction = 0;
    std::string label;
  };

  /// The scale that spans the finite `values`. An automatic one is logarithmic if
  /// they cover more than three decades and none is much below zero.
  Scale(std::span<const double> values, Kind kind);

  /// Whether `value` can be drawn: it must be finite.
  [[nodiscard]] static bool shows(double value);
  [[nodiscard]] bool is_logarithmic() const { return logarithmic_; }
  /// A value beyond the scale lies at its end.
  [[nodiscard]] double fraction(double value) const;
  [[nodiscard]] std::vector<Tick> ticks() const;
  /// What the reader of a logarithmic scale must be told: where it is linear, and the least value
  /// if that is negative. `least_elsewhere` is the least of any data that the values only sample.
  [[nodiscard]] std::string note(double least_elsewhere = 0) const;
  /// Leaves a margin of this share of the range at each end.
  void widen(double share);

 private:
  /// Spans `least_` to `most` with a symmetric scale that is logarithmic from the magnitude
  /// `smallest`.
  void make_symmetric(double smallest, double most);
  /// The place of `value` along the scale: the value itself, or a number of decades.
  [[nodiscard]] double position(double value) const;
  /// The value of a logarithmic scale at a tick.
  [[nodiscard]] double value_at(double tick) const;

  bool logarithmic_ = false;
  double least_ = 0;         ///< the least of the values
  double linear_reach_ = 0;  ///< a symmetric scale is linear up to this magnitude; else zero
  /// The decades between the ticks of a symmetric scale. Its linear part is as long on each side.
  double tick_decades_ = 0;
  double low_ = 0;  ///< a position(), as is `high_`
  double high_ = 1;
};

}  // namespace quintet::report
