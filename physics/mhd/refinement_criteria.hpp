#pragma once

#include <optional>
#include <string>
#include <vector>

#include "physics/common/block_options.hpp"
#include "physics/mhd/cell_formulas.hpp"

namespace quintet::mhd {

/// Applies the deck's refinement criteria (gradients, a formula and static boxes) to the state of
/// the flow, to choose the block tree.
class RefinementCriteria {
 public:
  RefinementCriteria(const Options& options, const BlockOptions& blocks,
                     const StructuredGrid& grid);

  /// The tree with the deck's boxes refined, and nothing else.
  [[nodiscard]] BlockTree first_tree() const { return BlockTree(options_.roots, always_split_); }
  /// Collective. The tree after regridding; empty if it would not change.
  [[nodiscard]] std::optional<BlockTree> next_tree(Flow& flow, double time, bool may_coarsen);
  /// Returns a warning if the deck's `where` is the only criterion, and has refined nothing so far.
  [[nodiscard]] std::vector<std::string> idle_warnings() const;

 private:
  const Options& options_;
  const BlockOptions& blocks_;
  std::vector<BlockKey> always_split_;  ///< the nodes that the deck's boxes keep refined
  std::optional<CellFormulas> where_;   ///< Options::refine_where, for kernels
  bool has_regridded_ = false;
};

}  // namespace quintet::mhd
