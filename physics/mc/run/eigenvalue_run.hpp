#pragma once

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

 private:
  [[nodiscard]] double k_sigma() const override { return combined_.result().sigma; }
  [[nodiscard]] int batches_done() const override { return static_cast<int>(entropy_.size()); }

  /// The combined estimate of k; before the first active batch, the last collision estimate.
  [[nodiscard]] Mean k() const;
  void add_to_combined(int batch);
  /// The batches after which the entropy settled; none if that cannot be told.
  [[nodiscard]] std::optional<int> batches_to_settle() const;
  /// Refuses those changes of a restart that only an eigenvalue run cannot take.
  void require_meaningful_changes() const;
  /// Fills the first source bank, from the deck's sources or else uniformly over the fissile
  /// regions.
  void start_from_guess();

  TrackingGrid entropy_grid_;
  ParticleBank source_;                   ///< the source bank of the next generation
  ParticleBank sites_;                    ///< the fission bank
  std::array<std::vector<double>, 3> k_;  ///< by estimator and batch
  std::vector<double> entropy_;           ///< the Shannon entropy, by batch
  CombinedEstimator combined_;
  /// The wall time and the source particles of the active (scored) batches, for their rate.
  double active_seconds_ = 0;
  double active_histories_ = 0;
};

}  // namespace quintet::mc
