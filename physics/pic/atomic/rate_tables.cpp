#include "physics/pic/atomic/rate_tables.hpp"

#include <algorithm>
#include <cmath>

namespace quintet::pic {
namespace {

/// The lower edge, in eV, of a bin half an octave wide. A fractional `bin` gives a point inside it.
double energy_bin_edge(double bin) {
  return slowest_energy * std::exp2(bin / 2);
}

/// Returns an upper bound on a rate coefficient within one energy bin. The coefficient is smooth
/// between the points of its table, so samples and a small margin bound it.
double bound_in_bin(const AtomicProcess& channel, const std::vector<CrossSectionPoint>& points,
                    int bin) {
  constexpr int samples = 8;
  constexpr double margin = 1.01;
  // The sampled energies of the colliding electron (the partner) span the bin. Those of the
  // captured electron, for three-body recombination, are an octave apart.
  std::vector<double> partners;
  for (int i = 0; i <= samples; ++i) partners.push_back(energy_bin_edge(bin + 1.0 * i / samples));
  // The last bin has no end, and ionization grows there as the logarithm of the energy.
  constexpr double highest_energy = 1e15;
  if (bin == energy_bins - 1) partners.push_back(highest_energy);
  std::vector<double> captured{0};
  for (int i = 2; channel.process == Process::three_body && i < energy_bins; i += 2)
    captured.push_back(energy_bin_edge(i));

  // An inverse process reads the table at the energy of its electrons plus the gap between the
  // levels.
  const bool is_inverse =
      channel.process == Process::deexcitation || channel.process == Process::three_body;
  const double low = partners.front();
  const double high = partners.back();
  double largest = 0;
  for (int i = channel.first_point; i < channel.first_point + channel.points; ++i) {
    // Both sides of a point are sampled, since a table may start or end with a jump.
    for (const double nudge : {1 - 1e-12, 1 + 1e-12}) {
      const double energy = points[i].energy * nudge - (is_inverse ? channel.gap : 0);
      const double partner = std::clamp(energy, low, high);
      largest = std::max(largest, channel.coefficient(points.data(), partner, energy - partner));
    }
  }
  // A cross section may also jump at its threshold.
  if (!is_inverse && channel.gap > low && channel.gap < high)
    partners.push_back(channel.gap * (1 + 1e-12));
  for (const double partner : partners) {
    for (const double other : captured)
      largest = std::max(largest, channel.coefficient(points.data(), partner, other));
  }
  return margin * largest;
}

}  // namespace

RateTables::RateTables(const Atom& atom, const Recombination& recombination) {
  const Channels all(atom, recombination);
  channels = to_device("pic::channels", all.all);
  starts = to_device("pic::first_channels", all.starts);
  points = to_device("pic::cross_sections", all.points);
  std::vector<double> decays(atom.levels.size());
  std::vector<CoefficientBounds> values(atom.levels.size() * energy_bins);
  for (std::size_t level = 0; level < atom.levels.size(); ++level) {
    for (int i = all.starts[level]; i < all.starts[level + 1]; ++i) {
      const AtomicProcess& channel = all.all[i];
      if (channel.process == Process::decay) {
        decays[level] += channel.factor;
        continue;
      }
      for (int bin = 0; bin < energy_bins; ++bin) {
        CoefficientBounds& sums = values[level * energy_bins + bin];
        (channel.process == Process::three_body ? sums.three_body : sums.two_body) +=
            bound_in_bin(channel, all.points, bin);
      }
    }
  }
  decay_rates = to_device("pic::decay_rates", decays);
  bounds = uninitialised<Array2<CoefficientBounds>>("pic::bounds", atom.levels.size(), energy_bins);
  copy_to_device(bounds, values);
  std::vector<double> edges;
  for (int bin = 0; bin < energy_bins; ++bin)
    edges.push_back(2 * std::asinh(std::sqrt(energy_bin_edge(bin) / (2 * electron_rest_ev))));
  rapidities = to_device("pic::bin_rapidities", edges);
}

}  // namespace quintet::pic
