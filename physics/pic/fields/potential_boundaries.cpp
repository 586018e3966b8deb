#include "physics/pic/fields/potential_boundaries.hpp"

#include <algorithm>

namespace quintet::pic {
namespace {

/// Collective. Continues a potential unchanged from each open face through its perfectly matched
/// layer. Any other static field would decay there, since the layer damps only one term of a curl.
void level_across_pml(const Plasma& plasma, const PaddedArray& potential, GhostExchange& ghosts) {
  const BlockMesh& mesh = plasma.mesh();
  const Options& options = plasma.options();
  const Array1<BlockInfo>& blocks = mesh.device_blocks();
  for (int axis = 0; axis < plasma.frame.dimensions; ++axis) {
    const int thickness = std::max(options.pml_cells(axis, 0), options.pml_cells(axis, 1));
    for (int depth = 1; depth <= thickness; ++depth) {
      const int low = plasma.frame.domain.begin[axis] - depth;
      const int high =
          depth < options.pml_cells(axis, 1) ? plasma.frame.domain.end[axis] + depth : -1;
      for_each_cell(
          "pic::level_across_pml", mesh, KOKKOS_LAMBDA(int block, const Index3& cell) {
            const int node = blocks(block).first[axis] + cell[axis];
            if (node == low || node == high)
              potential(block, 0, cell) =
                  potential(block, 0, moved(cell, axis, node == low ? 1 : -1));
          });
      ghosts.run(potential);
    }
  }
}

/// Continues a potential linearly to the wall behind each open high face, where the solver has no
/// unknown. A field that ended before that wall would leave a charge in the lossy layer, and a beam
/// would drag it along.
void extend_to_walls(const Plasma& plasma, const PoissonProblem& problem,
                     const PaddedArray& potential) {
  const Array1<BlockInfo>& blocks = plasma.mesh().device_blocks();
  for (int axis = 0; axis < plasma.frame.dimensions; ++axis) {
    if (problem.faces[axis][1] != PoissonFace::open) continue;
    const int wall = problem.points.end[axis];
    for_each_row(
        "pic::extend_to_walls", plasma.mesh().block_count(), potential.layout.grown(ghost_depth),
        KOKKOS_LAMBDA(int block, Index3 cell, int count) {
          for (int i = 0; i < count; ++i, ++cell[0]) {
            if (cell[axis] < 0 || blocks(block).first[axis] + cell[axis] != wall) continue;
            potential(block, 0, cell) = 2 * potential(block, 0, moved(cell, axis, -1)) -
                                        potential(block, 0, moved(cell, axis, -2));
          }
        });
  }
}

}  // namespace

void fit_to_pml(const Plasma& plasma, const PoissonProblem& problem,
                const MovingPotential& solution, GhostExchange& ghosts) {
  copy_array(solution.levelled.values, solution.potential.values);
  if (dot(solution.velocity, solution.velocity) <= fast_speed * fast_speed)
    level_across_pml(plasma, solution.levelled, ghosts);
  extend_to_walls(plasma, problem, solution.potential);
  extend_to_walls(plasma, problem, solution.levelled);
}

bool is_periodic_across(const Options& options, int along) {
  for (int axis = 0; axis < options.frame.dimensions; ++axis) {
    if (axis != along && !options.roots.periodic[axis]) return false;
  }
  return true;
}

PoissonProblem potential_problem(const Options& options, const Vector3& velocity) {
  const SolverFrame& frame = options.frame;
  PoissonProblem problem{.points = {{}, frame.domain.end}};
  for (int a = 0; a < frame.dimensions; ++a) {
    for (const int side : {0, 1}) {
      // In the order of FaceBoundary::Fields.
      constexpr std::array kinds{PoissonFace::periodic, PoissonFace::open, PoissonFace::grounded};
      problem.faces[a][side] = kinds.at(static_cast<std::size_t>(options.faces[a][side].fields));
    }
    problem.points.begin[a] = problem.faces[a][0] == PoissonFace::grounded ? 1 : 0;
    problem.points.end[a] += options.pml_cells(a, 1);
    for (int b = 0; b < frame.dimensions; ++b) {
      problem.tensor[a][b] =
          contraction(velocity, a, b) * (frame.inverse_width(a) * frame.inverse_width(b));
    }
  }
  return problem;
}

}  // namespace quintet::pic
