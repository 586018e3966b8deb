#pragma once

#include <string>
#include <vector>

#include "physics/common/package.hpp"
#include "physics/pic/options.hpp"

namespace quintet::pic {

/// Samples the species' density and temperature profiles at a few thousand points, before anything
/// is allocated, to check the resolution and to estimate the size of the run.
class ProfileScan {
 public:
  explicit ProfileScan(const Options& options);

  /// Warns of a density that is zero everywhere, and if the mesh does not resolve the Debye length
  /// or the skin depth, or the step the plasma period.
  [[nodiscard]] std::vector<std::string> warnings(const Options& options) const;
  /// Estimates particles and memory, for the most particles that a moving window meets and with
  /// atoms fully ionized. A plasma that `is_only_loaded` is never advanced or written.
  [[nodiscard]] Estimate estimate(const Options& options, int ranks, bool is_only_loaded) const;

 private:
  /// Samples the domain as it is after the moving window has advanced by `shift` cells.
  void sample_domain(const Options& options, double shift);

  std::vector<double> filled_;       ///< by species, the largest fraction of cells with particles
  double plasma_frequency_ = 0;      ///< the largest, in rad/s, with atoms fully ionized
  double debye_length_ = unbounded;  ///< the shortest among electrons and positrons, in m
  std::string coldest_;              ///< the species with the shortest Debye length
};

}  // namespace quintet::pic
