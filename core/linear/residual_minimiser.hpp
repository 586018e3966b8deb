#pragma once

#include "core/communicator.hpp"
#include "core/linear/vector.hpp"

namespace quintet {

/// Remembers recent steps in an unknown and the changes they made to its residual, and moves the
/// unknown to the combination of them that leaves the least residual.
///
/// Given steps z and their exact images under a linear operator, this is flexible GMRES in its
/// residual-updating form (GCR; Eisenstat, Elman and Schultz 1983), truncated to the last `depth`
/// steps. Given differences of successive iterates of a nonlinear map, it is Anderson acceleration.
class ResidualMinimiser {
 public:
  /// The norm has `weights` for its leading terms, and 1 for the rest.
  ResidualMinimiser(const Communicator& communicator, std::size_t size, int depth,
                    const Vector& weights = {});

  /// Where to write the next step and its change of the residual, before calling accept().
  [[nodiscard]] Vector step() const { return row(steps_, next_); }
  [[nodiscard]] Vector change() const { return row(changes_, next_); }
  /// Takes the new pair in place of the oldest. False if it added nothing and all were forgotten.
  bool accept();
  /// Updates both arguments to the least residual that the remembered steps can reach.
  void minimise(const Vector& unknown, const Vector& residual) const;
  /// The same, in a time that does not grow with the depth, if the residual was already the least
  /// for all but the last step.
  void minimise_along_last(const Vector& unknown, const Vector& residual) const;

  /// Makes room for more steps, and keeps those that it has.
  void deepen(int depth);
  [[nodiscard]] int depth() const { return depth_; }
  void clear();
  [[nodiscard]] bool full() const { return count_ == depth_; }

 private:
  Communicator communicator_;
  Vector weights_;
  Array2<double> steps_;
  Array2<double> changes_;  ///< orthonormal
  int depth_;
  int count_ = 0;
  int next_ = 0;
};

}  // namespace quintet
