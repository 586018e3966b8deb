#include "physics/mhd/step/shock_marks.hpp"

#include "mesh/blocks/block_reduction.hpp"
#include "physics/mhd/pointwise/shocks.hpp"

namespace quintet::mhd {
namespace {

/// Marks one row of a block along x, or on a GPU one cell. `found` is set if any is in a shock.
struct MarkShocks {
  BlockReader reader;
  Gas gas;
  Array1<int> blocks;
  BlockLayout mark_layout;
  double* marks;  ///< null if they are not wanted
  int* found;

  KOKKOS_FUNCTION void mark(int block, const Index3& cell) const {
    int bits = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (!reader.layout.active[axis]) continue;
      const BlockReader::CellRef below = reader.at(block, moved(cell, axis, -1));
      const BlockReader::CellRef above = reader.at(block, moved(cell, axis, 1));
      if (density_jump_margin(below[variable::density], above[variable::density]) < 0 &&
          is_shock(read_primitive(below.address, below.variable_stride, gas),
                   read_primitive(above.address, above.variable_stride, gas), axis)) {
        bits |= 1 << axis;
      }
    }
    if (bits == 0) return;
    if (marks != nullptr) marks[mark_layout.at(block, 0, cell)] = bits;
    if (*found == 0) Kokkos::atomic_fetch_or(found, 1);
  }

  /// Calls mark() for those cells of a row that have a jump in the density across them.
  KOKKOS_FUNCTION void mark_row(int block, const Index3& first) const {
    const int length = reader.layout.cells[0];
    const double* own = reader.inside(block, first).address;
    const auto beside = [&](int axis, int step) {
      return reader.layout.active[axis] ? reader.at(block, moved(first, axis, step)).address : own;
    };
    const std::array<const double*, 4> rows{beside(1, -1), beside(1, 1), beside(2, -1),
                                            beside(2, 1)};
    const Pack before = broadcast(*beside(0, -1));
    const Pack after = broadcast(*beside(0, length));
    Pack below = before;
    for (int lane = 1; lane < pack_width; ++lane)
      below = lanes::indices() == static_cast<double>(lane) ? broadcast(own[lane - 1]) : below;
    for (int i = 0; i < length; i += pack_width) {
      const Pack left = static_cast<double>(length - 1 - i) - lanes::indices();
      if (i > 0) below = load(own + i - 1);
      const Pack margin =
          lanes::min(density_jump_margin(below, left == 0 ? after : load(own + i + 1)),
                     lanes::min(density_jump_margin(load(rows[0] + i), load(rows[1] + i)),
                                density_jump_margin(load(rows[2] + i), load(rows[3] + i))));
      if (!any_negative(left >= 0 ? margin : Pack{})) continue;
      for (int lane = 0; lane < math::min(pack_width, length - i); ++lane) {
        if (lanes::lane(margin, lane) < 0) mark(block, moved(first, 0, i + lane));
      }
    }
  }

  /// A CPU thread takes a plane of a block.
  [[nodiscard]] KOKKOS_FUNCTION int items_per_block() const {
    return gpu_loops ? reader.layout.cell_count() : reader.layout.cells[2];
  }

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const int block = blocks(number / items_per_block());
    const auto item = static_cast<int>(number % items_per_block());
    if constexpr (gpu_loops) {
      mark(block, cell_in(reader.layout.cells, item));
    } else {
      for (int j = 0; j < reader.layout.cells[1]; ++j) mark_row(block, {0, j, item});
    }
  }
};

}  // namespace

bool ShockMarks::search(Flow& flow, const Gas& gas, double time) const {
  const auto found = zeroed_temporary<int>("mhd::has_shock", 1);
  const BlockLayout layout = flow.mesh().layout(1);
  if (ghosts_) fill_array(marks_, 0.0);
  flow.with_ghosts(flow.state(), time, [&](const BlockReader& reader, const Array1<int>& blocks) {
    if (blocks.size() == 0) return;
    const MarkShocks kernel{reader,      gas, blocks, layout, ghosts_ ? marks_.data() : nullptr,
                            found.data()};
    const auto items = static_cast<std::int64_t>(blocks.size()) * kernel.items_per_block();
    Kokkos::parallel_for("mhd::mark_shocks", Range(0, items), kernel);
  });
  return flow.mesh().ranks().any(to_host(found)[0] != 0);
}

BlockReader ShockMarks::update(Flow& flow, const Options& options, double time) {
  const BlockMesh& mesh = flow.mesh();
  if (options.method.riemann == Riemann::hll || mesh.grid().dimensions() < 2) return {};
  if (!search(flow, options.gas, time)) return {};
  if (!ghosts_) {
    make_room(marks_, "mhd::shock_marks", mesh.layout(1).size(mesh.block_count()));
    ghosts_.emplace("mhd::shock_marks", mesh, /*variables=*/1, /*depth=*/1, BoundaryRules{},
                    prolong_constant);
    search(flow, options.gas, time);
  }
  ghosts_->fill(marks_);
  return ghosts_->reader(marks_);
}

}  // namespace quintet::mhd
