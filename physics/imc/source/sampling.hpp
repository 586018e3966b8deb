#pragma once

#include <array>

#include "physics/common/monte_carlo/direction.hpp"

// What the kernels that sample new photons have in common.
namespace quintet::imc {

/// Quasi-random numbers for one photon. An emitter's photons are successive points of a Kronecker
/// sequence with a random shift. Each point is uniformly distributed, and together they cover phase
/// space far more evenly than independent samples.
struct KroneckerLattice {
  enum Use : std::uint8_t { x, y, z, time, cosine, azimuth, group };

  Random shifts;
  std::uint64_t number;  ///< the photon's index among those of its emitter

  /// Returns the coordinate for one `Use`, in the open interval (0, 1).
  KOKKOS_FORCEINLINE_FUNCTION double operator()(int use) const {
    // The fractional parts of the golden ratio and of the square roots of 13, 2, 11, 3, 19 and 7.
    constexpr std::array<std::uint64_t, 7> steps{
        0x9e3779b97f4a7c15, 0x9b05688c2b3e6c1f, 0x6a09e667f3bcc909, 0x510e527fade682d1,
        0xbb67ae8584caa73b, 0x5be0cd19137e2179, 0xa54ff53a5f1d36f1};
    // This is 64-bit fixed point, in which overflow takes the fractional part. The top 53 bits
    // become the double, and setting the lowest keeps it above zero.
    const auto shift =
        static_cast<std::uint64_t>(static_cast<std::int64_t>(shifts.ahead(use) * 0x1p53));
    const std::uint64_t point = (shift << 11U) + number * steps[use];
    return static_cast<double>(static_cast<std::int64_t>(point >> 11U) | 1) * 0x1p-53;
  }
};

/// The direction with a given cosine to an axis, and an azimuth that `uniform` samples.
KOKKOS_INLINE_FUNCTION Vector3 direction_about(int axis, double cosine, double uniform) {
  const Azimuth azimuth = azimuth_from_uniform(uniform);
  const double sine = math::sqrt(1 - cosine * cosine);
  Vector3 direction{};
  direction[axis] = cosine;
  direction[(axis + 1) % 3] = sine * azimuth.cosine;
  direction[(axis + 2) % 3] = sine * azimuth.sine;
  return direction;
}

/// Finds the emitter of a photon by binary search. `offsets` has the number of each emitter's first
/// photon, followed by the total.
KOKKOS_FORCEINLINE_FUNCTION std::int64_t find_emitter(const Array1<const std::int64_t>& offsets,
                                                      std::int64_t number) {
  std::int64_t emitter = 0;
  for (auto count = static_cast<std::int64_t>(offsets.extent(0)) - 1; count > 1;
       count -= count / 2) {
    if (offsets(emitter + count / 2) <= number) emitter += count / 2;
  }
  return emitter;
}

/// The weight of the photon with the index `own`, among `count` that share `quanta` evenly.
KOKKOS_FORCEINLINE_FUNCTION double share_of_quanta(double quanta, std::int64_t count,
                                                   std::int64_t own) {
  const auto whole = static_cast<std::int64_t>(quanta);
  const std::int64_t weight = whole / count + (own < whole % count ? 1 : 0);
  return static_cast<double>(weight);
}

}  // namespace quintet::imc
