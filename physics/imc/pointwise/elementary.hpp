#pragma once

#include <cstdint>
#include <cstring>
#include <numbers>

#include "core/lanes.hpp"

// Inline logarithms, exponentials and rounding for the tracking loop, where a call to the maths
// library would spill every register.
namespace quintet::imc {

/// Returns -log(uniform) to 1e-12, which turns a uniform variate into an exponential one. The
/// argument must be in (0, 1] and not subnormal. It sums the series of artanh about the nearest
/// power of two.
KOKKOS_FORCEINLINE_FUNCTION double minus_log(double uniform) {
  using lanes::fma;
  // These are the bits of sqrt(1/2). Subtracting them splits `uniform` into 2^exponent times a
  // mantissa in [sqrt(1/2), sqrt(2)), for which -log(mantissa) = 2 artanh(s).
  constexpr std::int64_t root_of_half = 0x3fe6a09e667f3bcd;
  std::int64_t bits = 0;
  std::memcpy(&bits, &uniform, sizeof(bits));
  const std::int64_t exponent = (bits - root_of_half) >> 52;
  bits -= exponent * (std::int64_t{1} << 52);
  double mantissa = 0;
  std::memcpy(&mantissa, &bits, sizeof(bits));
  const double s = (1 - mantissa) / (1 + mantissa);
  const double s2 = s * s;
  const double s4 = s2 * s2;
  const double series =
      fma(fma(fma(s4, 2 / 13., fma(s2, 2 / 11., 2 / 9.)), s4, fma(s2, 2 / 7., 2 / 5.)), s4,
          fma(s2, 2 / 3., 2.));
  return fma(s, series, -std::numbers::ln2 * static_cast<double>(exponent));
}

/// Returns (1 - exp(-depth)) / depth to 1e-12: the mean transmission along a path of that optical
/// depth. It sums the series for depth / 16, and then doubles the depth four times.
KOKKOS_FORCEINLINE_FUNCTION double mean_transmission(double depth) {
  using lanes::fma;
  // The series is used only while depth / 16 is at most 0.2.
  if (depth > 3.2) return -math::expm1(-depth) / depth;
  double x = depth * (1 / 16.);
  const double x2 = x * x;
  const double x4 = x2 * x2;
  double mean = fma(
      fma(fma(x2, 1 / 362880., fma(x, -1 / 40320., 1 / 5040.)), x2, fma(x, -1 / 720., 1 / 120.)),
      x4, fma(fma(x, -1 / 24., 1 / 6.), x2, fma(x, -0.5, 1.)));
  // The mean transmission m obeys m(2 x) = m(x) (1 - x m(x) / 2).
  for (int doubling = 0; doubling < 4; ++doubling, x *= 2) mean *= fma(-0.5 * x, mean, 1.);
  return mean;
}

/// Rounds a value in [0, 2^52] to the nearest integer, with ties to even.
KOKKOS_FORCEINLINE_FUNCTION double round_to_integer(double value) {
  // Doubles from 2^52 to 2^53 are one apart, so the addition does the rounding.
  return (value + 0x1p52) - 0x1p52;
}

/// Samples u in [0, 1] from the linear density 1 + slope (2 u - 1), with |slope| <= 1, by inverting
/// its distribution function. This is source tilting (docs/imc-methods.md, eq. 8).
KOKKOS_FORCEINLINE_FUNCTION double sample_tilted(double uniform, double slope) {
  const double start = 1 - slope;
  return 2 * uniform / (start + math::sqrt(start * start + 4 * slope * uniform));
}

/// Like sample_tilted(), for the density 1 + slope (2 u - 1) + curvature (6 u^2 - 6 u + 1), which
/// must not be negative. At the two ends it is 1 + curvature -+ slope.
KOKKOS_INLINE_FUNCTION double sample_parabola(double uniform, double slope, double curvature) {
  const auto below = [&](double u) {
    return u * (1 + (u - 1) * (slope + curvature * (2 * u - 1)));
  };
  // Bisection finds u to 2^-30. The density may vanish at an end, where Newton's method would fail.
  double u = 0.5;
  for (double step = 0.25; step > 0x1p-31; step *= 0.5) u += below(u) < uniform ? step : -step;
  return u;
}

}  // namespace quintet::imc
