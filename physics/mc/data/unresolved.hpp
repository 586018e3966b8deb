#pragma once

#include <optional>
#include <vector>

#include "physics/mc/data/pointwise.hpp"
#include "physics/mc/neutron/nuclide.hpp"

// The probability tables of the unresolved resonance range on the host, and their change with
// temperature (docs/mc-methods.md, Temperature).
namespace quintet::mc {

/// The members are those of ProbabilityTables, but are never logarithms.
struct HostProbabilityTables {
  Numbers energies;
  int band_count = 0;
  Numbers cdf;
  std::vector<ProbabilityTables::Band> bands;
  bool is_logarithmic = false;
  bool multiplies_smooth = false;

  [[nodiscard]] ProbabilityTables kept_in(TableArena& arena) const;
};

/// Reads the tables of one temperature. Throws Error.
[[nodiscard]] HostProbabilityTables read_probability_tables(const hdf5::Group& group);

/// Interpolates each quantile of the cross sections, `share` of the way from `cold` to `hot`. There
/// is no result if the two are not tabulated alike.
[[nodiscard]] std::optional<HostProbabilityTables> interpolate_tables(
    const HostProbabilityTables& cold, const HostProbabilityTables& hot, double share);

/// Doppler-broadens tables to `thermal_energy` (kT). The nuclide's highest resolved resonances show
/// how broadening mixes the bands; `resolved` holds its total, fission and capture cross sections,
/// at the temperature of the tables. There is no result if those resonances are too few.
[[nodiscard]] std::optional<HostProbabilityTables> broaden_tables(const HostProbabilityTables& cold,
                                                                  const PointwiseData& resolved,
                                                                  double mass,
                                                                  double thermal_energy);

}  // namespace quintet::mc
