#include "physics/transport/angles/quadrature.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <utility>

#include "core/gauss.hpp"
#include "core/linear/dense.hpp"

namespace quintet::transport {
namespace {

using std::numbers::pi;

/// The Gauss rule for polynomials in the sine of an angle from `low` to `high`, under a `density`.
/// Its positions are angles, and its weights sum to 1. The Stieltjes procedure gives the recurrence
/// of the orthogonal polynomials, and the eigenpairs of its matrix are the rule (Golub and Welsch).
std::vector<GaussNode> gauss_in_sine(int count, double low, double high,
                                     double (*density)(double)) {
  std::vector<double> sines;
  // Two successive polynomials at the nodes of a much finer rule, times the roots of its weights.
  std::vector<double> current;
  for (const auto& [position, weight] : gauss_legendre(2 * count + 32)) {
    const double angle = std::lerp(low, high, 0.5 * (1 + position));
    sines.push_back(std::sin(angle));
    current.push_back(std::sqrt(weight * density(angle)));
  }
  std::vector<double> previous(current.size());
  Dense jacobi(count, count);
  for (int k = 0; k < count; ++k) {
    const double length =
        std::sqrt(std::inner_product(current.begin(), current.end(), current.begin(), 0.0));
    if (k > 0) jacobi(k, k - 1) = jacobi(k - 1, k) = length;
    for (std::size_t i = 0; i < sines.size(); ++i) {
      current[i] /= length;
      jacobi(k, k) += sines[i] * current[i] * current[i];
    }
    for (std::size_t i = 0; i < sines.size(); ++i)
      previous[i] = (sines[i] - jacobi(k, k)) * current[i] - length * previous[i];
    std::swap(previous, current);
  }
  const SymmetricEigenpairs pairs = symmetric_eigenpairs(std::move(jacobi));
  std::vector<GaussNode> rule(count);
  for (int k = 0; k < count; ++k)
    rule[k] = {std::asin(pairs.values[k]), std::pow(pairs.vectors(k, 0), 2)};
  return rule;
}

/// Polar cosines on [0, 1], with weights that sum to 1.
std::vector<GaussNode> polar_rule(const QuadratureOptions& options, int dimensions) {
  if (options.type == QuadratureType::quadruple_range && dimensions == 2) {
    // In a plane, the flux depends on the polar angle only through its sine.
    std::vector<GaussNode> rule =
        gauss_in_sine(options.polar, 0, pi / 2, [](double angle) { return std::sin(angle); });
    for (GaussNode& node : rule) node.position = std::cos(node.position);
    return rule;
  }
  if (options.type == QuadratureType::graded) {
    // A Gauss rule in the angle itself is as dense at the pole as at the equator.
    std::vector<GaussNode> rule = gauss_legendre(options.polar);
    for (GaussNode& node : rule) {
      const double angle = pi / 4 * (1 - node.position);
      node = {std::cos(angle), pi / 4 * node.weight * std::sin(angle)};
    }
    return rule;
  }
  const bool half_range = options.type != QuadratureType::product;
  std::vector<GaussNode> rule = gauss_legendre(half_range ? options.polar : 2 * options.polar);
  rule.resize(options.polar);  // of a full-range rule, the positive nodes, which come first
  if (half_range) {
    for (GaussNode& node : rule) node = {0.5 * (1 + node.position), 0.5 * node.weight};
  }
  return rule;
}

bool has_gauss_azimuths(const QuadratureOptions& options) {
  return options.type == QuadratureType::quadruple_range || options.type == QuadratureType::graded;
}

/// Azimuths on [0, pi / 2], with weights that sum to 1. They are symmetric about pi / 4.
std::vector<GaussNode> azimuthal_rule(const QuadratureOptions& options) {
  const int count = options.azimuthal;
  std::vector<GaussNode> rule(count);
  if (has_gauss_azimuths(options)) {
    rule = gauss_in_sine(count, -pi / 4, pi / 4, [](double) { return 1.0; });
    for (GaussNode& node : rule) node.position += pi / 4;
    return rule;
  }
  for (int i = 0; i < count; ++i) rule[i] = {0.5 * pi * (i + 0.5) / count, 1.0 / count};
  return rule;
}

std::vector<Direction> product_set(const QuadratureOptions& options, int dimensions) {
  const std::vector<GaussNode> azimuths =
      dimensions == 1 ? std::vector<GaussNode>() : azimuthal_rule(options);
  std::vector<Direction> directions;
  for (const auto& [cosine, weight] : polar_rule(options, dimensions)) {
    const double sine = std::sqrt(1 - cosine * cosine);
    if (dimensions == 1) directions.push_back({{cosine, sine, 0}, weight});
    for (const auto& [azimuth, share] : azimuths) {
      directions.push_back(
          {{sine * std::cos(azimuth), sine * std::sin(azimuth), cosine}, weight * share});
    }
  }
  return directions;
}

using CosineIndices = std::array<int, 3>;

/// The exact mean over the sphere of x^(2a) y^(2b) z^(2c), for the powers (a, b, c).
double exact_moment(const CosineIndices& powers) {
  double moment = 1;
  int degree = 0;
  for (const int power : powers) {
    for (int k = 1; k <= power; ++k) moment *= (2.0 * k - 1) / (2 * ++degree + 1);
  }
  return moment;
}

/// The level-symmetric set LQ_N of Lathrop and Carlson. Directions whose cosines are permutations
/// of each other share a weight, and the weights integrate the even moments up to N exactly.
std::vector<Direction> level_symmetric_set(int order) {
  assert(2 <= order && order <= 16 && order % 2 == 0);
  // The smallest cosine for which those conditions have a positive solution, for N = 4 to 16.
  constexpr std::array first_cosine{0.3500211745815407, 0.2666354015167047, 0.2182178902359924,
                                    0.1893213264780105, 0.1672126528227133, 0.1519858614610319,
                                    0.1389568750677803};
  const int levels = order / 2;
  // The squares of the cosines are evenly spaced: first + spacing * level.
  const double first = order == 2 ? 1.0 / 3 : std::pow(first_cosine.at(levels - 2), 2);
  const double spacing = order == 2 ? 0 : (1 - 3 * first) / (levels - 1);

  std::vector<Direction> directions;
  // A class is a set of directions that share a weight. Its key is their sorted levels.
  std::vector<int> class_of;
  std::map<CosineIndices, int> classes;
  for (int i = 0; i < levels; ++i) {
    for (int j = 0; i + j < levels; ++j) {
      CosineIndices level{i, j, levels - 1 - i - j};
      Direction& direction = directions.emplace_back();
      for (int a = 0; a < 3; ++a) direction.cosines[a] = std::sqrt(first + spacing * level[a]);
      std::ranges::sort(level);
      class_of.push_back(classes.emplace(level, classes.size()).first->second);
    }
  }

  // Each condition is a moment, as in exact_moment(), that the weights must give exactly.
  std::vector<CosineIndices> conditions{{0, 0, 0}};
  for (int power = 2; power <= levels; ++power) conditions.push_back({power, 0, 0});
  // Without this condition, S14 and S16 would have one free weight.
  if (order >= 14) conditions.push_back({2, 2, 2});
  std::vector<std::vector<double>> rows;
  for (const CosineIndices& powers : conditions) {
    std::vector<double>& row = rows.emplace_back(classes.size());
    for (std::size_t n = 0; n < directions.size(); ++n) {
      double term = 1 / exact_moment(powers);
      for (int a = 0; a < 3; ++a) term *= std::pow(directions[n].cosines[a], 2 * powers[a]);
      row[class_of[n]] += term;
    }
  }
  const std::vector<double> weights = least_squares(rows, std::vector(rows.size(), 1.0));
  for (std::size_t n = 0; n < directions.size(); ++n) directions[n].weight = weights[class_of[n]];
  return directions;
}

/// Merges consecutive directions that have the same first cosine, which a slab cannot tell apart.
std::vector<Direction> merge_levels(const std::vector<Direction>& directions) {
  std::vector<Direction> merged;
  for (const Direction& direction : directions) {
    if (!merged.empty() && merged.back().cosines[0] == direction.cosines[0]) {
      merged.back().weight += direction.weight;
    } else {
      merged.push_back(direction);
    }
  }
  return merged;
}

}  // namespace

std::vector<Direction> first_octant(const QuadratureOptions& options, int dimensions) {
  std::vector<Direction> directions = options.type == QuadratureType::level_symmetric
                                          ? level_symmetric_set(options.order)
                                          : product_set(options, dimensions);
  if (dimensions == 1) directions = merge_levels(directions);
  double total = 0;
  for (const Direction& direction : directions) total += direction.weight;
  for (Direction& direction : directions) direction.weight /= total * (1 << dimensions);
  return directions;
}

std::string quadrature_text(const QuadratureOptions& rule, int dimensions) {
  // In the order of QuadratureType.
  constexpr std::array types{"level-symmetric", "product", "double-Gauss", "quadruple-range",
                             "graded"};
  const char* type = types.at(static_cast<std::size_t>(rule.type));
  if (rule.type == QuadratureType::level_symmetric)
    return fmt::format("{} S{} quadrature", type, rule.order);
  if (dimensions == 1) return fmt::format("{} S{} quadrature", type, 2 * rule.polar);
  return fmt::format("{} quadrature ({} polar × {} azimuthal per octant)", type, rule.polar,
                     rule.azimuthal);
}

int resolved_order(const QuadratureOptions& rule, int dimensions) {
  if (rule.type == QuadratureType::level_symmetric) return rule.order / 2 + 1;
  // A graded set is exact for no polynomial, but is close to it up to half its levels.
  if (rule.type == QuadratureType::graded) return std::min(rule.polar / 2, rule.azimuthal);
  const int polar = rule.type == QuadratureType::product ? 2 * rule.polar - 1 : rule.polar + 1;
  const int azimuthal = has_gauss_azimuths(rule) ? rule.azimuthal : 2 * rule.azimuthal - 1;
  return dimensions == 1 ? polar : std::min(polar, azimuthal);
}

}  // namespace quintet::transport
