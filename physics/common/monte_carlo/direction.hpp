#pragma once

#include <numbers>

#include "core/lanes.hpp"
#include "core/random.hpp"
#include "mesh/geometry/ray.hpp"
#include "physics/common/monte_carlo/table.hpp"

// Sampling of directions: isotropic ones, and those at a given scattering cosine to an axis.
namespace quintet {

struct Azimuth {
  double cosine = 1;
  double sine = 0;
};

/// Returns the cosine and sine of the angle 2 pi (uniform - 1/2), for `uniform` in [0, 1], to
/// 1e-15. It sums the Taylor series for a quarter of the angle and applies the double-angle
/// formulas twice, which is three times as fast as the library functions, since those must reduce
/// any argument.
KOKKOS_FORCEINLINE_FUNCTION Azimuth azimuth_from_uniform(double uniform) {
  using lanes::fma;
  const double x = (uniform - 0.5) * (0.5 * std::numbers::pi);
  const double x2 = x * x;
  const double x4 = x2 * x2;
  const double x8 = x4 * x4;
  // The denominators are the factorials, up to 15! for the sine and 14! for the cosine.
  const double sine = x * fma(fma(fma(x2, -1 / 1307674368000., 1 / 6227020800.), x4,
                                  fma(x2, -1 / 39916800., 1 / 362880.)),
                              x8, fma(fma(x2, -1 / 5040., 1 / 120.), x4, fma(x2, -1 / 6., 1.)));
  const double cosine =
      fma(fma(fma(x2, -1 / 87178291200., 1 / 479001600.), x4, fma(x2, -1 / 3628800., 1 / 40320.)),
          x8, fma(fma(x2, -1 / 720., 1 / 24.), x4, fma(x2, -0.5, 1.)));
  const double half_sine = 2 * sine * cosine;
  const double half_cosine = fma(-2 * sine, sine, 1.);
  return {fma(-2 * half_sine, half_sine, 1.), 2 * half_sine * half_cosine};
}

/// Samples a direction cosine uniformly in (-1, 1).
KOKKOS_FORCEINLINE_FUNCTION double random_cosine(Random& random) {
  return lanes::fma(2., random(), -1.);
}

/// Samples a unit vector with the given cosine to the z axis and a uniform azimuth.
KOKKOS_FORCEINLINE_FUNCTION Vector3 sample_direction_about_z(double cosine, Random& random) {
  const Azimuth azimuth = azimuth_from_uniform(random());
  const double sine = math::sqrt(math::max(lanes::fma(-cosine, cosine, 1.), 0.));
  return {sine * azimuth.cosine, sine * azimuth.sine, cosine};
}

KOKKOS_FORCEINLINE_FUNCTION Vector3 isotropic(Random& random) {
  const double cosine = random_cosine(random);
  return sample_direction_about_z(cosine, random);
}

/// Samples a unit vector with the given cosine to the unit vector `axis` and a uniform azimuth. It
/// samples about the z axis, and applies the Householder reflection that maps the farther of +z and
/// -z to `axis`, which needs no branch and has no singular case.
KOKKOS_FORCEINLINE_FUNCTION Vector3 rotate_direction(const Vector3& axis, double cosine,
                                                     Random& random) {
  const double sign = math::copysign(1., axis[2]);
  const Vector3 normal{axis[0], axis[1], axis[2] + sign};
  const double factor = -2 / fused_dot(normal, normal);
  const Vector3 local = sample_direction_about_z(-sign * clamp(cosine, -1, 1), random);
  return advance_point(local, normal, factor * fused_dot(local, normal));
}

}  // namespace quintet
