#pragma once

#include <filesystem>
#include <string>

#include "physics/common/package.hpp"
#include "physics/eigen/solvers/solver.hpp"

namespace quintet::eigen {

/// A problem of one or more stages, each an eigensolve, and the results made from their vectors.
/// Every method but stages(), distribution() and why_unsolved() is collective.
class Eigenproblem {
 public:
  Eigenproblem() = default;
  Eigenproblem(const Eigenproblem&) = delete;
  Eigenproblem& operator=(const Eigenproblem&) = delete;
  virtual ~Eigenproblem() = default;

  [[nodiscard]] virtual int stages() const = 0;
  [[nodiscard]] virtual Distribution distribution(int stage) const = 0;
  /// Builds the matrix of a stage, which lasts until the next call. A later `attempt` has stronger
  /// penalties or a tighter tolerance. Attempts count from 0, and the next follows when accept()
  /// returns false.
  [[nodiscard]] virtual SolveRequest set_up(int stage, int attempt) = 0;
  /// Takes the vectors of the stage that was last set up, and may rotate them within degenerate
  /// levels. Returns false if another attempt is needed, which never happens unless `converged`.
  virtual bool accept(const VectorBlock& vectors, bool converged) = 0;
  /// Says why the vectors that were last accepted are no solution, though the solver may have
  /// converged, and what to do. It is empty if they are one.
  [[nodiscard]] virtual std::string why_unsolved() const = 0;

  /// Returns the results of the stages that were accepted.
  [[nodiscard]] virtual Results results() = 0;
  virtual void write_states(const std::filesystem::path& file) = 0;
};

}  // namespace quintet::eigen
