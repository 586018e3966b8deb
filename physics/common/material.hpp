#pragma once

#include <string>
#include <vector>

#include "core/error.hpp"
#include "io/deck/value.hpp"

// Multigroup neutron cross sections, as the S_N and Monte Carlo packages share them.

namespace quintet {

/// Scattering matrices are stored dense, so this limit bounds the memory that a material can take.
inline constexpr int max_groups = 4000;

/// A value for each energy group. Group 0 is the fastest (highest in energy).
using GroupVector = std::vector<double>;
/// Transfers between groups, as [from][to].
using GroupMatrix = std::vector<GroupVector>;

[[nodiscard]] double total_of(const GroupVector& values);
/// Returns `values` scaled to a sum of 1, or zeros if their sum is not positive.
[[nodiscard]] GroupVector normalised(GroupVector values);

/// A family of delayed-neutron precursors.
struct DelayedFamily {
  GroupVector nu_fission;  ///< β ν Σ_f by incident group: the precursors made per cm of path
  GroupVector chi;         ///< the delayed spectrum, which sums to 1
  double decay = 0;        ///< the decay constant λ in 1/s; zero if the library gives none
};

/// Macroscopic multigroup cross sections in 1/cm, in the same form whether they came from the deck
/// or from a library. Every vector has one value per group, unless its comment says that it may be
/// empty.
///
/// In a steady state, fission in group g gives group h `production(g, h)` neutrons per cm of path:
///
///     production(g, h) = prompt_production(g, h) + Σ_d delayed[d].nu_fission[g] delayed[d].chi[h]
///
/// This equals `nu_fission[g] * chi[h]`, unless `production_matrix` is present.
struct Material {
  std::string name;
  Location where;

  GroupVector total;
  GroupVector absorption;
  GroupVector fission;     ///< zeros if only nu_fission was given
  GroupVector nu_fission;  ///< ν Σ_f, counting both prompt and delayed neutrons
  /// The Legendre moments of the scattering matrix as [l][from][to], without the factor 2l+1. The
  /// moment l = 0 is always present.
  std::vector<GroupMatrix> scatter;

  GroupVector chi;  ///< the steady-state fission spectrum; sums to 1 if the material is fissile
  /// Empty unless the spectrum depends on the incident group; `chi` is then only its average.
  GroupMatrix production_matrix;
  /// The prompt counterparts of `nu_fission` and `chi`.
  GroupVector prompt_nu_fission;
  GroupVector prompt_chi;
  /// Empty unless the prompt spectrum depends on the incident group.
  GroupMatrix prompt_production_matrix;
  std::vector<DelayedFamily> delayed;  ///< may be empty, and may differ between materials

  GroupVector inverse_speed;  ///< s/cm; empty in all materials or in none
  GroupVector kappa_fission;  ///< energy released, eV/cm; may be empty
  GroupVector group_edges;    ///< eV, in descending order; may be empty
  /// The temperature in K of the library data in use; zero without a library.
  double temperature = 0;

  /// The material's entry in the deck if it lists nuclides, for continuous-energy Monte Carlo. Such
  /// a material has no groups.
  const deck::Value* composition = nullptr;
  /// The material's entry in the deck if it is for thermal photons. Such a material has none of the
  /// neutron data above.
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
  /// Returns every prompt_production(), whether or not it is stored as a matrix.
  [[nodiscard]] GroupMatrix whole_prompt_production() const;
  /// Sets the three prompt members from a matrix, which is kept only if it is not separable.
  void set_prompt_production(GroupMatrix production);
};

/// Returns a material whose cross sections are all zero.
[[nodiscard]] Material empty_material(std::string name, int groups);

/// Splits a fission production matrix into its row sums, `nu_fission`, and its mean spectrum,
/// `chi`. Returns whether their outer product reproduces the matrix to round-off.
bool factorise(const GroupMatrix& production, GroupVector& nu_fission, GroupVector& chi);

/// Attaches delayed families to a material whose prompt data still count all fission neutrons, and
/// subtracts the delayed neutrons from those prompt data.
void move_to_delayed(Material& material, std::vector<DelayedFamily> families);

/// Fills `nu_fission`, `chi` and `production_matrix` from the prompt and delayed data.
void sum_prompt_and_delayed(Material& material);

}  // namespace quintet
