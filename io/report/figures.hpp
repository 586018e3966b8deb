#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "io/report/scale.hpp"

/// Figures as HTML with inline SVG. All text is escaped.
namespace quintet::report {

/// Picks at most `most` of the indices below `count`, evenly spaced from the first to the last.
[[nodiscard]] std::vector<int> evenly_spaced(int count, int most);

struct Curve {
  std::string label;
  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> sigma;  ///< drawn as error bars; may be empty
};

/// Returns only the points that would be drawn, so that a long curve need not be kept.
[[nodiscard]] Curve thinned(const Curve& whole);

struct Plot {
  std::string title;
  std::string x_label;
  Scale::Kind x_scale = Scale::Kind::linear;
  Scale::Kind y_scale = Scale::Kind::automatic;
  std::vector<Curve> curves;
};

/// The most curves in one plot, which is the number of distinct colours.
inline constexpr int max_curves = 8;

[[nodiscard]] std::string figure(const Plot& plot);

/// A level scheme: energy levels, with arrows for the transitions between them.
struct LevelScheme {
  struct Level {
    double energy = 0;
    std::string label;
  };
  struct Arrow {
    int from = 0;  ///< an index into `levels`, as is `to`
    int to = 0;
    double weight = 1;  ///< the arrow's width, from 0 to 1
    int kind = 0;       ///< an index into `kinds`
  };
  std::string title;
  std::vector<Level> levels;  ///< in ascending energy
  std::vector<Arrow> arrows;
  std::vector<std::string> kinds;  ///< the legend's name for each colour of arrow
};

[[nodiscard]] std::string figure(const LevelScheme& scheme);

/// A pseudocolour plot of values on a uniform raster, the first axis fastest. NaN is left blank. If
/// the values are categories and the second axis has no label, it is drawn as a strip along the
/// first.
struct Picture {
  struct Axis {
    std::string label;
    double low = 0;
    double high = 1;
    int pixels = 1;

    [[nodiscard]] double centre(int pixel) const {
      return low + (high - low) * (pixel + 0.5) / pixels;
    }
  };
  std::string title;
  std::array<Axis, 2> axes;
  std::vector<double> values;
  /// If not empty, the values are indices into these names, and a legend replaces the colour bar.
  std::vector<std::string> categories;
  std::optional<std::array<double, 2>> mark;  ///< a point to circle
  bool is_spatial = true;  ///< whether the axes share a unit, and so an aspect ratio
  /// The colour scale. The colour map diverges from zero if the values lie well to both sides of
  /// it.
  Scale::Kind colours = Scale::Kind::automatic;
  /// The least value of the data that the picture samples or sums. A logarithmic scale states it if
  /// it is negative.
  double least = 0;
  bool leaves_zero_blank = false;  ///< whether zeros are left out of the colour scale, with a note
};

/// The most pixels along one axis of a picture.
inline constexpr int max_pixels = 512;

[[nodiscard]] std::string figure(const Picture& picture);

}  // namespace quintet::report
