#include "physics/mc/mgxs/windows.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "physics/mc/geometry/extent.hpp"

namespace quintet::mc {
namespace {

// The samples cover the 24 fastest default groups, each half a unit of lethargy wide.
constexpr int sampled_groups = 24;
constexpr int samples_in_group = 1000;

/// The energy at a place among the samples, which lie at 0.5, 1.5 and so on.
double energy_at_sample(double place) {
  return 2e7 * std::exp(0.5 * (place / samples_in_group - sampled_groups));
}

/// The chance per cm of leaving a material, which keeps a neutron from flying further through a
/// window than the material is thick.
double escape_rate(const Model& model, int material) {
  return 1 / std::clamp(material_thickness(model, material), 1e-6, 100.0);
}

/// Running sums of a material's mean free path and of its square, over the samples of one group.
struct FreePaths {
  std::vector<double> sums{0};
  std::vector<double> squares{0};

  FreePaths(std::span<const double> totals, double escape) {
    for (const double total : totals) {
      sums.push_back(sums.back() + 1 / (total + escape));
      squares.push_back(squares.back() + std::pow(total + escape, -2));
    }
  }

  /// The share of the whole group's diffusion that is lost by giving a range one mean free path.
  [[nodiscard]] double loss(int first, int end) const {
    const double sum = sums[end] - sums[first];
    return (squares[end] - squares[first] - sum * sum / (end - first)) / squares.back();
  }
  [[nodiscard]] double whole_loss() const { return loss(0, samples_in_group); }
};

/// The materials that are thick in a group and lose most there; at most four.
std::vector<FreePaths> windowed_materials(const Model& model, const NuclearData& data, int group) {
  std::vector<FreePaths> found;
  for (int i = 0; i < std::ssize(data.materials); ++i) {
    const double escape = escape_rate(model, i);
    FreePaths paths(std::span(data.materials[i].sampled_total)
                        .subspan(std::size_t{1} * group * samples_in_group, samples_in_group),
                    escape);
    const bool is_thick = paths.sums.back() / samples_in_group < 1 / (3 * escape);
    if (is_thick && paths.whole_loss() > 0.05) found.push_back(std::move(paths));
  }
  std::ranges::stable_sort(found, std::greater{}, &FreePaths::whole_loss);
  if (found.size() > 4) found.erase(found.begin() + 4, found.end());
  return found;
}

/// The cuts that make the materials' mean loss, plus `price` for each part, least. They are found
/// by dynamic programming.
std::vector<int> best_cuts(const std::vector<FreePaths>& materials, double price) {
  if (materials.empty()) return {};
  std::vector<double> least(samples_in_group + 1, unbounded);
  std::vector<int> previous(samples_in_group + 1);
  least[0] = 0;
  for (int end = 1; end <= samples_in_group; ++end) {
    for (int first = 0; first < end; ++first) {
      double cost = least[first] + price * static_cast<double>(materials.size());
      for (const FreePaths& paths : materials) cost += paths.loss(first, end);
      if (cost >= least[end]) continue;
      least[end] = cost;
      previous[end] = first;
    }
  }
  std::vector<int> cuts;
  for (int cut = previous.back(); cut > 0; cut = previous[cut]) cuts.push_back(cut);
  return cuts;
}

}  // namespace

std::vector<double> window_energies() {
  std::vector<double> energies(std::size_t{1} * sampled_groups * samples_in_group);
  for (int i = 0; i < std::ssize(energies); ++i) energies[i] = energy_at_sample(i + 0.5);
  return energies;
}

std::vector<double> edges_around_windows(std::vector<double> edges, int order, const Model& model,
                                         const NuclearData& data) {
  // Below this group, which starts at 11 keV, resonances are mostly peaks that absorb.
  constexpr int first_group = 9;
  const std::size_t given = edges.size();
  // A model of very many materials gets fewer groups, to keep its tallies within 2e7 values.
  const double most = std::sqrt(2e7 / static_cast<double>((order + 3) * data.materials.size()));
  for (const double price : {2e-3, 8e-3, 3e-2}) {
    for (int group = first_group; group < sampled_groups; ++group) {
      for (const int cut : best_cuts(windowed_materials(model, data, group), price))
        edges.push_back(energy_at_sample(group * samples_in_group + cut));
    }
    if (static_cast<double>(edges.size()) <= most) break;
    edges.resize(given);
  }
  std::ranges::sort(edges);
  return edges;
}

void weight_by_current(Material& constants, int index, double strength, const Model& model,
                       const NuclearData& data) {
  const std::vector<double> energies = window_energies();
  const std::vector<double>& totals = data.materials[index].sampled_total;
  const double escape = escape_rate(model, index);
  for (int group = 0; group < constants.groups(); ++group) {
    const double low = constants.group_edges[group + 1];
    const double high = constants.group_edges[group];
    // Over a wider group the spectrum is not that of narrow resonances.
    if (low < energy_at_sample(-1) || high > 3 * low) continue;
    // The flux goes as the mean free path, and the current as its square.
    std::array<double, 2> rates{};
    std::array<double, 2> weights{};
    for (auto i = std::ranges::lower_bound(energies, low) - energies.begin();
         i < std::ssize(energies) && energies[i] < high; ++i) {
      for (int l = 0; l < 2; ++l) {
        const double weight = std::pow(totals[i] + escape, -1 - l);
        rates[l] += weight * totals[i];
        weights[l] += weight;
      }
    }
    if (rates[0] == 0) continue;
    const double share = 1 - (rates[1] / weights[1]) / (rates[0] / weights[0]);
    // The correction is scattering straight ahead, which is taken from the in-group scattering, so
    // that the moments remain those of a distribution.
    const double within = constants.scatter[0][group][group];
    if (within <= 0 || constants.scatter_order() == 0) continue;
    const double deflected = within - constants.scatter[1][group][group];
    const double part = std::clamp(share * constants.total[group] / (deflected + 1e-300), 0.0, 0.9);
    for (int l = 1; l <= constants.scatter_order(); ++l) {
      double& moment = constants.scatter[l][group][group];
      moment = std::lerp(moment, within, strength * part);
    }
  }
}

}  // namespace quintet::mc
