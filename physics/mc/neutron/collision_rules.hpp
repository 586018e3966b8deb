#pragma once

#include <cstdint>

#include "physics/mc/tracking/tracker.hpp"

// What multigroup and continuous-energy collisions share: the banking of fission neutrons, and the
// estimators of k.
namespace quintet::mc {

/// The indices of the tracker's estimators. The first three each count the neutrons from fission,
/// and so estimate k (docs/mc-methods.md, eq. 13).
namespace estimator {
inline constexpr int collision = 0;
inline constexpr int absorption = 1;
inline constexpr int track_length = 2;
inline constexpr int fission_energy = 3;
}  // namespace estimator

/// The unit of the fission-energy estimator, in eV. It is about the energy of one fission, which
/// suits the fixed-point sums.
inline constexpr double fission_energy_unit = 2e8;

/// The settings of a run that change how a collision is sampled.
struct CollisionRules {
  bool implicit_capture = false;
  double yield_factor = 1;  ///< multiplies the fission yield: 1 / k, or 1 / (1 - reactivity)
  /// Whether fission neutrons have weight 1, with their parent's sign, or else their parent's
  /// weight.
  bool unit_weights = false;
  /// The bits of its parent's key that a fission neutron keeps. With CADIS these record how far the
  /// weight windows have been relaxed; otherwise there are none.
  std::uint64_t inherited_key_bits = 0;
  /// The chance that a fission neutron is accompanied by a light delayed one; see bank().
  double forced_delayed = 0;

  /// If not empty, these replace `yield_factor` in equal slices of a time step.
  TableView<double> yield_factors;
  double step_start = 0;  ///< s
  double slices_per_second = 0;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double yield_factor_at(double time) const {
    if (yield_factors.empty()) return yield_factor;
    const double slice = (time - step_start) * slices_per_second;
    return yield_factors[static_cast<int>(clamp(slice, 0, yield_factors.size - 1))];
  }

  /// In an eigenvalue run, the k of the last generation; otherwise 1.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double k() const {
    return unit_weights ? 1 / yield_factor : 1;
  }

  /// Samples the number of fission neutrons to bank (docs/mc-methods.md, eq. 3). `yield` is
  /// nu_fission / total.
  KOKKOS_FORCEINLINE_FUNCTION int fission_neutron_count(double yield,
                                                        TransportParticle& parent) const {
    return stochastic_round(
        yield * yield_factor_at(parent.time) * (unit_weights ? math::abs(parent.weight) : 1),
        parent.random);
  }

  /// Starts a fission neutron, with a random stream of its own. The caller still has to sample its
  /// direction and energy.
  KOKKOS_FORCEINLINE_FUNCTION TransportParticle
  fission_neutron_of(TransportParticle& parent) const {
    TransportParticle child = parent;
    child.random = parent.random.branch();
    child.key = (parent.random.bits() & ~inherited_key_bits) | (parent.key & inherited_key_bits);
    if (unit_weights) child.weight = math::copysign(1., parent.weight);
    return child;
  }

  /// Finishes a fission neutron and banks it. `sample(child, only_delayed)` gives it its energy,
  /// direction and delay; with `only_delayed` it draws from the rarest `delayed_share` of the
  /// outcomes, and multiplies the weight by that. Where delayed neutrons would be too rare to be
  /// seen, more of them, of less weight, take their place (docs/mc-methods.md, Transients).
  template <class Sample>
  KOKKOS_FORCEINLINE_FUNCTION void bank(TransportParticle child, double delayed_share,
                                        const Sample& sample, const BankView& secondaries) const {
    const bool is_forced = forced_delayed > delayed_share && delayed_share > 0;
    // An extra neutron is kept only if it is delayed, and the usual one then only if it is prompt.
    // `sample` is called in one place only, so that the compiler inlines it.
    for (int extra = is_forced && child.random() < forced_delayed ? 1 : 0; extra >= 0; --extra) {
      TransportParticle neutron = child;
      if (extra == 1) {
        neutron.random = child.random.branch();
        neutron.weight /= forced_delayed;
      }
      sample(neutron, extra == 1);
      if (!is_forced || (neutron.time > child.time) == (extra == 1)) secondaries.push(neutron);
    }
  }
};

/// Samples a scattering for a tally, and returns the neutron with the mean weight that comes out.
template <class Physics>
KOKKOS_FORCEINLINE_FUNCTION TransportParticle
always_scattered(Physics physics, const typename Physics::MacroscopicCrossSections& macro_xs,
                 TransportParticle probe) {
  // With implicit capture and no fission yield, the probe always scatters and banks nothing.
  physics.rules = {.implicit_capture = true, .yield_factor = 0};
  Estimators unused{};
  physics.collide(macro_xs, probe, unused, {});
  return probe;
}

/// Delays a neutron's birth by the sampled lifetime of its precursor. `decay` is the decay constant
/// in 1/s, or zero for a prompt neutron.
KOKKOS_FORCEINLINE_FUNCTION void add_precursor_delay(TransportParticle& particle, double decay) {
  if (decay > 0) particle.time -= math::log(particle.random()) / decay;
}

}  // namespace quintet::mc
