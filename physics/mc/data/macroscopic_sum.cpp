#include "physics/mc/data/macroscopic_sum.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace quintet::mc {
namespace {

/// Reads a curve at rising energies.
class CurveCursor {
 public:
  explicit CurveCursor(const CrossSectionCurve& curve) : curve_(&curve) {}

  /// The energy of the next point; infinite after the last.
  [[nodiscard]] double next_energy() const {
    return next_ < curve_->energies.size() ? curve_->energies[next_] : unbounded;
  }

  /// The value at an energy up to next_energy(). If the next point is there, it is passed.
  FlightCrossSections advance_to(double energy) {
    const auto& [energies, values] = *curve_;
    if (next_ == energies.size()) return values.back();
    if (energy == energies[next_]) return values[next_++];
    if (next_ == 0) return values.front();
    const double low = energies[next_ - 1];
    const double fraction = (energy - low) / (energies[next_] - low);
    return weighted_sum(1 - fraction, values[next_ - 1], fraction, values[next_]);
  }

 private:
  const CrossSectionCurve* curve_;
  std::size_t next_ = 0;
};

CrossSectionCurve sum_of_two(const CurveTerm& first, const CurveTerm& second) {
  CrossSectionCurve sum;
  const std::size_t most = first.curve->energies.size() + second.curve->energies.size();
  sum.energies.reserve(most);
  sum.values.reserve(most);
  CurveCursor a(*first.curve);
  CurveCursor b(*second.curve);
  for (double energy = 0; (energy = std::min(a.next_energy(), b.next_energy())) < unbounded;) {
    sum.energies.push_back(energy);
    sum.values.push_back(
        weighted_sum(first.density, a.advance_to(energy), second.density, b.advance_to(energy)));
  }
  return sum;
}

/// The curve that is `inside` from `low` up to but not at `high`, and `outside` elsewhere. Both
/// have the same energies.
CrossSectionCurve spliced(const CrossSectionCurve& outside, const CrossSectionCurve& inside,
                          double low, double high) {
  CrossSectionCurve result;
  const std::array jumps{low, high};
  std::array cursors{CurveCursor(outside), CurveCursor(inside)};
  std::size_t passed = 0;
  while (true) {
    const double jump = passed < jumps.size() ? jumps[passed] : unbounded;
    const double point = cursors[0].next_energy();
    const double energy = std::min(point, jump);
    if (energy == unbounded) return result;
    const std::array values{cursors[0].advance_to(energy), cursors[1].advance_to(energy)};
    result.energies.push_back(energy);
    result.values.push_back(values[passed % 2]);
    if (energy < jump) continue;
    result.energies.push_back(energy);
    result.values.push_back(values[++passed % 2]);
  }
}

}  // namespace

CrossSectionCurve curve_without_bands(const Nuclide& nuclide, const Numbers& energies,
                                      const std::vector<MicroscopicCrossSections>& micro_xs,
                                      const PartialCrossSection& other_absorption) {
  const auto curve_of = [&](const auto& at_point) {
    CrossSectionCurve curve{energies, std::vector<FlightCrossSections>(energies.size())};
    for (int i = 0; i < std::ssize(energies); ++i)
      curve.values[i].add(1, at_point(i), nuclide.fission_energy);
    return curve;
  };
  CrossSectionCurve smooth = curve_of([&](int i) { return micro_xs[i]; });
  const ProbabilityTables& tables = nuclide.unresolved;
  if (tables.lowest >= tables.highest) return smooth;
  const CrossSectionCurve rest = curve_of(
      [&](int i) { return Nuclide::beside_bands(micro_xs[i], other_absorption.at({i, 0})); });
  // Neither end belongs to the unresolved range.
  return spliced(smooth, rest, std::nextafter(tables.lowest, unbounded), tables.highest);
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the points.
CrossSectionCurve sum_of_curves(std::span<const CurveTerm> terms) {
  assert(terms.size() >= 2);
  // With as many points in each half, a point is visited about log2(terms) times at most.
  std::size_t points = 0;
  for (const CurveTerm& term : terms) points += term.curve->energies.size();
  std::size_t split = 1;
  for (std::size_t before = terms[0].curve->energies.size();
       split + 1 < terms.size() && 2 * before < points; ++split)
    before += terms[split].curve->energies.size();
  const std::array halves{terms.first(split), terms.subspan(split)};
  std::array<CrossSectionCurve, 2> sums;
  std::array<CurveTerm, 2> parts{halves[0].front(), halves[1].front()};
  for (const int i : {0, 1}) {
    if (halves[i].size() == 1) continue;
    sums[i] = sum_of_curves(halves[i]);
    parts[i] = {&sums[i], 1};
  }
  return sum_of_two(parts[0], parts[1]);
}

}  // namespace quintet::mc
