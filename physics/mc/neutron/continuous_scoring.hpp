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
/// Each look-up waits for memory. Short loops over a batch of nuclides let the waits overlap.
template <class Add>
KOKKOS_FORCEINLINE_FUNCTION void score_nuclides(const ContinuousEnergy& physics,
                                                const FilteredTally& tally, int family,
                                                int material, const TransportParticle& particle,
                                                const Add& add) {
  constexpr int batch = gpu_loops ? 4 : 32;
  const NuclideBins& bins = tally.nuclides;
  const TableView<ContinuousEnergy::MaterialNuclide> components =
      physics.materials[material].nuclides;
  const double k = physics.rules.k();
  Kokkos::Array<ContinuousEnergy::CollisionTarget, batch> targets;
  Kokkos::Array<int, batch> own_bins;
  Kokkos::Array<double, batch> multipliers;
  for (int next = 0; next < components.size;) {
    int count = 0;
    for (; next < components.size && count < batch; ++next) {
      own_bins[count] = bins.bin_of[components[next].nuclide->number];
      if (own_bins[count] >= 0)
        ContinuousEnergy::calculate_micro_xs(components[next], particle, targets[count++]);
    }
    for (int score = 0; score < tally.scores.size; ++score) {
      if (!is_of_reactions(tally.scores[score])) continue;
      const ScoreDefinition definition = physics.score_definitions[tally.first_score_index + score];
      for (int i = 0; i < count; ++i) {
        const ContinuousEnergy::CollisionTarget& target = targets[i];
        const NuclideScores micro{*target.component->nuclide, target.position, target.micro_xs,
                                  particle.energy, k};
        multipliers[i] = target.component->density * micro(definition, family);
      }
      for (int i = 0; i < count; ++i) {
        const double scale =
            bins.scales.empty() ? 1 : bins.scales[material * bins.count + own_bins[i]];
        add(own_bins[i], score, scale * multipliers[i]);
      }
    }
  }
}

/// The neutrons that have come out of a scattering which has multiplied the weight by `factor`. A
/// yield that is not whole is a mean, and counts as one neutron.
KOKKOS_INLINE_FUNCTION double neutrons_scattered(
    const ContinuousEnergy& physics, const ContinuousEnergy::MacroscopicCrossSections& macro_xs,
    double factor) {
  const MicroscopicCrossSections& micro_xs = macro_xs.targets[macro_xs.chosen].micro_xs;
  if (physics.rules.implicit_capture) factor /= 1 - micro_xs.absorption / micro_xs.total;
  return math::abs(factor - math::round(factor)) < 1e-6 ? math::round(factor) : 1;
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
