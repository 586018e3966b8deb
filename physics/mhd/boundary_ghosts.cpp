#include "physics/mhd/boundary_ghosts.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "physics/mhd/pointwise/floors.hpp"
#include "physics/mhd/pointwise/hydrostatic.hpp"

namespace quintet::mhd {
namespace {

/// One team fills the columns of ghost cells beyond one face of a block.
struct WriteBoundaryGhosts {
  Array1<BlockFace> faces;
  const BlockInfo* blocks;
  BlockReader reader;
  double* ghost_buffer;
  BoundaryFluxes conditions;
  std::array<bool, faces_per_block> is_outflow_hydrostatic;
  GravityField gravity;
  Gas gas;
  int depth;

  [[nodiscard]] KOKKOS_FUNCTION Stratification stratification(int block, int face,
                                                              const Index3& last,
                                                              bool is_wall) const {
    if (!gravity.acts() || !(is_wall || is_outflow_hydrostatic[face])) return {};
    const int axis = face / 2;
    const int outward = face % 2 == 0 ? -1 : 1;
    Column temperature{};
    Column fall{};
    for (int k = 0; k < depth; ++k) {
      const Index3 cell = moved(last, axis, -outward * k);
      const BlockReader::CellRef u = reader.inside(block, cell);
      const Primitive<double> w = read_primitive(u.address, u.variable_stride, gas);
      temperature[k] = w.pressure / w.density;
      fall[k] = outward * blocks[block].width[axis] * gravity.at(block, axis, cell);
    }
    if (depth < column_depth) {  // a block may then be only two cells deep
      temperature[2] = temperature[1] * temperature[1] / temperature[0];
      fall[2] = 2 * fall[1] - fall[0];
    }
    if (fall[0] == 0 && fall[1] == 0) return {};
    return HydrostaticColumn(temperature, fall, is_wall).stratification();
  }

  /// Copies a cell, with its density and pressure multiplied by the factors.
  KOKKOS_FUNCTION void copy(const BlockReader::CellRef& from, double density, double pressure,
                            double* to, std::int64_t stride) const {
    for (int v = 0; v < gas.variables(); ++v) {
      const bool goes_with_mass = v < variable::energy || v >= gas.first_scalar();
      to[v * stride] = goes_with_mass ? density * from[v] : from[v];
    }
    if (gas.is_isothermal() || (density == 1 && pressure == 1)) return;
    Primitive<double> w = read_primitive(from.address, from.variable_stride, gas);
    w.density *= density;
    w.pressure *= pressure;
    // A pressure that is lost in round-off beside the other energies must not turn negative.
    to[variable::energy * stride] = Floors{.pressure = w.pressure}.min_energy(
        nonthermal_energy<true>(to_conserved(w, gas), w.velocity), gas);
  }

  KOKKOS_FUNCTION void write_column(int block, int face, const Index3& last) const {
    const FaceKind kind = conditions.kind(block, face, last);
    if (kind == FaceKind::inflow) return;
    const bool is_wall = kind == FaceKind::wall;
    const int axis = face / 2;
    const int outward = face % 2 == 0 ? -1 : 1;
    const Stratification factors = stratification(block, face, last, is_wall);
    const BoxIndexer& ghosts = reader.ghosts[block * faces_per_block + face].indexer;
    const std::int64_t stride = ghosts.variable_stride;
    for (int k = 0; k < depth; ++k) {
      double* ghost = ghost_buffer + ghosts.at(0, moved(last, axis, outward * (k + 1)));
      copy(reader.inside(block, moved(last, axis, is_wall ? -outward * k : 0)), factors.density[k],
           factors.pressure[k], ghost, stride);
      for (int v = 0; is_wall && v < gas.first_scalar(); ++v) {
        if (conditions.is_negated(face, v)) ghost[v * stride] *= -1;
      }
      double& normal = ghost[(variable::momentum + axis) * stride];
      if (!is_wall && conditions.forbids_inflow[face]) normal = outward * math::abs(normal);
    }
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const BlockFace own = faces(team.league_rank());
    const int axis = own.face / 2;
    const Index3 extent = conditions.layout.extent(own.face);
    const int count = extent[0] * extent[1] * extent[2];
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), [&](int number) {
      const int layer = own.face % 2 * (reader.layout.cells[axis] - 1);
      write_column(own.block, own.face, moved(cell_in(extent, number), axis, layer));
    });
  }
};

/// Sets the condition of each cell of one face of a block.
void classify_cells(const FaceCondition& condition, const BlockInfo& block, int face,
                    const BoxIndexer& indexer, const Index3& extent, std::vector<FaceKind>& kinds,
                    const BlockMesh& mesh, std::uint64_t seed) {
  const int axis = face / 2;
  for (int number = 0; number < extent[0] * extent[1] * extent[2]; ++number) {
    const Index3 cell = cell_in(extent, number);
    FieldPoint point = block.point(cell, /*time=*/0, seed);
    const auto& edges = mesh.grid().edges[axis];
    *std::array{&point.x, &point.y, &point.z}[axis] = face % 2 == 0 ? edges.front() : edges.back();
    const bool is_within = !condition.where || (*condition.where)(point) != 0;
    kinds[indexer.at(0, cell)] = is_within ? condition.kind : condition.elsewhere;
  }
}

}  // namespace

BoundaryGhosts::BoundaryGhosts(const Options& options, const BlockMesh& mesh)
    : options_(options),
      mesh_(mesh),
      is_needed_(std::ranges::any_of(options.faces, &FaceCondition::needs_own_ghosts)) {
  if (!is_needed_) return;
  fluxes_.layout = FluxRegisterLayout(mesh.layout(/*variables=*/1));
  std::vector<FaceKind> kinds(mesh.block_count() * fluxes_.layout.start.back(), FaceKind::inflow);
  std::vector<BlockFace> faces;
  for (int face = 0; face < faces_per_block; ++face) {
    const FaceCondition& condition = options.faces[face];
    fluxes_.negated[face] = condition.negated;
    fluxes_.forbids_inflow[face] = condition.forbids_inflow;
    for (int block = 0; condition.needs_own_ghosts && block < mesh.block_count(); ++block) {
      if (mesh.blocks()[block].across[face] != NeighbourKind::boundary) continue;
      faces.push_back({block, face});
      classify_cells(condition, mesh.blocks()[block], face, fluxes_.layout.indexer(block, face),
                     fluxes_.layout.extent(face), kinds, mesh, options.seed);
    }
  }
  faces_ = to_device("mhd::boundary_faces", faces);
  kinds_ = to_device("mhd::boundary_kinds", kinds);
  if (!faces.empty()) fluxes_.kinds = kinds_.data();
}

void BoundaryGhosts::write(const FaceGhosts& ghosts, const Array1<double>& cells,
                           const GravityField& gravity) const {
  if (faces_.size() == 0) return;
  std::array<bool, faces_per_block> is_hydrostatic{};
  std::ranges::transform(options_.faces, is_hydrostatic.begin(),
                         &FaceCondition::is_outflow_hydrostatic);
  Kokkos::parallel_for(
      "mhd::boundary_ghosts", teams(static_cast<std::int64_t>(faces_.size()), /*width=*/64),
      WriteBoundaryGhosts{faces_, mesh_.device_blocks().data(), ghosts.reader(cells),
                          ghosts.values().data(), fluxes_, is_hydrostatic, gravity, options_.gas,
                          options_.method.ghost_depth()});
}

}  // namespace quintet::mhd
