#pragma once

#include "core/kokkos.hpp"
#include "core/random.hpp"
#include "physics/common/monte_carlo/table.hpp"

namespace quintet::imc {

/// A photon's energy within its group, so that Doppler shifts can carry it to other groups. Between
/// steps it is stored as the group plus a fraction of the group's width in the logarithm.
struct PhotonEnergy {
  TableView<double> log_edges;  ///< of the groups; empty if the run is gray

  /// Returns the logarithm of an energy that is uniform in it within a group.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double sample(int group, Random& random) const {
    return interpolate_linearly(log_edges[group], log_edges[group + 1], random());
  }

  /// Returns the logarithm of a stored energy. A new photon has only its group, so that is sampled.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double load(double stored, Random& random) const {
    const auto group = static_cast<int>(stored);
    if (stored == group) return sample(group, random);
    return interpolate_linearly(log_edges[group], log_edges[group + 1], stored - group);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double store(int group, double log_energy) const {
    constexpr double margin = 1e-9;  // keeps the sum from being a whole number
    const double width = log_edges[group + 1] - log_edges[group];
    return group + clamp((log_energy - log_edges[group]) / width, margin, 1 - margin);
  }

  /// Returns the group of an energy, searching from the group `near`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int group_of(double log_energy, int near) const {
    while (near > 0 && log_energy < log_edges[near]) --near;
    while (near + 2 < log_edges.size && log_energy >= log_edges[near + 1]) ++near;
    return near;
  }
};

}  // namespace quintet::imc
