// Reconciles the total, the absorption and the scattering of a multigroup library. The three are
// redundant, and a library that was tallied or rounded does not balance:
//
//     imbalance(g) = Σ_t(g) - Σ_a(g) - Σ_h Σ_s(g → h)
//
// Here Σ_s counts scatterings, and νΣ_s, which the file stores, the neutrons that they emit.
// OpenMC's Monte Carlo believes the absorption. Every other collision is a scattering, whose group
// is drawn from the row of νΣ_s and whose weight is multiplied by ν = νΣ_s / Σ_s.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "physics/common/mgxs.hpp"

namespace quintet {
namespace {

GroupVector imbalance_of(const MgxsData& data) {
  GroupVector imbalance = data.material.total;
  for (int group = 0; group < data.material.groups(); ++group) {
    imbalance[group] -= data.material.absorption[group] + total_of(data.scatterings[group]);
  }
  return imbalance;
}

/// Estimates the flux that one fission neutron sustains in an infinite medium, by Gauss-Seidel
/// sweeps. It serves only as a weight, so upscattering need not converge.
GroupVector own_spectrum(const Material& material) {
  constexpr int sweeps = 20;
  const GroupMatrix& scatter = material.scatter[0];
  GroupVector flux(material.groups());
  GroupVector source = material.prompt_chi;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (int from = 0; from < material.groups(); ++from) {
      const double removal = material.total[from] - scatter[from][from];
      const double change = removal > 0 ? source[from] / removal : 0;
      flux[from] += change;
      for (int to = 0; to < material.groups(); ++to) source[to] += scatter[from][to] * change;
      source[from] = 0;
    }
  }
  return flux;
}

/// Gives the row of group `from` the values that OpenMC's collisions sample.
void scatter_as_openmc(MgxsData& data, int from, double imbalance) {
  Material& material = data.material;
  GroupVector& row = material.scatter[0][from];
  if (std::ranges::min(row) < 0) {
    // A transport correction leaves no probabilities to scale, so the group's own entry takes up
    // the difference.
    row[from] += imbalance;
    return;
  }
  const double survivals = material.total[from] - material.absorption[from];
  if (survivals < -1e-6 * material.total[from]) {
    throw Error(fmt::format(
        "in group {} the absorption, {:.6g}, exceeds the total, {:.6g}; mend the library, or add "
        "`balance: stored` to solve with its total and its scattering alone",
        from, material.absorption[from], material.total[from]));
  }
  const double emitted = total_of(row);
  if (emitted == 0) {
    // OpenMC lets a neutron that has nowhere to scatter fly straight on.
    material.total[from] = std::max(material.absorption[from], 0.0);
    return;
  }
  for (int to = 0; to < material.groups(); ++to) {
    const double multiplicity = row[to] > 0 ? row[to] / data.scatterings[from][to] : 1;
    const double factor = multiplicity * std::max(survivals, 0.0) / emitted;
    for (GroupMatrix& moment : material.scatter) moment[from][to] *= factor;
  }
}

}  // namespace

void balance_as_openmc(MgxsData& data) {
  const GroupVector imbalance = imbalance_of(data);
  for (int group = 0; group < data.material.groups(); ++group) {
    scatter_as_openmc(data, group, imbalance[group]);
  }
}

void balance_where_needed(MgxsData& data, std::vector<std::string>& remarks) {
  constexpr double rounding = 1e-9;        // of a group's total
  constexpr double noise = 2e-4;           // of all absorptions in the material's own spectrum
  constexpr double least_share = 1e-5;     // of a neutron's collisions, in a group that it reaches
  constexpr double worth_a_remark = 1e-3;  // of a group's total
  const GroupVector total = data.material.total;
  const GroupVector imbalance = imbalance_of(data);
  const GroupVector flux = own_spectrum(data.material);
  const auto rate = [&](const GroupVector& cross_section) {
    return std::inner_product(flux.begin(), flux.end(), cross_section.begin(), 0.0);
  };
  // A fuel whose k-infinity hardly depends on the choice keeps the answer that deterministic codes
  // publish for it. That says nothing of the groups which its own neutrons do not reach.
  const bool is_noise = std::abs(rate(imbalance)) < noise * rate(data.material.absorption);
  int worst = 0;
  double worst_share = 0;
  for (int group = 0; group < data.material.groups(); ++group) {
    const double size = std::abs(imbalance[group]);
    if (size <= rounding * total[group]) continue;
    if (is_noise && flux[group] * total[group] > least_share) continue;
    scatter_as_openmc(data, group, imbalance[group]);
    if (size <= worst_share * total[group]) continue;
    worst = group;
    worst_share = size / total[group];
  }
  if (is_noise || worst_share < worth_a_remark) return;
  remarks.push_back(fmt::format(
      "absorption and scattering do not add up to the total: in group {} they give {:.6g} against "
      "{:.6g}. As in OpenMC, the absorption holds and the scattering is scaled to fit; add "
      "`balance: openmc` if that is meant, or `balance: stored` to keep the scattering",
      worst, total[worst] - imbalance[worst], total[worst]));
}

}  // namespace quintet
