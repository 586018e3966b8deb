#include "mesh/blocks/halo.hpp"

#include <algorithm>
#include <utility>

namespace quintet {
namespace {

/// Lays out the ghost cells of a rank, face by face, and plans how they are filled.
class HaloPlan {
 public:
  HaloPlan(const BlockMesh& mesh, int variables, int depth, const EdgeRules& edges)
      : planner(mesh, variables, edges),
        mesh_(mesh),
        layout_(mesh.layout(variables)),
        depth_(depth),
        edges_(edges) {}

  void add(int block) {
    const auto first = std::ssize(planner.requests());
    std::vector<Prolongation> own;
    for (int face = 0; face < faces_per_block; ++face) ghosts.push_back(plan(block, face, own));
    const bool is_outer =
        std::any_of(planner.requests().begin() + first, planner.requests().end(),
                    [&](const Request& request) { return request.rank != mesh_.ranks().rank(); });
    blocks[is_outer].push_back(block);
    prolongations[is_outer].insert(prolongations[is_outer].end(), own.begin(), own.end());
  }

  FillPlanner planner;
  std::int64_t size = BlockLayout::margin;
  std::vector<GhostWindow> ghosts;
  std::vector<GivenGhosts> given;
  std::array<std::vector<int>, 2> blocks;  ///< inner, then outer
  std::array<std::vector<Prolongation>, 2> prolongations;

 private:
  GhostWindow plan(int block, int face, std::vector<Prolongation>& own) {
    const Across across = mesh_.blocks()[block].across[face];
    if (across == Across::nothing) return {};
    const int axis = face / 2;
    const int outward = face % 2 == 0 ? -1 : 1;
    const BlockKey& key = mesh_.key(block);
    if (across == Across::same_level) {
      const BlockTree& tree = mesh_.tree();
      const int leaf = tree.find(tree.roots().beside(key, moved({}, axis, outward)).value());
      if (mesh_.owner(leaf) == mesh_.ranks().rank()) {
        const Window beside = layout_.window(leaf - mesh_.first_leaf());
        return {beside.from(moved({}, axis, -outward * layout_.cells[axis]))};
      }
    }
    // A coarse cell is split whole.
    const int depth = across == Across::coarser ? depth_ + depth_ % 2 : depth_;
    const IndexBox local = IndexBox{{}, layout_.cells}.beyond(axis, face % 2, depth);
    const IndexBox global = mesh_.box(key).beyond(axis, face % 2, depth);
    const Window window = Window::dense(size, local);
    size = padded(size + layout_.variables * local.size());
    if (across == Across::coarser) {
      own.push_back(planner.fill_from_coarser(key.level, global, window.from(local.begin), size));
      size = padded(size);
    } else if (across == Across::boundary && edges_[face].kind == EdgeRule::Kind::given) {
      given.push_back({block, face, local, window});
    } else {
      planner.fill(key.level, global, window.from(local.begin));
    }
    return {window, true};
  }

  const BlockMesh& mesh_;
  BlockLayout layout_;
  int depth_;
  EdgeRules edges_;
};

}  // namespace

Halo::Halo(const std::string& label, const BlockMesh& mesh, int variables, int depth,
           const EdgeRules& edges, Prolonger prolonger)
    : layout_(mesh.layout(variables)), prolonger_(std::move(prolonger)) {
  HaloPlan plan(mesh, variables, depth, edges);
  for (int block = 0; block < mesh.block_count(); ++block) plan.add(block);
  exchange_ = Exchange(label, plan.planner.requests(), variables, mesh.ranks());
  values_ = uninitialised<Array1<double>>(label, plan.size + BlockLayout::margin);
  ghosts_ = to_device(label + "::ghosts", plan.ghosts);
  given_ = to_device(label + "::given", plan.given);
  inner_blocks_ = to_device(label + "::inner", plan.blocks[0]);
  outer_blocks_ = to_device(label + "::outer", plan.blocks[1]);
  inner_prolongations_ = to_device(label + "::inner_prolongations", plan.prolongations[0]);
  outer_prolongations_ = to_device(label + "::outer_prolongations", plan.prolongations[1]);
}

void Halo::start(const Array1<double>& cells) {
  exchange_.start(cells, values_);
  prolong(inner_prolongations_);
}

void Halo::finish() {
  exchange_.finish(values_);
  prolong(outer_prolongations_);
}

void Halo::prolong(const Array1<Prolongation>& boxes) const {
  prolonger_({boxes, values_.data(), values_.data(), layout_.variables, layout_.active});
}

}  // namespace quintet
