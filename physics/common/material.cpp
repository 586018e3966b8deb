#include "physics/common/material.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

namespace quintet {

double total_of(const GroupVector& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

GroupVector normalised(GroupVector values) {
  const double total = total_of(values);
  for (double& value : values) value = total > 0 ? value / total : 0;
  return values;
}

bool Material::is_fissile() const {
  return total_of(nu_fission) > 0;
}

GroupMatrix Material::whole_prompt_production() const {
  GroupMatrix matrix(groups(), GroupVector(groups()));
  for (int from = 0; from < groups(); ++from) {
    for (int to = 0; to < groups(); ++to) matrix[from][to] = prompt_production(from, to);
  }
  return matrix;
}

void Material::set_prompt_production(GroupMatrix production) {
  if (factorise(production, prompt_nu_fission, prompt_chi)) production.clear();
  prompt_production_matrix = std::move(production);
}

Material empty_material(std::string name, int groups) {
  const GroupVector zeros(groups);
  return {.name = std::move(name),
          .total = zeros,
          .absorption = zeros,
          .fission = zeros,
          .nu_fission = zeros,
          .scatter = {GroupMatrix(groups, zeros)},
          .chi = zeros,
          .prompt_nu_fission = zeros,
          .prompt_chi = zeros};
}

// The matrix is [from group][to group]. It is separable if production = nu_fission ⊗ chi.
bool factorise(const GroupMatrix& production, GroupVector& nu_fission, GroupVector& chi) {
  const std::size_t groups = production.size();
  nu_fission.assign(groups, 0);
  chi.assign(groups, 0);
  for (std::size_t from = 0; from < groups; ++from) {
    assert(production[from].size() == groups);
    nu_fission[from] = total_of(production[from]);
    for (std::size_t to = 0; to < groups; ++to) chi[to] += production[from][to];
  }
  chi = normalised(chi);
  for (std::size_t from = 0; from < groups; ++from) {
    for (std::size_t to = 0; to < groups; ++to) {
      const double error = production[from][to] - nu_fission[from] * chi[to];
      if (std::abs(error) > 1e-12 * nu_fission[from]) return false;
    }
  }
  return true;
}

void sum_prompt_and_delayed(Material& material) {
  if (material.delayed.empty()) {
    material.nu_fission = material.prompt_nu_fission;
    material.chi = material.prompt_chi;
    material.production_matrix = material.prompt_production_matrix;
    return;
  }
  const int groups = material.groups();
  assert(std::ssize(material.prompt_nu_fission) == groups);
  GroupMatrix production = material.whole_prompt_production();
  for (int from = 0; from < groups; ++from) {
    for (int to = 0; to < groups; ++to) {
      for (const DelayedFamily& family : material.delayed) {
        production[from][to] += family.nu_fission[from] * family.chi[to];
      }
    }
  }
  // A separable matrix is dropped: an empty one stands for nu_fission[from] * chi[to].
  if (factorise(production, material.nu_fission, material.chi)) production.clear();
  material.production_matrix = std::move(production);
}

void move_to_delayed(Material& material, std::vector<DelayedFamily> families) {
  assert(material.delayed.empty());
  for (int from = 0; from < material.groups(); ++from) {
    const double all = material.prompt_nu_fission[from];
    for (const DelayedFamily& family : families) {
      material.prompt_nu_fission[from] -= family.nu_fission[from];
    }
    // Scale the row of the matrix to its new sum, which keeps its spectrum.
    if (material.prompt_production_matrix.empty() || all == 0) continue;
    for (double& value : material.prompt_production_matrix[from]) {
      value *= material.prompt_nu_fission[from] / all;
    }
  }
  material.delayed = std::move(families);
}

}  // namespace quintet
