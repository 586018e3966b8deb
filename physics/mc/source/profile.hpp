#pragma once

#include <functional>
#include <vector>

#include "core/expression.hpp"
#include "mesh/geometry/shape.hpp"

// Approximates a source strength that is an expression of x, y, z and t by a piecewise-constant
// one, from which source particles are importance-sampled (docs/mc-methods.md, Sources).
namespace quintet::mc {

/// Is told of a point and a time at which a strength is not a number. It may lie outside the
/// source.
using ReportNan = std::function<void(const Vector3& point, double time)>;

/// A box and a span of time, with a rough mean of a source's strength in them.
struct ProfileCell {
  Box box;
  /// The span of time, in s.
  double start = 0;
  double end = 0;
  double strength = 0;

  /// The product of the widths in space and time, leaving out those that are zero.
  [[nodiscard]] double size() const;
};

[[nodiscard]] bool varies_in_space(const Expression& strength);

/// Bisects the cells where `strength` varies most, until they resolve it or there are `most` more
/// of them, and gives each its mean. No mean is below 1% of the overall mean, so that a feature
/// between the evaluated points is still sampled.
[[nodiscard]] std::vector<ProfileCell> refine_profile(const Expression& strength,
                                                      const std::vector<ProfileCell>& profile_cells,
                                                      int most, const ReportNan& report_nan);

}  // namespace quintet::mc
