#pragma once

#include "physics/common/particles/cell_lists.hpp"
#include "physics/pic/atomic/rate_tables.hpp"
#include "physics/pic/plasma.hpp"
#include "physics/pic/pointwise/vectors.hpp"

namespace quintet::pic {

/// Returns the momentum `u` as it is seen from a particle whose own is `frame`.
KOKKOS_INLINE_FUNCTION Vector3 seen_from(const Vector3& frame, const Vector3& u) {
  if (dot(frame, frame) == 0) return u;
  return u + (dot(frame, u) / (lorentz_factor(frame) + 1) - lorentz_factor(u)) * frame;
}

/// The free electrons of each cell that holds ions, sorted by their energy in the mean frame of
/// those ions, and the upper bounds on the ions' transition rates that they give.
///
/// An entry is an index into a CellLists, and a place is an index into `by_energy`.
struct ElectronSpectra {
  /// `stores` are the species of free electrons, and `salt` seeds their shuffle within each cell.
  ElectronSpectra(const Plasma& plasma, const std::vector<const particles::Store*>& stores,
                  const particles::CellLists& ions, const RateTables& rate_tables,
                  std::uint64_t salt);

  /// The electrons of a cell that are in one energy bin. Any of the cell's ions sees them in one of
  /// the bins from `lowest` to `highest`.
  struct Group {
    double weight;
    int count;
    std::uint8_t bin;
    std::uint8_t lowest;
    std::uint8_t highest;
  };

  struct Cell {
    int groups = 0;
    double density = 0;  ///< of the electrons, in 1/m3
    /// Bounds over the cell's ions on 1 - v_ion . v_electron, which turns a rate in the ion's frame
    /// into one in the lab, and on the electrons' density in the ion's frame.
    double flux_factor = 1;
    double proper_density = 0;
  };

  particles::CellLists electrons;
  RateTables tables;
  double density_unit;             ///< the number density of a weight of 1 in one cell, in 1/m3
  Array1<std::int64_t> by_energy;  ///< the entries of each cell, sorted by energy bin
  Array1<double> sums;             ///< by place: the inclusive running sum of the cell's weights
  Array1<Group> groups;            ///< those of each cell, from the index of its first entry on
  Array1<Cell> cells;

  /// An upper bound on the collision rate of a level, per density of electrons in these bins.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double coefficient_bound(const Cell& cell, int level,
                                                                int lowest, int highest) const {
    double largest = 0;
    for (int bin = lowest; bin <= highest; ++bin) {
      const CoefficientBounds& bounds = tables.bounds(level, bin);
      largest = math::max(largest, bounds.two_body + cell.proper_density * bounds.three_body);
    }
    return cell.flux_factor * largest;
  }

  /// An upper bound on the rate, in 1/s, at which any ion of a cell leaves a level.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double rate_bound(std::int64_t cell, int level) const {
    double sum = 0;
    for (int i = 0; i < cells(cell).groups; ++i) {
      const Group& group = groups(electrons.starts(cell) + i);
      sum += group.weight * coefficient_bound(cells(cell), level, group.lowest, group.highest);
    }
    return density_unit * sum + tables.decay_rates(level);
  }

  /// An estimate of a level's collision rate, in 1/s, that ignores the spread of the ions.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double collision_rate(std::int64_t cell, int level) const {
    double sum = 0;
    for (int i = 0; i < cells(cell).groups; ++i) {
      const Group& group = groups(electrons.starts(cell) + i);
      sum += group.weight * coefficient_bound(cells(cell), level, group.bin, group.bin);
    }
    return density_unit * sum;
  }

  /// Samples one of a cell's places in [begin, end) by weight, given a uniform random `number`.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::int64_t pick(std::int64_t cell, std::int64_t begin,
                                                         std::int64_t end, double number) const {
    const double before = begin > electrons.starts(cell) ? sums(begin - 1) : 0;
    const double wanted = before + number * (sums(--end) - before);
    while (begin < end) {
      const std::int64_t middle = (begin + end) / 2;
      if (sums(middle) < wanted) {
        begin = middle + 1;
      } else {
        end = middle;
      }
    }
    return begin;
  }
};

}  // namespace quintet::pic
