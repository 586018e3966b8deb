#include "physics/mc/mgxs/delayed.hpp"

#include <algorithm>
#include <utility>

namespace quintet::mc {
namespace {

/// Evaluations have six or eight.
constexpr int max_families = 8;

/// Sums the delayed neutrons of fissions at energies stratified in lethargy, with the flux of
/// narrow resonances. One thread takes each energy bin, so the sums are reproducible. Its row holds
/// all fission neutrons, and then for each family its yield, its yield times its mean delay, and
/// its spectrum by bin.
struct DelayedYields {
  static constexpr int fissions = 500;  // in each bin

  ContinuousEnergy physics;
  int material;
  TableView<double> edges;  ///< eV, rising
  double* values;

  [[nodiscard]] KOKKOS_FUNCTION int family_start(int family) const {
    return 1 + family * (edges.size + 1);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t bin) const {
    double* row = values + bin * family_start(max_families);
    const double high = math::min(edges[static_cast<int>(bin) + 1], physics.highest_energy);
    const double low = math::max(edges[static_cast<int>(bin)], math::min(1e-2, 0.1 * high));
    for (int i = 0; i < fissions && low < high; ++i) {
      TransportParticle particle{.random = Random::keyed(0, bin, i)};
      particle.energy = low * math::pow(high / low, (i + particle.random()) / fissions);
      particle.key = particle.random.bits();
      ContinuousEnergy::MacroscopicCrossSections macro_xs;
      physics.calculate_xs(material, particle, macro_xs);
      if (macro_xs.fission <= 0) continue;
      for (const ContinuousEnergy::MaterialNuclide& component :
           physics.materials[material].nuclides)
        add(*component.nuclide, component.density / macro_xs.total(), particle, row);
    }
  }

  KOKKOS_FUNCTION void add(const Nuclide& nuclide, double weight, TransportParticle& particle,
                           double* row) const {
    if (nuclide.fission.reactions.empty()) return;
    const double energy = particle.energy;
    const MicroscopicCrossSections micro_xs =
        nuclide.cross_sections(nuclide.grid.find(energy), energy, particle.key);
    row[0] += weight * micro_xs.nu_fission;
    int family = 0;
    for (const ReactionProduct& product : nuclide.fission.reactions[0].products) {
      if (product.decay <= 0) continue;
      double* sums = row + family_start(math::min(family++, max_families - 1));
      const double made = weight * micro_xs.fission * product.yield(energy);
      sums[0] += made;
      sums[1] += made / product.decay;
      sums[2 + find_grid_interval(edges, product(energy, particle.random).energy)] += made;
    }
  }
};

}  // namespace

void add_delayed_families(Material& constants, const ContinuousEnergy& physics, int index,
                          const std::vector<double>& births) {
  if (!constants.is_fissile()) return;
  const int groups = constants.groups();
  const Array1<double> edges = to_device(
      "mc::group_edges", GroupVector(constants.group_edges.rbegin(), constants.group_edges.rend()));
  DelayedYields yields{physics, index, {edges.data(), groups + 1}, nullptr};
  const int width = yields.family_start(max_families);
  const Array1<double> values("mc::delayed_sums", std::int64_t{groups} * width);
  yields.values = values.data();
  Kokkos::parallel_for("mc::delayed_yields", Range(0, groups), yields);
  const std::vector<double> rows = to_host(values);
  GroupVector mean(width);
  const GroupVector shares = normalised(births);
  for (int group = 0; group < groups; ++group) {
    const double* row = &rows[std::size_t{1} * (groups - 1 - group) * width];
    for (int i = 0; row[0] > 0 && i < width; ++i) mean[i] += shares[group] * row[i] / row[0];
  }
  // A family's fraction is the same in every group, so the steady spectrum stays one vector.
  GroupVector prompt = constants.chi;
  for (int family = 0; family < max_families; ++family) {
    const double* sums = &mean[yields.family_start(family)];
    if (sums[0] <= 0) break;
    DelayedFamily& made = constants.delayed.emplace_back(DelayedFamily{.decay = sums[0] / sums[1]});
    for (int group = 0; group < groups; ++group) {
      made.nu_fission.push_back(sums[0] * constants.nu_fission[group]);
      made.chi.push_back(sums[2 + groups - 1 - group] / sums[0]);
      constants.prompt_nu_fission[group] -= made.nu_fission.back();
      prompt[group] = std::max(prompt[group] - sums[0] * made.chi.back(), 0.0);
    }
  }
  constants.prompt_chi = normalised(std::move(prompt));
}

}  // namespace quintet::mc
