#pragma once

#include <string>
#include <vector>

#include "core/evaluator.hpp"
#include "io/checkpoint.hpp"
#include "physics/common/continuation.hpp"
#include "physics/common/tally_series.hpp"
#include "physics/mhd/cell_formulas.hpp"

namespace quintet::mhd {

/// The deck's tallies: formulas in the fields, which are integrated over shapes or sampled at
/// points after every step.
class Tallies {
 public:
  Tallies(const Options& options, const Model& model);

  /// Collective. Evaluates every tally. The flow's ghost cells must be filled. If `dt` is not zero,
  /// the interval since the last call is added to the time bins.
  void evaluate(Flow& flow, double time, double dt);

  /// The columns that the tallies add to the history, and their latest values.
  [[nodiscard]] std::vector<std::string> column_names() const;
  [[nodiscard]] std::vector<double> column_values() const;
  /// The latest values. A tally with time bins gives instead its mean over the part of each bin up
  /// to `time`.
  [[nodiscard]] std::vector<TallyResult> results(double time) const;

  void save(CheckpointWriter& checkpoint) const;
  void restore(const CheckpointReader& checkpoint, const Continuation& continuation);

 private:
  const Options& options_;
  const Model& model_;
  std::vector<TallySeries> scores_;       ///< one for each formula of each tally
  DeviceExpressions formulas_;            ///< in the same order, for points
  std::vector<CellFormulas> integrands_;  ///< likewise, for shapes
};

}  // namespace quintet::mhd
