#pragma once

#include <memory>
#include <string>
#include <vector>

#include "physics/common/results.hpp"
#include "physics/mhd/fluid.hpp"

// What coupled runs share: the merging of results and of memory estimates, and the base class of
// operator-split runs.
namespace quintet::coupling {

/// Adds one package's results, `own`, to those of the coupled run, under the package's name.
void add_results(const std::string& name, Results own, Results& all);

/// Returns an estimate with the sizes of both packages and the sum of their memory.
[[nodiscard]] Estimate combine_estimates(Estimate first, const Estimate& second);

/// The base of runs that couple an MHD gas to a second package by first-order operator splitting.
/// It merges their progress, history, results and checkpoints. A derived class implements the step.
class OperatorSplitRun : public Package {
 public:
  [[nodiscard]] Status status() const override { return other().status(); }
  [[nodiscard]] Progress progress() const override;
  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override;
  std::vector<double> history_row() override;
  [[nodiscard]] const BlockMesh* refined_mesh() const override { return gas_->refined_mesh(); }
  Results results(double solve_seconds) override;
  void save(CheckpointWriter& checkpoint) override;
  void restore(const CheckpointReader& checkpoint) override;

 protected:
  /// `gas` must be a Fluid.
  OperatorSplitRun(std::unique_ptr<Package> gas, std::string other_name,
                   std::unique_ptr<Package> other);

  [[nodiscard]] mhd::Fluid& gas() const { return dynamic_cast<mhd::Fluid&>(*gas_); }
  [[nodiscard]] Package& other() const { return *other_; }
  /// Advances the second package and times it, so that each package's speed is reported against its
  /// own time.
  void advance_other(const Clock& now, double dt);

 private:
  std::unique_ptr<Package> gas_;
  std::string other_name_;
  std::unique_ptr<Package> other_;
  /// This rank's wall time in advance_other(), in s.
  double other_seconds_ = 0;
};

}  // namespace quintet::coupling
