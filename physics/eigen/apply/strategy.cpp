#include "physics/eigen/apply/strategy.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "physics/eigen/apply/sweeps.hpp"

namespace quintet::eigen {
namespace {

constexpr double most_scratch = 256e6;
constexpr double fma_time = 0.35;  ///< of a pack

double cost_alone(const Term::Remainder& remainder) {
  const auto reach = static_cast<double>(remainder.reach);
  const auto groups = static_cast<double>(remainder.groups);
  const double runs = remainder.sizes[1 - inner_species(remainder)] + remainder.size() / tile_width;
  return fma_time * std::ceil(remainder.size() / sweep_lanes) * reach * reach +
         groups * (1.2 * remainder.size() + 5 * runs) + 100;
}

/// `open` is the share of the groups that the inner species does not block.
double cost_in_sweep(const Term::Remainder& remainder, int outer, double open) {
  const auto groups = static_cast<double>(remainder.groups);
  const double slots = open * groups;
  const double packs = std::ceil(remainder.sizes[outer] / sweep_lanes);
  const double tiles = std::ceil(remainder.sizes[outer] / sweep_width);
  return remainder.sizes[1 - outer] *
         (packs * (fma_time * slots * slots + 2 * slots) + tiles * (groups + 20));
}

/// The share of the ways to put nucleons of a species back that lead to a determinant.
double open_share(const Census& census, const Term& term, int species) {
  const int active = census.space().active[species];
  const int states = census.first_state(species + 1) - census.first_state(species);
  double share = 1;
  for (int i = 0; i < term.taken()[species]; ++i)
    share *= (states - active + i + 1.0) / (states - i);
  return share;
}

}  // namespace

int inner_species(const Term::Remainder& remainder) {
  return remainder.sizes[neutron] < std::min(8.0, remainder.sizes[proton]) ? proton : neutron;
}

Strategy::Strategy(const Census& census, const Term& term) {
  // The species that gives up fewer nucleons, or else the one with clearly more determinants.
  BySpecies<double> sizes{};
  for (const Term::Remainder& remainder : term.remainders()) {
    for (const int species : {proton, neutron}) sizes[species] += remainder.sizes[species];
  }
  const auto [protons, neutrons] = term.taken();
  if (protons == neutrons ? sizes[neutron] > 4 * sizes[proton] : neutrons < protons)
    outer = neutron;

  std::map<int, std::vector<int>> by_sector;
  for (int i = 0; i < std::ssize(term.remainders()); ++i)
    by_sector[term.remainders()[i].sectors[outer]].push_back(i);
  const BySpecies<std::map<int, double>> entries{term.entries_by_sector(proton),
                                                 term.entries_by_sector(neutron)};
  const std::map<int, double>& rows = entries[outer];
  const double open = open_share(census, term, 1 - outer);
  for (auto& [sector, members] : by_sector) {
    const double count = term.remainders()[members[0]].sizes[outer];
    double together = 0.6 * rows.at(sector) * sweep_lanes * std::ceil(count / sweep_lanes);
    double apart = 0;
    for (const int i : members) {
      together += cost_in_sweep(term.remainders()[i], outer, open);
      apart += cost_alone(term.remainders()[i]);
    }
    const double bytes = 2 * sizeof(float) * sweep_width * rows.at(sector);
    if (!gpu_loops && together < apart && bytes < most_scratch) {
      families.push_back({std::move(members), together});
      scratch_bytes = std::max(scratch_bytes, bytes);
      least_entries =
          std::max(least_entries, std::min<double>(count, sweep_lanes) * rows.at(sector));
      cost += together;
    } else {
      for (const int i : members) loners.emplace_back(i, cost_alone(term.remainders()[i]));
      cost += apart;
    }
  }
  // Lone remainders have an outer species of their own, and a share may lie across two lines.
  for (const auto& [number, time] : loners) {
    const Term::Remainder& remainder = term.remainders()[number];
    const int species = 1 - inner_species(remainder);
    const double lines = std::min(2.0, remainder.sizes[species]);
    least_entries =
        std::max(least_entries, lines * entries[species].at(remainder.sectors[species]));
  }
}

}  // namespace quintet::eigen
