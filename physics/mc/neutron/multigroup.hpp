#pragma once

#include <cassert>
#include <string>
#include <vector>

#include "physics/common/model.hpp"
#include "physics/mc/neutron/collision_rules.hpp"
#include "physics/mc/neutron/legendre.hpp"
#include "physics/mc/tables/distribution.hpp"
#include "physics/mc/tallies/layout.hpp"

namespace quintet::mc {

/// Multigroup neutron physics for Tracker (docs/mc-methods.md, Groups). A particle's `energy` holds
/// the number of its group.
struct Multigroup {
  /// The spectrum of the prompt neutrons, or of one family of delayed ones.
  struct FissionSpectrum {
    double share = 0;  ///< of all fission neutrons
    double decay = 0;  ///< the precursor's decay constant in 1/s; zero if prompt
    AliasTable group;
    int family = 0;  ///< counted from 1 in the order of Material::delayed; 0 if prompt
  };

  /// The data of one material in one group. Cross sections are macroscopic, in 1/cm.
  struct Group {
    double total = 0;
    double nu_fission = 0;
    double fission_energy = 0;          ///< per cm, in units of fission_energy_unit
    double yield = 0;                   ///< fission neutrons per collision
    double absorption_probability = 0;  ///< the chance that a collision ends the history
    /// Multiplies the weight; above 1 if scattering exceeds the total.
    double multiplicity = 1;
    /// Fission neutrons per absorption, for the absorption estimator of k. It is zero where
    /// absorption is too rare for that, and the estimator then scores at every collision.
    double absorption_yield = 0;
    /// In s/cm; zero if the material gives none.
    double inverse_speed = 0;
    AliasTable scatter;                   ///< samples the outgoing group
    TableView<double> score_multipliers;  ///< in the order of TallyLayout::scores
    int terms = 0;             ///< Legendre terms of each series; 0 if scattering is isotropic
    int first_group = 0;       ///< the first outgoing group that has a series
    TableView<double> series;  ///< the Legendre series of the cosine, by outgoing group
    /// By outgoing group, the factor that makes the series the density over the isotropic one.
    TableView<double> series_scales;
    /// Whether a negative value of a series makes the weight negative, or else counts as zero. If
    /// so, the probabilities above are those of the scattering's absolute value.
    bool is_signed = false;
    TableView<FissionSpectrum> fission_spectra;  ///< any prompt one first

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TableView<double> series_to(int to) const {
      return series.slice((to - first_group) * terms, terms);
    }

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double delayed_share() const {
      return fission_spectra[0].family > 0 ? 1 : 1 - fission_spectra[0].share;
    }
  };

  struct MacroscopicCrossSections {
    const Group* group;

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double total() const { return group->total; }
    /// The neutrons that come out of collisions, per cm.
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double emission() const {
      return group->total * (1 - group->absorption_probability) * group->multiplicity +
             group->nu_fission;
    }
  };

  TableView<Group> groups;  ///< by material, then group
  int group_count = 0;
  CollisionRules rules;

  KOKKOS_FORCEINLINE_FUNCTION void calculate_xs(int material, const TransportParticle& particle,
                                                MacroscopicCrossSections& macro_xs) const {
    assert(material >= 0 && material * group_count < groups.size);
    macro_xs.group = &groups[material * group_count + static_cast<int>(particle.energy)];
  }

  /// A multigroup material has no nuclides to choose among.
  KOKKOS_FORCEINLINE_FUNCTION static void sample_target(int /*material*/,
                                                        TransportParticle& /*particle*/,
                                                        MacroscopicCrossSections& /*macro_xs*/) {}

  KOKKOS_FORCEINLINE_FUNCTION static double inverse_speed(const MacroscopicCrossSections& macro_xs,
                                                          const TransportParticle& /*particle*/) {
    return macro_xs.group->inverse_speed;
  }

  KOKKOS_FORCEINLINE_FUNCTION static double score_multiplier(
      int score_index, int /*material*/, const MacroscopicCrossSections& macro_xs,
      const TransportParticle& /*particle*/) {
    return macro_xs.group->score_multipliers[score_index];
  }

  KOKKOS_FORCEINLINE_FUNCTION static void score_track_length(
      const MacroscopicCrossSections& macro_xs, double path, Estimators& estimators) {
    estimators[estimator::track_length] += path * macro_xs.group->nu_fission;
    estimators[estimator::fission_energy] += path * macro_xs.group->fission_energy;
  }

  /// Samples a collision. It banks fission neutrons (docs/mc-methods.md, eq. 3), applies analog or
  /// implicit capture (docs/mc-methods.md, eq. 4), and scatters the survivor. Returns false if the
  /// history ends.
  KOKKOS_FORCEINLINE_FUNCTION bool collide(const MacroscopicCrossSections& macro_xs,
                                           TransportParticle& particle, Estimators& estimators,
                                           const BankView& secondaries) const {
    const Group& group = *macro_xs.group;
    // The expected weight of the fission neutrons from this collision.
    const double made = particle.weight * group.yield;
    estimators[estimator::collision] += made;
    const int count = rules.fission_neutron_count(group.yield, particle);
    for (int i = 0; i < count; ++i)
      bank_fission_neutron(group, rules.fission_neutron_of(particle), secondaries);
    if (rules.implicit_capture) {
      estimators[estimator::absorption] += made;
      particle.weight *= 1 - group.absorption_probability;
      if (!(math::abs(particle.weight) > 0)) return false;
    } else {
      estimators[estimator::absorption] += group.absorption_yield > 0 ? 0 : made;
      if (particle.random() < group.absorption_probability) {
        estimators[estimator::absorption] += particle.weight * group.absorption_yield;
        return false;
      }
    }
    const double weight_before = particle.weight;
    particle.weight *= group.multiplicity;
    const int to = group.scatter(particle.random);
    particle.energy = to;
    if (group.terms == 0) {
      particle.direction = isotropic(particle.random);
    } else {
      const double cosine = group.is_signed ? sample_signed_series(group.series_to(to),
                                                                   particle.weight, particle.random)
                                            : sample_series(group.series_to(to), particle.random);
      particle.direction = rotate_direction(particle.direction, cosine, particle.random);
      // The weight that signs remove counts as absorbed, which takes much of their noise out of k.
      if (group.is_signed && !rules.implicit_capture) {
        estimators[estimator::absorption] +=
            (weight_before - particle.weight) * group.absorption_yield;
      }
    }
    return true;
  }

  /// Turns `child`, a copy of the neutron that caused a fission, into a prompt or delayed fission
  /// neutron. Returns its family.
  KOKKOS_FORCEINLINE_FUNCTION static int sample_fission_neutron(const Group& group,
                                                                TransportParticle& child,
                                                                bool only_delayed = false) {
    double left = child.random();
    if (only_delayed) {
      left = 1 - left * group.delayed_share();
      child.weight *= group.delayed_share();
    }
    int chosen = 0;
    for (; chosen + 1 < group.fission_spectra.size; ++chosen) {
      left -= group.fission_spectra[chosen].share;
      if (left < 0) break;
    }
    child.energy = group.fission_spectra[chosen].group(child.random);
    child.direction = isotropic(child.random);
    add_precursor_delay(child, group.fission_spectra[chosen].decay);
    return group.fission_spectra[chosen].family;
  }

 private:
  QUINTET_OUT_OF_LINE void bank_fission_neutron(const Group& group, TransportParticle child,
                                                const BankView& secondaries) const {
    const auto sample = [&](TransportParticle& neutron, bool only_delayed) {
      sample_fission_neutron(group, neutron, only_delayed);
    };
    rules.bank(child, group.delayed_share(), sample, secondaries);
  }
};

/// Throws InputError for cross sections that cannot be sampled: a negative sum of scattering,
/// reactions without a total, or more than 1000 neutrons from a collision.
void check_probabilities(const Model& model);

/// Builds the device's tables. A warning for each material whose Legendre moments could not be kept
/// is added to `remarks`. `is_signed` is from choose_signed_materials().
[[nodiscard]] Multigroup make_multigroup(const Model& model, const std::vector<char>& is_signed,
                                         const std::vector<TallyScore>& tally_scores,
                                         TableArena& arena, std::vector<std::string>& remarks);

}  // namespace quintet::mc
