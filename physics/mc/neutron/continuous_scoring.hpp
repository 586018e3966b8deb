#pragma once

#include "physics/mc/neutron/continuous.hpp"

// What FilteredScorer needs of continuous-energy physics.
namespace quintet::mc {

KOKKOS_INLINE_FUNCTION double delayed_multiplier(
    const ContinuousEnergy& physics, int score_index, Score /*score*/, int family, int material,
    const ContinuousEnergy::MacroscopicCrossSections& macro_xs, const TransportParticle& particle) {
  if (macro_xs.fission == 0) return 0;
  return physics.sum_over_nuclides(physics.score_definitions[score_index], family, material,
                                   particle);
}

/// Calls `add(bin, score, multiplier)` for each nuclide of a material that has a bin in the tally.
template <class Add>
KOKKOS_FORCEINLINE_FUNCTION void score_nuclides(const ContinuousEnergy& physics,
                                                const FilteredTally& tally, int family,
                                                int material, const TransportParticle& particle,
                                                const Add& add) {
  const NuclideBins& bins = tally.nuclides;
  const double k = physics.rules.k();
  for (const ContinuousEnergy::MaterialNuclide& component : physics.materials[material].nuclides) {
    const int bin = bins.bin_of[component.nuclide->number];
    if (bin < 0) continue;
    ContinuousEnergy::CollisionTarget target;
    ContinuousEnergy::calculate_micro_xs(component, particle, target);
    const NuclideScores micro{*component.nuclide, target.position, target.micro_xs, particle.energy,
                              k};
    const double density =
        component.density * (bins.scales.empty() ? 1 : bins.scales[material * bins.count + bin]);
    for (int score = 0; score < tally.scores.size; ++score) {
      if (!is_of_reactions(tally.scores[score])) continue;
      add(bin, score,
          density * micro(physics.score_definitions[tally.first_score_index + score], family));
    }
  }
}

QUINTET_OUT_OF_LINE Emission probe_scattering(
    const ContinuousEnergy& physics, const ContinuousEnergy::MacroscopicCrossSections& macro_xs,
    const TransportParticle& probe) {
  const ContinuousEnergy::CollisionTarget& hit = macro_xs.targets[macro_xs.chosen];
  return {.neutron = always_scattered(physics, macro_xs, probe),
          .reactions = probe.weight * (1 - hit.micro_xs.absorption / hit.micro_xs.total),
          .nuclide = hit.component->nuclide->number};
}

/// `only_delayed` is that of sample_fission_neutron().
QUINTET_OUT_OF_LINE Emission probe_fission(
    const ContinuousEnergy& physics, const ContinuousEnergy::MacroscopicCrossSections& macro_xs,
    const TransportParticle& probe, bool only_delayed) {
  const ContinuousEnergy::CollisionTarget& hit = macro_xs.targets[macro_xs.chosen];
  const Nuclide& nuclide = *hit.component->nuclide;
  Emission emission{.neutron = probe, .nuclide = nuclide.number};
  emission.neutron.weight = probe.weight * hit.micro_xs.nu_fission / hit.micro_xs.total;
  if (hit.micro_xs.nu_fission > 0)
    emission.family =
        physics.sample_fission_neutron(nuclide, hit.position, emission.neutron, only_delayed);
  return emission;
}

}  // namespace quintet::mc
