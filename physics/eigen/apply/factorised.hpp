#pragma once

#include "physics/eigen/apply/group_matrices.hpp"
#include "physics/eigen/apply/schedule.hpp"
#include "physics/eigen/solvers/solver.hpp"

namespace quintet::eigen {

/// Applies forces without their matrix in the basis: it needs only links within each species and
/// the forces between groups. Each rank fetches the lines of a vector that its share of the work
/// needs.
class Factorised final : public SymmetricOperator {
 public:
  /// The configurations and the basis must outlive it. Collective.
  Factorised(const Communicator& world, const Configurations& configurations, const Basis& basis,
             const std::vector<GroupMatrices>& forces);

  void apply(const Rows& x, const Rows& y) override;

  /// The entries of a vector that this rank fetches.
  [[nodiscard]] std::int64_t window_size() const { return patches_->window().size(); }
  /// What a rank needs for windows of this size, and for `sent` entries in and out.
  [[nodiscard]] static double work_bytes(double dimension, double window_size, double sent);

 private:
  int width_;
  std::optional<Patches> patches_;
  Array1<float> input_;
  Array2<float> outputs_;  ///< by worker; zero between products
  std::vector<Array1<float>> matrices_;
  Schedule schedule_;
};

}  // namespace quintet::eigen
