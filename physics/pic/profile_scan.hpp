#pragma once

#include <string>
#include <vector>

#include "physics/common/package.hpp"
#include "physics/pic/options.hpp"

namespace quintet::pic {

/// Samples the species' densities at a few thousand points, before anything is allocated, to
/// estimate the size of the run.
class ProfileScan {
 public:
  explicit ProfileScan(const Options& options);

  /// Warns of a density that is zero everywhere.
  [[nodiscard]] std::vector<std::string> warnings(const Options& options) const;
  /// Estimates particles and memory, for the most particles that a moving window meets and with
  /// atoms fully ionized. A plasma that `is_only_loaded` is never advanced or written.
  [[nodiscard]] Estimate estimate(const Options& options, int ranks, bool is_only_loaded) const;

 private:
  void sample_domain(const Options& options, const SolverFrame& frame);

  std::vector<double> filled_;  ///< by species, the largest fraction of cells with particles
  double poisson_bytes_;
};

}  // namespace quintet::pic
