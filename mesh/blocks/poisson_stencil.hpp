#pragma once

#include <optional>
#include <vector>

#include "mesh/blocks/poisson.hpp"

namespace quintet {

/// The finite-volume stencil of a PoissonProblem, on its points and on the layers that are added
/// beyond its open faces. Lengths are in cells.
class PoissonStencil {
 public:
  struct Entry {
    Index3 point;
    double value;
  };

  explicit PoissonStencil(const PoissonProblem& problem);

  /// All the unknowns. Indices may be negative, or beyond the grid.
  [[nodiscard]] const IndexBox& points() const { return points_; }
  /// Whether no face fixes the potential, which may then be shifted by any constant.
  [[nodiscard]] bool is_floating() const { return is_floating_; }
  /// Describes `point`, which has this `row`, if it lies straight beyond a continued face.
  [[nodiscard]] std::optional<PoissonLayerPoint> layer_point(const Index3& point, int row) const;
  /// Replaces `entries` by the row of the matrix for `point`, with the diagonal first.
  void row(const Index3& point, std::vector<Entry>& entries) const;

 private:
  /// What the stencil needs of one point along one axis.
  struct Spacing {
    std::array<double, 2> inverse_gap{};  ///< to the point below and above; zero if no flux passes
    double width = 1;                     ///< of the control volume
    std::array<double, 2> mixing{};       ///< the weights of the same two gaps in mixed derivatives
  };

  void lay_out(int axis, std::array<int, 2> layers);
  [[nodiscard]] const Spacing& spacing(int axis, const Index3& point) const {
    return spacings_[axis][point[axis] - points_.begin[axis]];
  }
  [[nodiscard]] Index3 neighbour(Index3 point, int axis, int step) const;
  [[nodiscard]] double mixed_coupling(const Index3& point, int a, int side_a, int b,
                                      int side_b) const;

  PoissonProblem problem_;
  IndexBox points_;
  std::array<std::vector<Spacing>, 3> spacings_;
  bool is_floating_ = true;
};

}  // namespace quintet
