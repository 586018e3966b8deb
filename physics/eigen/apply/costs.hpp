#pragma once

#include "physics/eigen/basis/census.hpp"

namespace quintet::eigen {

/// Estimates, from the census alone, for the two ways to apply some forces. Times are those of one
/// core, and serve only to choose between the two.
struct Costs {
  /// `ranks` has the rank of each force.
  Costs(const Census& census, const Basis& basis, const std::vector<int>& ranks);

  /// About the most entries of a vector that one of `ranks` fetches. `ranks` may be infinite.
  [[nodiscard]] double window(double ranks) const;
  /// The factorised product's memory for vectors on that rank.
  [[nodiscard]] double window_bytes(double ranks) const;

  double dimension;
  bool has_limits;
  double elements = 0;  ///< in half of the matrix
  double group_matrix_bytes = 0;
  double job_bytes = 0;
  double fetched = 0;        ///< the entries in the windows of all ranks, where each has few
  double least_window = 0;   ///< for the smallest shares, and a line of each species in each block
  double scratch_bytes = 0;  ///< of each thread
  double build_seconds = 0;
  double stored_seconds = 0;  ///< for one vector, like the next
  double factorised_seconds = 0;
};

}  // namespace quintet::eigen
