#pragma once

#include <cstddef>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mesh/geometry/shape.hpp"
#include "physics/common/model.hpp"

// The result of a tally, with its axes and unit, in the same form whichever package scored it.

namespace quintet {

/// One dimension of a tally's array of bins. It has either labels or ascending bin edges.
struct TallyAxis {
  std::string name;  ///< material, region, lattice, shape, point, x, y, z, group, energy or time
  std::vector<std::string> labels;
  std::vector<double> edges;
  std::string unit;  ///< the unit of the edges

  [[nodiscard]] std::size_t size() const {
    return edges.empty() ? labels.size() : edges.size() - 1;
  }
};

/// The values of one score of one tally.
struct TallyResult {
  std::string tally;
  std::string score;
  /// The order is space (one axis for each axis of a mesh tally), then energy, then time. A
  /// product of filters may have more axes, before and after that of energy.
  std::vector<TallyAxis> axes;
  std::string unit;
  std::vector<double> mean;  ///< flat, with the last axis fastest
  /// The standard deviation of each mean; empty except from Monte Carlo.
  std::vector<double> sigma;
  /// The estimated discretisation error of each mean; empty unless the package makes an estimate.
  std::vector<double> error;
  /// For a tally by lattice, the box of each bin, from which the report draws a map.
  std::vector<Box> lattice_cells;
  /// For a tally that a restart added or changed, the time at which its scoring began, or in a
  /// steady Monte Carlo run the first and last of the active batches that it saw, counted from 1.
  std::optional<double> scored_from;
  std::vector<std::int64_t> scored_batches;
};

/// The axis of a tally's energy bins, or of its groups.
[[nodiscard]] TallyAxis energy_axis(const Tally& tally);

/// Returns a result with its names, axes and unit filled in, and a mean of zeros. If `transient`,
/// the unit is that of a time integral, not of a rate.
[[nodiscard]] TallyResult blank_result(const Model& model, const Tally& tally, Score score,
                                       bool transient);

/// The same for a score with any name and unit. `time_unit` labels the edges of the time bins.
[[nodiscard]] TallyResult blank_result(const Model& model, const Tally& tally,
                                       const std::string& score, const std::string& unit,
                                       const std::string& time_unit);

/// Results with more values than this are written only to tallies.h5, not to summary.json.
inline constexpr std::size_t max_json_tally_values = 100'000;

/// `results.tallies` of the summary: {NAME: {SCORE: {axes, unit, mean, sigma or error}}}.
[[nodiscard]] nlohmann::ordered_json tallies_to_json(std::span<const TallyResult> results);

}  // namespace quintet
