#pragma once

#include <cassert>
#include <cstdint>

#include "physics/common/monte_carlo/table.hpp"

// The opacities and random-walk coefficients that Linearisation computes for a step, and that the
// tracking kernels read. The Fleck factor f divides the absorption sigma_a into effective
// absorption, f sigma_a, and effective scattering, (1 - f) sigma_a, which stands for re-emission. A
// random walk replaces many collisions by one diffusion move within a sphere. A photon's clearance
// is its distance from the nearest face of its cell.
namespace quintet::imc {

/// A random walk starts only if the nearest face of the cell is at least this many mean free paths
/// away. Its sphere ends one mean free path short of that face.
inline constexpr double min_walk_depth = 5;
/// Diffusion is valid only if less than this fraction of the collisions absorb the photon or end
/// its walk.
inline constexpr double max_walk_loss = 0.1;

/// A bit in a photon's key, above the cell index, that marks new thermal emission. Such a photon's
/// energy and direction are in the comoving frame of the material.
inline constexpr std::uint64_t thermal_emission_flag = std::uint64_t{1} << 32U;

/// The coefficients of the diffusion that replaces collisions in a random walk.
struct RandomWalkCoefficients {
  double min_clearance = 0;  ///< cm to the nearest face; infinite if no walk is allowed
  double diffusion = 0;      ///< the diffusion coefficient D, in cm
  double absorption = 0;     ///< the effective absorption opacity f sigma_a, in 1/cm
  double outscatter = 0;     ///< 1/cm, for effective scattering that ends the walk
};

/// The effective opacities of one group in one cell during one step (docs/imc-methods.md, eq. 4).
struct Opacity {
  /// For a random walk within the group. Ordinary flights use its `absorption` too.
  RandomWalkCoefficients walk;
  double mean_free_path = 0;      ///< cm between scatterings, physical or effective
  double effective_fraction = 0;  ///< the fraction of scatterings that are effective ones
};

/// A set of groups among which a photon may move during one random walk. Each cell's groups are
/// sorted by the distance that a photon diffuses before an effective scattering, shortest first.
/// Band i consists of the groups with the sorted indices 0 to i.
struct GroupBand {
  RandomWalkCoefficients walk;
  double longest_path = 0;  ///< the longest mean path to effective scattering in the band
  int group = 0;            ///< the group whose sorted index is that of the band
};

/// The opacities of all cells, which are constant during a step. A gray run has only `opacities`.
struct OpacityTable {
  int groups = 1;
  Opacity* opacities = nullptr;     ///< by cell and group
  GroupBand* bands = nullptr;       ///< by cell and sorted index, as are the arrays below
  double* emission_cdf = nullptr;   ///< the fraction of the emission in all earlier groups
  double* planck_cdf = nullptr;     ///< the fraction of a Planck spectrum in all earlier groups
  double* min_clearance = nullptr;  ///< ascending: the clearance that each band's walk would need

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t cell_offset(int cell) const {
    assert(cell >= 0);
    return std::int64_t{cell} * groups;
  }

  /// Returns the last sorted index at which `values`, one of the three ascending arrays, is at most
  /// `value`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int find_sorted_index(const double* values, int cell,
                                                                  double value) const {
    return last_at_most({values + cell_offset(cell), groups}, value);
  }

  /// Returns the fraction of `emission_cdf` or `planck_cdf` that lies in a band.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double band_fraction(const double* shares, int cell,
                                                                 int sorted_index) const {
    return sorted_index + 1 < groups ? shares[cell_offset(cell) + sorted_index + 1] : 1;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const GroupBand& band(int cell,
                                                                  int sorted_index) const {
    assert(groups > 1 && sorted_index >= 0 && sorted_index < groups);
    return bands[cell_offset(cell) + sorted_index];
  }

  /// Samples a group from a cell's emission spectrum.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int emitted_group(int cell, double uniform) const {
    return band(cell, find_sorted_index(emission_cdf, cell, uniform)).group;
  }
};

}  // namespace quintet::imc
