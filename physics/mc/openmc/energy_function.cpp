// Translates the table of an `energyfunction` filter. A law of interpolation that decks lack
// becomes a finer table that is linear between its points.

#include "physics/mc/openmc/energy_function.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "physics/mc/openmc/nodes.hpp"

namespace quintet::mc::openmc {
namespace {

struct FunctionTable {
  std::vector<double> energies;  ///< eV
  std::vector<double> values;
};

using FunctionOfEnergy = std::function<double(double)>;

/// Lagrange's polynomial through `count` points of a table, from `first`.
double polynomial_at(const FunctionTable& table, std::size_t first, std::size_t count,
                     double energy) {
  double sum = 0;
  for (std::size_t i = first; i < first + count; ++i) {
    double term = table.values[i];
    for (std::size_t j = first; j < first + count; ++j) {
      if (j != i) term *= (energy - table.energies[j]) / (table.energies[i] - table.energies[j]);
    }
    sum += term;
  }
  return sum;
}

/// The function between the point `low` and the next. A cubic also passes through one point on
/// either side, and a quadratic through one above; at the table's ends those move inward.
FunctionOfEnergy function_in_interval(const FunctionTable& table, const std::string& law,
                                      std::size_t low) {
  if (law == "quadratic" || law == "cubic") {
    const std::size_t count = law == "cubic" ? 4 : 3;
    const std::size_t first =
        std::min(law == "cubic" && low > 0 ? low - 1 : low, table.energies.size() - count);
    return [=, &table](double energy) { return polynomial_at(table, first, count, energy); };
  }
  const double start = table.energies[low];
  const double end = table.energies[low + 1];
  const double before = table.values[low];
  const double after = table.values[low + 1];
  if (law == "linear-log") {
    return [=](double energy) {
      return std::lerp(before, after, std::log(energy / start) / std::log(end / start));
    };
  }
  return [=](double energy) {
    return before * std::pow(after / before, (energy - start) / (end - start));
  };
}

/// Adds the points after `low`, up to `high`, between which a function is linear within 1e-5.
void add_linear_pieces(const FunctionOfEnergy& function, double low, double high, int halvings_left,
                       FunctionTable& fine) {
  const double before = function(low);
  const double after = function(high);
  // A cubic can cross its chord in the middle, so the quarters are tested too.
  const auto is_off = [&](double share) {
    return std::abs(function(std::lerp(low, high, share)) - std::lerp(before, after, share)) >
           1e-5 * std::max(std::abs(before), std::abs(after));
  };
  if (halvings_left > 0 && (is_off(0.25) || is_off(0.5) || is_off(0.75))) {
    // An interval of many decades is halved in lethargy.
    const double middle = low > 0 ? std::sqrt(low * high) : high / 2;
    add_linear_pieces(function, low, middle, halvings_left - 1, fine);
    add_linear_pieces(function, middle, high, halvings_left - 1, fine);
    return;
  }
  fine.energies.push_back(high);
  fine.values.push_back(after);
}

FunctionTable linearised(const FunctionTable& table, const std::string& law,
                         const Element& filter) {
  const std::size_t fewest = law == "cubic" ? 4 : law == "quadratic" ? 3 : 2;
  if (table.energies.size() < fewest ||
      std::ranges::adjacent_find(table.energies, std::greater_equal()) != table.energies.end())
    filter["energy"].fail(fmt::format("give at least {} ascending energies for '{}'", fewest, law));
  if (law == "linear-log" && table.energies[0] <= 0)
    filter["energy"].fail("must be above 0 for 'linear-log'");
  if (law == "log-linear" && std::ranges::min(table.values) <= 0)
    filter["y"].fail("must be above 0 for 'log-linear'");
  FunctionTable fine{{table.energies[0]}, {table.values[0]}};
  for (std::size_t i = 0; i + 1 < table.energies.size(); ++i) {
    add_linear_pieces(function_in_interval(table, law, i), table.energies[i], table.energies[i + 1],
                      /*halvings_left=*/14, fine);
    if (fine.energies.size() > 100'000)
      filter["energy"].fail(fmt::format("has too many points for '{}'; use linear-linear", law));
  }
  return fine;
}

}  // namespace

std::string energy_function_of(const Element& filter) {
  std::string law = filter.has("interpolation") ? filter["interpolation"].word() : "linear-linear";
  FunctionTable table{.energies = filter["energy"].numbers()};
  table.values = filter["y"].numbers(table.energies.size());
  if (law == "linear-log" || law == "log-linear" || law == "quadratic" || law == "cubic") {
    table = linearised(table, law, filter);
    law = "linear-linear";
  } else if (law != "linear-linear" && law != "log-log" && law != "histogram") {
    filter["interpolation"].unsupported(fmt::format("the interpolation '{:.20}'", law));
  }
  if (law == "histogram" && !table.values.empty()) table.values.pop_back();
  return fmt::format("{{energies: {}, values: {}, interpolation: {}}}", list_of(table.energies),
                     list_of(table.values), law.substr(0, law.find('-')));
}

}  // namespace quintet::mc::openmc
