#include "physics/mhd/boundary_ghosts.hpp"

#include <algorithm>
#include <vector>

#include "physics/mhd/initial_column.hpp"
#include "physics/mhd/pointwise/floors.hpp"

namespace quintet::mhd {
namespace {

/// The cell of a block that lies beside cell `number` of one of its faces.
constexpr Index3 cell_beside(const FluxRegisterLayout& layout, int face, int number) {
  return moved(cell_in(layout.extent(face), number), face / 2,
               face % 2 * (layout.cells[face / 2] - 1));
}

constexpr int cells_of_face(const FluxRegisterLayout& layout, int face) {
  return layout.cells[0] * layout.cells[1] * layout.cells[2] / layout.cells[face / 2];
}

/// One team fills the columns of ghost cells beyond one face of a block.
struct WriteBoundaryGhosts {
  Array1<BlockFace> faces;
  const BlockInfo* blocks;
  BlockReader reader;
  double* ghost_buffer;
  BoundaryFluxes conditions;
  Array1<GasAtFace> initial;
  GravityField gravity;
  Gas gas;
  int depth;

  [[nodiscard]] KOKKOS_FUNCTION Stratification stratification(const BlockFace& own, int number,
                                                              bool is_wall) const {
    if (!gravity.acts() || (!is_wall && own.first_initial < 0)) return {};
    const int block = own.block;
    const int face = own.face;
    const Index3 last = cell_beside(conditions.layout, face, number);
    const GasAtFace start = is_wall ? GasAtFace{} : initial(own.first_initial + number);
    GasAtFace now;
    const int axis = face / 2;
    const int outward = face % 2 == 0 ? -1 : 1;
    Column temperature{};
    Column fall{};
    for (int k = 0; k < depth; ++k) {
      const Index3 cell = moved(last, axis, -outward * k);
      const BlockReader::CellRef u = reader.inside(block, cell);
      const Primitive<double> w = read_primitive(u.address, u.variable_stride, gas);
      if (k == 0) now = {w.density, w.pressure, u[variable::momentum + axis] / w.density};
      temperature[k] = w.pressure / w.density;
      fall[k] = outward * blocks[block].width[axis] * gravity.at(block, axis, cell);
      if (start.field_slope == 0) continue;
      const double along =
          dot(w.field, w.field) - u[variable::field + axis] * u[variable::field + axis];
      fall[k] -= start.field_slope * 0.5 * along / w.density;
    }
    if (depth < column_depth) {  // a block may then be only two cells deep
      temperature[2] = temperature[1] * temperature[1] / temperature[0];
      fall[2] = 2 * fall[1] - fall[0];
    }
    if (fall[0] == 0 && fall[1] == 0) return {};
    // Gas that enters with a continued temperature steepens the gradient that was continued. Where
    // a scale height is under two cells, that outruns the fading of the disturbance.
    constexpr double max_scale_heights = 0.5;  // in a cell
    if (!is_wall && math::abs(fall[0]) * start.density > max_scale_heights * start.pressure)
      temperature = {temperature[0], temperature[0], temperature[0]};
    Stratification result = HydrostaticColumn(temperature, fall, is_wall).stratification();
    if (!is_wall) fade_disturbance(now, start, fall[0], result);
    return result;
  }

  /// Copies a cell to ghost cell k of a column along `axis`, with the `changes` of that cell.
  KOKKOS_FUNCTION void copy(const BlockReader::CellRef& from, const Stratification& changes, int k,
                            int axis, double* to, std::int64_t stride) const {
    for (int v = 0; v < gas.variables(); ++v) {
      const bool goes_with_mass = v < variable::energy || v >= gas.first_scalar();
      to[v * stride] = goes_with_mass ? changes.density[k] * from[v] : from[v];
    }
    for (int other = 0; gas.magnetic && other < 3; ++other) {
      if (other != axis) to[(variable::field + other) * stride] *= changes.field[k];
    }
    if (changes.field[k] == 1 && changes.density[k] == 1 && changes.pressure[k] == 1 &&
        changes.velocity[k] == 0)
      return;
    to[(variable::momentum + axis) * stride] += to[variable::density] * changes.velocity[k];
    if (gas.is_isothermal()) return;
    const double pressure = read_primitive(from.address, from.variable_stride, gas).pressure;
    const double nonthermal = nonthermal_energy<true>(read_cell(to, stride, gas),
                                                      read_primitive(to, stride, gas).velocity);
    // A pressure that is lost in round-off beside the other energies must not turn negative.
    to[variable::energy * stride] =
        Floors{.pressure = changes.pressure[k] * pressure}.min_energy(nonthermal, gas);
  }

  KOKKOS_FUNCTION void write_column(const BlockFace& own, int number) const {
    const int block = own.block;
    const int face = own.face;
    const Index3 last = cell_beside(conditions.layout, face, number);
    const FaceKind kind = conditions.kind(block, face, last);
    if (kind == FaceKind::inflow) return;
    const bool is_wall = kind == FaceKind::wall;
    const int axis = face / 2;
    const int outward = face % 2 == 0 ? -1 : 1;
    const Stratification changes = stratification(own, number, is_wall);
    const BoxIndexer& ghosts = reader.ghosts[block * faces_per_block + face].indexer;
    const std::int64_t stride = ghosts.variable_stride;
    for (int k = 0; k < depth; ++k) {
      double* ghost = ghost_buffer + ghosts.at(0, moved(last, axis, outward * (k + 1)));
      copy(reader.inside(block, moved(last, axis, is_wall ? -outward * k : 0)), changes, k, axis,
           ghost, stride);
      for (int v = 0; is_wall && v < gas.first_scalar(); ++v) {
        if (conditions.is_negated(face, v)) ghost[v * stride] *= -1;
      }
      double& normal = ghost[(variable::momentum + axis) * stride];
      if (!is_wall && conditions.forbids_inflow[face]) normal = outward * math::abs(normal);
    }
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const BlockFace own = faces(team.league_rank());
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, cells_of_face(conditions.layout, own.face)),
                         [&](int number) { write_column(own, number); });
  }
};

/// The condition at a face of the domain, beside the cell whose centre is `point`.
FaceKind kind_beside(const FaceCondition& condition, const StructuredGrid& grid, int face,
                     FieldPoint point) {
  if (!condition.where) return condition.kind;
  const auto& edges = grid.edges[face / 2];
  *std::array{&point.x, &point.y, &point.z}[face / 2] =
      face % 2 == 0 ? edges.front() : edges.back();
  return (*condition.where)(point) != 0 ? condition.kind : condition.elsewhere;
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
  std::vector<GasAtFace> initial;
  const InitialColumns columns(options);
  for (int face = 0; face < faces_per_block; ++face) {
    const FaceCondition& condition = options.faces[face];
    fluxes_.negated[face] = condition.negated;
    fluxes_.forbids_inflow[face] = condition.forbids_inflow;
    for (int block = 0; condition.needs_own_ghosts && block < mesh.block_count(); ++block) {
      if (mesh.blocks()[block].across[face] != NeighbourKind::boundary) continue;
      faces.push_back({block, face, condition.is_outflow_hydrostatic ? std::ssize(initial) : -1});
      for (int number = 0; number < cells_of_face(fluxes_.layout, face); ++number) {
        const Index3 cell = cell_beside(fluxes_.layout, face, number);
        const FieldPoint point = mesh.blocks()[block].point(cell, /*time=*/0, options.seed);
        kinds[fluxes_.layout.indexer(block, face).at(0, cell)] =
            kind_beside(condition, mesh.grid(), face, point);
        if (condition.is_outflow_hydrostatic)
          initial.push_back(columns.last_cell(face, point, mesh.blocks()[block].width));
      }
    }
  }
  faces_ = to_device("mhd::boundary_faces", faces);
  kinds_ = to_device("mhd::boundary_kinds", kinds);
  initial_ = to_device("mhd::gas_at_faces", initial);
  if (!faces.empty()) fluxes_.kinds = kinds_.data();
}

void BoundaryGhosts::write(const FaceGhosts& ghosts, const Array1<double>& cells,
                           const GravityField& gravity) const {
  if (faces_.size() == 0) return;
  Kokkos::parallel_for(
      "mhd::boundary_ghosts", teams(static_cast<std::int64_t>(faces_.size()), /*width=*/64),
      WriteBoundaryGhosts{faces_, mesh_.device_blocks().data(), ghosts.reader(cells),
                          ghosts.values().data(), fluxes_, initial_, gravity, options_.gas,
                          options_.method.ghost_depth()});
}

}  // namespace quintet::mhd
