#pragma once

#include "physics/mc/run/steady_run.hpp"

namespace quintet::mc {

/// A fixed-source run. Each batch is an independent sample of the sources, with all the fission
/// neutrons that follow. Given an importance map, it uses CADIS.
class FixedSourceRun final : public SteadyRun {
 public:
  FixedSourceRun(const RunContext& run_context, std::shared_ptr<Inputs> inputs);

  /// Biases the source and sets the weight windows, before any batch. Returns their target weights.
  [[nodiscard]] std::vector<double> use_importance(const ImportanceMap& map);

  void advance(const Clock& now, double dt) override;
  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override;
  [[nodiscard]] std::vector<double> history_row() override;
  [[nodiscard]] Results results(double solve_seconds) override;

 private:
  void check_windows();

  double rate_;                ///< source neutrons per second, for a mean weight of 1
  bool knows_weight_ = false;  ///< whether a batch's mean weight is known to be 1
  ParticleBank bank_;
  ParticleBank unused_;  ///< the deferred bank, which gets only those that reach a time cutoff
};

}  // namespace quintet::mc
