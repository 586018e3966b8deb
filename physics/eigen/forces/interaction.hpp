#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "physics/eigen/forces/scalar_operator.hpp"

namespace quintet::eigen {

/// Two-body elements are multiplied by (A / reference_mass)^power.
struct MassScaling {
  double reference_mass = 1;
  double power = 0;
  /// If set, A is this plus the active nucleons, whatever the core of the model space is.
  std::optional<int> core_mass;
};

/// An interaction as a file gives it: one-body elements and two-body matrix elements (TBMEs) in the
/// proton-neutron formalism, in MeV and indexed by the file's own orbits.
struct Interaction {
  struct OneBodyElement {
    int a;
    int b;
    double value;
  };
  /// The TBME <a b; J| V |c d; J>, normalised and antisymmetrised. If one is listed twice, the
  /// later value holds.
  struct Tbme {
    int a;
    int b;
    int c;
    int d;
    int j;
    double value;
  };

  std::vector<Orbit> orbits;             ///< protons first
  std::optional<BySpecies<int>> core;    ///< its protons and neutrons, if the file gives them
  std::vector<OneBodyElement> one_body;  ///< only one of (a, b) and (b, a) is needed
  std::vector<Tbme> tbmes;
  MassScaling scaling;
  /// Whether the file holds a scaling without saying that it is to be used.
  bool scaling_is_optional = false;
  std::optional<double> hbar_omega;  ///< in MeV
  double zero_body = 0;  ///< a constant of every energy, such as that of the core, in MeV
  /// hbar omega (A - 1) / A, if the one-body part is the kinetic energy for one mass number A.
  std::optional<double> kinetic_unit;
  std::vector<Orbit> sterile_orbits;  ///< those that are to stay empty
  /// The file's `!namelist` values for observables, such as "eff_charge", by name.
  std::map<std::string, std::vector<double>> defaults;
  /// The file's two-body truncation, if `weights` is not empty: it covers the pairs whose orbits'
  /// weights add up to at most `pair_limits`, which is indexed by the neutrons in the pair.
  std::vector<double> weights;
  std::array<double, 3> pair_limits{};
  std::vector<std::string> warnings;

  /// Adds the pp, nn and pn elements that follow from a TBME of good isospin. Its orbit indices
  /// count within one species, and both species must have the same orbits.
  void add_with_isospin(const Tbme& element, int isospin);
  /// Adds a proton-neutron element in the normalisation of the isospin formalism.
  void add_unnormalised(Tbme element);
  /// Returns the same element with a <= b, c <= d and the lower pair first, with the phase for
  /// that.
  [[nodiscard]] Tbme in_order(Tbme element) const;
  /// Sums the TBMEs that have the same orbits and J, which combines their T = 0 and T = 1 parts.
  void sum_repeats();
  /// Sets the two-body truncation, for a format that does not record it, from the pair with the
  /// most oscillator quanta that has an element.
  void infer_pair_limits();

  /// Says which selection rule a nonzero element breaks, or returns an empty string.
  /// Two nucleons in one orbit have the given `isospin`.
  [[nodiscard]] std::string why_forbidden(const Tbme& element, int isospin) const;
  [[nodiscard]] std::string why_forbidden(const OneBodyElement& element) const;
  /// Names an orbit or pair that `basis` needs and the file lacks, or returns an empty string.
  [[nodiscard]] std::string missing_for(const TwoBodyBasis& basis) const;
  /// Returns the interaction in `basis`, with the mass scaling applied.
  [[nodiscard]] ScalarOperator to_operator(const TwoBodyBasis& basis) const;
};

/// Returns the USDB interaction for the sd shell, of Brown and Richter, Phys. Rev. C 74, 034315
/// (2006).
[[nodiscard]] Interaction usdb();

}  // namespace quintet::eigen
