#include "io/tables/grid.hpp"

#include <fmt/format.h>

#include <cmath>

namespace quintet::tables {

void check_numbers(std::span<const double> numbers, bool is_logarithmic, const RefuseItem& refuse) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (!std::isfinite(numbers[i]))
      refuse(i, fmt::format("{} is not finite; replace it with a number", numbers[i]));
    if (is_logarithmic && numbers[i] <= 0) {
      refuse(i, fmt::format("{} has no logarithm, which `interpolation: log` needs of every "
                            "argument and value; leave that point out, or interpolate linearly",
                            numbers[i]));
    }
  }
}

void check_points(std::span<const double> points, bool is_logarithmic, const RefuseItem& refuse) {
  check_numbers(points, is_logarithmic, refuse);
  const auto key = [&](std::size_t i) { return is_logarithmic ? std::log(points[i]) : points[i]; };
  // Most steps give the direction, so that a wrong point at either end is the one that is named.
  std::size_t rises = 0;
  for (std::size_t i = 1; i < points.size(); ++i) rises += points[i] > points[i - 1] ? 1 : 0;
  const bool is_rising = 2 * rises + 1 >= points.size();
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (key(i) == key(i - 1)) {
      refuse(i, fmt::format("the argument {} is given twice; remove one, or for a jump set them a "
                            "little apart",
                            points[i]));
    }
    if ((key(i) > key(i - 1)) != is_rising) {
      refuse(i, fmt::format("the argument {} follows {}, but the others {}; correct or sort them",
                            points[i], points[i - 1], is_rising ? "rise" : "fall"));
    }
  }
}

}  // namespace quintet::tables
