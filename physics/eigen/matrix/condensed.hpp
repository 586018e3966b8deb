#pragma once

#include "physics/eigen/matrix/penalty_rows.hpp"
#include "physics/eigen/solvers/solver.hpp"

namespace quintet::eigen {

/// A matrix with its penalty rows eliminated by static condensation (docs/eigen-methods.md), so
/// that their size limits neither the accuracy nor the speed of a solver. Vectors keep their
/// length: the penalty rows are uncoupled, and lie above all the other eigenvalues.
class CondensedMatrix final : public SymmetricOperator {
 public:
  /// `whole` gives the matrix, which must outlive this, and its diagonal.
  CondensedMatrix(const SolveRequest& whole, const PenaltyRows& rows);

  void apply(const VectorBlock& x, const VectorBlock& y) override;
  [[nodiscard]] Vector diagonal() const;
  /// Returns the eigenvectors of the whole matrix, given those of this one. Collective.
  [[nodiscard]] VectorBlock expanded(const VectorBlock& vectors);

 private:
  void fill_penalty_rows(const VectorBlock& x, const VectorBlock& image, double energy, int sweeps);

  SolveRequest whole_;
  double least_penalty_;
  double uncoupled_value_;  ///< the diagonal element that takes the place of each penalty
  VectorBlock work_;        ///< one vector
};

}  // namespace quintet::eigen
