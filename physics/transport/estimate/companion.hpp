#pragma once

#include <optional>
#include <vector>

#include "physics/transport/estimate/flux_snapshot.hpp"
#include "physics/transport/run/steady_run.hpp"

namespace quintet::transport {

/// The results whose errors are estimated, as one list: k or the response (zero if the run has
/// neither), and then the means of the tallies in order.
using Values = std::vector<double>;
[[nodiscard]] Values values_of(const Results& results);

/// A solution from which a solve with another discretisation can start.
struct Guess {
  explicit Guess(SteadyRun& run);
  /// Whether `run` can take its flux, which cannot be carried to another mesh of elements.
  [[nodiscard]] bool fits(SteadyRun& run) const;
  /// Starts the iteration of `run` from it. Collective.
  void start(SteadyRun& run) const;

  FluxSnapshot moments;
  double k;
  StructuredGrid grid;
  std::vector<double> tally_rates;
  std::optional<UncollidedFlux> uncollided;
};

/// How far a companion is converged.
struct Precision {
  /// The share of its difference from the guess that may be left unknown.
  double share = 0;
  /// A relative error that the run is known to have. A smaller difference is of little interest.
  double known_error = 0;
  /// The mean factor by which a sweep lowered the residual of the run itself.
  double contraction = 0;
};

/// A solve of a run's problem with another discretisation. It is converged only until its
/// difference from the guess is known well enough. All methods are collective.
class Companion {
 public:
  Companion(std::pair<Model, Options> problem, const Communicator& ranks);

  void start(const Guess& guess, const Precision& precision);
  /// Makes one step, and returns whether the solve is over. Throws SolveError if it fails.
  [[nodiscard]] bool step();
  [[nodiscard]] SteadyRun& run() { return run_; }
  /// The typical relative difference of the results from those of the guess.
  [[nodiscard]] double difference() const { return differences_.empty() ? 0 : differences_.back(); }

 private:
  /// Records the difference from the guess, and the change from the step before.
  void measure();
  /// Whether the steps to come can change neither k nor any tally by much.
  [[nodiscard]] bool stands_still() const;
  /// Whether a long solve's difference has stayed within a few percent of `scale` for a good while.
  [[nodiscard]] bool has_settled(double scale) const;

  Model model_;
  Decomposition decomposition_;
  Log silent_log_;
  SteadyRun run_;
  double tolerance_;  ///< that of the deck
  double loosest_tolerance_ = 1e-2;
  Precision precision_;
  double first_k_ = 1;
  double last_k_ = 1;
  std::vector<double> first_rates_;
  std::vector<double> last_rates_;
  std::vector<double> differences_;  ///< after each step
  /// The greatest change that each step made in a result, as a share of its difference.
  std::vector<double> changes_;
};

}  // namespace quintet::transport
