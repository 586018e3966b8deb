#pragma once

#include "core/kokkos.hpp"
#include "physics/pic/atomic/atom.hpp"

namespace quintet::pic {

/// Electron energies are binned in half octaves, from slowest_energy up. The first and the last bin
/// also take all energies beyond them.
inline constexpr int energy_bins = 84;

/// The bin of a kinetic energy in eV.
KOKKOS_INLINE_FUNCTION int energy_bin(double energy) {
  const double half_octaves =
      2 / std::numbers::ln2 * math::log(math::max(energy / slowest_energy, 1.0));
  return static_cast<int>(math::min(half_octaves, energy_bins - 1.0));
}

/// Upper bounds on the summed rate coefficients of the collisions that leave a level.
struct CoefficientBounds {
  double two_body = 0;    ///< in m3/s
  double three_body = 0;  ///< in m6/s, for any energy of the captured electron
};

/// An atom's channels (the processes that leave each level) on the device, with the upper bounds on
/// their rate coefficients that the null-collision method needs.
struct RateTables {
  RateTables(const Atom& atom, const Recombination& recombination);

  Array1<AtomicProcess> channels;
  Array1<int> starts;  ///< each level's first channel, and then the total
  Array1<CrossSectionPoint> points;
  Array1<double> decay_rates;  ///< each level's total, in 1/s
  /// By level, and by the energy bin of the colliding electron in the ion's frame.
  Array2<CoefficientBounds> bounds;
  Array1<double> rapidities;  ///< of an electron at the lower edge of each bin
};

}  // namespace quintet::pic
