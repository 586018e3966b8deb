#include "physics/mhd/run/recut.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "mesh/blocks/remap.hpp"

namespace quintet::mhd {
namespace {

/// The node on `level` that holds `key`, or `key` itself if it is no finer.
BlockKey ancestor_on(int level, BlockKey key) {
  while (key.level > level) key = key.parent();
  return key;
}

/// The nodes to split for the part of `tree` up to `level`.
std::vector<BlockKey> splits_up_to(int level, const BlockTree& tree) {
  std::vector<BlockKey> split;
  for (const BlockKey& leaf : tree.leaves()) {
    if (const BlockKey node = ancestor_on(level, leaf); node.level > 0)
      split.push_back(node.parent());
  }
  return split;
}

/// The cells of a saved leaf, in the global indices of its level.
IndexBox saved_cells(const SavedBlocks& saved, int leaf) {
  IndexBox box;
  for (int axis = 0; axis < 3; ++axis) {
    box.begin[axis] = saved.tree[leaf].place[axis] * saved.cells[axis];
    box.end[axis] = box.begin[axis] + saved.cells[axis];
  }
  return box;
}

/// The places of the blocks of `block` cells, `coarser` levels down, that overlap a box of cells.
IndexBox overlapped_places(const IndexBox& cells, int coarser, const Index3& block) {
  IndexBox places;
  for (int axis = 0; axis < 3; ++axis) {
    places.begin[axis] = (cells.begin[axis] >> coarser) / block[axis];
    places.end[axis] = ((cells.end[axis] - 1) >> coarser) / block[axis] + 1;
  }
  return places;
}

/// The saved leaves on `level` or finer whose ancestors on that level overlap a box of its cells.
std::vector<int> saved_leaves_near(const SavedBlocks& saved, int level, const IndexBox& cells) {
  std::vector<int> leaves;
  const IndexBox places = overlapped_places(cells, /*coarser=*/0, saved.cells);
  for (std::int64_t i = 0; i < places.size(); ++i) {
    const BlockKey node{level, places.cell(i)};
    // The descendants of a node follow each other on the Morton curve.
    for (int leaf = saved.tree.find(node);
         leaf < saved.tree.size() && ancestor_on(level, saved.tree[leaf]) == node; ++leaf) {
      leaves.push_back(leaf);
    }
  }
  return leaves;
}

/// One variable of the checkpoint.
struct SavedVariable {
  const SavedBlocks& saved;
  const CheckpointReader& checkpoint;
  int variable;

  /// Overwrites those `values` of a box of cells on `level` that were saved at least that fine.
  void read(int level, const IndexBox& cells, std::span<double> values) const {
    std::vector<bool> is_begun(values.size());
    for (const int leaf : saved_leaves_near(saved, level, cells)) {
      const int finer = saved.tree[leaf].level - level;
      const IndexBox part = part_within(leaf, finer, cells);
      if (part.size() == 0) continue;
      const std::vector<double> fine = read_part(leaf, part);
      const auto dimensions = static_cast<int>(std::ranges::count(saved.tree.roots().active, true));
      const double weight = std::ldexp(1.0, -finer * dimensions);
      for (std::int64_t i = 0; i < part.size(); ++i) {
        const Index3 cell = part.cell(i);
        std::int64_t index = 0;
        for (int axis = 2; axis >= 0; --axis)
          index = index * cells.extent(axis) + ((cell[axis] >> finer) - cells.begin[axis]);
        values[index] = (is_begun[index] ? values[index] : 0) + weight * fine[i];
        is_begun[index] = true;
      }
    }
  }

  /// The cells of a saved leaf that lie within `cells`, which are `finer` levels coarser.
  [[nodiscard]] IndexBox part_within(int leaf, int finer, const IndexBox& cells) const {
    IndexBox fine;
    for (int axis = 0; axis < 3; ++axis) {
      fine.begin[axis] = cells.begin[axis] << finer;
      fine.end[axis] = cells.end[axis] << finer;
    }
    return saved_cells(saved, leaf).overlap(fine);
  }

  [[nodiscard]] std::vector<double> read_part(int leaf, const IndexBox& part) const {
    const Index3 origin = saved_cells(saved, leaf).begin;
    const Block hyperslab{
        {saved.tree.size(), saved.cells[2], saved.cells[1], saved.cells[0]},
        {leaf, part.begin[2] - origin[2], part.begin[1] - origin[1], part.begin[0] - origin[0]},
        {1, part.extent(2), part.extent(1), part.extent(0)}};
    std::vector<double> values(part.size());
    checkpoint.read_array(variable_key(variable), hyperslab, values);
    return values;
  }
};

/// Puts the saved state into this rank's blocks on `level`, wherever it was saved that fine.
void read_saved_level(Flow& flow, int level, const SavedBlocks& saved,
                      const CheckpointReader& checkpoint) {
  const BlockMesh& mesh = flow.mesh();
  const BlockLayout layout = flow.layout();
  const auto size = static_cast<std::size_t>(mesh.cells_per_block());
  for (int v = 0; v < layout.variables; ++v) {
    const Array2<double> row = pack_blocks(mesh, layout, flow.state(), v, /*count=*/1);
    std::vector<double> values = to_host(row);
    for (int block = 0; block < mesh.block_count(); ++block) {
      if (mesh.key(block).level != level) continue;
      SavedVariable{saved, checkpoint, v}.read(level, mesh.box(mesh.key(block)),
                                               std::span(values).subspan(block * size, size));
    }
    copy_to_device(row, values);
    unpack_blocks(mesh, layout, row, v, flow.state());
  }
  flow.invalidate_ghosts();
}

}  // namespace

BlockTree covering_tree(const SavedBlocks& saved, const Options& options, int max_level,
                        const BlockTree& least) {
  std::vector<BlockKey> split = splits_up_to(max_level, least);
  for (int leaf = 0; leaf < saved.tree.size(); ++leaf) {
    const int saved_level = saved.tree[leaf].level;
    const int parent_level = std::min(saved_level, max_level) - 1;
    if (parent_level < 0) continue;
    const IndexBox places =
        overlapped_places(saved_cells(saved, leaf), saved_level - parent_level, options.block);
    for (std::int64_t i = 0; i < places.size(); ++i)
      split.push_back({parent_level, places.cell(i)});
  }
  return BlockTree(options.roots, split);
}

void restore_recut(Flow& flow, const BlockTree& target, const SavedBlocks& saved,
                   const CheckpointReader& checkpoint) {
  // The levels are added one at a time, since a regrid can prolong by only one.
  for (int level = 0; level <= target.finest_level(); ++level) {
    flow.change_tree(BlockTree(target.roots(), splits_up_to(level, target)),
                     /*keep_state=*/level > 0);
    read_saved_level(flow, level, saved, checkpoint);
  }
}

}  // namespace quintet::mhd
