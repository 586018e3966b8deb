#pragma once

#include "physics/common/tally.hpp"
#include "physics/mc/neutron/nuclide.hpp"

// What one nuclide adds to each score of a tally, with continuous energy.
namespace quintet::mc {

/// What a tally scores.
struct ScoreDefinition {
  Score score = Score::flux;
  /// For Score::response, the user's function of energy, such as a flux-to-dose factor.
  Function1D response;
  int mt = 0;        ///< if not 0, the ENDF reaction that is scored in place of `score`
  int reaction = 0;  ///< that reaction's index in Nuclide::tallied
  /// For heating that is balanced by k, how many parts of FissionRelease, from the first, it holds.
  int fission_parts = 0;
};

/// A nuclide, with its cross sections at a neutron's energy.
struct NuclideScores {
  const Nuclide& nuclide;
  InterpolationPoint position;
  const MicroscopicCrossSections& micro_xs;
  double energy;
  double k;  ///< the multiplication factor in an eigenvalue run; otherwise 1

  /// The multiplier of a score that is_of_reactions(), for 1 atom per barn-cm. `family` picks one
  /// family of delayed neutrons, or all if it is 0.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double operator()(const ScoreDefinition& definition,
                                                              int family) const {
    if (definition.mt != 0) {
      const double value = reaction(definition);
      return definition.fission_parts == 0 ? value : balanced(value, definition.fission_parts);
    }
    const Score score = definition.score;
    if (is_of_fission(score)) return micro_xs.fission > 0 ? of_fission(score, family) : 0;
    if (score == Score::total) return micro_xs.total;
    if (score == Score::absorption) return micro_xs.absorption;
    const double scatter = micro_xs.total - micro_xs.absorption;
    if (score != Score::nu_scatter) return scatter;
    return scatter +
           (scatter - micro_xs.elastic) * (nuclide.inelastic.mean_yield(position, energy) - 1);
  }

 private:
  /// Elastic scattering (MT 2), fission (18, 19), capture (102) and their sums (3, 27, 101) take
  /// the values that tracking uses, from S(alpha, beta) or from the probability-table band. The
  /// smooth values would ignore that the flux dips where the cross sections peak.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double reaction(
      const ScoreDefinition& definition) const {
    const int mt = definition.mt;
    if (mt == 2) return micro_xs.elastic;
    if (mt == 3) return micro_xs.total - micro_xs.elastic;
    if (mt == 18) return micro_xs.fission;
    if (mt == 27) return micro_xs.absorption;
    if (mt == 101) return micro_xs.absorption - micro_xs.fission;
    const PartialCrossSection& partial = nuclide.tallied[definition.reaction];
    const double smooth = position.index + 1 < partial.first ? 0 : partial.at(position);
    if (!nuclide.is_unresolved(energy)) return smooth;
    if (mt == 19 && smooth > 0) return micro_xs.fission;  // later chances need far more energy
    const bool absorbs = (mt >= 102 && mt <= 117) || (mt >= 600 && mt < 850);
    if (absorbs && nuclide.unresolved.multiplies_smooth)
      return smooth * nuclide.capture_factor(position, micro_xs);
    if (mt != 102) return smooth;
    return micro_xs.absorption - micro_xs.fission -
           nuclide.unresolved.other_absorption.at(position);
  }

  /// Fission makes k neutrons for each that the run follows, so all other heating counts k times
  /// (Griesheimer, Douglass and Stedry, PHYSOR 2020). Where the data do not tell the two apart, the
  /// heating stays as it is.
  [[nodiscard]] QUINTET_OUT_OF_LINE double balanced(double heating, int fission_parts) const {
    if (micro_xs.fission == 0) return k * heating;
    if (nuclide.fission_release.empty()) return heating;
    double of_fission = 0;
    for (const Function1D& part : nuclide.fission_release.slice(0, fission_parts))
      of_fission += micro_xs.fission * part(energy);
    return of_fission + k * (heating - of_fission);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double of_fission(Score score, int family) const {
    if (score == Score::fission) return micro_xs.fission;
    if (score == Score::nu_fission) return micro_xs.nu_fission;
    if (score == Score::kappa_fission) return micro_xs.fission * nuclide.fission_energy;
    if (score == Score::fission_q_prompt || score == Score::fission_q_recoverable) {
      if (nuclide.fission_release.empty()) return 0;
      const int part =
          score == Score::fission_q_prompt ? FissionRelease::prompt : FissionRelease::recoverable;
      return micro_xs.fission * nuclide.fission_release[part](energy);
    }
    const double delayed = micro_xs.fission * delayed_yield(family, score == Score::decay_rate);
    return score == Score::prompt_nu_fission ? micro_xs.nu_fission - delayed : delayed;
  }

  [[nodiscard]] QUINTET_OUT_OF_LINE double delayed_yield(int family, bool times_decay) const {
    const TableView<ReactionProduct>& products = nuclide.fission.reactions[0].products;
    double sum = 0;
    for (int i = 1; i < products.size; ++i) {
      if (family == 0 || family == i)
        sum += products[i].yield(energy) * (times_decay ? products[i].decay : 1);
    }
    return sum;
  }
};

}  // namespace quintet::mc
