#pragma once

#include "physics/eigen/deck/options.hpp"
#include "physics/eigen/run/eigenproblem.hpp"

namespace quintet::eigen {

/// The eigen package as the driver sees it. Each step is one iteration of the eigensolver, and each
/// stage of the problem is solved in turn, again if the problem rejects the result. A stage is one
/// eigenproblem, such as that of one spin and parity.
class EigenRun final : public Package {
 public:
  EigenRun(std::unique_ptr<Eigenproblem> problem, const SolverOptions& options,
           const RunContext& run_context);

  void advance(const Clock& now, double dt) override;
  [[nodiscard]] Status status() const override;
  [[nodiscard]] Progress progress() const override;
  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override {
    return {{"residual", /*logarithmic=*/true}};
  }
  [[nodiscard]] std::vector<double> history_row() override { return {residual_}; }
  [[nodiscard]] std::vector<Field> fields() override { return {}; }
  [[nodiscard]] Results results(double solve_seconds) override;
  void write_own_files(const std::filesystem::path& folder) override {
    problem_->write_states(folder / "states.h5");
  }
  void save(CheckpointWriter& checkpoint) override;
  void restore(const CheckpointReader& checkpoint) override;

 private:
  /// Counts and times the products with a matrix.
  class TimedOperator final : public SymmetricOperator {
   public:
    void apply(const VectorBlock& x, const VectorBlock& y) override;

    SymmetricOperator* matrix = nullptr;
    double vectors = 0;  ///< multiplied so far
    double seconds = 0;
  };

  struct Stage {
    int attempt = 0;      ///< how many of the stage's solves the problem has rejected
    VectorBlock vectors;  ///< the result of the stage's last solve
  };

  void begin_solve();
  void end_solve();

  std::unique_ptr<Eigenproblem> problem_;
  SolverOptions options_;
  Communicator world_;
  TimedOperator timed_;
  std::unique_ptr<Eigensolver> solver_;  ///< null between solves
  std::vector<Stage> stages_;
  int stage_ = 0;
  int iterations_ = 0;         ///< of the current solve
  int longest_solve_ = 0;      ///< the most iterations that any one solve has taken
  bool has_given_up_ = false;  ///< whether a solve ran out of iterations
  double tolerance_;           ///< of the current solve
  double residual_ = 0;
  double highest_residual_ = 0;  ///< of the current solve, from which progress is measured
};

}  // namespace quintet::eigen
