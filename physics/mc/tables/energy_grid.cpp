#include "physics/mc/tables/energy_grid.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>

namespace quintet::mc {

EnergyGrid make_energy_grid(const std::vector<double>& energies, TableArena& arena) {
  assert(energies.size() >= 2);
  constexpr unsigned mantissa_bits = 52;
  // A slot of the hash holds the energies whose bits agree after `shift` trailing ones are dropped.
  // It starts as a whole binade (a factor of 2). The floor on `lowest` keeps a grid that starts at
  // zero from spanning every exponent.
  EnergyGrid grid{.energies = arena.keep(energies),
                  .lowest = std::max(energies.front(), 1e-20 * energies.back()),
                  .highest = std::nextafter(energies.back(), 0.0),
                  .shift = mantissa_bits};
  const auto slots_with = [&](unsigned shift) {
    return (bits_of(grid.highest) >> shift) - (bits_of(grid.lowest) >> shift) + 1;
  };
  // With several slots for each grid point, most slots hold one point or none. The cap keeps the
  // table in the cache, unless the grid itself is far too large for that.
  const std::size_t most_slots =
      std::max(std::min<std::size_t>(8 * energies.size(), 1U << 16U), energies.size() / 2);
  while (grid.shift > 0 && slots_with(grid.shift - 1) <= most_slots) --grid.shift;
  grid.first_slot = bits_of(grid.lowest) >> grid.shift;

  std::vector<int> first_interval(slots_with(grid.shift) + 1);
  int interval = 0;
  for (std::size_t slot = 0; slot < first_interval.size(); ++slot) {
    const auto start = std::bit_cast<double>((grid.first_slot + slot) << grid.shift);
    while (energies[interval + 1] <= std::min(start, grid.highest)) ++interval;
    first_interval[slot] = interval;
  }
  grid.first_interval = arena.keep(first_interval);
  return grid;
}

}  // namespace quintet::mc
