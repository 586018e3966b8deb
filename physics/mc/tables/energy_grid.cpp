#include "physics/mc/tables/energy_grid.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <limits>

namespace quintet::mc {

EnergyGrid make_energy_grid(const std::vector<double>& energies, TableArena& arena) {
  assert(energies.size() >= 2);
  constexpr unsigned mantissa_bits = EnergyGrid::mantissa_bits;
  std::vector<double> padded = energies;
  padded.resize(energies.size() + EnergyGrid::compared_points - 1,
                std::numeric_limits<double>::infinity());
  // The floor on `lowest` keeps a grid that starts at zero from spanning every exponent.
  EnergyGrid grid{.energies = arena.keep(padded),
                  .lowest = std::max(energies.front(), 1e-20 * energies.back()),
                  .highest = std::nextafter(energies.back(), 0.0)};
  const std::uint64_t first_exponent = bits_of(grid.lowest) >> mantissa_bits;
  grid.first_exponent = static_cast<int>(first_exponent);
  std::vector<EnergyGrid::Binade> binades;
  std::vector<int> first_interval;
  int interval = 0;
  const auto add_slot = [&](std::uint64_t first_bits) {
    const double start = std::min(std::bit_cast<double>(first_bits), grid.highest);
    while (energies[interval + 1] <= start) ++interval;
    first_interval.push_back(interval);
  };
  std::uint64_t exponent = first_exponent;
  for (; exponent <= bits_of(grid.highest) >> mantissa_bits; ++exponent) {
    const auto start = std::bit_cast<double>(exponent << mantissa_bits);
    const auto points = static_cast<std::uint64_t>(std::ranges::lower_bound(energies, 2 * start) -
                                                   std::ranges::lower_bound(energies, start));
    // There are one to two slots for each point.
    const auto slot_bits = static_cast<unsigned>(std::bit_width(points));
    const std::uint64_t first = exponent << slot_bits;
    binades.push_back(
        {std::ssize(first_interval) - static_cast<std::int64_t>(first), mantissa_bits - slot_bits});
    for (std::uint64_t slot = first; slot < (exponent + 1) << slot_bits; ++slot)
      add_slot(slot << binades.back().shift);
  }
  add_slot(exponent << mantissa_bits);
  grid.binades = arena.keep(binades);
  grid.first_interval = arena.keep(first_interval);
  return grid;
}

}  // namespace quintet::mc
