// Sets up the discretisation of a grid, and gives its integrals and boundary rates. The
// six sides of the grid are numbered 2 * axis + side: in FaceValues by the sweep's axes, where
// those that the deck omits come last, and in reported sums by the deck's.

#include "physics/transport/grid/space.hpp"

#include <fmt/format.h>

#include "core/temporary.hpp"
#include "mesh/elements/from_grid.hpp"
#include "physics/transport/grid/lagged_faces.hpp"
#include "physics/transport/grid/nodal_diffusion.hpp"
#include "physics/transport/grid/nodal_moments.hpp"
#include "physics/transport/grid/sweep/sweeper.hpp"

namespace quintet::transport {
namespace {

/// The directions of the first octant. In an infinite medium all directions are alike, so S2
/// serves.
std::vector<Direction> directions_for(const SweepGrid& grid, const Options& options) {
  return first_octant(grid.infinite ? QuadratureOptions{.order = 2} : options.quadrature,
                      grid.dimensions);
}

}  // namespace

GridSetup::GridSetup(SubCells grids, const Options& options)
    : sub_cells(std::move(grids)),
      grid(sub_cells),
      directions(directions_for(grid, options)),
      angle_layout(static_cast<int>(directions.size()), grid.dimensions),
      lagged(grid, angle_layout, sub_cells.model().groups) {}

DiscretisationInfo GridSetup::info(const Options& options) const {
  const StructuredGrid& of_deck = sub_cells.deck_model().grid;
  DiscretisationInfo result{
      .dimensions = grid.dimensions,
      .infinite = grid.infinite,
      .harmonics = {grid.dimensions, grid.infinite ? 0 : options.scattering_order},
      .direction_count = angle_layout.directions * angle_layout.octants,
      .global_cells = grid.whole.all().size(),
      .min_cell_width = unbounded,
      .has_lagged_faces = grid.has_lagged_faces(),
      .scheme = nodal() ? "nodal" : "diamond",
      .scheme_cells = grid.joined(grid.whole.all()).size()};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const std::vector<double>& edges = grid.whole.edges[axis];
    result.mesh_width = std::max(result.mesh_width, edges.back() - edges.front());
    const int deck_axis = grid.deck_axis[axis];
    for (int i = 0; !grid.infinite && i < of_deck.cells(deck_axis); ++i) {
      result.min_cell_width = std::min(result.min_cell_width, of_deck.width(deck_axis, i));
    }
  }
  for (int side = 0; side < 6; ++side) {
    result.boundary_names.push_back(of_deck.active[side / 2] ? side_name(side) : "");
  }
  return result;
}

GridSpace::GridSpace(SubCells grids, const Communicator& ranks, const Options& options,
                     const CellPieces& pieces)
    : GridSetup(std::move(grids), options),
      Discretisation(info(options), sub_cells.deck_model(), ranks, distinct_mixtures(pieces),
                     lagged.size()),
      xyz_grid(sub_cells.model().grid),
      partition(sub_cells.partition),
      angles(directions, angle_layout, harmonics) {
  if (grid.infinite && options.mode != Mode::transient) {
    // Libraries have unused groups with no cross section, where the flux would be 0 / 0.
    std::vector<double> values = to_host(total);
    std::ranges::replace(values, 0.0, 1.0);
    copy_to_device(total, values);
  }
  std::vector<double> cell_volumes = grid.volumes();
  cell_volumes.resize(layout.stride());
  volumes = norm_weights = to_device("transport::volumes", cell_volumes);
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    areas[axis] = to_device("transport::areas", grid.face_areas(axis));
  }
}

FaceValues GridSpace::open_faces(const std::string& label) const {
  FaceValues values;
  for (int face = 0; face < 6; ++face) {
    if (!grid.at_edge(face / 2, face % 2) || !grid.open(face / 2, face % 2)) continue;
    values[face] = zeroed_temporary<double>(label, layout.groups(), grid.face_cells(face / 2));
  }
  return values;
}

std::vector<double> GridSpace::outflow(const FaceValues& leakage, const FaceValues* factor) const {
  std::vector<double> sums(6);
  for (int face = 0; face < 6; ++face) {
    const Array2<double>& first = leakage[face];
    const Array2<double> second = factor != nullptr ? (*factor)[face] : Array2<double>();
    // No factor stands for 1, but an empty one for 0.
    if (first.size() == 0 || (factor != nullptr && second.size() == 0)) continue;
    const Vector area = areas[face / 2];
    Kokkos::parallel_reduce(
        "transport::face_integral", Range(0, area.size()),
        KOKKOS_LAMBDA(std::int64_t cell, double& sum) {
          for (int g = 0; g < first.extent_int(0); ++g) {
            sum += area(cell) * first(g, cell) * (second.size() > 0 ? second(g, cell) : 1);
          }
        },
        sums[2 * grid.deck_axis[face / 2] + face % 2]);
  }
  communicator.sum(sums);
  return sums;
}

double GridSpace::inflow(const FaceValues& incoming) const {
  // outflow() serves here only to integrate the flux over the area of each side.
  const std::vector<double> outside = outflow(incoming, nullptr);
  double sum = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const int face = 2 * grid.deck_axis[axis];
    sum += angles.partial_current[axis] * (outside[face] + outside[face + 1]);
  }
  return sum;
}

double GridSpace::product_integral(const Array2<double>& first,
                                   const Array2<double>& second) const {
  return communicator.sum(
      weighted_sum(volumes, nodal() ? times_mass_matrix(*this, first) : first, second));
}

Array2<double> GridSpace::on_deck_mesh(const Array2<double>& rows) const {
  return nodal() ? means_over_deck_cells(*this, rows) : Discretisation::on_deck_mesh(rows);
}

Mixtures GridSpace::deck_mixtures() const {
  if (!nodal()) return medium.mixtures();
  const Model& model = sub_cells.deck_model();
  return distinct_mixtures(
      compute_volume_fractions(model.geometry, model.grid, partition.deck.local()));
}

double GridSpace::lagged_rate(const Vector& state) const {
  double rate = 0;
  for (const LaggedFace& face : lagged.faces())
    rate += LaggedFlux(*this, state, face).absolute_rate();
  return rate;
}

FieldPoint GridSpace::point_of(std::int64_t cell) const {
  const Index3 place = partition.local().cell(cell);
  return {.x = xyz_grid.centre(0, place[0]),
          .y = xyz_grid.centre(1, place[1]),
          .z = xyz_grid.centre(2, place[2]),
          .cell = static_cast<std::uint64_t>(xyz_grid.all().number(place))};
}

std::string GridSpace::describe(std::int64_t cell) const {
  const auto [i, j, k] = partition.deck_cell(partition.local().cell(cell));
  return fmt::format("cell ({}, {}, {})", i, j, k);
}

std::unique_ptr<Sweeper> GridSpace::make_sweeper(bool transient) const {
  return std::make_unique<GridSweeper>(*this, transient);
}

std::unique_ptr<DiffusionSolver> GridSpace::make_diffusion(
    const DiffusionCoefficients& typical) const {
  if (nodal()) return std::make_unique<NodalDiffusion>(*this, typical);
  return std::make_unique<VertexDiffusion>(*this, typical);
}

}  // namespace quintet::transport
