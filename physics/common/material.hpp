#pragma once

#include <string>
#include <vector>

#include "core/error.hpp"
#include "io/deck/value.hpp"

namespace quintet {

/// Matrices are dense, so this bounds the memory that reading a material can take.
inline constexpr int max_groups = 4000;

/// Values by group. Group 0 is the fastest.
using GroupVector = std::vector<double>;
/// Transfers between groups, as [from][to].
using GroupMatrix = std::vector<GroupVector>;

[[nodiscard]] double total_of(const GroupVector& values);
/// `values` scaled to a sum of 1; zeros if they have no positive sum.
[[nodiscard]] GroupVector normalised(GroupVector values);

/// A family of delayed-neutron precursors.
struct DelayedFamily {
  GroupVector nu_fission;  ///< precursors made per cm of path
  GroupVector chi;         ///< sums to 1
  double decay = 0;        ///< 1/s; zero if the library gives none
};

/// Multigroup cross sections in 1/cm, in the one form that solvers see. Every vector has one value
/// per group, zeros included, unless it is said that it may be empty.
///
/// In a steady state, fission in group g gives group h `production(g, h)` neutrons per cm. That is
/// `nu_fission[g] * chi[h]`, unless `production_matrix` is there, and it is the sum of
/// `prompt_production(g, h)` and, over the families, of `nu_fission[g] * chi[h]`.
struct Material {
  std::string name;
  Location where;

  GroupVector total;
  GroupVector absorption;
  GroupVector fission;     ///< zeros if only nu_fission was given
  GroupVector nu_fission;  ///< prompt and delayed
  /// Legendre moments [l][from][to], without the factor 2l+1; at least l = 0.
  std::vector<GroupMatrix> scatter;

  GroupVector chi;  ///< the steady spectrum; sums to 1 if the material is fissile
  /// Empty unless the spectrum depends on the incident group; `chi` is then only its average.
  GroupMatrix production_matrix;
  GroupVector prompt_nu_fission;
  GroupVector prompt_chi;
  /// Empty unless the prompt spectrum depends on the incident group.
  GroupMatrix prompt_production_matrix;
  std::vector<DelayedFamily> delayed;  ///< may be empty, and may differ between materials

  GroupVector inverse_speed;  ///< s/cm; empty in all materials or in none
  GroupVector kappa_fission;  ///< energy released, eV/cm; may be empty
  GroupVector group_edges;    ///< eV, falling; may be empty
  double temperature = 0;     ///< K, of the library data used; else zero

  /// The deck's entry if it lists nuclides, for continuous energy; there are then no groups.
  const deck::Value* composition = nullptr;
  /// The deck's entry if the material is for thermal photons; all the above is then empty.
  const deck::Value* thermal = nullptr;

  [[nodiscard]] int groups() const { return static_cast<int>(total.size()); }
  [[nodiscard]] int scatter_order() const { return static_cast<int>(scatter.size()) - 1; }
  [[nodiscard]] bool is_fissile() const;
  [[nodiscard]] double production(int from, int to) const {
    return production_matrix.empty() ? nu_fission[from] * chi[to] : production_matrix[from][to];
  }
  [[nodiscard]] double prompt_production(int from, int to) const {
    return prompt_production_matrix.empty() ? prompt_nu_fission[from] * prompt_chi[to]
                                            : prompt_production_matrix[from][to];
  }
};

/// A material with which nothing interacts.
[[nodiscard]] Material empty_material(std::string name, int groups);

/// Gives the row sums and the mean spectrum of a production matrix. Returns whether their product
/// is the matrix, to round-off.
bool factorise(const GroupMatrix& production, GroupVector& nu_fission, GroupVector& chi);

/// Gives `material` delayed families, taking their neutrons out of its prompt data.
void move_to_delayed(Material& material, std::vector<DelayedFamily> families);

/// Fills `nu_fission`, `chi` and `production_matrix` from the prompt and delayed data.
void sum_prompt_and_delayed(Material& material);

}  // namespace quintet
