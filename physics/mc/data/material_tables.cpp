#include "physics/mc/data/material_tables.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <set>

namespace quintet::mc {
namespace {

/// S(alpha, beta) data are not all linear between points, so a bound nuclide is in no table.
bool is_bound(const HostMaterialNuclide& part) {
  return part.thermal.highest_energy > 0;
}

/// A rough measure of how often a nuclide is hit: its total cross section in 1/cm, at one energy in
/// each decade from 0.01 eV to 1 MeV.
double typical_total(const HostMaterialNuclide& part) {
  const auto& [energies, values] = part.nuclide->curve;
  double sum = 0;
  for (int decade = -2; decade <= 6; ++decade)
    sum += values[last_at_most(host_table_view(energies), std::pow(10.0, decade))].total;
  return part.density * sum;
}

/// An upper bound on the size of a table of these nuclides.
double table_bytes(std::span<const HostMaterialNuclide> parts) {
  // A point has its energy, its cross sections, and about one slot of the hash.
  constexpr double bytes_per_point = sizeof(double) + sizeof(FlightCrossSections) + sizeof(int);
  double points = 0;
  for (const HostMaterialNuclide& part : parts)
    points += static_cast<double>(part.nuclide->curve.energies.size());
  return bytes_per_point * points;
}

void list_unresolved(std::span<const HostMaterialNuclide> parts, MacroscopicTable& table,
                     TableArena& arena) {
  std::set<double> distinct;
  for (const HostMaterialNuclide& part : parts)
    distinct.insert(part.nuclide->unresolved_edges.begin(), part.nuclide->unresolved_edges.end());
  const Numbers edges(distinct.begin(), distinct.end());
  std::vector<TableView<MacroscopicTable::UnresolvedNuclide>> lists;
  for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
    std::vector<MacroscopicTable::UnresolvedNuclide> list;
    for (const auto& [nuclide, density, thermal] : parts) {
      const Numbers& own = nuclide->unresolved_edges;
      if (own.empty() || edges[i] < own.front() || edges[i] >= own.back()) continue;
      list.push_back({nuclide->address, density, last_at_most(host_table_view(own), edges[i])});
    }
    lists.push_back(arena.keep(list));
  }
  table.unresolved_edges = arena.keep(edges);
  table.unresolved = arena.keep(lists);
}

const MacroscopicTable* keep_table(std::span<const HostMaterialNuclide> parts, TableArena& arena) {
  std::vector<CurveTerm> terms;
  for (const HostMaterialNuclide& part : parts)
    terms.push_back({&part.nuclide->curve, part.density});
  const CrossSectionCurve sum = sum_of_curves(terms);
  MacroscopicTable table{make_energy_grid(sum.energies, arena), arena.keep(sum.values)};
  list_unresolved(parts, table, arena);
  return arena.keep(std::vector{table}).data;
}

/// Takes the size of its table, if it gets one, from `budget`.
ContinuousEnergy::Material keep_material(const HostMaterial& given, double& budget,
                                         TableArena& arena) {
  HostMaterial parts = given;
  const std::span<HostMaterialNuclide> unbound(std::ranges::stable_partition(parts, is_bound));
  ContinuousEnergy::Material material{.untabulated = static_cast<int>(parts.size())};
  const auto has_curve = [](const auto& part) { return !part.nuclide->curve.energies.empty(); };
  const int least =
      unbound.size() < parts.size() ? min_tabulated_in_moderator : min_tabulated_nuclides;
  if (std::ssize(unbound) >= least && std::ranges::all_of(unbound, has_curve) &&
      table_bytes(unbound) <= budget) {
    budget -= table_bytes(unbound);
    material.untabulated -= static_cast<int>(unbound.size());
    material.table = keep_table(unbound, arena);
    std::ranges::stable_sort(unbound, std::greater(), typical_total);
  } else {
    parts = given;
  }
  std::vector<ContinuousEnergy::MaterialNuclide> nuclides;
  for (const auto& [nuclide, density, thermal] : parts)
    nuclides.push_back({nuclide->address, density, thermal});
  material.nuclides = arena.keep(nuclides);
  return material;
}

}  // namespace

KeptMaterials keep_materials(const std::vector<HostMaterial>& materials, double budget,
                             TableArena& arena) {
  std::vector<std::size_t> order(materials.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t i) { return materials[i].size(); });
  std::vector<ContinuousEnergy::Material> kept(materials.size());
  double largest = 0;
  for (const std::size_t i : order) {
    const double before = budget;
    kept[i] = keep_material(materials[i], budget, arena);
    largest = std::max(largest, before - budget);
  }
  // The nuclides' curves and the sum are on the host, beside partial sums or the table itself.
  constexpr double copies = 2;
  return {arena.keep(kept), copies * largest};
}

}  // namespace quintet::mc
