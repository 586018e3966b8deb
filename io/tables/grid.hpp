#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace quintet::tables {

inline constexpr std::size_t max_arguments = 3;

/// The numbers of a table: the points of each argument, and the values with the last one fastest.
struct TableGrid {
  std::vector<std::vector<double>> axes;
  std::vector<double> values;
};

/// Throws an InputError that gives the place of a list's item, and the complaint about it.
using RefuseItem = std::function<void(std::size_t item, const std::string& complaint)>;

/// Refuses a number that is not finite, or that has no logarithm if the table needs it.
void check_numbers(std::span<const double> numbers, bool is_logarithmic, const RefuseItem& refuse);

/// Checks the numbers of an axis, and that they rise or fall throughout.
void check_points(std::span<const double> points, bool is_logarithmic, const RefuseItem& refuse);

}  // namespace quintet::tables
