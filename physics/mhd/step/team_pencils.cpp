// The Runge-Kutta stage on a GPU (docs/mhd-methods.md, eq. 9). There is one kernel for each axis.
// In it a team takes a few neighbouring pencils (lines of cells) along that axis through scratch
// memory: to primitive variables, to edge states, to fluxes, and to their difference. So each cell
// is converted and reconstructed once for each axis, and no flux reaches main memory. `next` holds
// the partial sum of dt div F until the last axis completes the cell.

#include "core/warp.hpp"

#include <cassert>
#include "physics/mhd/step/drivers.hpp"
#include "physics/mhd/step/gravity_work.hpp"

namespace quintet::mhd {
namespace {

constexpr int max_threads = 160;
using PencilTeams = BoundedTeams<max_threads, /*resident=*/4>;

/// How the blocks are cut into tiles for one axis. In scratch memory the pencils of a tile are
/// interleaved, so a cell's neighbours along the axis lie `pencils` values from it.
struct PencilTiles {
  int axis;
  int depth;          ///< the ghost cells at each end of a pencil
  int block_pencils;  ///< the pencils in a block
  int length = 0;     ///< the most cells in a pencil of a tile
  int segments = 0;   ///< the tiles along the axis
  int shift = 0;      ///< log2 of `pencils`
  int pencils = 1;    ///< the pencils in a tile
  int bundles = 0;    ///< the tiles across the axis

  PencilTiles(const Stage& stage, int along)
      : axis(along),
        depth(stage.method.ghost_depth()),
        block_pencils(stage.input.layout.cell_count() / stage.input.layout.cells[along]) {
    // A team's scratch memory, in doubles (about 45 KiB). It holds three arrays: the primitive
    // variables, and the lower and the upper edge states.
    constexpr int max_scratch_values = 5800;
    // A memory transaction reads 64 bytes along x, so a sweep along y or z needs eight pencils side
    // by side to use it all.
    const int side_by_side = std::min(block_pencils, axis == 0 ? 4 : 8);
    const int max_cells = max_scratch_values / (3 * stage.gas.variables());
    // A pencil takes a thread for each cell, and one for the first ghost cell at each end.
    const int longest = std::min(max_threads / side_by_side - 2, max_cells - 2 * depth);
    const int cells = stage.input.layout.cells[axis];
    segments = (cells + longest - 1) / longest;
    length = (cells + segments - 1) / segments;
    // Double the pencils in a tile while the threads and the scratch memory allow it.
    while (pencils < block_pencils && 2 * pencils * (length + 2) <= max_threads &&
           2 * values() <= max_cells) {
      pencils = 1 << ++shift;
    }
    bundles = (block_pencils + pencils - 1) / pencils;
  }

  /// The scratch values that one variable takes, with the ghost cells.
  [[nodiscard]] constexpr int values() const { return pencils * (length + 2 * depth); }
};

/// The tile that one team advances. A cell's `place` is its index within one variable of the
/// scratch arrays.
template <bool magnetic>
class TeamTile {
 public:
  static constexpr int count = fluid_variables(magnetic);

  KOKKOS_FORCEINLINE_FUNCTION TeamTile(const Stage& stage, const PencilTiles& tiles,
                                       const Team& team, const int* blocks)
      : stage_(stage),
        tiles_(tiles),
        stride_(tiles.values()),
        primitives_(scratch_values<double>(team, 3 * stage.input.layout.variables * stride_)),
        lower_(primitives_ + stage.input.layout.variables * stride_),
        upper_(lower_ + stage.input.layout.variables * stride_) {
    const auto [bundle, segment, listed] =
        cell_in({tiles.bundles, tiles.segments, 0}, team.league_rank());
    block_ = blocks[listed];
    first_pencil_ = bundle * tiles.pencils;
    first_cell_ = segment * tiles.length;
    length_ = math::min(tiles.length, cells_along() - first_cell_);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int block() const { return block_; }

  /// Visits the places of the tile's cells, with `below` and `above` ghost cells.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_places(const Team& team, int below, int above,
                                              const Visit& visit) const {
    const int first = (tiles_.depth - below) * tiles_.pencils;
    const int end = (tiles_.depth + length_ + above) * tiles_.pencils;
    for (int place = first + team.team_rank(); place < end; place += team.team_size()) visit(place);
  }

  KOKKOS_FORCEINLINE_FUNCTION void convert(int place) const {
    const BlockReader::CellRef from = source(place);
    const auto u = read_state<magnetic, Conserved>(from.address, from.variable_stride);
    write_state<magnetic>(primitives_ + place, stride_, to_primitive<magnetic>(u, stage_.gas));
    for (int v = count; v < stage_.input.layout.variables; ++v)
      primitives_[v * stride_ + place] = from[v] * (1.0 / u.density);
  }

  /// Prefetches the values that update() will read from main memory.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int place, bool is_last) const {
    const BlockLayout& layout = stage_.input.layout;
    std::int64_t at = layout.at(block_, 0, cell_at(place));
    QUINTET_UNROLL_ON_GPU
    for (int v = 0; v < count; ++v, at += layout.variable_stride) {
      prefetch_on_gpu(stage_.next + at);
      if (is_last) prefetch_on_gpu(stage_.start + at);
    }
  }

  /// Writes the edge states of a cell, in the frame of its faces.
  template <class Scheme>
  KOKKOS_FORCEINLINE_FUNCTION void reconstruct(int place) const {
    const int near = tiles_.pencils;
    // A stencil of radius 1 has depth 2, so its far cells repeat the near ones.
    const int far = near * (tiles_.depth - 1);
    const auto stencil = [&](int v) {
      const double* q = primitives_ + from_face_frame(v, tiles_.axis, magnetic) * stride_ + place;
      return Stencil<double>{q[-far], q[-near], *q, q[near], q[far]};
    };
    const auto edges = [&](int v) {
      return EdgeStates<double>{lower_[v * stride_ + place], upper_[v * stride_ + place]};
    };
    const auto keep = [&](int v, const EdgeStates<double>& both) {
      lower_[v * stride_ + place] = both.lower;
      upper_[v * stride_ + place] = both.upper;
    };
    // Three variables at a time give the arithmetic units independent work.
    QUINTET_UNROLL_ON_GPU
    for (int first = 0; first < count; first += 3) {
      std::array<EdgeStates<double>, 3> some{};
      QUINTET_UNROLL_ON_GPU
      for (int i = 0; i < 3 && first + i < count; ++i) some[i] = Scheme::edges(stencil(first + i));
      QUINTET_UNROLL_ON_GPU
      for (int i = 0; i < 3 && first + i < count; ++i) keep(first + i, some[i]);
    }
    const int variables = stage_.input.layout.variables;
    for (int v = count; v < variables; ++v) keep(v, Scheme::edges(stencil(v)));
    if (!stage_.method.needs_flattening_pass()) return;
    const auto flattening =
        find_flattening<magnetic, double>(stencil, edges, stage_.method.flattening);
    if (!any_negative(math::min(flattening.shock, flattening.undershoot))) return;
    const double coefficient = flattening.coefficient(total_pressures<magnetic>(stencil));
    for (int v = 0; v < variables; ++v) keep(v, flattened(edges(v), stencil(v), coefficient));
  }

  KOKKOS_FORCEINLINE_FUNCTION void limit_scalars(int place, const Stage::Factors& factors) const {
    if (stage_.gas.scalars == 0) return;
    const auto reach = scalar_reach<double>(primitives_ + variable::momentum * stride_ + place,
                                            stride_, factors.dt_over_width[tiles_.axis]);
    const int first = count * stride_ + place;
    for (int side = 0; side < 2; ++side) {
      ScalarLimiter<double>{stage_.scalar_limits,
                            primitives_ + first,
                            stride_,
                            (side == 0 ? lower_ : upper_) + first,
                            stride_,
                            reach}
          .apply();
    }
  }

  /// Whether a cell's high face takes the HLL flux.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool takes_hll(int place) const {
    return stage_.shocks.cells != nullptr &&
           stage_.takes_hll(block_, cell_at(place + tiles_.pencils), tiles_.axis);
  }

  /// Solves the Riemann problem at a cell's high face, and replaces its upper edge states by the
  /// flux, in the frame of the mesh.
  template <class Solver>
  KOKKOS_FORCEINLINE_FUNCTION void solve(int place) const {
    double* left = upper_ + place;
    const double* right = lower_ + place + tiles_.pencils;
    std::array<double, count> flux{};
    auto l = read_state<magnetic, Primitive>(left, stride_);
    auto r = read_state<magnetic, Primitive>(right, stride_);
    if (stage_.balance.acts())
      stage_.balance.match(block_, cell_at(place + tiles_.pencils), tiles_.axis, l, r);
    write_state<magnetic>(flux.data(), 1,
                          solve_riemann<Solver>(l, r, stage_.gas, stage_.cleaning_speed));
    QUINTET_UNROLL_ON_GPU
    for (int v = 0; v < count; ++v)
      left[from_face_frame(v, tiles_.axis, magnetic) * stride_] = flux[v];
    for (int v = count; v < stage_.input.layout.variables; ++v) {
      left[v * stride_] =
          scalar_flux(flux[variable::density], left[v * stride_], right[v * stride_]);
    }
  }

  /// Adds this axis to the cell's dt div F, and after the last axis advances the cell.
  KOKKOS_FORCEINLINE_FUNCTION void update(int place, const Stage::Factors& factors, bool is_first,
                                          bool is_last) const {
    if (pencil_of(place) >= tiles_.block_pencils) return;
    const BlockLayout& layout = stage_.input.layout;
    const Index3 cell = cell_at(place);
    const std::int64_t first = layout.at(block_, 0, cell);
    const double ratio = factors.dt_over_width[tiles_.axis];
    if (stage_.boundaries.kinds != nullptr) close(place, cell);
    const auto next_value = [&](int v) {
      const std::int64_t at = first + v * layout.variable_stride;
      const double* high = upper_ + v * stride_ + place;
      double outflow = ratio * (*high - high[-tiles_.pencils]);
      if (v == variable::energy && stage_.gravity.acts()) {
        outflow =
            energy_outflow(stage_, block_, cell, tiles_.axis, ratio,
                           primitives_[variable::energy * stride_ + place], [&](int face, int of) {
                             return upper_[of * stride_ + place + (face % 2 - 1) * tiles_.pencils];
                           });
      }
      if (!is_first) outflow += stage_.next[at];
      return is_last ? runge_kutta_update(stage_.start[at], stage_.input.cells[at], outflow,
                                          stage_.weight, factors.for_variable(v, stage_.gas))
                     : outflow;
    };
    // All the loads come before any store, so that they are in flight together.
    std::array<double, count> values{};
    QUINTET_UNROLL_ON_GPU
    for (int v = 0; v < count; ++v) values[v] = next_value(v);
    const auto u = read_state<magnetic, Conserved>(values.data(), 1);
    write_state<magnetic>(stage_.next + first, layout.variable_stride, u);
    for (int v = count; v < layout.variables; ++v)
      stage_.next[first + v * layout.variable_stride] = next_value(v);
    if (stage_.recorded != nullptr) record(place, cell);
    if (!is_last) return;
    if (stage_.gravity.acts()) stage_.add_gravity<double>(block_, cell);
    const Primitive<double> updated_primitives = stage_.gravity.acts()
                                                     ? stage_.updated_primitives(block_, cell)
                                                     : to_primitive<magnetic>(u, stage_.gas);
    if (stage_.floors.margin_above(updated_primitives) < 0 ||
        stage_.scalar_margin<double>(block_, cell) < 0)
      stage_.flag_troubled(block_);
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int cells_along() const {
    const Index3& cells = stage_.input.layout.cells;
    return tiles_.axis == 0 ? cells[0] : (tiles_.axis == 1 ? cells[1] : cells[2]);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int pencil_of(int place) const {
    return first_pencil_ + (place & (tiles_.pencils - 1));
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int index_along(int place) const {
    return first_cell_ + (place >> tiles_.shift) - tiles_.depth;
  }

  /// The indices of a cell in its block. Pencils past the block's last one repeat that one.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index3 cell_at(int place) const {
    const Index3& cells = stage_.input.layout.cells;
    const int pencil = math::min(pencil_of(place), tiles_.block_pencils - 1);
    const int width = tiles_.axis == 0 ? cells[1] : cells[0];
    const int slow = pencil / width;
    const int fast = pencil - slow * width;
    const int i = index_along(place);
    if (tiles_.axis == 0) return {i, fast, slow};
    return tiles_.axis == 1 ? Index3{fast, i, slow} : Index3{fast, slow, i};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION BlockReader::CellRef source(int place) const {
    const int i = index_along(place);
    if (i >= 0 && i < cells_along()) return stage_.input.inside(block_, cell_at(place));
    return stage_.input.across(block_, 2 * tiles_.axis + (i < 0 ? 0 : 1), cell_at(place));
  }

  /// Corrects a cell's fluxes through the faces of the domain, which no other cell reads.
  KOKKOS_FORCEINLINE_FUNCTION void close(int place, const Index3& cell) const {
    for (int side = 0; side < 2; ++side) {
      const int face = 2 * tiles_.axis + side;
      if (index_along(place) != side * (cells_along() - 1)) continue;
      if (!stage_.boundaries.acts_on(stage_.blocks[block_], face)) continue;
      double* flux = upper_ + place - (1 - side) * tiles_.pencils;
      stage_.boundaries.close(stage_.input, stage_.gas, block_, face, cell,
                              [&](int v) -> double& { return flux[v * stride_]; });
    }
  }

  /// Stores the fluxes through the block's coarse-fine faces in the flux registers.
  KOKKOS_FORCEINLINE_FUNCTION void record(int place, const Index3& cell) const {
    for (int side = 0; side < 2; ++side) {
      const int face = 2 * tiles_.axis + side;
      if (index_along(place) != side * (cells_along() - 1)) continue;
      if (!stage_.blocks[block_].is_coarse_fine_face(face)) continue;
      const BoxIndexer indexer = stage_.faces.indexer(block_, face);
      const double* flux = upper_ + place - (1 - side) * tiles_.pencils;
      for (int v = 0; v < stage_.input.layout.variables; ++v)
        stage_.recorded[indexer.at(v, cell)] = flux[v * stride_];
    }
  }

  const Stage& stage_;
  const PencilTiles& tiles_;
  int stride_;  ///< the stride between variables in the scratch arrays
  double* primitives_;
  double* lower_;
  double* upper_;
  int block_ = 0;
  int first_pencil_ = 0;
  int first_cell_ = 0;
  int length_ = 0;
};

/// Adds dt (F(i + 1/2) - F(i - 1/2)) / dx along one axis.
template <bool magnetic>
struct SweepAxis {
  Stage stage;
  PencilTiles tiles;
  const int* blocks;
  bool is_first;
  bool is_last;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto* factors = scratch_values<Stage::Factors>(team, 1);
    const TeamTile<magnetic> tile(stage, tiles, team, blocks);
    if (team.team_rank() == team.team_size() - 1) *factors = stage.factors(tile.block());
    tile.for_places(team, tiles.depth, tiles.depth, [&](int place) { tile.convert(place); });
    if (!is_first) tile.for_places(team, 0, 0, [&](int place) { tile.prefetch(place, is_last); });
    team.team_barrier();
    with_reconstruction(stage.method, [&](auto scheme) {
      tile.for_places(team, 1, 1, [&](int place) {
        tile.template reconstruct<decltype(scheme)>(place);
        tile.limit_scalars(place, *factors);
      });
    });
    team.team_barrier();
    tile.for_places(team, 1, 0, [&](int place) {
      with_riemann<magnetic>(stage.method.at_face(tile.takes_hll(place)), stage.gas,
                             [&](auto solver) { tile.template solve<decltype(solver)>(place); });
    });
    team.team_barrier();
    tile.for_places(team, 0, 0,
                    [&](int place) { tile.update(place, *factors, is_first, is_last); });
  }
};

template <bool magnetic>
void sweep_axes(const Stage& stage, const Array1<int>& blocks) {
  constexpr std::array labels{"mhd::sweep_x", "mhd::sweep_y", "mhd::sweep_z"};
  const std::array<bool, 3>& active = stage.input.layout.active;
  for (int axis = 0; axis < 3; ++axis) {
    if (!active[axis]) continue;
    const PencilTiles tiles(stage, axis);
    const auto league = static_cast<std::int64_t>(blocks.size()) * tiles.segments * tiles.bundles;
    auto policy = teams<PencilTeams>(league, tiles.pencils * (tiles.length + 2));
    policy.set_scratch_size(
        0, Kokkos::PerTeam(scratch_size<Stage::Factors>(1) +
                           scratch_size<double>(3 * stage.gas.variables() * tiles.values())));
    const bool is_first = std::count(active.begin(), active.begin() + axis, true) == 0;
    const bool is_last = std::count(active.begin() + axis, active.end(), true) == 1;
    Kokkos::parallel_for(labels[axis], policy,
                         SweepAxis<magnetic>{stage, tiles, blocks.data(), is_first, is_last});
  }
}

}  // namespace

void advance_in_teams(const Stage& stage, const Array1<int>& blocks) {
  assert(stage.input.layout.variables == stage.gas.variables());
  if (blocks.size() == 0) return;
  (stage.gas.magnetic ? sweep_axes<true> : sweep_axes<false>)(stage, blocks);
}

}  // namespace quintet::mhd
