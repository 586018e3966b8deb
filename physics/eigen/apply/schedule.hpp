#pragma once

#include "physics/eigen/apply/hand.hpp"
#include "physics/eigen/apply/sweeps.hpp"
#include "physics/eigen/apply/team_jobs.hpp"

namespace quintet::eigen {

/// The jobs and sweeps of each of this rank's workers.
class Schedule {
 public:
  Schedule();

  /// `patches` must hold the hand's lines, and outlive this. `matrices` has the address on the
  /// device of each channel's.
  void add(const Configurations& configurations, const Hand& hand, const Patches& patches,
           const std::vector<const float*>& matrices);
  /// After the last hand.
  void finish();
  /// y += this rank's share of H x, both in the window of the patches
  void run(const Operands& operands) const;

 private:
  std::vector<Array1<JobPiece>> pieces_;  ///< by term
  TeamJobs team_jobs_;
  // By worker.
  std::vector<std::vector<Job>> jobs_;
  std::vector<std::vector<Sweep>> sweeps_;
};

}  // namespace quintet::eigen
