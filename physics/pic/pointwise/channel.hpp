#pragma once

#include <cstdint>
#include <numbers>

#include "core/constants.hpp"
#include "core/random.hpp"

// Cross sections and rate coefficients of the atomic processes that change the level of an ion, in
// its rest frame. Energies are in eV, and all else is in SI.

namespace quintet::pic {

inline constexpr double electron_rest_ev = si::electron_rest_energy / si::elementary_charge;

/// Rates that diverge for slow electrons are evaluated at no less than this energy.
inline constexpr double slowest_energy = 0x1p-12;

KOKKOS_INLINE_FUNCTION double electron_speed(double energy) {
  const double k = energy / electron_rest_ev;
  return si::light_speed * math::sqrt(k * (k + 2)) / (k + 1);
}

/// The cross section for ionization by an electron of this `energy`, per electron of a subshell
/// that is bound by `potential` (docs/pic-methods.md, eq. 15). It is the relativistic
/// binary-encounter Bethe (RBEB) formula of Kim, Santos and Parente, with an orbital kinetic energy
/// equal to the potential. Toward the threshold, where that fails for ions, it is scaled so that
/// its non-relativistic limit (BEB) becomes Lotz's formula.
KOKKOS_INLINE_FUNCTION double impact_ionization_cross_section(double potential, double energy) {
  // The energy, over the potential, at which Lotz's formula and BEB meet.
  constexpr double crossing = 100;
  constexpr double lotz_constant = 4.5e-18;  // in m2 eV2
  constexpr double area = 2 * std::numbers::pi * si::electron_radius * si::electron_radius;
  const double t = energy / potential;
  const double log_t = math::log(t);
  const double k = energy / electron_rest_ev;
  const double b = potential / electron_rest_ev;
  const auto speed_squared = [](double kinetic) {
    return kinetic * (kinetic + 2) / ((kinetic + 1) * (kinetic + 1));
  };
  const double dipole = 0.5 * (1 - 1 / (t * t));
  const double exchange = log_t / (t + 1);
  const double bracket =
      dipole * (log_t + math::log(1 + k / 2) - speed_squared(k)) + 1 - 1 / t +
      (b * b * (t - 1) / 2 - exchange * (1 + 2 * k)) / ((1 + k / 2) * (1 + k / 2));
  const double rbeb =
      area * math::max(bracket, 0.0) / (b * (speed_squared(k) + 2 * speed_squared(b)));
  if (t >= crossing) return rbeb;
  const double beb = area * (dipole * log_t + 1 - 1 / t - exchange) / (2 * b * (k + 2 * b));
  return beb > 0 ? lotz_constant * log_t / (energy * potential) * rbeb / beb : 0;
}

/// The distribution of the energy `total` that is left after an impact ionization between the two
/// outgoing electrons (docs/pic-methods.md, eq. 16). The density of their energies a and b is
/// proportional to sqrt(a b) / ((potential + a) (potential + b))^3. The root is their density of
/// states, so the inverse process has a finite rate for slow electrons. Below,
///   a = total (1 + s) / 2 and k = total / (2 potential + total).
struct EnergySharing {
  double total;
  double k_squared;
  double complement;  ///< 1 - k^2

  KOKKOS_INLINE_FUNCTION EnergySharing(double potential, double left) : total(left) {
    const double sum = 2 * potential + total;
    k_squared = total * total / (sum * sum);
    complement = 4 * potential * (potential + total) / (sum * sum);
  }

  /// The normalised probability density of a, divided by sqrt(a b).
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double density_over_states(double a) const {
    const double base = complement + 4 * k_squared * a * (total - a) / (total * total);
    const double norm =
        std::numbers::pi / 2 * (complement + k_squared / 4) / (complement * math::sqrt(complement));
    return 4 / (total * total * norm * base * base * base);
  }

  /// Samples the smaller of the two energies by rejection. In the variable
  ///   t = s sqrt((1 - k^2) / (1 - k^2 s^2)),
  /// the density is a semicircle times 1 - k^2 + k^2 t^2.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double sample_slower(Random& random) const {
    while (true) {
      const double cosine = math::cos(std::numbers::pi * random());
      const double t_squared = random() * cosine * cosine;
      const double weight = complement + k_squared * t_squared;
      if (random() <= weight) return total * (1 - math::sqrt(t_squared / weight)) / 2;
    }
  }
};

enum class Process : std::uint8_t {
  ionization,
  excitation,
  deexcitation,
  three_body,
  radiative,
  decay
};

struct CrossSectionPoint {
  double energy = 0;
  double value = 0;  ///< the cross section, in m2; or a subshell's electrons
};

/// One process that takes an ion from some level to the level `to`.
struct AtomicProcess {
  Process process = Process::ionization;
  int to = 0;
  double gap = 0;  ///< the energy between the two levels
  /// For an inverse collision, the lower level's statistical weight over the upper's. For a decay,
  /// its rate in 1/s. For radiative recombination, the shell's principal quantum number times its
  /// vacant fraction.
  double factor = 1;
  /// The upward cross section is the built-in one for this many electrons, unless `points` is not
  /// zero. It is then the table of that length from `first_point`.
  double lotz_electrons = 0;
  int first_point = 0;
  int points = 0;
  int shell = 0;   ///< for radiative recombination, the principal quantum number
  int charge = 0;  ///< for radiative recombination, the ion's charge before the capture
  /// The built-in cross section adds this many inner subshells. They too start at `first_point`,
  /// with their rising binding energies and, as the values, their electrons.
  int inner_subshells = 0;

  [[nodiscard]] constexpr bool captures() const {
    return process == Process::three_body || process == Process::radiative;
  }

  /// The cross section of ionization or excitation: the built-in one, or a table, which is linear
  /// between its points and zero outside them. `all` holds the tables of all channels.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double upward_cross_section(const CrossSectionPoint* all,
                                                                   double energy) const {
    if (energy <= gap) return 0;
    if (points == 0) {
      double sum = lotz_electrons * impact_ionization_cross_section(gap, energy);
      for (int i = first_point; i < first_point + inner_subshells && all[i].energy < energy; ++i)
        sum += all[i].value * impact_ionization_cross_section(all[i].energy, energy);
      return sum;
    }
    const CrossSectionPoint* low = all + first_point;
    const CrossSectionPoint* high = low + points - 1;
    if (energy < low->energy || energy > high->energy) return 0;
    while (high - low > 1) {
      const CrossSectionPoint* middle = low + (high - low) / 2;
      (middle->energy <= energy ? low : high) = middle;
    }
    return low->value +
           (high->value - low->value) * (energy - low->energy) / (high->energy - low->energy);
  }

  /// Kramers' cross section for the ground shell, plus its integral over the higher, hydrogen-like
  /// shells, which are taken to cascade down at once (docs/pic-methods.md, eq. 19).
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double radiative_cross_section(double energy) const {
    constexpr double kramers = 32 * std::numbers::pi / (3 * std::numbers::sqrt3) *
                               si::electron_radius * si::electron_radius / si::fine_structure;
    // The binding energy of a hydrogen-like ion of this charge, over the electron's energy.
    const double bound =
        0.5 * si::fine_structure * si::fine_structure * electron_rest_ev * charge * charge / energy;
    const double higher = 0.5 * bound * math::log(1 + bound / ((shell + 0.5) * (shell + 0.5)));
    return kramers * (factor * gap * gap / (energy * (gap + energy)) + higher);
  }

  /// The rate coefficient: the rate divided by the density of each electron involved. `partner` is
  /// the energy of the colliding electron, and `captured` that of the second one, which three-body
  /// recombination captures. Inverse collisions follow from detailed balance
  /// (docs/pic-methods.md, eqs. 17 and 18).
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double coefficient(const CrossSectionPoint* all,
                                                          double partner, double captured) const {
    const auto upward = [&](double energy) {
      return upward_cross_section(all, energy) * electron_speed(energy);
    };
    if (process == Process::decay) return factor;
    if (process == Process::ionization || process == Process::excitation) return upward(partner);
    partner = math::max(partner, slowest_energy);
    captured = math::max(captured, slowest_energy);
    if (process == Process::radiative)
      return radiative_cross_section(partner) * electron_speed(partner);
    if (process == Process::deexcitation)
      return factor * upward(partner + gap) * math::sqrt(1 + gap / partner);
    // `area` is the square of the electron's thermal de Broglie wavelength at 1 eV.
    constexpr double area = 2 * std::numbers::pi * si::reduced_planck * si::reduced_planck /
                            (si::electron_mass * si::elementary_charge);
    const double energy = gap + partner + captured;
    return factor / 4 * area * math::sqrt(std::numbers::pi * area * energy) * upward(energy) *
           EnergySharing(gap, partner + captured).density_over_states(captured);
  }
};

}  // namespace quintet::pic
