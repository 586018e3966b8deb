#pragma once

#include <map>
#include <memory>

#include "physics/transport/estimate/companion.hpp"
#include "physics/transport/estimate/comparisons.hpp"

namespace quintet::transport {

/// The estimated discretisation errors of a run's Values.
struct Errors {
  Values space;  ///< with their signs: the result minus the exact value
  Values angle;
  Values total;  ///< never negative, and with an allowance for the uncertainty in the two parts
};

/// Estimates the errors of a converged run from its companion solves, a step at a time. All methods
/// are collective.
class ErrorEstimate {
 public:
  /// `model` is the deck's. It and `run` must outlive the estimate.
  ErrorEstimate(const Model& model, SteadyRun& run);

  [[nodiscard]] bool is_done() const { return values_.size() == plan_.solves.size(); }
  /// Sets up the next companion, or makes one step of it. Throws SolveError or InputError if it
  /// cannot be solved.
  void step();
  /// The fraction of the companions that are solved.
  [[nodiscard]] double progress() const;
  /// The results of the run itself.
  [[nodiscard]] const Values& values() const { return values_.front(); }
  /// Needs is_done().
  [[nodiscard]] Errors errors() const;

  /// Saves or restores the companions that are solved, and the flux of the present one.
  void save(CheckpointWriter& checkpoint);
  void restore(const CheckpointReader& checkpoint);

 private:
  [[nodiscard]] Precision precision_of(int solve) const;
  void start_companion();
  void finish_companion();
  void save_or_restore(CheckpointIo io);

  const Model* model_;
  SteadyRun* run_;
  Comparisons plan_;
  std::vector<Values> values_;    ///< of each solve that is over
  std::map<int, Guess> guesses_;  ///< by solve, for the companions that are yet to start
  std::unique_ptr<Companion> companion_;
  double known_error_ = 0;
};

}  // namespace quintet::transport
