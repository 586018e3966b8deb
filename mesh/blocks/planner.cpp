// Plans the transfers that fill a box of cells from the leaves of a mesh. A function returns false,
// and plans nothing, if a coarser leaf covers part of its box. A face is numbered 2 * axis + side.

#include "mesh/blocks/planner.hpp"

#include <optional>

#include "core/error.hpp"

namespace quintet {
namespace {

/// The coordinates of the blocks, each of `shape` cells, that a box of cells overlaps.
IndexBox blocks_reached(const IndexBox& box, const Index3& shape) {
  IndexBox blocks;
  for (int axis = 0; axis < 3; ++axis) {
    blocks.begin[axis] = box.begin[axis] / shape[axis];
    blocks.end[axis] = (box.end[axis] - 1) / shape[axis] + 1;
  }
  return blocks;
}

Index3 offset_of(const IndexBox& part, const IndexBox& whole) {
  return {part.begin[0] - whole.begin[0], part.begin[1] - whole.begin[1],
          part.begin[2] - whole.begin[2]};
}

/// The cells of the next coarser level that hold `box`.
IndexBox coarsened(IndexBox box) {
  for (int axis = 0; axis < 3; ++axis) {
    box.begin[axis] >>= 1;
    box.end[axis] = (box.end[axis] + 1) >> 1;
  }
  return box;
}

}  // namespace

bool FillPlanner::fill(int level, const IndexBox& box, const BoxIndexer& to) {
  const RootBlocks& roots = mesh_.tree().roots();
  IndexBox wrapped = box;
  std::optional<int> boundary_face;
  for (int axis = 0; axis < 3; ++axis) {
    const int cells = roots.count_at(level, axis) * mesh_.cells()[axis];
    if (box.begin[axis] >= 0 && box.end[axis] <= cells) continue;
    const int side = box.begin[axis] < 0 ? 0 : 1;
    if (roots.periodic[axis]) {
      wrapped.begin[axis] += side == 0 ? cells : -cells;
      wrapped.end[axis] += side == 0 ? cells : -cells;
    } else {
      boundary_face = 2 * axis + side;
    }
  }
  return boundary_face ? fill_outside_domain(level, wrapped, to, *boundary_face)
                       : fill_inside(level, wrapped, to, /*negated=*/0);
}

bool FillPlanner::fill_outside_domain(int level, IndexBox box, const BoxIndexer& to, int face) {
  const int axis = face / 2;
  const int cells = mesh_.tree().roots().count_at(level, axis) * mesh_.cells()[axis];
  const int depth = box.extent(axis);
  if (boundary_rules_[face].kind == BoundaryRule::Kind::reflecting) {
    box.begin[axis] = (face % 2 == 0 ? 0 : 2 * cells) - box.end[axis];
    box.end[axis] = box.begin[axis] + depth;
    BoxIndexer reversed = to.from(moved({}, axis, depth - 1));
    reversed.stride[axis] *= -1;
    return fill_inside(level, box, reversed, boundary_rules_[face].negated);
  }
  // Otherwise the last layer of cells inside is repeated, by a source stride of zero.
  box.begin[axis] = face % 2 == 0 ? 0 : cells - 1;
  box.end[axis] = box.begin[axis] + 1;
  const std::size_t first = requests_.size();
  if (!fill_inside(level, box, to, /*negated=*/0)) return false;
  for (std::size_t i = first; i < requests_.size() && depth > 1; ++i) {
    requests_[i].transfer.extent[axis] = depth;
    requests_[i].transfer.from.stride[axis] = 0;
  }
  return true;
}

bool FillPlanner::fill_inside(int level, const IndexBox& box, const BoxIndexer& to,
                              std::uint32_t negated) {
  const BlockTree& tree = mesh_.tree();
  const std::size_t first = requests_.size();
  const auto take = [&](int leaf, const IndexBox& covered) {
    const IndexBox part = box.overlap(covered);
    if (part.size() > 0) request(leaf, level, part, to.from(offset_of(part, box)), negated);
  };
  const IndexBox places = blocks_reached(box, mesh_.cells());
  for (std::int64_t i = 0; i < places.size(); ++i) {
    const BlockKey node{level, places.cell(i)};
    const int leaf = tree.find(node);
    if (tree[leaf].level < level) {
      requests_.resize(first);
      return false;
    }
    if (tree[leaf].level == level) {
      take(leaf, mesh_.box(node));
      continue;
    }
    for (const BlockKey& child : tree.roots().children(node)) {
      take(tree.find(child), coarsened(mesh_.box(child)));
    }
  }
  return true;
}

void FillPlanner::request(int leaf, int level, const IndexBox& box, const BoxIndexer& to,
                          std::uint32_t negated) {
  const BlockKey& key = mesh_.tree()[leaf];
  if (key.level > level + 1) throw Error("the tree of blocks is out of balance");
  Transfer transfer{.to = to, .negated = negated};
  Index3 first{};
  for (int axis = 0; axis < 3; ++axis) {
    transfer.extent[axis] = box.extent(axis);
    transfer.ratio[axis] = key.level > level && layout_.active[axis] ? 2 : 1;
    first[axis] = box.begin[axis] * transfer.ratio[axis] - key.place[axis] * layout_.cells[axis];
  }
  const int rank = mesh_.owner(leaf);
  transfer.from = layout_.indexer(leaf - mesh_.first_leaf(rank)).from(first);
  requests_.push_back({rank, transfer});
}

Prolongation FillPlanner::fill_from_coarser(int level, const IndexBox& box, const BoxIndexer& to,
                                            std::int64_t& scratch) {
  // The coarse cells are copied to a scratch patch, with one more layer across each face for the
  // slopes.
  const IndexBox core = coarsened(box);
  IndexBox grown = core;
  for (int axis = 0; axis < 3; ++axis) {
    if (!layout_.active[axis]) continue;
    --grown.begin[axis];
    ++grown.end[axis];
  }
  const BoxIndexer patch = BoxIndexer::dense(scratch, grown);
  scratch += layout_.variables * grown.size();
  fill(level - 1, core, patch.from(core.begin));
  Prolongation result{patch.from(core.begin), to, {core.extent(0), core.extent(1), core.extent(2)}};
  const RootBlocks& roots = mesh_.tree().roots();
  for (int face = 0; face < faces_per_block; ++face) {
    const int axis = face / 2;
    if (!layout_.active[axis]) continue;
    const IndexBox layer = core.beyond(axis, face % 2, /*depth=*/1);
    const int cells = roots.count_at(level - 1, axis) * mesh_.cells()[axis];
    result.at_boundary[face] =
        !roots.periodic[axis] && (layer.begin[axis] < 0 || layer.end[axis] > cells);
    if (fill(level - 1, layer, patch.from(layer.begin))) continue;
    // Only in a regrid can the neighbour be coarser still. Repeating the cells beside it gives them
    // zero slope.
    const int inward = face % 2 == 0 ? 1 : -1;
    fill(level - 1, {moved(layer.begin, axis, inward), moved(layer.end, axis, inward)},
         patch.from(layer.begin));
  }
  return result;
}

}  // namespace quintet
