#pragma once

#include "physics/eigen/deck/options.hpp"
#include "physics/eigen/matrix/condensed.hpp"
#include "physics/eigen/matrix/stored.hpp"
#include "physics/eigen/run/eigenproblem.hpp"
#include "physics/eigen/solvers/levels.hpp"

namespace quintet::eigen {

/// The lowest eigenpairs of a matrix from a file, in double precision.
class MatrixProblem final : public Eigenproblem {
 public:
  MatrixProblem(std::shared_ptr<const MatrixInputs> inputs, const RunContext& run_context);

  [[nodiscard]] static Estimate estimate(const MatrixInputs& inputs, int ranks);

  [[nodiscard]] int stages() const override { return 1; }
  [[nodiscard]] Distribution distribution(int /*stage*/) const override {
    return request_.distribution;
  }
  [[nodiscard]] SolveRequest set_up(int stage, int attempt) override;
  bool accept(const VectorBlock& vectors, bool converged) override;
  [[nodiscard]] std::string why_unsolved() const override;
  [[nodiscard]] Results results() override;
  void write_states(const std::filesystem::path& path) override;

 private:
  std::shared_ptr<const MatrixInputs> inputs_;
  Log& log_;
  SolveRequest request_;
  std::unique_ptr<StoredMatrix<double>> matrix_;
  std::unique_ptr<CondensedMatrix> condensed_;  ///< null unless there are penalty rows
  int attempt_ = 0;  ///< how many times the solve has been repeated with a tighter tolerance
  // These two are the result, and are empty until accept() has taken one.
  VectorBlock vectors_;
  Levels levels_;
};

}  // namespace quintet::eigen
