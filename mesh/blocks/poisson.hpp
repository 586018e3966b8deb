#pragma once

#include <array>
#include <memory>

#include "mesh/blocks/padded.hpp"

namespace quintet {

/// What lies beyond a face of the box in which Poisson's equation is solved.
enum class PoissonFace : std::uint8_t {
  periodic,
  grounded,    ///< the potential is zero at the next point (Dirichlet)
  insulating,  ///< no flux passes to the next point (Neumann)
  open,        ///< empty space without end
  continued    ///< space with sources, which ends far away in an insulating wall; on one axis only
};

/// The equation -div(K grad phi) = source, for a constant tensor K, with one unknown in each cell.
/// The unknowns may stand for the centres of the cells or for their low corners.
struct PoissonProblem {
  IndexBox points;  ///< the unknowns, in the indices of the grid; all of a periodic axis
  /// By axis and then by side, with 0 for the low one. Those of an omitted axis are not read.
  std::array<std::array<PoissonFace, 2>, 3> faces{};
  /// K_ab / (dx_a dx_b), symmetric and positive definite in the axes that the grid has.
  std::array<Vector3, 3> tensor{};
};

/// An unknown in the widening layers beyond a continued face.
struct PoissonLayerPoint {
  Index3 point;   ///< its place, in the indices that the grid would have there
  int below = 0;  ///< the cells to the layers on each side
  int above = 0;
  int row = 0;        ///< of this rank's matrix
  double source = 0;  ///< the mean between those layers, which the caller sets
};

/// Solves a PoissonProblem on unrefined blocks, by second-order differences and algebraic
/// multigrid. A mixed derivative is differenced along the diagonal that follows the sign of K_ab.
/// Beyond an open face the grid goes on in layers that double in width, up to a distant grounded
/// wall.
class PoissonSolver {
 public:
  /// Collective. Assembles the matrix for arrays of one variable with this layout.
  PoissonSolver(const BlockMesh& mesh, const PaddedLayout& layout, const PoissonProblem& problem);
  PoissonSolver(const PoissonSolver&) = delete;
  PoissonSolver& operator=(const PoissonSolver&) = delete;
  ~PoissonSolver();

  /// The most memory in bytes that setting up and solving take, over all ranks.
  [[nodiscard]] static double bytes(const PoissonProblem& problem);

  /// This rank's unknowns beyond continued faces, whose sources solve() reads.
  [[nodiscard]] Array1<PoissonLayerPoint> layer_points() const;

  /// Collective. Replaces the source in `array` by the potential, ghost cells included; it is zero
  /// outside the problem's points. If no face is grounded or open, the source's mean is left out
  /// and returned; otherwise the result is zero. Throws SolveError if the iteration fails.
  double solve(const PaddedArray& array);

 private:
  struct System;
  std::unique_ptr<System> system_;
};

}  // namespace quintet
