#pragma once

#include "physics/pic/pointwise/vectors.hpp"

// Binary Coulomb collisions, with the relativistic kinematics of Perez et al. (2012). Masses are in
// m_e and momenta in m_e c.

namespace quintet::pic {

/// Chooses how often the pairs of a cell are drawn, and which of them collide (docs/pic-methods.md,
/// "Collisions"). A pair's speed is its |u1 - u2|. These estimates set only the size and the number
/// of the deflections: the mean of their sum is each pair's own collision parameter s.
struct PairSampling {
  double coulomb;         ///< s, times the cube of a low speed
  double ceiling;         ///< the low-temperature limit of s, over the speed
  int rounds = 1;         ///< how often each particle is drawn, on average
  double deflection = 0;  ///< the 1 - cos that is aimed at

  KOKKOS_INLINE_FUNCTION PairSampling(double coulomb_part, double ceiling_part, double rms_speed)
      : coulomb(coulomb_part), ceiling(ceiling_part) {
    // With this s in a round at the rms speed, the slow pairs that would pass a full reversal hold
    // under 2% of the exchange of energy.
    constexpr double parameter_per_round = 0.005;
    constexpr double most_rounds = 1 << 16;
    const double typical = parameter(rms_speed * rms_speed);
    if (!(typical > parameter_per_round)) return;
    // An anisotropy relaxes too slowly by half the deflection, which matters less once it does not
    // outlast a step.
    deflection = math::min(0.04 + 0.1 * typical, 0.5);
    const double largest = ceiling * math::sqrt(math::sqrt(coulomb / ceiling));
    rounds = static_cast<int>(math::ceil(math::min(
        math::min(typical / parameter_per_round, math::max(typical / deflection, largest)),
        most_rounds)));
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION double parameter(double speed_squared) const {
    if (speed_squared <= 0) return 0;
    const double speed = math::sqrt(speed_squared / (1 + speed_squared));
    return math::min(coulomb / (speed_squared * speed), ceiling * speed);
  }

  /// In how many of the rounds a pair collides, on average.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double collisions(const Triple<double>& relative) const {
    return math::max(1.0, math::min(parameter(dot(relative, relative)) / deflection, 1.0 * rounds));
  }
};

/// Returns `p` rotated by the polar angle with this cosine, at an azimuth of `turns` times 2 pi.
KOKKOS_INLINE_FUNCTION Triple<double> deflected(const Triple<double>& p, double cosine,
                                                double turns) {
  const Triple<double> parts =
      about_axis(cosine, math::sqrt(math::max(0.0, 1 - cosine * cosine)), turns);
  const double momentum_size = math::sqrt(dot(p, p));
  const Triple<double> normal = math::abs(p[0]) > math::abs(p[2]) ? Triple<double>{-p[1], p[0], 0}
                                                                  : Triple<double>{0, -p[2], p[1]};
  const Triple<double> unit = (1 / math::sqrt(dot(normal, normal))) * normal;
  return parts[0] * p + (parts[1] * momentum_size) * unit + parts[2] * cross(p, unit);
}

/// The kinematics of two particles in their centre-of-momentum (CM) frame. The constructor takes
/// their lab momenta as u = p / (m c).
struct CollisionPair {
  std::array<double, 2> masses;
  Triple<double> centre_velocity;  ///< gamma v of the CM frame
  double centre_gamma;
  Triple<double> momentum;  ///< the first particle's, in the CM frame
  double momentum_size;     ///< its magnitude
  std::array<double, 2> energies;
  double lab_energies;  ///< the product of the two energies in the lab frame
  double total_energy;  ///< in the CM frame, as are `energies`

  KOKKOS_INLINE_FUNCTION CollisionPair(double first_mass, const Triple<double>& first,
                                       double second_mass, const Triple<double>& second)
      : masses{first_mass, second_mass} {
    const double first_gamma = lorentz_factor(first);
    const double second_gamma = lorentz_factor(second);
    const double relative_gamma = first_gamma * second_gamma - dot(first, second);
    total_energy = math::sqrt(first_mass * first_mass + second_mass * second_mass +
                              2 * first_mass * second_mass * relative_gamma);
    centre_velocity = (1 / total_energy) * (first_mass * first + second_mass * second);
    centre_gamma = lorentz_factor(centre_velocity);
    momentum =
        first_mass * (first + (dot(centre_velocity, first) / (centre_gamma + 1) - first_gamma) *
                                  centre_velocity);
    momentum_size = math::sqrt(dot(momentum, momentum));
    energies = {math::sqrt(first_mass * first_mass + momentum_size * momentum_size),
                math::sqrt(second_mass * second_mass + momentum_size * momentum_size)};
    lab_energies = first_mass * first_gamma * second_mass * second_gamma;
  }

  /// The impact parameter of a 90 degree deflection, divided by q1 q2 r_e.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double b_perp_factor() const {
    return (energies[0] * energies[1] / (momentum_size * momentum_size) + 1) / total_energy;
  }
  /// The Moller speed, in units of c. Times n sigma, it is the collision rate in the lab frame.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double flux_speed() const {
    return momentum_size * total_energy / lab_energies;
  }

  /// Returns both momenta u in the lab frame, if the first particle's CM momentum becomes `turned`.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::array<Triple<double>, 2> in_lab(
      const Triple<double>& turned) const {
    const double along = dot(centre_velocity, turned) / (centre_gamma + 1);
    return {(1 / masses[0]) * ((energies[0] + along) * centre_velocity + turned),
            (1 / masses[1]) * ((energies[1] - along) * centre_velocity - turned)};
  }
};

}  // namespace quintet::pic
