#pragma once

#include "physics/mc/mgxs/layout.hpp"
#include "physics/mc/neutron/continuous_scoring.hpp"

namespace quintet::mc {

/// Scores the sums behind multigroup cross sections, by the collision estimator
/// (docs/mc-methods.md, eq. 19). At each collision it samples an extra scattering and an extra
/// fission from a separate random stream, and so changes no history.
struct MgxsTallies {
  MgxsLayout layout;
  TableView<double> edges;  ///< eV, rising; the outermost bins extend to all energies

  KOKKOS_INLINE_FUNCTION void score(const ContinuousEnergy& physics, int material,
                                    const ContinuousEnergy::MacroscopicCrossSections& macro_xs,
                                    const TransportParticle& particle,
                                    const TallyBuffer& buffer) const {
    const int from = find_grid_interval(edges, particle.energy);
    // The collision estimator of the flux. `rates` is in the order of MgxsLayout::Rate.
    const double path = particle.weight / macro_xs.total();
    const std::array<double, MgxsLayout::rate_count> rates{1,
                                                           macro_xs.total(),
                                                           macro_xs.absorption,
                                                           macro_xs.fission,
                                                           macro_xs.nu_fission,
                                                           macro_xs.fission_energy,
                                                           neutron_inverse_speed(particle.energy)};
    for (int i = 0; i < MgxsLayout::rate_count; ++i)
      buffer.add(layout.rate(material, from, i), path * rates[i]);

    // The probe is a copy of the particle, which makes the extra collision.
    TransportParticle probe = particle;
    probe.random = Random{~particle.random.counter}.branch();
    if (macro_xs.targets[macro_xs.chosen].micro_xs.nu_fission > 0) {
      TransportParticle parent = probe;
      parent.random = probe.random.branch();
      const TransportParticle child =
          probe_fission(physics, macro_xs, parent, /*only_delayed=*/false).neutron;
      buffer.add(layout.transfer(material, from, find_grid_interval(edges, child.energy)) +
                     layout.fission_neutrons_offset,
                 child.weight);
    }
    const Emission scattered = probe_scattering(physics, macro_xs, probe);
    probe = scattered.neutron;
    if (!(probe.weight > 0)) return;
    const std::int64_t first =
        layout.transfer(material, from, find_grid_interval(edges, probe.energy));
    buffer.add(first + layout.scatterings_offset, scattered.reactions);
    const double cosine = fused_dot(particle.direction, probe.direction);
    // `legendre` is P_l(cosine) and `before` is P_(l-1), by Bonnet's recursion.
    double before = 0;
    double legendre = 1;
    for (int l = 0; l <= layout.order; ++l) {
      buffer.add(first + layout.moments_offset + l, probe.weight * legendre);
      const double next = ((2 * l + 1) * cosine * legendre - l * before) / (l + 1);
      before = legendre;
      legendre = next;
    }
  }
};

/// The tracker's physics in a run that writes a multigroup library.
struct ContinuousEnergyWithMgxs : ContinuousEnergy {
  MgxsTallies mgxs;
};

}  // namespace quintet::mc
