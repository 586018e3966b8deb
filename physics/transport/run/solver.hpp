#pragma once

#include <vector>

#include "physics/common/package.hpp"
#include "physics/transport/checkpoint_io.hpp"
#include "physics/transport/iteration.hpp"
#include "physics/transport/method.hpp"

namespace quintet::transport {

/// A converged flux whose relative balance error exceeds this is rejected as no solution.
inline constexpr double max_balance_error = 0.01;

/// The discretisation, equation and iteration that steady and transient runs share. The members
/// point at each other, so a Solver cannot be copied or moved.
struct Solver {
  Solver(const RunContext& run_context, Options chosen);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  /// Saves or restores the iteration, which must have been started.
  void save_or_restore(CheckpointIo& io);
  /// Warns if round-off has kept the balance of a converged run from closing.
  void warn_if_unbalanced(const Balance& balance) const;
  [[nodiscard]] Array2<double> scalar_flux() const {
    return space.layout.scalar_flux(iteration.state());
  }

  const Model& model;
  Log& log;
  const Continuation& continuation;
  Options options;
  Method method;
  const Discretisation& space = *method.space;
  TallyScorer& scorer = method.scorer;
  const PointValues& interpolate = method.interpolate;
  const Sources& sources = *method.sources;
  Equation equation;
  Iteration iteration;
};

}  // namespace quintet::transport
