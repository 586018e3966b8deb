#pragma once

#include <cassert>

#include "physics/common/tally.hpp"
#include "physics/mc/neutron/collision_rules.hpp"
#include "physics/mc/neutron/macroscopic_table.hpp"
#include "physics/mc/neutron/nuclide_scores.hpp"
#include "physics/mc/neutron/thermal.hpp"

namespace quintet::mc {

/// Continuous-energy neutron physics for Tracker: cross-section lookup, tally multipliers and
/// collisions (docs/mc-methods.md, Collisions and Continuous energy). Energies are in eV.
struct ContinuousEnergy {
  /// A nuclide in a material.
  struct MaterialNuclide {
    const Nuclide* nuclide = nullptr;
    double density = 0;  ///< atoms per barn-cm
    /// The S(alpha, beta) table; unused if the nuclide is not bound.
    ThermalScattering thermal;
  };

  struct Material {
    TableView<MaterialNuclide> nuclides;
    /// The first so many nuclides are looked up one by one. The others are summed in `table`, and
    /// those that are hit most often come first.
    int untabulated = 0;
    const MacroscopicTable* table = nullptr;
  };

  /// One nuclide of a material, with its microscopic cross sections at the neutron's energy.
  struct CollisionTarget {
    /// Null if it is one of those in the material's table, whose sum `micro_xs.total` then holds.
    const MaterialNuclide* component;
    InterpolationPoint position;  ///< on the nuclide's energy grid
    /// On the S(alpha, beta) grid, if that applies at this energy.
    InterpolationPoint thermal_position;
    MicroscopicCrossSections micro_xs;
  };

  /// A material's cross sections in 1/cm, and the nuclide that a collision in it would hit.
  struct MacroscopicCrossSections {
    double sum;  ///< the total
    double absorption;
    double fission;
    double nu_fission;
    double fission_energy;  ///< eV/cm
    /// `targets[chosen]` is the nuclide picked so far. Each next nuclide is written to the other
    /// slot, so that picking it needs no branch.
    std::array<CollisionTarget, 2> targets;
    int chosen;

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double total() const { return sum; }
    /// The neutrons that come out of collisions, per cm.
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double emission() const {
      return sum - absorption + nu_fission;
    }
  };

  TableView<Material> materials;
  TableView<ScoreDefinition> score_definitions;  ///< in the order of TallyLayout::scores
  double highest_energy = unbounded;             ///< the highest at which every nuclide has data
  CollisionRules rules;

  /// Sums the macroscopic cross sections (docs/mc-methods.md, eq. 2), and picks the collision
  /// nuclide by reservoir sampling: each nuclide replaces the one picked so far with the
  /// probability of its share of the running total. That spares a collision a second pass. The
  /// random numbers come from a multiplicative generator seeded by the particle's stream, which
  /// does not advance during a flight. A table counts as one nuclide, until sample_target().
  KOKKOS_FORCEINLINE_FUNCTION void calculate_xs(int index, const TransportParticle& particle,
                                                MacroscopicCrossSections& macro_xs) const {
    assert(index >= 0 && index < materials.size);
    const Material& material = materials[index];
    constexpr std::uint64_t multiplier = 0xf1357aea2e62a9c5;  // Steele and Vigna, 2021
    std::uint64_t choice = Random{particle.random.counter * multiplier}.bits() | 1U;
    FlightCrossSections sum;
    int chosen = 0;
    if (material.table != nullptr) sum = material.table->at(particle.energy, particle.key);
    macro_xs.targets[0].component = nullptr;
    macro_xs.targets[0].micro_xs.total = sum.total;
    for (const MaterialNuclide& component : material.nuclides.slice(0, material.untabulated)) {
      CollisionTarget& target = macro_xs.targets[1 - chosen];
      calculate_micro_xs(component, particle, target);
      sum.add(component.density, target.micro_xs, component.nuclide->fission_energy);
      choice *= multiplier;
      // The top 53 bits give a uniform number in [0, 1).
      const double uniform =
          static_cast<double>(static_cast<std::int64_t>(choice >> 11U)) * 0x1p-53;
      chosen ^= static_cast<int>(uniform * sum.total < component.density * target.micro_xs.total);
    }
    macro_xs.sum = sum.total;
    macro_xs.absorption = sum.absorption;
    macro_xs.fission = sum.fission;
    macro_xs.nu_fission = sum.nu_fission;
    macro_xs.fission_energy = sum.fission_energy;
    macro_xs.chosen = chosen;
  }

  /// Completes the choice of the collision nuclide, which collide() and emit_towards() need.
  KOKKOS_FORCEINLINE_FUNCTION void sample_target(int material, TransportParticle& particle,
                                                 MacroscopicCrossSections& macro_xs) const {
    CollisionTarget& target = macro_xs.targets[macro_xs.chosen];
    if (target.component != nullptr) return;
    const double cutoff = particle.random() * target.micro_xs.total;
    target = find_in_table(materials[material], particle, cutoff);
  }

  KOKKOS_FORCEINLINE_FUNCTION static double inverse_speed(
      const MacroscopicCrossSections& /*macro_xs*/, const TransportParticle& particle) {
    return neutron_inverse_speed(particle.energy);
  }

  /// What multiplies the weighted track length in a score: f in the track-length estimator
  /// (docs/mc-methods.md, eq. 12).
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double score_multiplier(
      int score_index, int material, const MacroscopicCrossSections& macro_xs,
      const TransportParticle& particle) const {
    const ScoreDefinition& definition = score_definitions[score_index];
    if (definition.mt != 0) return sum_over_nuclides(definition, /*family=*/0, material, particle);
    switch (definition.score) {
      case Score::flux:
      case Score::events:
      case Score::current:
        return 1;
      case Score::total:
        return macro_xs.total();
      case Score::absorption:
        return macro_xs.absorption;
      case Score::scatter:
        return macro_xs.total() - macro_xs.absorption;
      case Score::fission:
        return macro_xs.fission;
      case Score::nu_fission:
        return macro_xs.nu_fission;
      case Score::kappa_fission:
        return macro_xs.fission_energy;
      case Score::inverse_velocity:
        return neutron_inverse_speed(particle.energy);
      case Score::nu_scatter:
      case Score::prompt_nu_fission:
      case Score::delayed_nu_fission:
      case Score::decay_rate:
      case Score::fission_q_prompt:
      case Score::fission_q_recoverable:
        return sum_over_nuclides(definition, /*family=*/0, material, particle);
      case Score::response:
      case Score::leakage:  // a tally never asks for this multiplier
        break;
    }
    return definition.response(particle.energy);
  }

  /// Scores the track-length estimators of k and of the fission energy. `path` is weight times
  /// length.
  KOKKOS_FORCEINLINE_FUNCTION static void score_track_length(
      const MacroscopicCrossSections& macro_xs, double path, Estimators& estimators) {
    estimators[estimator::track_length] += path * macro_xs.nu_fission;
    estimators[estimator::fission_energy] +=
        path * macro_xs.fission_energy * (1 / fission_energy_unit);
  }

  /// Samples a collision. It banks fission neutrons (docs/mc-methods.md, eq. 3), applies analog or
  /// implicit capture (docs/mc-methods.md, eq. 4), and scatters the survivor. Returns false if the
  /// history ends.
  KOKKOS_FORCEINLINE_FUNCTION bool collide(const MacroscopicCrossSections& macro_xs,
                                           TransportParticle& particle, Estimators& estimators,
                                           const BankView& secondaries) const {
    const CollisionTarget& hit = macro_xs.targets[macro_xs.chosen];
    const MicroscopicCrossSections& micro_xs = hit.micro_xs;
    const Nuclide& nuclide = *hit.component->nuclide;
    if (macro_xs.nu_fission > 0) {
      estimators[estimator::collision] += particle.weight * macro_xs.nu_fission / macro_xs.total();
      const int count = rules.fission_neutron_count(micro_xs.nu_fission / micro_xs.total, particle);
      for (int i = 0; i < count; ++i)
        bank_fission_neutron(nuclide, hit.position, rules.fission_neutron_of(particle),
                             secondaries);
    }
    // One random number picks the reaction. For a survivor, `cutoff` ends up uniform between zero
    // and the scattering cross section, of which the elastic part comes first.
    double cutoff = particle.random();
    if (rules.implicit_capture) {
      estimators[estimator::absorption] += particle.weight * micro_xs.nu_fission / micro_xs.total;
      particle.weight *= 1 - micro_xs.absorption / micro_xs.total;
      if (!(particle.weight > 0)) return false;
      cutoff *= micro_xs.total - micro_xs.absorption;
    } else {
      cutoff = cutoff * micro_xs.total - micro_xs.absorption;
      if (cutoff < 0) {
        estimators[estimator::absorption] +=
            particle.weight * micro_xs.nu_fission / micro_xs.absorption;
        return false;
      }
    }
    if (cutoff >= micro_xs.elastic) {
      if (const Reaction* reaction = nuclide.inelastic.pick(hit.position, particle.random)) {
        particle = scatter_inelastically(nuclide, *reaction, particle);
        return particle.weight > 0;
      }
    }
    scatter_elastically(hit, cutoff, particle);
    return true;
  }

  /// Turns `child`, a copy of the neutron that caused a fission, into a prompt or delayed fission
  /// neutron. It samples the reaction, the precursor family, the energy, the direction and the
  /// delay. Returns the family, or 0 for a prompt neutron.
  KOKKOS_FORCEINLINE_FUNCTION int sample_fission_neutron(const Nuclide& nuclide,
                                                         InterpolationPoint position,
                                                         TransportParticle& child,
                                                         bool only_delayed = false) const {
    const Reaction* picked = nuclide.fission.pick(position, child.random);
    const Reaction& reaction = picked != nullptr ? *picked : nuclide.fission.reactions[0];
    int chosen = 0;
    // Most neutrons are prompt, and the bound spares them the evaluation of the delayed yields.
    const double share = only_delayed ? math::min(reaction.delayed_fraction_bound, 1.0) : 1;
    child.weight *= share;
    if (double left = share * child.random(); left < reaction.delayed_fraction_bound) {
      left *= nuclide.nu(child.energy);
      for (chosen = reaction.products.size - 1; chosen > 0; --chosen) {
        left -= reaction.products[chosen].yield(child.energy);
        if (left < 0) break;
      }
    }
    const ReactionProduct& product = reaction.products[chosen];
    const bool in_centre_of_mass = reaction.in_centre_of_mass && product.decay == 0;
    EmittedNeutron emission{unbounded};
    // A spectrum's tail may reach above the cross sections' highest energy; such samples are
    // rejected.
    for (int attempt = 0; attempt < 100 && emission.energy > highest_energy; ++attempt) {
      emission = sample(nuclide, product, in_centre_of_mass, child);
    }
    apply_emission(emission, child);
    add_precursor_delay(child, product.decay);
    return chosen;
  }

  /// Hydrogen can stop a neutron of any energy, so its motion always counts. Other nuclei count as
  /// at rest above 400 kT (docs/mc-methods.md, Free gas).
  KOKKOS_FORCEINLINE_FUNCTION static bool is_at_rest(const Nuclide& nuclide, double energy) {
    return energy >= 400 * nuclide.thermal_energy && nuclide.mass > 1;
  }

  /// One nuclide's microscopic cross sections, with probability tables and S(alpha, beta) applied.
  /// It fills `target` in place, since copying what was just written in parts stalls the processor.
  KOKKOS_FORCEINLINE_FUNCTION static void calculate_micro_xs(const MaterialNuclide& component,
                                                             const TransportParticle& particle,
                                                             CollisionTarget& target) {
    const Nuclide& nuclide = *component.nuclide;
    const InterpolationPoint position = nuclide.grid.find(particle.energy);
    MicroscopicCrossSections micro_xs =
        nuclide.cross_sections(position, particle.energy, particle.key);
    InterpolationPoint thermal_position;
    if (particle.energy < component.thermal.highest_energy) {
      thermal_position = component.thermal.inelastic.grid.find(particle.energy);
      const double bound = component.thermal.cross_section(particle.energy, thermal_position);
      micro_xs.total += bound - micro_xs.elastic;
      micro_xs.elastic = bound;
    }
    target.component = &component;
    target.position = position;
    target.thermal_position = thermal_position;
    target.micro_xs = micro_xs;
  }

  /// The multiplier of a score that MacroscopicCrossSections does not hold. `family` picks one
  /// family of delayed neutrons, or all if it is 0.
  [[nodiscard]] QUINTET_OUT_OF_LINE double sum_over_nuclides(const ScoreDefinition& definition,
                                                             int family, int material,
                                                             TransportParticle particle) const {
    const double k = rules.k();
    double sum = 0;
    for (const MaterialNuclide& component : materials[material].nuclides) {
      if (is_of_fission(definition.score) && component.nuclide->fission.reactions.empty()) continue;
      CollisionTarget target{};
      calculate_micro_xs(component, particle, target);
      const NuclideScores micro{*component.nuclide, target.position, target.micro_xs,
                                particle.energy, k};
      sum += component.density * micro(definition, family);
    }
    return sum;
  }

 private:
  /// No neutron is slower than this, in eV, so that a time of flight is never infinite.
  static constexpr double lowest_energy = 1e-11;

  /// The tabulated nuclide at which the running sum of the total cross section passes `cutoff`. If
  /// round-off leaves the whole sum short of that, it is the last that can be hit.
  QUINTET_OUT_OF_LINE static CollisionTarget find_in_table(const Material& material,
                                                           TransportParticle particle,
                                                           double cutoff) {
    CollisionTarget found{};
    for (int i = material.untabulated; i < material.nuclides.size && cutoff >= 0; ++i) {
      CollisionTarget target;
      calculate_micro_xs(material.nuclides[i], particle, target);
      const double share = material.nuclides[i].density * target.micro_xs.total;
      if (share > 0 || found.component == nullptr) found = target;
      cutoff -= share;
    }
    return found;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void apply_emission(const EmittedNeutron& emission,
                                                         TransportParticle& particle) {
    particle.energy = math::max(emission.energy, lowest_energy);
    particle.direction = rotate_direction(particle.direction, emission.cosine, particle.random);
  }

  /// Scatters by S(alpha, beta), off a free gas, or off a target at rest. `cutoff` is uniform
  /// between zero and the elastic cross section, and picks the thermal channel.
  KOKKOS_FORCEINLINE_FUNCTION static void scatter_elastically(const CollisionTarget& hit,
                                                              double cutoff,
                                                              TransportParticle& particle) {
    const MaterialNuclide& component = *hit.component;
    const Nuclide& nuclide = *component.nuclide;
    const double energy = particle.energy;
    if (energy < component.thermal.highest_energy) {
      return apply_emission(
          component.thermal(energy, hit.thermal_position, cutoff, particle.random), particle);
    }
    const double cosine = nuclide.elastic(energy, particle.random);
    if (is_at_rest(nuclide, energy))
      return apply_emission(scatter_at_rest(energy, nuclide.mass, cosine), particle);
    scatter_off_free_gas(nuclide.mass, nuclide.thermal_energy, cosine, particle.energy,
                         particle.direction, particle.random);
  }

  /// Samples a product's energy and cosine, in the laboratory frame.
  KOKKOS_FORCEINLINE_FUNCTION static EmittedNeutron sample(const Nuclide& nuclide,
                                                           const ReactionProduct& product,
                                                           bool in_centre_of_mass,
                                                           TransportParticle& particle) {
    const EmittedNeutron emission = product(particle.energy, particle.random);
    return in_centre_of_mass ? to_laboratory(emission, particle.energy, nuclide.mass) : emission;
  }

  /// Samples any other reaction that emits neutrons. Those of (n,xn) go on as one, with their
  /// summed weight.
  QUINTET_OUT_OF_LINE static TransportParticle scatter_inelastically(const Nuclide& nuclide,
                                                                     const Reaction& reaction,
                                                                     TransportParticle particle) {
    // One pass picks a product in proportion to its yield, by reservoir sampling.
    const ReactionProduct* chosen = &reaction.products[0];
    double total = 0;
    for (const ReactionProduct& product : reaction.products) {
      const double yield = product.yield(particle.energy);
      total += yield;
      if (&product != chosen && particle.random() * total < yield) chosen = &product;
    }
    particle.weight *= total;
    apply_emission(sample(nuclide, *chosen, reaction.in_centre_of_mass, particle), particle);
    add_precursor_delay(particle, chosen->decay);
    return particle;
  }

  /// The `sample` of CollisionRules::bank(). Unlike a lambda, it can be forced inline.
  struct FissionSampler {
    const ContinuousEnergy& physics;
    const Nuclide& nuclide;
    InterpolationPoint position;

    KOKKOS_FORCEINLINE_FUNCTION void operator()(TransportParticle& neutron,
                                                bool only_delayed) const {
      physics.sample_fission_neutron(nuclide, position, neutron, only_delayed);
    }
  };

  QUINTET_OUT_OF_LINE void bank_fission_neutron(const Nuclide& nuclide, InterpolationPoint position,
                                                TransportParticle child,
                                                const BankView& secondaries) const {
    rules.bank(child, nuclide.fission.reactions[0].delayed_fraction_bound,
               FissionSampler{*this, nuclide, position}, secondaries);
  }
};

}  // namespace quintet::mc
