#pragma once

#include "physics/mc/eigenvalue/fission_source.hpp"
#include "physics/mc/run/steady_run.hpp"

namespace quintet::mc {

/// A k-eigenvalue (criticality) run by power iteration. Each batch is a generation, whose source is
/// sampled from the last one's fission bank (docs/mc-methods.md, Eigenvalues).
class EigenvalueRun final : public SteadyRun {
 public:
  EigenvalueRun(const RunContext& run_context, std::shared_ptr<Inputs> inputs);

  void advance(const Clock& now, double dt) override;
  [[nodiscard]] Progress progress() const override;
  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override;
  [[nodiscard]] std::vector<double> history_row() override;
  [[nodiscard]] Results results(double solve_seconds) override;
  void save(CheckpointWriter& checkpoint) override;
  void restore(const CheckpointReader& checkpoint) override;

  /// The combined estimate of k; before the first active batch, the last collision estimate.
  [[nodiscard]] Mean k() const override;

 private:
  void add_generations(openmc::RunRecord& record) const override;
  [[nodiscard]] std::string obstacle(bool is_last_batch) const override;
  [[nodiscard]] int batches_done() const override { return static_cast<int>(entropy_.size()); }

  /// Raises the sigma of a combination of the estimators to that which the families show.
  [[nodiscard]] Mean correlated(const Mean& mean, const FamilySums::Combination& combination) const;
  [[nodiscard]] Mean k_of(int estimator) const;
  /// Tracks the source into the fission bank.
  GlobalTallies track_generation(std::int64_t particles);
  void score_generation(const GlobalTallies& totals, double particles);
  void add_to_combined(int batch);
  void report_estimators(Results& results) const;
  void report_convergence(Results& results);
  /// Refuses those changes of a restart that only an eigenvalue run cannot take.
  void require_meaningful_changes() const;

  TrackingGrid entropy_grid_;
  FissionSource source_;
  ParticleBank sites_;                    ///< the fission bank
  ParticleBank cancelled_;                ///< work space, where weights have signs
  std::array<std::vector<double>, 3> k_;  ///< by estimator and batch
  std::vector<double> entropy_;           ///< the Shannon entropy, by batch
  std::vector<double> weights_;           ///< in the means, by active batch
  CombinedEstimator combined_;
  double batch_seconds_ = unbounded;  ///< the wall time of the last batch
  /// The wall time and the source particles of the active (scored) batches, for their rate.
  double active_seconds_ = 0;
  double active_histories_ = 0;
};

}  // namespace quintet::mc
