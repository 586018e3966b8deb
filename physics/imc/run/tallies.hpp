#pragma once

#include <vector>

#include "physics/common/continuation.hpp"
#include "physics/common/tally_series.hpp"
#include "physics/common/tally_weights.hpp"
#include "physics/imc/run/fields.hpp"
#include "physics/imc/run/tally_plan.hpp"

namespace quintet::imc {

/// The deck's tallies, which are weighted sums of the cells' values. Every rank has the same
/// results.
class Tallies {
 public:
  /// `plans` must outlive this object.
  Tallies(const Model& model, const std::vector<TallyPlan>& plans, const CellPieces& pieces);

  /// Adds a step that has ended at `time`. With `dt` zero, it only evaluates the formulas.
  void accumulate(const CellQuantities& quantities, double time, double dt);

  /// Keeps a copy of what has been accumulated, for rewind() to return to.
  void hold();
  void rewind();

  [[nodiscard]] std::vector<std::string> column_names() const;
  void append_columns(std::vector<double>& row) const;
  [[nodiscard]] std::vector<TallyResult> results(double time) const;

  void save(CheckpointWriter& checkpoint, const std::string& prefix) const;
  /// Call accumulate() afterwards, with `dt` zero, to evaluate the formulas.
  void restore(const CheckpointReader& checkpoint, const std::string& prefix,
               const Continuation& continuation);

 private:
  struct Entry {
    const TallyPlan* plan = nullptr;
    Array1<TallyWeight> weights;  ///< for an average, they sum to 1 in each spatial bin
    Array1<int> first_groups;     ///< of each energy bin, then one past the last group
    DeviceExpressions formulas;
    std::vector<TallySeries> series;             ///< by formula
    std::vector<std::vector<double>> integrals;  ///< by score, then by spatial, energy and time bin
    std::vector<TallySeries> held_series;
    std::vector<std::vector<double>> held_integrals;
  };

  const Model& model_;
  std::vector<Entry> entries_;
};

}  // namespace quintet::imc
