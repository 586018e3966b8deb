#pragma once

#include <memory>
#include <vector>

#include "physics/mc/run/solver.hpp"
#include "physics/mc/tallies/statistics.hpp"

namespace quintet::mc {

/// The base of eigenvalue and fixed-source runs. Each step is a batch, and the results are means
/// over the active batches.
class SteadyRun : public Package {
 public:
  SteadyRun(const RunContext& run_context, std::shared_ptr<Inputs> inputs);

  [[nodiscard]] Status status() const override;
  [[nodiscard]] Progress progress() const override;
  [[nodiscard]] std::vector<Field> fields() override;
  void write_own_files(const std::filesystem::path& folder) override;
  void save(CheckpointWriter& checkpoint) override;
  void restore(const CheckpointReader& checkpoint) override;

 protected:
  /// Accumulates an active batch whose source had the total weight `weight`. Its tallies are
  /// multiplied by `scale`.
  void score_batch(const GlobalTallies& totals, double weight, double scale);

  /// Adds what both kinds of steady run report.
  void add_results(double solve_seconds, Results& results);

  /// The standard deviation of k, if there is one.
  [[nodiscard]] virtual double k_sigma() const { return 0; }
  [[nodiscard]] virtual int batches_done() const { return active_done(); }
  [[nodiscard]] int active_done() const { return static_cast<int>(leakage_.size()); }

  /// The tally whose worst relative error is shown in the progress line and in history.csv; null if
  /// there is none.
  [[nodiscard]] const Tally* monitored_tally() const;
  [[nodiscard]] double monitored_error() const { return monitored_error_; }
  [[nodiscard]] double last_leakage() const { return leakage_.back() / weight_.back(); }
  [[nodiscard]] Mean batch_weight() const { return mean_of(weight_); }

  /// In a restart, the present particles in a batch over those of the checkpoint's deck.
  [[nodiscard]] double particle_ratio() const;

  [[nodiscard]] Solver& solver() { return solver_; }
  [[nodiscard]] const Solver& solver() const { return solver_; }

 private:
  void update_error();
  /// Says over which batches each tally that a restart added or changed was scored.
  void mark_late_sums(Results& results);
  /// Warns of a restart's changes to the sampling, if no batch has followed them.
  void warn_of_idle_changes();
  /// Refuses a restart to fewer batches than are done, or one that leaves a new tally none.
  void require_batches_ahead() const;

  Solver solver_;
  BatchMoments tallies_;
  std::vector<double> leakage_;  ///< the weight that leaked, by active batch
  std::vector<double> weight_;   ///< the source weight, by active batch
  /// The largest sigma / mean among the monitored tally's bins; 1 until it can be estimated.
  double monitored_error_ = 1;
  bool has_new_batch_ = false;  ///< whether this launch has scored a batch
};

}  // namespace quintet::mc
