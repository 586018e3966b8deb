// The Runge-Kutta stage on a CPU (docs/mhd-methods.md, eq. 9). A thread takes a tile of a block
// plane by plane along z, and a plane in batches of rows. The primitive variables of the last few
// planes are kept in a ring buffer. The edge states and fluxes that the next row or plane needs are
// carried over to it, so that each is computed once. SIMD packs lie along x in the sweeps along all
// three axes.

#include <algorithm>
#include <cassert>
#include <utility>
#include <vector>

#include "core/flush_to_zero.hpp"
#include "core/temporary.hpp"
#include "physics/mhd/step/batch_update.hpp"
#include "physics/mhd/step/drivers.hpp"
#include "physics/mhd/step/pencil_loops.hpp"
#include "physics/mhd/step/tiling.hpp"

namespace quintet::mhd {
namespace {

/// The shape of a thread's work space. Lengths are in doubles.
struct WorkspaceSizes {
  WorkspaceSizes(const Stage& stage, const PencilTiling& tiling)
      : depth(stage.method.ghost_depth()),
        margin(padded(depth)),
        ghost_rows(stage.input.layout.active[1] ? depth : 0),
        row(tiling.max_extent(0) + 2 * margin),
        variable(row * (tiling.max_extent(1) + 2 * ghost_rows) | 8),
        plane(variable * stage.gas.variables()),
        ring(stage.input.layout.active[2] ? 2 * stage.method.stencil_radius() + 1 : 1),
        batch_rows(batch_cells / tiling.max_extent(0)),
        batches((tiling.max_extent(1) + batch_rows - 1) / batch_rows),
        buffer(buffer_stride * stage.gas.variables()) {}

  static constexpr int fixed_buffers = 7;  ///< CpuTile's, from `lower_` to `z_flux_`
  [[nodiscard]] std::int64_t total() const {
    return ring * plane + 2 * margin + (fixed_buffers + 2 * batches) * buffer;
  }

  int depth;   ///< the layers of ghost cells
  int margin;  ///< the room for ghost cells at each end of a row
  int ghost_rows;
  int row;
  int variable;  ///< the stride between variables; or-ing with 8 avoids cache-set conflicts
  int plane;
  int ring;        ///< the number of planes in the ring buffer
  int batch_rows;  ///< the rows that go through the loops together
  int batches;     ///< in a plane; each carries two buffers to the next plane
  int buffer;      ///< the length of one buffer of edge states or fluxes
};

/// Advances one tile through a stage, in the work space of one thread.
class CpuTile {
 public:
  CpuTile(const Stage& stage, const PencilLoops& loops, const WorkspaceSizes& sizes, double* space,
          int block, const IndexBox& box)
      : stage_(stage),
        layout_(stage.input.layout),
        loops_(loops),
        sizes_(sizes),
        block_(block),
        box_(box),
        width_(box.extent(0)),
        padded_width_(padded(width_)),
        update_(stage, block, width_),
        ring_(space) {
    space += sizes.ring * sizes.plane + 2 * sizes.margin;
    const auto take = [&] { return std::exchange(space, space + sizes.buffer); };
    for (double** buffer : {&lower_, &upper_, &y_upper_, &z_upper_, &x_flux_, &y_flux_, &z_flux_}) {
      *buffer = take();
    }
    for (int batch = 0; batch < sizes.batches; ++batch) carried_.push_back({take(), take()});
  }

  void advance() {
    const int first = box_.begin[2];
    if (!layout_.active[2]) {
      load_plane(first);
      for_batches([&](int /*batch*/, int j, int rows) { finish_rows(j, rows, first, {}); });
      return;
    }
    const int stencil_radius = stage_.method.stencil_radius();
    for (int k = first - 1 - stencil_radius; k < first - 1 + stencil_radius; ++k) load_plane(k);
    // Reconstructing plane k gives the flux through its low face, which completes plane k - 1.
    for (int k = first - 1; k <= box_.end[2]; ++k) {
      load_plane(k + stencil_radius);
      for_batches([&](int batch, int j, int rows) {
        Carried& carried = carried_[batch];
        reconstruct(2, {0, j, k}, rows, width_, padded_width_, lower_, z_upper_);
        if (k >= first) solve(2, {0, j, k}, rows, padded_width_, carried.upper, lower_, z_flux_);
        if (k > first) finish_rows(j, rows, k - 1, {carried.flux, z_flux_, padded_width_, 2});
        std::swap(carried.upper, z_upper_);
        std::swap(carried.flux, z_flux_);
      });
    }
  }

 private:
  /// What a batch keeps from the plane below: that plane's upper edge states, and the fluxes
  /// through its low faces.
  struct Carried {
    double* upper;
    double* flux;
  };

  template <class Visit>
  void for_batches(const Visit& visit) const {
    for (int batch = 0, j = 0; j < box_.extent(1); ++batch, j += sizes_.batch_rows) {
      visit(batch, j, std::min(sizes_.batch_rows, box_.extent(1) - j));
    }
  }

  /// The address of a cell's primitive variables in the ring buffer. x and y count from the corner
  /// of the tile.
  [[nodiscard]] double* primitive(const Index3& cell) const {
    // Adding 2 * ring keeps the index of a ghost plane from being negative.
    const int slot = (cell[2] + 2 * sizes_.ring) % sizes_.ring;
    return ring_ + (slot * sizes_.plane + (cell[1] + sizes_.ghost_rows) * sizes_.row +
                    sizes_.margin + cell[0]);
  }

  void load_plane(int k) {
    const auto load_rows = [&](int i, int j, int width, int rows) {
      loops_.convert(stage_.input.at(block_, {box_.begin[0] + i, box_.begin[1] + j, k}), rows,
                     width, primitive({i, j, k}), sizes_.variable, sizes_.row, stage_.gas);
    };
    const int rows = box_.extent(1);
    load_rows(0, 0, width_, rows);
    if (k < box_.begin[2] || k >= box_.end[2]) return;
    if (layout_.active[0]) {
      load_rows(-sizes_.margin, 0, sizes_.margin, rows);
      load_rows(width_, 0, sizes_.margin, rows);
    }
    if (layout_.active[1]) {
      load_rows(0, -sizes_.depth, width_, sizes_.depth);
      load_rows(0, rows, width_, sizes_.depth);
    }
  }

  void reconstruct(int axis, const Index3& first, int rows, int width, int edge_stride,
                   double* lower, double* upper) const {
    Pencils pencils{{}, sizes_.variable, sizes_.row, rows, width, edge_stride, axis};
    const int stencil_radius = stage_.method.stencil_radius();
    for (int i = 0; i < 5; ++i) {
      pencils.cells[i] =
          primitive(moved(first, axis, std::clamp(i - 2, -stencil_radius, stencil_radius)));
    }
    loops_.reconstruct(pencils, stage_.method, stage_.gas, lower, upper);
    if (stage_.gas.scalars > 0)
      limit_scalars(pencils, stage_.gas, stage_.scalar_limits, update_.dt_over_width(axis), lower,
                    upper);
  }

  /// Solves the low faces along `axis` of `rows` rows of cells from `first` on. The rows lie
  /// `stride` apart in the buffers. Along x they have one more face than cells.
  void solve(int axis, const Index3& first, int rows, int stride, double* left, double* right,
             double* flux) const {
    const int count = rows * stride - (axis == 0 ? 1 : 0);
    const Index3 cell{box_.begin[0], box_.begin[1] + first[1], first[2]};
    if (stage_.balance.acts()) match_edges(axis, cell, rows, stride, left, right);
    loops_.solve(left, right, count, stage_.gas, stage_.cleaning_speed, flux);
    if (stage_.shocks.cells == nullptr) return;
    const ShockFaces faces{stage_.shocks, block_, cell, rows, width_, stride, axis};
    solve_in_shocks(faces, left, right, stage_.gas, stage_.cleaning_speed, flux);
  }

  /// BalanceTerms::match() for the faces of solve(), where `first` counts from the block's corner.
  void match_edges(int axis, const Index3& first, int rows, int stride, double* left,
                   double* right) const {
    const int faces = width_ + (axis == 0 ? 1 : 0);
    for (int row = 0; row < rows; ++row) {
      for (int i = 0; i < faces; i += pack_width) {
        const Pack stored = stage_.balance.at<Pack>(block_, BalanceTerms::mismatch + axis,
                                                    {first[0] + i, first[1] + row, first[2]});
        const Pack share = lanes::indices() < static_cast<double>(faces - i) ? stored : Pack{};
        for (const int v : {variable::density, variable::energy}) {
          const int at = v * buffer_stride + row * stride + i;
          store(left + at, load(left + at) * (1.0 - share));
          store(right + at, load(right + at) * (1.0 + share));
        }
      }
    }
  }

  /// The fluxes along x. The rows lie end to end, each with a ghost cell at both ends, so the face
  /// between two rows is solved but not used.
  BatchFluxes sweep_x(int j, int rows, int k) {
    const int length = width_ + 2;
    reconstruct(0, {-1, j, k}, rows, length, length, lower_, upper_);
    solve(0, {0, j, k}, rows, length, upper_, lower_ + 1, x_flux_);
    return {x_flux_, x_flux_ + 1, length, 0};
  }

  /// The fluxes along y. Row r of the edge states belongs to the cells j + r - 1, and row r of the
  /// fluxes to the low faces of the cells j + r.
  BatchFluxes sweep_y(int j, int rows, int k) {
    const std::int64_t row = padded_width_;
    if (j > 0) {
      copy_row(y_upper_ + (sizes_.batch_rows + 1) * row, y_upper_ + row);
      copy_row(y_flux_ + sizes_.batch_rows * row, y_flux_);
    }
    // After the first batch, the fluxes through the lowest faces and the upper edge states of the
    // first row of cells are known: they have just been copied from the batch before.
    const int known = j > 0 ? 1 : 0;
    reconstruct(1, {0, j + 2 * known - 1, k}, rows + 2 - 2 * known, width_, padded_width_, lower_,
                y_upper_ + 2 * row * known);
    solve(1, {0, j + known, k}, rows + 1 - known, padded_width_, y_upper_ + known * row,
          lower_ + (1 - known) * row, y_flux_ + known * row);
    return {y_flux_, y_flux_ + row, padded_width_, 1};
  }

  void copy_row(const double* from, double* to) const {
    const int variables = layout_.variables;
    for (int i = 0; i < padded_width_; i += pack_width) {
      for (int at = i; at < variables * buffer_stride; at += buffer_stride) {
        store(to + at, load(from + at));
      }
    }
  }

  /// Computes the x and y fluxes of `rows` rows from row j of plane k, and advances their cells.
  void finish_rows(int j, int rows, int k, const BatchFluxes& along_z) {
    std::array<BatchFluxes, 3> fluxes;
    int count = 0;
    if (layout_.active[0]) fluxes[count++] = sweep_x(j, rows, k);
    if (layout_.active[1]) fluxes[count++] = sweep_y(j, rows, k);
    if (layout_.active[2]) fluxes[count++] = along_z;
    const IndexBox cells{{box_.begin[0], box_.begin[1] + j, k},
                         {box_.end[0], box_.begin[1] + j + rows, k + 1}};
    update_.apply(cells, fluxes, count);
  }

  const Stage& stage_;
  const BlockLayout& layout_;
  const PencilLoops& loops_;
  const WorkspaceSizes& sizes_;
  int block_;
  IndexBox box_;
  int width_;
  int padded_width_;
  BatchUpdate update_;

  double* ring_;
  double* lower_ = nullptr;
  double* upper_ = nullptr;
  double* y_upper_ = nullptr;
  double* z_upper_ = nullptr;
  double* x_flux_ = nullptr;
  double* y_flux_ = nullptr;
  double* z_flux_ = nullptr;
  std::vector<Carried> carried_;
};

}  // namespace

void advance_in_pencils(const Stage& stage, const Array1<int>& blocks) {
  assert(stage.input.layout.variables == stage.gas.variables());
  using Host = Kokkos::DefaultHostExecutionSpace;
  const auto count = static_cast<int>(blocks.size());
  if (count == 0) return;
  const Kokkos::Experimental::UniqueToken<Host> threads;
  const PencilTiling tiling(stage.input.layout, count, threads.size());
  const WorkspaceSizes sizes(stage, tiling);
  const PencilLoops loops(stage.method, stage.gas);
  // Each thread's space is rounded up to a multiple of 16 doubles, or 128 bytes.
  const std::int64_t per_thread = (sizes.total() + 15) / 16 * 16;
  const auto scratch = temporary<double>("mhd::pencils", per_thread * threads.size());

  const int* listed = blocks.data();
  double* space = scratch.data();
  const Kokkos::RangePolicy<Host, Kokkos::Schedule<Kokkos::Dynamic>> tiles(
      0, std::int64_t{count} * tiling.count(), Kokkos::ChunkSize(1));
  Kokkos::parallel_for("mhd::pencils", tiles, [&](std::int64_t number) {
    [[maybe_unused]] const FlushToZero flush;
    const int thread = threads.acquire();
    CpuTile(stage, loops, sizes, space + thread * per_thread, listed[number / tiling.count()],
            tiling.tile(static_cast<int>(number % tiling.count())))
        .advance();
    threads.release(thread);
  });
}

}  // namespace quintet::mhd
