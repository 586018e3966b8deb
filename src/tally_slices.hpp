#pragma once

#include <vector>

#include "physics/common/tally_result.hpp"

namespace quintet {

/// Cuts a result with many axes into slices that the report can draw. A slice keeps the axes of
/// energy and time, and those of the mesh or else the longest other one. It has one bin of the
/// rest.
class TallySlices {
 public:
  explicit TallySlices(const TallyResult& result);

  /// Whether the result is its own only slice.
  [[nodiscard]] bool is_whole() const { return fixed_.empty(); }
  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] TallyResult operator[](int number) const;

 private:
  const TallyResult& result_;
  std::vector<int> kept_;  ///< indices of the result's axes, in the order of a slice's
  std::vector<int> fixed_;
  int count_ = 1;
};

}  // namespace quintet
