#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include "physics/common/monte_carlo/table_arena.hpp"

namespace quintet::mc {

KOKKOS_FORCEINLINE_FUNCTION std::uint64_t bits_of(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return bits;
}

/// An energy grid with a hash, which finds an interval in nearly constant time. The exponent of an
/// energy gives its binade (a factor of 2), and the leading bits of its mantissa a slot in that,
/// which stores the first grid interval that it overlaps. A binade has as many slots as its points
/// need, so the resonances have many.
struct EnergyGrid {
  static constexpr unsigned mantissa_bits = 52;
  /// So many points beyond a slot's first are compared without a branch.
  static constexpr int compared_points = 3;

  struct Binade {
    std::int64_t offset = 0;  ///< added to an energy's leading bits, it gives the slot
    unsigned shift = 0;       ///< the trailing bits that the hash drops
  };

  TableView<double> energies;  ///< followed by infinite ones, which a comparison may read
  TableView<Binade> binades;
  TableView<int> first_interval;  ///< by slot, with one more entry at the end
  /// The first energy, raised if need be to stay above zero. Energies are in eV.
  double lowest = 0;
  double highest = 0;  ///< just below the last energy
  int first_exponent = 0;

  /// The interval that holds `energy`, and the fraction across it. An energy beyond the grid is
  /// clamped to the nearest end. If the caller will read large `rows` at that place, they are
  /// fetched from memory while the energies are.
  template <class Row = void>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION InterpolationPoint
  find(double energy, [[maybe_unused]] const Row* rows = nullptr) const {
    energy = clamp(energy, lowest, highest);
    const std::uint64_t bits = bits_of(energy);
    const Binade& binade = binades[static_cast<int>(bits >> mantissa_bits) - first_exponent];
    const auto slot =
        static_cast<int>(static_cast<std::int64_t>(bits >> binade.shift) + binade.offset);
    int i = first_interval[slot];
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
    if constexpr (!std::is_void_v<Row>) {
      __builtin_prefetch(rows + i);
      __builtin_prefetch(rows + i + 2);
    }
#endif
    // `more` is the number of grid points in the slot.
    const int more = first_interval[slot + 1] - i;
    if (more > compared_points) {
      i += last_at_most(energies.slice(i, more + 1), energy);
    } else {
      const int first = i;
      for (int step = 1; step <= compared_points; ++step)
        i += static_cast<int>(energies[first + step] <= energy);
    }
    return {i, (energy - energies[i]) / (energies[i + 1] - energies[i])};
  }
};

/// The energies may repeat, but the last must be above the first, and above zero.
[[nodiscard]] EnergyGrid make_energy_grid(const std::vector<double>& energies, TableArena& arena);

}  // namespace quintet::mc
