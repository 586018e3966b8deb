// Sums the microscopic multigroup data of nuclides into the macroscopic data of a material.

#include <algorithm>
#include <cassert>

#include "physics/common/mgxs.hpp"

namespace quintet {
namespace {

/// Adds `factor` times `values` to `sum`, which grows to hold them.
void add_multiple(GroupVector& sum, double factor, const GroupVector& values) {
  sum.resize(std::max(sum.size(), values.size()));
  for (std::size_t i = 0; i < values.size(); ++i) sum[i] += factor * values[i];
}

template <class Row>
void add_multiple(std::vector<Row>& sum, double factor, const std::vector<Row>& rows) {
  sum.resize(std::max(sum.size(), rows.size()));
  for (std::size_t i = 0; i < rows.size(); ++i) add_multiple(sum[i], factor, rows[i]);
}

}  // namespace

MgxsData mixture_of(std::span<const MgxsNuclide> nuclides) {
  assert(!nuclides.empty());
  const Material& first = nuclides.front().data.material;
  MgxsData result{empty_material(first.name, first.groups())};
  Material& sum = result.material;
  sum.group_edges = first.group_edges;
  sum.temperature = first.temperature;
  GroupMatrix production;
  bool has_all_energies = true;
  for (const auto& [data, density] : nuclides) {
    const Material& own = data.material;
    add_multiple(sum.total, density, own.total);
    add_multiple(sum.absorption, density, own.absorption);
    add_multiple(sum.fission, density, own.fission);
    add_multiple(sum.kappa_fission, density, own.kappa_fission);
    add_multiple(sum.scatter, density, own.scatter);
    add_multiple(result.scatterings, density, data.scatterings);
    // Each nuclide keeps its own prompt spectrum and its own delayed families.
    add_multiple(production, density, own.whole_prompt_production());
    for (const DelayedFamily& family : own.delayed) {
      sum.delayed.push_back({.chi = family.chi, .decay = family.decay});
      add_multiple(sum.delayed.back().nu_fission, density, family.nu_fission);
    }
    if (sum.inverse_speed.empty()) sum.inverse_speed = own.inverse_speed;
    if (total_of(own.prompt_nu_fission) > 0 && own.kappa_fission.empty()) has_all_energies = false;
  }
  if (!has_all_energies) sum.kappa_fission.clear();
  sum.set_prompt_production(std::move(production));
  return result;
}

}  // namespace quintet
