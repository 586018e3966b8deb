#include "physics/mc/openmc/distributions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "physics/mc/openmc/nodes.hpp"

namespace quintet::mc::openmc {
namespace {

/// A distribution that is no mixture.
struct MixturePart {
  std::string keys;  ///< the YAML of its map, without the braces
  /// In a mixture, OpenMC multiplies the probability of a table by the table's own integral.
  double integral = 1;
  std::string brief;  ///< the number or the interval that says the same; empty if there is none
};

MixturePart discrete_part(const Element& origin, std::span<const double> values,
                          std::span<const double> weights, Variate variate) {
  std::map<double, double> merged;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (weights[i] < 0) origin.fail("a probability is negative");
    if (weights[i] > 0) merged[values[i]] += weights[i];
  }
  MixturePart part{.integral = 0};
  std::vector<double> sorted;
  std::vector<double> shares;
  for (const auto& [value, weight] : merged) {
    sorted.push_back(value);
    shares.push_back(weight);
    part.integral += weight;
  }
  part.keys = fmt::format("{}: {}, weights: {}", variate == Variate::energy ? "lines" : "values",
                          list_of(sorted), list_of(shares));
  if (sorted.size() == 1) part.brief = fmt::format("{}", sorted[0]);
  return part;
}

/// A table jumps where it repeats a point, so it is split there.
std::vector<MixturePart> tabular_parts(const Element& element) {
  const Element* rule = element.find("interpolation");
  const bool is_linear = rule != nullptr && rule->word() == "linear-linear";
  if (rule != nullptr && !is_linear && rule->word() != "histogram")
    rule->unsupported(fmt::format("the interpolation '{}' of a source", rule->text()));
  const Element& parameters = element["parameters"];
  std::vector<double> numbers = parameters.numbers();
  // A histogram needs no density at its last point.
  if (numbers.size() % 2 != 0) numbers.push_back(0);
  const auto points = std::span(numbers).first(numbers.size() / 2);
  const auto densities = std::span(numbers).last(numbers.size() / 2);
  if (points.size() < 2 || !std::ranges::is_sorted(points) || std::ranges::min(densities) < 0)
    parameters.fail("give at least two ascending points, and then densities of 0 or above");
  std::vector<MixturePart> parts;
  for (std::size_t first = 0, end = 1; first < points.size(); first = end++) {
    std::vector<double> weights;
    double integral = 0;
    for (; end < points.size() && points[end] > points[end - 1]; ++end) {
      const double mean =
          is_linear ? 0.5 * (densities[end - 1] + densities[end]) : densities[end - 1];
      weights.push_back(mean * (points[end] - points[end - 1]));
      integral += weights.back();
    }
    parts.push_back(
        {fmt::format("{}: {}, weights: {}", is_linear ? "points" : "edges",
                     list_of(points.subspan(first, end - first)),
                     list_of(is_linear ? densities.subspan(first, end - first) : weights)),
         integral});
  }
  return parts;
}

MixturePart formula_part(const Element& element, const std::string& type, Variate variate) {
  const std::map<std::string, std::size_t> counts{{"uniform", 2}, {"powerlaw", 3}, {"maxwell", 1},
                                                  {"watt", 2},    {"normal", 2},   {"muir", 3}};
  if (!counts.contains(type))
    element["type"].unsupported(fmt::format("the distribution '{}'", type));
  std::vector<double> given = element["parameters"].numbers(counts.at(type));
  const auto single = [&] {
    return discrete_part(element, std::span(given).first(1), std::array{1.0}, variate);
  };
  if (type == "watt" || type == "maxwell") {
    if (variate != Variate::energy)
      element["type"].unsupported(fmt::format("the distribution '{}', except of energy", type));
    return {type == "watt" ? fmt::format("watt: {{a: {}, b: {}}}", given[0], given[1])
                           : fmt::format("maxwell: {}", given[0])};
  }
  if (type == "normal" || type == "muir") {
    // Muir's parameters are the mean energy, the reactants' mass in neutron masses, and their kT.
    const double sigma = type == "muir" ? std::sqrt(2 * given[0] * given[2] / given[1]) : given[1];
    if (sigma == 0) return single();
    return {fmt::format("normal: {{mean: {}, sigma: {}}}", given[0], std::abs(sigma))};
  }
  if (given[0] == given[1]) return single();
  const std::string range =
      list_of(std::array{std::min(given[0], given[1]), std::max(given[0], given[1])});
  if (type == "powerlaw")
    return {fmt::format("power_law: {{range: {}, exponent: {}}}", range, given[2])};
  return {.keys = "edges: " + range, .brief = variate == Variate::other ? range : ""};
}

std::vector<MixturePart> mixture_parts(const Element& element, Variate variate) {
  const std::string type = element["type"].word();
  if (type == "tabular") return tabular_parts(element);
  if (type == "discrete") {
    const std::vector<double> numbers = element["parameters"].numbers();
    if (numbers.size() % 2 != 0) element["parameters"].fail("give as many probabilities as values");
    return {discrete_part(element["parameters"], std::span(numbers).first(numbers.size() / 2),
                          std::span(numbers).last(numbers.size() / 2), variate)};
  }
  if (type != "mixture") return {formula_part(element, type, variate)};
  std::vector<MixturePart> parts;
  for (const Element* pair : element.all("pair")) {
    const double probability = (*pair)["probability"].number();
    if (probability < 0) pair->fail("the probability is negative");
    for (MixturePart& part : mixture_parts((*pair)["dist"], variate)) {
      part.integral *= probability;
      parts.push_back(std::move(part));
    }
  }
  return parts;
}

}  // namespace

std::string distribution_yaml(const Element& element, Variate variate,
                              const std::vector<double>& between) {
  std::vector<MixturePart> parts = mixture_parts(element, variate);
  std::erase_if(parts, [](const MixturePart& part) { return part.integral == 0; });
  if (parts.empty()) element.fail("the distribution has no probability; give some value one");
  const std::string cut = between.empty() ? "" : ", between: " + list_of(between);
  if (parts.size() == 1) {
    return cut.empty() && !parts[0].brief.empty() ? parts[0].brief
                                                  : fmt::format("{{{}{}}}", parts[0].keys, cut);
  }
  std::vector<std::string> items;
  items.reserve(parts.size());
  for (const MixturePart& part : parts)
    items.push_back(fmt::format("{{weight: {}, {}}}", part.integral, part.keys));
  return fmt::format("{{mixture: [{}]{}}}", fmt::join(items, ", "), cut);
}

}  // namespace quintet::mc::openmc
