#include "physics/pic/fields/oblique_beam.hpp"

#include <algorithm>
#include <complex>
#include <limits>
#include <numbers>

#include "mesh/blocks/poisson_stencil.hpp"
#include "physics/pic/fields/potential_boundaries.hpp"

namespace quintet::pic {
namespace {

/// Numbers the outermost points of a 2D box: its two rows, and then its two columns.
struct Perimeter {
  IndexBox box;

  [[nodiscard]] constexpr int size() const { return 2 * (box.extent(0) + box.extent(1) - 2); }
  [[nodiscard]] constexpr bool is_in_row(int number) const { return number < 2 * box.extent(0); }
  /// Returns -1 for any other point.
  [[nodiscard]] constexpr int number(const Index3& point) const {
    if (!box.contains(point)) return -1;
    const int i = point[0] - box.begin[0];
    const int j = point[1] - box.begin[1];
    if (j == 0 || j == box.extent(1) - 1) return 2 * i + (j == 0 ? 0 : 1);
    if (i != 0 && i != box.extent(0) - 1) return -1;
    return 2 * (box.extent(0) + j - 1) + (i == 0 ? 0 : 1);
  }
  [[nodiscard]] constexpr Index3 point(int number) const {
    const auto side = [&](int axis) {
      return number % 2 == 0 ? box.begin[axis] : box.end[axis] - 1;
    };
    if (is_in_row(number)) return {box.begin[0] + number / 2, side(1), 0};
    return {side(0), box.begin[1] + 1 + number / 2 - box.extent(0), 0};
  }
  [[nodiscard]] constexpr Perimeter inner() const {
    return {{{box.begin[0] + 1, box.begin[1] + 1, 0}, {box.end[0] - 1, box.end[1] - 1, 1}}};
  }
};

/// Values on a perimeter, of which every rank holds all.
struct PerimeterValues {
  Perimeter perimeter;
  std::vector<double> values;
};

/// Collective.
PerimeterValues read_perimeter(const BlockMesh& mesh, const PaddedArray& array,
                               const Perimeter& perimeter) {
  const Array1<BlockInfo>& blocks = mesh.device_blocks();
  const Array1<double> own("pic::perimeter", perimeter.size());
  for_each_cell(
      "pic::read_perimeter", mesh, KOKKOS_LAMBDA(int block, const Index3& cell) {
        const int number = perimeter.number(blocks(block).first + cell);
        if (number >= 0) own(number) = array(block, 0, cell);
      });
  PerimeterValues found{perimeter, to_host(own)};
  mesh.ranks().sum(found.values);
  return found;
}

/// Writes the ghost cells too.
void write_perimeter(const BlockMesh& mesh, const PerimeterValues& given,
                     const PaddedArray& array) {
  const Array1<BlockInfo>& blocks = mesh.device_blocks();
  const Perimeter perimeter = given.perimeter;
  const Array1<double> values = to_device("pic::perimeter", given.values);
  for_each_row(
      "pic::write_perimeter", mesh.block_count(), array.layout.grown(ghost_depth),
      KOKKOS_LAMBDA(int block, Index3 cell, int count) {
        for (int i = 0; i < count; ++i, ++cell[0]) {
          const int number = perimeter.number(blocks(block).first + cell);
          if (number >= 0) array(block, 0, cell) = values(number);
        }
      });
}

PoissonProblem grounded_at(PoissonProblem problem, const Perimeter& walls) {
  problem.points = walls.inner().box;
  for (const int axis : {0, 1}) problem.faces[axis].fill(PoissonFace::grounded);
  return problem;
}

/// The flux that a `potential`, which is zero elsewhere, sends into the points of `next`.
PerimeterValues flux_into(const Perimeter& next, const PerimeterValues& potential,
                          const PoissonStencil& stencil) {
  PerimeterValues flux{next, std::vector<double>(next.size())};
  std::vector<PoissonStencil::Entry> entries;
  for (int i = 0; i < next.size(); ++i) {
    stencil.row(next.point(i), entries);
    for (const auto& [point, value] : entries) {
      const int number = potential.perimeter.number(point);
      if (number >= 0) flux.values[i] -= value * potential.values[number];
    }
  }
  return flux;
}

/// The free-space Green's function is a logarithm in the complex plane of the beam's rest frame.
struct WallCharges {
  using Complex = std::complex<double>;

  PerimeterValues charges;       ///< on the nodes, each spread over one cell's length of its wall
  std::array<Complex, 2> steps;  ///< in the rest frame, of one cell along each axis

  /// The sum of q <ln(z - z')> / 2 pi at a point, less a constant. Its imaginary part is the stream
  /// function, whose differences are the flux. The branch cuts point away from the mesh.
  [[nodiscard]] Complex logarithm(double x, double y) const {
    const Perimeter& walls = charges.perimeter;
    Complex sum = 0;
    for (int i = 0; i < walls.size(); ++i) {
      const Index3 node = walls.point(i);
      const auto from_node = [&](double to_x, double to_y) {
        return (to_x - node[0]) * steps[0] + (to_y - node[1]) * steps[1];
      };
      const Complex turn = std::conj(from_node(walls.box.end[0] / 2.0, walls.box.end[1] / 2.0));
      const Complex length = turn * steps[walls.is_in_row(i) ? 0 : 1];
      const Complex first = turn * from_node(x, y) - 0.5 * length;
      const Complex last = first + length;
      sum += charges.values[i] * (last * std::log(last) - first * std::log(first)) / length;
    }
    return sum / (2 * std::numbers::pi);
  }

  /// Collective. The real part of `factor` times the logarithm, `offset` cells above some nodes.
  [[nodiscard]] PerimeterValues on(const Perimeter& nodes, double offset, Complex factor,
                                   const Communicator& ranks) const {
    PerimeterValues found{nodes, std::vector<double>(nodes.size())};
    for (int i = ranks.rank(); i < nodes.size(); i += ranks.size()) {
      const Index3 node = nodes.point(i);
      found.values[i] = (factor * logarithm(node[0] + offset, node[1] + offset)).real();
    }
    ranks.sum(found.values);
    return found;
  }
};

/// Collective. Solves the equation with no source and these values on its walls.
PaddedArray fill_within(const Plasma& plasma, const PerimeterValues& walls,
                        const PoissonProblem& problem, const PoissonStencil& stencil) {
  PaddedArray array = plasma.make_array("pic::wall_potential", 1);
  write_perimeter(plasma.mesh(), flux_into(walls.perimeter.inner(), walls, stencil), array);
  PoissonSolver(plasma.mesh(), array.layout, grounded_at(problem, walls.perimeter)).solve(array);
  write_perimeter(plasma.mesh(), walls, array);
  return array;
}

/// Adds E in the plane and B = v x E across it, from a `stream` function at the centres of `cells`.
/// A potential would not do: it grows as gamma, and so would the error of its differences.
void add_fields_in_plane(const Plasma& plasma, const PaddedArray& stream, const IndexBox& cells,
                         const Vector3& velocity) {
  const SolverFrame frame = plasma.frame;
  const PaddedArray& fields = plasma.fields;
  const Array1<BlockInfo>& blocks = plasma.mesh().device_blocks();
  for_each_cell(
      "pic::add_fields_in_plane", plasma.mesh(), KOKKOS_LAMBDA(int block, const Index3& cell) {
        const Index3 at = blocks(block).first + cell;
        if (!cells.contains(at)) return;
        for (int axis = 0; axis < 2; ++axis) {
          const int below = at[axis] > 0 ? 1 : 0;
          const int above = at[axis] + 1 < cells.end[axis] ? 1 : 0;
          const double low = stream(block, 0, moved(cell, axis, -below));
          const double high = stream(block, 0, moved(cell, axis, above));
          const double width = 1 / frame.inverse_width(1 - axis);
          fields(block, variable::electric + 1 - axis, cell) +=
              (2 * axis - 1) * width * (stream(block, 0, cell) - low);
          fields(block, variable::magnetic + 2, cell) -=
              velocity[axis] * width * (high - low) / (below + above);
        }
      });
}

/// Adds the fields that come with a velocity across the plane.
void add_fields_across_plane(const Plasma& plasma, const MovingPotential& potential,
                             const IndexBox& cells) {
  const PaddedArray& fields = plasma.fields;
  const Array1<BlockInfo>& blocks = plasma.mesh().device_blocks();
  for_each_cell(
      "pic::add_fields_across_plane", plasma.mesh(), KOKKOS_LAMBDA(int block, const Index3& cell) {
        if (!cells.contains(blocks(block).first + cell)) return;
        fields(block, variable::electric + 2, cell) += potential.electric(block, 2, cell);
        for (int axis = 0; axis < 2; ++axis)
          fields(block, variable::magnetic + axis, cell) += potential.magnetic(block, axis, cell);
      });
}

}  // namespace

bool is_oblique_beam(const Options& options, const Vector3& velocity) {
  if (options.frame.dimensions != 2 || std::hypot(velocity[0], velocity[1]) <= fast_speed)
    return false;
  const PoissonProblem problem = potential_problem(options, velocity);
  for (const int axis : {0, 1}) {
    if (std::ranges::count(problem.faces[axis], PoissonFace::open) < 2) return false;
  }
  // A strip that strays by fewer cells than this over the mesh is as good as aligned.
  constexpr double least_stray = 0.05;
  const auto [slow, fast] = std::minmax({std::abs(velocity[0]) * options.frame.inverse_width(0),
                                         std::abs(velocity[1]) * options.frame.inverse_width(1)});
  return slow * std::max(problem.points.end[0], problem.points.end[1]) > least_stray * fast;
}

void add_fields_beyond_grounded(const Plasma& plasma, const PaddedArray& charge,
                                const Vector3& velocity) {
  const BlockMesh& mesh = plasma.mesh();
  const PoissonProblem problem = potential_problem(plasma.options(), velocity);
  const Perimeter cells{problem.points};
  const Perimeter walls{{{}, cells.box.end + Index3{1, 1, 0}}};
  const PoissonStencil stencil(
      grounded_at(problem, {{{-1, -1, 0}, walls.box.end + Index3{1, 1, 0}}}));
  PoissonSolver(mesh, charge.layout, grounded_at(problem, walls)).solve(charge);

  // Free space differs by the field of the charge that cancels the one induced on the walls.
  const double root_determinant =
      plasma.frame.inverse_width(0) * plasma.frame.inverse_width(1) *
      std::sqrt(std::max(1 - velocity[0] * velocity[0] - velocity[1] * velocity[1],
                         std::numeric_limits<double>::epsilon()));
  const WallCharges charges{
      flux_into(walls, read_perimeter(mesh, charge, walls.inner()), stencil),
      {{{problem.tensor[1][1], 0}, {-problem.tensor[0][1], root_determinant}}}};
  const PerimeterValues stream = charges.on(cells, /*offset=*/0.5, {0, -1}, mesh.ranks());
  add_fields_in_plane(plasma, fill_within(plasma, stream, problem, stencil), cells.box, velocity);
  if (velocity[2] == 0) return;
  const PaddedArray potential =
      fill_within(plasma, charges.on(walls, /*offset=*/0, -1 / root_determinant, mesh.ranks()),
                  problem, stencil);
  add_fields_across_plane(plasma, {potential, potential, plasma.frame, velocity}, cells.box);
}

}  // namespace quintet::pic
