#pragma once

#include "physics/mc/neutron/nuclide.hpp"

namespace quintet::mc {

/// The macroscopic cross sections that a flight needs, in 1/cm.
struct FlightCrossSections {
  double total = 0;
  double absorption = 0;  ///< including fission
  double fission = 0;
  double nu_fission = 0;
  double fission_energy = 0;  ///< eV/cm

  /// Adds a nuclide with `density` atoms per barn-cm, whose fissions each release `release` eV.
  KOKKOS_FORCEINLINE_FUNCTION void add(double density, const MicroscopicCrossSections& micro_xs,
                                       double release) {
    total += density * micro_xs.total;
    absorption += density * micro_xs.absorption;
    fission += density * micro_xs.fission;
    nu_fission += density * micro_xs.nu_fission;
    fission_energy += density * micro_xs.fission * release;
  }
};

/// Returns `low_weight * low + high_weight * high`.
KOKKOS_FORCEINLINE_FUNCTION FlightCrossSections weighted_sum(double low_weight,
                                                             const FlightCrossSections& low,
                                                             double high_weight,
                                                             const FlightCrossSections& high) {
  return {low_weight * low.total + high_weight * high.total,
          low_weight * low.absorption + high_weight * high.absorption,
          low_weight * low.fission + high_weight * high.fission,
          low_weight * low.nu_fission + high_weight * high.nu_fission,
          low_weight * low.fission_energy + high_weight * high.fission_energy};
}

/// The sum of many nuclides' cross sections, on the union of their energy grids
/// (docs/mc-methods.md, Macroscopic tables).
struct MacroscopicTable {
  /// A nuclide whose probability tables span an interval of `unresolved_edges`.
  struct UnresolvedNuclide {
    const Nuclide* nuclide = nullptr;
    double density = 0;  ///< atoms per barn-cm
    int row = 0;         ///< the interval of its tables' own energies
  };

  EnergyGrid grid;
  /// At each energy of `grid`. They lack the reactions that a probability table gives there.
  TableView<FlightCrossSections> sums;
  TableView<double> unresolved_edges;  ///< the energies of all the probability tables
  TableView<TableView<UnresolvedNuclide>> unresolved;  ///< from each edge to the next

  /// The particle's `key` selects the bands, as in Nuclide::cross_sections().
  [[nodiscard]] QUINTET_OUT_OF_LINE FlightCrossSections at(double energy, std::uint64_t key) const {
    const auto [index, fraction] = grid.find(energy, sums.data);
    const FlightCrossSections sum =
        weighted_sum(1 - fraction, sums[index], fraction, sums[index + 1]);
    if (unresolved.empty() || energy < unresolved_edges[0] || energy >= unresolved_edges.back())
      return sum;
    return weighted_sum(
        1, sum, 1,
        sum_bands(unresolved[find_grid_interval(unresolved_edges, energy)], energy, key));
  }

 private:
  /// Finding a band and reading it each wait for memory. Finding those of several nuclides before
  /// reading any lets the waits overlap.
  KOKKOS_FORCEINLINE_FUNCTION static FlightCrossSections sum_bands(
      const TableView<UnresolvedNuclide>& nuclides, double energy, std::uint64_t key) {
    constexpr int batch = 32;
    const double log_energy = math::log(energy);
    FlightCrossSections sum;
    Kokkos::Array<ProbabilityTables::Sample, batch> samples;
    for (int first = 0; first < nuclides.size; first += batch) {
      const int count = math::min(nuclides.size - first, +batch);
      for (int i = 0; i < count; ++i) {
        const UnresolvedNuclide& entry = nuclides[first + i];
        samples[i] = entry.nuclide->sample_band(entry.row, energy, log_energy, key);
      }
      for (int i = 0; i < count; ++i) {
        const UnresolvedNuclide& entry = nuclides[first + i];
        sum.add(entry.density, entry.nuclide->band_cross_sections(samples[i], energy),
                entry.nuclide->fission_energy);
      }
    }
    return sum;
  }
};

}  // namespace quintet::mc
