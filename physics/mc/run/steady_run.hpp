#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "physics/mc/mgxs/constants.hpp"
#include "physics/mc/openmc/statepoint.hpp"
#include "physics/mc/run/solver.hpp"
#include "physics/mc/run/tally_error.hpp"
#include "physics/mc/tallies/family_sums.hpp"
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
  void write_due_files(const std::filesystem::path& folder) override;
  void save(CheckpointWriter& checkpoint) override;
  void restore(const CheckpointReader& checkpoint) override;

 protected:
  /// Accumulates an active batch whose source had the total weight `weight`. Its tallies are
  /// multiplied by `scale`. An eigenvalue run gives the source particles of each family, and the
  /// batch's weight in the means.
  void score_batch(const GlobalTallies& totals, double weight, double scale,
                   std::span<const double> family_sizes = {}, double batch_weight = 1);

  /// Throws SolveError if no history could ever end.
  void require_loss() const;

  /// The flux-weighted constants of the library that the run writes; empty if there is none.
  [[nodiscard]] const std::vector<GroupConstants>& library();
  void set_current_share(double share) { current_share_ = share; }

  /// Adds what both kinds of steady run report.
  void add_results(double solve_seconds, Results& results);

  /// The estimate of k, if there is one.
  [[nodiscard]] virtual Mean k() const { return {}; }
  /// Adds what only an eigenvalue run has.
  virtual void add_generations(openmc::RunRecord& /*record*/) const {}
  /// Why the run can give no sound answer, and what to give it; empty if it can.
  [[nodiscard]] virtual std::string obstacle(bool /*is_last_batch*/) const { return {}; }
  [[nodiscard]] virtual int batches_done() const { return active_done(); }
  [[nodiscard]] int active_done() const { return static_cast<int>(leakage_.size()); }

  /// The tally whose worst relative error is shown in the progress line and in history.csv; null if
  /// there is none.
  [[nodiscard]] const Tally* monitored_tally() const;
  [[nodiscard]] double monitored_error() const { return monitor_.worst(); }
  [[nodiscard]] double last_leakage() const { return leakage_.back() / weight_.back(); }
  [[nodiscard]] Mean batch_weight() const { return mean_of(weight_); }

  /// Only an eigenvalue run has these.
  [[nodiscard]] FamilySums& families() { return families_.value(); }
  [[nodiscard]] const FamilySums& families() const { return families_.value(); }

  [[nodiscard]] Solver& solver() { return solver_; }
  [[nodiscard]] const Solver& solver() const { return solver_; }

 private:
  void update_error();
  [[nodiscard]] Mean leakage() const;
  /// Collective. Only the root rank gets the results.
  [[nodiscard]] std::vector<TallyResult> tally_results();
  void write_statepoint(const std::filesystem::path& folder);
  /// Collective. Allows for the correlation between generations in the sigmas of a tally.
  void correlate(const Tally* tally);
  [[nodiscard]] bool is_target_tested() const;
  /// None if the target is met; else any reason besides the size of the errors.
  [[nodiscard]] std::optional<std::string> shortfall() const;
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
  std::optional<FamilySums> families_;
  TallyErrorMonitor monitor_;
  bool meets_tally_targets_ = true;  ///< those of `mc.target.tallies`, at their last test
  Kokkos::Timer since_start_;
  std::optional<double> solve_seconds_;  ///< known once the run has ended
  bool has_written_summary_ = false;
  std::vector<GroupConstants> library_;  ///< kept from library() until the next batch
  double current_share_ = 1;             ///< the `share` for with_current_weighting()
  bool has_new_batch_ = false;           ///< whether this launch has scored a batch
};

}  // namespace quintet::mc
