#pragma once

#include <span>
#include <vector>

#include "mesh/blocks/face_ghosts.hpp"
#include "physics/mhd/options.hpp"
#include "physics/mhd/pointwise/scalars.hpp"

namespace quintet::mhd {

/// Finds the ScalarLimits from the gas that the deck supplies, so that a deck need not say which
/// scalars are mass fractions. A set is taken to have a constant sum until a cell shows otherwise.
/// Such cells are kept as counterexamples, and the sets follow from them alone.
class ScalarSurvey {
 public:
  /// `options` must outlive the survey.
  explicit ScalarSurvey(const Options& options);

  [[nodiscard]] const ScalarLimits& limits() const { return limits_; }
  /// Collective. Takes in every cell of a state.
  void add_state(const BlockMesh& mesh, const Array1<double>& state);
  /// Collective. Takes in the ghost cells beyond the inflow faces. Unless the mesh `is_new`, that
  /// is needed only if their scalars depend on time.
  void add_inflow(const BlockMesh& mesh, const FaceGhosts& ghosts, bool is_new);

  /// The bounds and the counterexamples, for a checkpoint.
  [[nodiscard]] std::vector<double> saved() const;
  void restore(std::span<const double> saved);

 private:
  struct ConstantSum {
    std::uint32_t set = 0;  ///< with bit i for scalar i
    double tolerance = 0;
  };

  /// `cells` holds the scalars of one cell after another.
  void add(std::span<const double> cells, const Communicator& ranks);
  /// Whether a set has the same sum in `cell` as in the first counterexample.
  [[nodiscard]] bool keeps_sum(const ConstantSum& sum, const double* cell) const;
  [[nodiscard]] std::span<const double> find_counterexample(std::span<const double> cells) const;
  [[nodiscard]] std::vector<std::uint32_t> constant_sums(std::uint32_t among,
                                                         double tolerance) const;
  void choose_sets();

  const Options& options_;
  bool inflow_varies_ = false;
  ScalarLimits limits_;
  std::vector<double> compositions_;  ///< of the counterexamples, one after another
  std::vector<ConstantSum> assumed_;  ///< the sets in `limits_`, and each constant scalar
};

}  // namespace quintet::mhd
