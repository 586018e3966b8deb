#include "physics/common/distribution.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numbers>
#include <numeric>

namespace quintet {
namespace {

/// The cumulative distribution of the Watt spectrum. That spectrum is a Maxwellian of temperature
/// a, emitted by a moving fragment whose speed corresponds to the energy a² b / 4. With the speeds
/// x = √(E / a) and d = √(a b) / 2,
///
///     F(E) = [erf(x − d) + erf(x + d) − (exp(−(x − d)²) − exp(−(x + d)²)) / (d √π)] / 2.
double watt_cdf(double a, double b, double energy) {
  const double x = std::sqrt(energy / a);
  // The floor avoids 0/0 in the Maxwell limit, b = 0.
  const double d = std::max(0.5 * std::sqrt(a * b), 1e-8);
  const double gaussians = -std::exp(-(x - d) * (x - d)) * std::expm1(-4 * x * d);
  return 0.5 * (std::erf(x - d) + std::erf(x + d) - gaussians * std::numbers::inv_sqrtpi / d);
}

/// Returns the unnormalised integral of lines, a histogram or a linear table up to `value`.
double weight_up_to(const Distribution& table, double value) {
  const std::vector<double>& values = table.values;
  const std::vector<double>& weights = table.weights;
  double sum = 0;
  for (std::size_t i = 0; i < values.size() && values[i] <= value; ++i) {
    if (table.kind == Distribution::Kind::lines) {
      sum += weights[i];
    } else if (i + 1 < values.size()) {
      const double width = values[i + 1] - values[i];
      const double part = std::min((value - values[i]) / width, 1.0);
      sum += table.kind == Distribution::Kind::histogram
                 ? part * weights[i]
                 : part * width * std::lerp(weights[i], weights[i + 1], 0.5 * part);
    }
  }
  return sum;
}

double power_law_cdf(const Distribution& law, double value) {
  const double from = law.values[0];
  const double to = law.values[1];
  const double x = std::clamp(value, from, to);
  if (law.a == -1) return std::log(x / from) / std::log(to / from);
  // Scaling by the end that has the larger power keeps all powers within 1.
  const auto integral = [&](double at) {
    return std::pow(at / (law.a > -1 ? to : from), law.a + 1);
  };
  return (integral(x) - integral(from)) / (integral(to) - integral(from));
}

double uncut_cdf(const Distribution& law, double value) {
  using enum Distribution::Kind;
  if (law.kind == watt) return value > 0 ? std::clamp(watt_cdf(law.a, law.b, value), 0.0, 1.0) : 0;
  if (law.kind == normal) return 0.5 * std::erfc((law.a - value) / (std::numbers::sqrt2 * law.b));
  if (law.kind == power_law) return power_law_cdf(law, value);
  if (law.kind != mixture) {
    assert(!law.values.empty());
    return weight_up_to(law, value) / weight_up_to(law, law.values.back());
  }
  double sum = 0;
  for (std::size_t i = 0; i < law.parts.size(); ++i)
    sum += law.weights[i] * uncut_cdf(law.parts[i], value);
  return sum / std::accumulate(law.weights.begin(), law.weights.end(), 0.0);
}

}  // namespace

Distribution Distribution::fixed(double value) {
  return {.values = {value}, .weights = {1}};
}

Distribution Distribution::even(double from, double to) {
  return {.kind = Kind::histogram, .values = {from, to}, .weights = {1}};
}

double Distribution::cumulative_fraction(double value) const {
  if (std::isinf(low) && std::isinf(high)) return uncut_cdf(*this, value);
  const double within = std::clamp(value, low, std::nextafter(high, low));
  return (uncut_cdf(*this, within) - uncut_cdf(*this, low)) / kept_fraction();
}

double Distribution::kept_fraction() const {
  if (!(low < high)) return 0;
  return (std::isinf(high) ? 1 : uncut_cdf(*this, std::nextafter(high, low))) -
         uncut_cdf(*this, low);
}

bool Distribution::has(Kind wanted) const {
  return kind == wanted || std::ranges::count(parts, wanted, &Distribution::kind) > 0;
}

std::array<double, 2> Distribution::range() const {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::array ends{infinity, -infinity};
  if (!values.empty()) ends = {values.front(), values.back()};
  if (kind == Kind::watt) ends = {0, infinity};
  if (kind == Kind::normal) ends = {a - 8 * b, a + 8 * b};
  for (const Distribution& part : parts) {
    const auto [least, greatest] = part.range();
    ends = {std::min(ends[0], least), std::max(ends[1], greatest)};
  }
  return {std::max(ends[0], low), std::min(ends[1], high)};
}

}  // namespace quintet
