#pragma once

#include "physics/mc/neutron/multigroup.hpp"

// What FilteredScorer needs of multigroup physics.
namespace quintet::mc {

KOKKOS_INLINE_FUNCTION double delayed_multiplier(
    const Multigroup& /*physics*/, int /*score_index*/, Score score, int family, int /*material*/,
    const Multigroup::MacroscopicCrossSections& macro_xs, const TransportParticle& /*particle*/) {
  for (const Multigroup::FissionSpectrum& spectrum : macro_xs.group->fission_spectra) {
    if (spectrum.family != family) continue;
    return macro_xs.group->nu_fission * spectrum.share *
           (score == Score::decay_rate ? spectrum.decay : 1);
  }
  return 0;
}

/// A multigroup material has no nuclides.
template <class Add>
KOKKOS_FORCEINLINE_FUNCTION void score_nuclides(const Multigroup& /*physics*/,
                                                const FilteredTally& /*tally*/, int /*family*/,
                                                int /*material*/,
                                                const TransportParticle& /*particle*/,
                                                const Add& /*add*/) {}

/// A group's multiplicity is a mean, and makes no new neutron.
KOKKOS_INLINE_FUNCTION double neutrons_scattered(
    const Multigroup& /*physics*/, const Multigroup::MacroscopicCrossSections& /*macro_xs*/,
    double /*factor*/) {
  return 1;
}

QUINTET_OUT_OF_LINE Emission probe_scattering(const Multigroup& physics,
                                              const Multigroup::MacroscopicCrossSections& macro_xs,
                                              const TransportParticle& probe) {
  const TransportParticle neutron = always_scattered(physics, macro_xs, probe);
  return {.neutron = neutron, .reactions = neutron.weight};
}

/// `only_delayed` is that of sample_fission_neutron().
QUINTET_OUT_OF_LINE Emission probe_fission(const Multigroup& /*physics*/,
                                           const Multigroup::MacroscopicCrossSections& macro_xs,
                                           const TransportParticle& probe, bool only_delayed) {
  const Multigroup::Group& group = *macro_xs.group;
  Emission emission{.neutron = probe};
  emission.neutron.weight *= group.yield;
  if (group.yield > 0)
    emission.family = Multigroup::sample_fission_neutron(group, emission.neutron, only_delayed);
  return emission;
}

}  // namespace quintet::mc
