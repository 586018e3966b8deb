// One stage of the KBA (Koch, Baker and Alcouffe) sweep on a CPU: a batch of groups and a set of
// `width` directions, in a chunk of cells. The cells are cut into tiles that fit the cache, and
// each tile is swept row by row (row.hpp). Threads take groups and, if there are too few, also the
// tiles of each diagonal wavefront.

#include <algorithm>
#include <array>
#include <vector>

#include "mesh/structured_grid.hpp"
#include "physics/transport/grid/sweep/kba_stage.hpp"
#include "physics/transport/grid/sweep/nodal_row.hpp"
#include "physics/transport/grid/sweep/row_moments.hpp"

namespace quintet::transport {
namespace {

using HostRange = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>;
using RowSweep = void (*)(const CellRow&);

/// The most angular values in one row of a tile. A row is read three times, so it must stay in the
/// first-level cache.
constexpr int row_values = 1024;

/// Sweeps tiles for one group.
class TileSweep {
 public:
  TileSweep(const KbaStage& stage, RowSweep sweep_row, int group)
      : stage_(stage), sweep_row_(sweep_row), group_(group) {}

  void operator()(const IndexBox& tile) const {
    if (!stage_.nodal) return sweep_rows<1, 1>(tile);
    if (stage_.dimensions == 1) sweep_rows<1, 1>(tile);
    if (stage_.dimensions == 2) sweep_rows<2, 1>(tile);
    if (stage_.dimensions == 3) sweep_rows<2, 2>(tile);
  }

 private:
  /// Sweeps the tile in bundles of `lines` x `planes` rows, which make one row of whole cells.
  template <int lines, int planes>
  void sweep_rows(const IndexBox& tile) const {
    constexpr int count = lines * planes;
    alignas(Pack) double psi[count][row_values + pack_width];
    std::array<CellRow, count> rows;
    for (int r = 0; r < count; ++r) {
      rows[r] = constant_part(tile);
      rows[r].psi = psi[r];
    }
    const int i = tile.begin[0];
    const auto in_order = [&](int axis, int n) {
      return stage_.backward(axis) ? tile.end[axis] - 1 - n : tile.begin[axis] + n;
    };
    const auto holds = [&](int index) { return tile.begin[0] <= index && index < tile.end[0]; };
    for (int plane = 0; plane < tile.extent(2); plane += planes) {
      // The first of the face cells at the ends of a plane's rows.
      const auto ends = [&](int n) {
        return stage_.face_cell(0, i, tile.begin[1], in_order(2, plane + n));
      };
      for (int n = 0; n < planes && holds(stage_.first_index(0)); ++n)
        enter(0, ends(n), tile.extent(1));
      for (int line = 0; line < tile.extent(1); line += lines) {
        const auto start = [&](int r) {
          return Index3{i, in_order(1, line + r % lines), in_order(2, plane + r / lines)};
        };
        const bool last = line + 1 == tile.extent(1);
        rows[0].next_row = stage_.width * (stage_.cell(i, in_order(1, last ? 0 : line + 1),
                                                       in_order(2, last ? plane + 1 : plane)) -
                                           stage_.cell(i, start(0)[1], start(0)[2]));
        for (int r = 0; r < count; ++r) begin_row(rows[r], start(r));
        sweep_row_(rows[0]);
        for (int r = 0; r < count; ++r) end_row(rows[r], start(r));
      }
      for (int n = 0; n < planes && holds(stage_.last_index(0)); ++n)
        leave(0, ends(n), tile.extent(1));
    }
  }

  [[nodiscard]] CellRow constant_part(const IndexBox& tile) const {
    CellRow row{.cells = tile.extent(0),
                .width = stage_.width,
                .backward = stage_.backward(0),
                .streaming = &stage_.streaming[0](tile.begin[0]),
                .time_rate = stage_.time_rate,
                .theta = stage_.theta,
                .commit = stage_.commit,
                .fixup = stage_.fixup};
    for (int axis = 0; axis < 3; ++axis) {
      row.cosines[axis] = &stage_.angles.cosines(axis, stage_.first_direction);
    }
    return row;
  }

  [[nodiscard]] RowShape shape_of(const CellRow& row) const {
    return {row.cells, row.width, stage_.flux.extent_int(0),
            static_cast<std::int64_t>(stage_.flux.stride(0))};
  }

  /// Points `row` at its cells and faces, and expands its source moments.
  [[gnu::always_inline]] void begin_row(CellRow& row, const Index3& start) const {
    const auto [i, j, k] = start;
    const std::int64_t cell = stage_.cell(i, j, k);
    row.total = &stage_.total(group_, cell);
    // If all rows are alike the first serves, and stays in the cache.
    row.inverse_speed = &stage_.inverse_speed(group_, stage_.has_uniform_speeds ? 0 : cell);
    row.run_length = &stage_.run_length(row.backward ? 1 : 0, cell);
    if (stage_.has_old_flux) row.angular = &stage_.angular(stage_.angular_row(group_), cell, 0);
    row.faces[0] = face(0, stage_.face_cell(0, i, j, k));
    for (int axis = 1; axis < stage_.dimensions; ++axis) {
      const int first = stage_.face_cell(axis, i, j, k);
      row.streaming_across[axis] = stage_.streaming[axis](start[axis]);
      row.faces[axis] = face(axis, first);
      if (start[axis] == stage_.first_index(axis)) enter(axis, first, row.cells);
    }
    const RowShape shape = shape_of(row);
    const double* const source = &stage_.source(0, group_, cell);
    if (shape.moments == 1) {
      row.isotropic = source;
    } else {
      expand_moments(shape, source, &stage_.angles.harmonics(stage_.table, 0, 0), row.psi);
    }
  }

  /// Adds a solved row to the flux moments.
  [[gnu::always_inline]] void end_row(const CellRow& row, const Index3& start) const {
    const auto [i, j, k] = start;
    add_moments(shape_of(row), row.psi, &stage_.angles.weighted_harmonics(stage_.table, 0, 0),
                &stage_.flux(0, group_, stage_.cell(i, j, k)));
    for (int axis = 1; axis < stage_.dimensions; ++axis) {
      if (start[axis] == stage_.last_index(axis)) {
        leave(axis, stage_.face_cell(axis, i, j, k), row.cells);
      }
    }
  }

  [[nodiscard]] double* face(int axis, int cell) const {
    const StageFace& side = stage_.faces[axis];
    return &side.flux(group_ + side.slot_shift, cell, 0);
  }

  /// Writes the boundary inflow of `count` face cells to the face array, unless it is there
  /// already.
  void enter(int axis, int first, int count) const {
    const StageFace& side = stage_.faces[axis];
    const int width = stage_.width;
    double* const flux = face(axis, first);
    if (side.entry == InflowKind::zero) {
      std::fill_n(flux, count * width, 0.0);
    } else if (side.entry != InflowKind::present) {
      for (int c = 0; c < count; ++c) {
        for (int n = 0; n < width; n += pack_width) {
          store(flux + c * width + n, side.entering(group_, first + c, stage_.first_direction + n));
        }
      }
    }
  }

  /// Counts the outflow of `count` face cells as leakage, or keeps it for the next sweep, if the
  /// boundary calls for either.
  void leave(int axis, int first, int count) const {
    const StageFace& side = stage_.faces[axis];
    const int width = stage_.width;
    const double* const flux = face(axis, first);
    if (side.exit == OutflowKind::leaks) {
      add_moments({.cells = count, .width = width, .moments = 1, .stride = 0}, flux,
                  &stage_.angles.currents(axis, stage_.first_direction),
                  &side.leakage(group_, first));
    } else if (side.exit == OutflowKind::lagged) {
      for (int c = 0; c < count; ++c) {
        for (int n = 0; n < width; n += pack_width) {
          side.lag(group_, first + c, stage_.first_direction + n, load(flux + c * width + n));
        }
      }
    }
  }

  const KbaStage& stage_;
  RowSweep sweep_row_;
  int group_;
};

/// The chunk cut into tiles, which are numbered along each axis in the order of the sweep.
class SweepTiling {
 public:
  /// Makes at least `least` tiles along each of the last two axes, if there are cells enough.
  SweepTiling(const KbaStage& stage, int least)
      : stage_(stage),
        chunk_{{stage.chunk_begin, 0, 0}, {stage.chunk_end, stage.cells[1], stage.cells[2]}},
        size_{row_values / stage.width / pack_width * pack_width, 32, chunk_.extent(2)} {
    for (int axis = std::max(0, stage.dimensions - 2); axis < stage.dimensions; ++axis) {
      const int share = std::max(1, chunk_.extent(axis) / least);
      size_[axis] = std::min(size_[axis], axis == 0 ? padded(share) : share);
      if (stage.nodal) size_[axis] += size_[axis] % 2;  // tiles hold whole cells
    }
    for (int axis = 0; axis < 3; ++axis) {
      tiles_.end[axis] = (chunk_.extent(axis) + size_[axis] - 1) / size_[axis];
    }
  }

  [[nodiscard]] const IndexBox& tiles() const { return tiles_; }

  [[nodiscard]] IndexBox cells(const Index3& tile) const {
    IndexBox box;
    for (int axis = 0; axis < 3; ++axis) {
      const int n = stage_.backward(axis) ? tiles_.end[axis] - 1 - tile[axis] : tile[axis];
      box.begin[axis] = chunk_.begin[axis] + n * size_[axis];
      box.end[axis] = std::min(box.begin[axis] + size_[axis], chunk_.end[axis]);
    }
    return box;
  }

 private:
  const KbaStage& stage_;
  IndexBox chunk_;
  /// The cells of a tile: at most a row that fits row_values, by 32 rows, by all the planes.
  Index3 size_;
  IndexBox tiles_;
};

void share_groups(const KbaStage& stage, RowSweep sweep_row) {
  const SweepTiling tiling(stage, /*least=*/1);
  Kokkos::parallel_for("transport::sweep_groups", HostRange(0, stage.groups), [&](int n) {
    const TileSweep sweep(stage, sweep_row, stage.first_group + n);
    for (std::int64_t tile = 0; tile < tiling.tiles().size(); ++tile) {
      sweep(tiling.cells(tiling.tiles().cell(tile)));
    }
  });
}

/// With fewer groups than threads, the threads also share the tiles on each diagonal, which do not
/// depend on each other.
void share_tiles(const KbaStage& stage, RowSweep sweep_row, int threads) {
  // The longest diagonals then have about three tiles for each thread, over all the groups.
  const SweepTiling tiling(stage, 3 * threads / stage.groups);
  const Index3& counts = tiling.tiles().end;
  std::vector<std::vector<IndexBox>> diagonals(counts[0] + counts[1] + counts[2] - 2);
  for (std::int64_t n = 0; n < tiling.tiles().size(); ++n) {
    const Index3 tile = tiling.tiles().cell(n);
    diagonals[tile[0] + tile[1] + tile[2]].push_back(tiling.cells(tile));
  }
  for (const std::vector<IndexBox>& diagonal : diagonals) {
    const auto count = static_cast<int>(diagonal.size());
    Kokkos::parallel_for("transport::sweep_tiles", HostRange(0, stage.groups * count), [&](int n) {
      TileSweep(stage, sweep_row, stage.first_group + n / count)(diagonal[n % count]);
    });
  }
}

}  // namespace

void sweep_tiles(const KbaStage& stage) {
  RowSweep row = nullptr;
  stage.dispatch([&](auto dimensions, auto has_old_flux, auto fixup) {
    row = stage.nodal ? sweep_nodal_row<dimensions()>
                      : sweep_row<dimensions(), has_old_flux(), fixup()>;
  });
  const int threads = Kokkos::DefaultHostExecutionSpace().concurrency();
  if (stage.groups >= threads || stage.dimensions == 1) {
    share_groups(stage, row);
  } else {
    share_tiles(stage, row, threads);
  }
}

}  // namespace quintet::transport
