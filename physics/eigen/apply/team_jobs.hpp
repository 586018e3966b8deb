#pragma once

#include <vector>

#include "physics/eigen/apply/jobs.hpp"

namespace quintet::eigen {

/// A rank's jobs as a GPU runs them: all in one kernel, with a team for each tile of states.
class TeamJobs {
 public:
  TeamJobs() = default;
  explicit TeamJobs(const std::vector<Job>& jobs);

  /// y += H x.
  void run(const Operands& operands) const;

 private:
  Array1<Job> jobs_;
  Array1<std::int64_t> first_tiles_;  ///< by job
  std::int64_t tiles_ = 0;
};

}  // namespace quintet::eigen
