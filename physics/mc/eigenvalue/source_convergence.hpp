#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/checkpoint.hpp"
#include "physics/mc/eigenvalue/fission_matrix.hpp"

namespace quintet::mc {

/// Decides when a fission source has converged, and accelerates it until then (docs/mc-methods.md,
/// Source convergence). It follows the source through intervals of `lag` generations, over each of
/// which it is given a fission matrix. The lag grows until it is near the correlation time.
class SourceConvergence {
 public:
  /// What is known of one generation's source.
  struct Generation {
    /// The particles by cell (the row), and by the cell of their ancestor at the interval's start.
    Dense counts;
    /// The variance of the number of a particle's children.
    double offspring_variance = 1;
  };

  void forbid_acceleration() { may_accelerate_ = false; }

  /// Begins an interval, with these numbers of particles by cell.
  void open_interval(std::vector<double> ancestors);

  /// Takes the next generation. If that ends the interval, it returns the factors by cell that the
  /// source is to be multiplied by before the next one opens; they are empty if it is to stay.
  [[nodiscard]] std::optional<std::vector<double>> add(const Generation& generation);

  /// Whether what remains of the initial guess and of the acceleration is within the noise.
  [[nodiscard]] bool has_converged(const Generation& generation) const;

  /// Whether some cell's share has changed, since the interval opened, by far more than noise can.
  [[nodiscard]] bool has_drifted(const Generation& generation) const;

  /// The generations in which the slowest mode decays by a factor of e, as far as is known.
  [[nodiscard]] double correlation_time() const;
  /// The particles that a generation needs, so that its lines of descent outlast that time.
  [[nodiscard]] double particles_needed(double offspring_variance) const;
  /// Whether the lag is long enough for the correlation time to be trusted.
  [[nodiscard]] bool is_resolved() const { return intervals_ > 0; }
  /// The whole intervals that the correlation time rests on.
  [[nodiscard]] int intervals() const { return intervals_; }
  [[nodiscard]] int accelerations() const { return accelerations_; }

  void save(CheckpointWriter& checkpoint) const;
  void restore(const CheckpointReader& checkpoint);

 private:
  [[nodiscard]] double decay_time(const SourceMode& mode) const;
  [[nodiscard]] std::vector<double> acceleration(const Generation& generation) const;

  int lag_ = 1;
  int age_ = 0;                    ///< the generations since the interval opened
  std::vector<double> ancestors_;  ///< the particles by cell at that time

  Dense pooled_;       ///< the sum of the counts of all whole intervals with the present lag
  int intervals_ = 0;  ///< their number
  std::vector<SourceMode> modes_;
  int lag_of_modes_ = 1;

  bool may_accelerate_ = true;
  int accelerations_ = 0;
  int settled_ = 0;                      ///< the generations since the start or an acceleration
  std::vector<double> before_settling_;  ///< the particles by cell at that time
};

}  // namespace quintet::mc
