#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

namespace quintet {

/// The probability distribution of one variable of a source, such as its energy or a coordinate.
struct Distribution {
  enum class Kind : std::uint8_t {
    lines,      ///< a weight at each value
    histogram,  ///< a weight between each pair of values, spread evenly
    linear,     ///< a density at each value, interpolated linearly between them
    watt,       ///< exp(-E / a) sinh(sqrt(b E)), which becomes a Maxwell spectrum as b goes to 0
    normal,     ///< of mean a and standard deviation b
    power_law,  ///< x^a between two values
    mixture,    ///< a weight for each of the parts, which are no mixtures and are not cut
  };

  Kind kind = Kind::lines;
  std::vector<double> values;   ///< in ascending order
  std::vector<double> weights;  ///< not normalised
  double a = 0;
  double b = 0;
  std::vector<Distribution> parts;
  /// The distribution is cut to the values strictly between these, and normalised again.
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  [[nodiscard]] static Distribution fixed(double value);
  [[nodiscard]] static Distribution even(double from, double to);

  /// Returns the cumulative distribution: the probability of `value` or less.
  [[nodiscard]] double cumulative_fraction(double value) const;
  /// The probability that the cut has kept.
  [[nodiscard]] double kept_fraction() const;
  /// Whether it, or one of its parts, is of this kind.
  [[nodiscard]] bool has(Kind wanted) const;
  /// Whether it has a tail without end, apart from its cut.
  [[nodiscard]] bool has_tail() const { return has(Kind::watt) || has(Kind::normal); }
  /// The least and the greatest value. A normal distribution counts for 8 standard deviations.
  [[nodiscard]] std::array<double, 2> range() const;
};

/// The energy spectrum of a source, in eV.
using Spectrum = Distribution;

}  // namespace quintet
