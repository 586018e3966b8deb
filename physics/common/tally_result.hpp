#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "mesh/geometry/shape.hpp"
#include "physics/common/model.hpp"

namespace quintet {

/// One level of a tally's nesting. It has labels or rising edges.
struct TallyAxis {
  std::string name;  ///< material, region, lattice, shape, point, x, y, z, group, energy or time
  std::vector<std::string> labels;
  std::vector<double> edges;
  std::string unit;  ///< of the edges

  [[nodiscard]] std::size_t size() const {
    return edges.empty() ? labels.size() : edges.size() - 1;
  }
};

/// One score of one tally.
struct TallyResult {
  std::string tally;
  std::string score;
  std::vector<TallyAxis> axes;  ///< the place (an axis per axis of a mesh), then energy, then time
  std::string unit;
  std::vector<double> mean;   ///< flat, with the last axis fastest
  std::vector<double> sigma;  ///< empty, except from Monte Carlo
  /// For a tally by lattice, the space of each bin, from which a map is drawn.
  std::vector<Box> lattice_cells;
};

/// A result with its names, axes and unit, and a mean of zeros. In a transient run it is a time
/// integral.
[[nodiscard]] TallyResult blank_result(const Model& model, const Tally& tally, Score score,
                                       bool transient);

/// The same for any score, in a run whose times have `time_unit`.
[[nodiscard]] TallyResult blank_result(const Model& model, const Tally& tally,
                                       const std::string& score, const std::string& unit,
                                       const std::string& time_unit);

/// Results with more values than this are left to the HDF5 file.
inline constexpr std::size_t max_json_tally_values = 100'000;

/// `results.tallies` of the summary: {NAME: {SCORE: {axes, unit, mean, sigma}}}.
[[nodiscard]] nlohmann::ordered_json tallies_to_json(std::span<const TallyResult> results);

}  // namespace quintet
