#pragma once

#include <map>
#include <optional>
#include <vector>

#include "physics/mhd/flow.hpp"
#include "physics/mhd/step/balance_terms.hpp"

namespace quintet::mhd {

/// Makes the deck's hydrostatic equilibrium an exact steady state of the scheme, where the scheme's
/// own accuracy is not enough (docs/mhd-methods.md, "Exact balance"). All but terms() is
/// collective, and may overwrite the flow's work arrays.
class HydrostaticBalance {
 public:
  /// It has no terms yet. `options` must outlive it.
  HydrostaticBalance(const Options& options, bool is_adaptive)
      : options_(options), is_adaptive_(is_adaptive) {}

  /// Finds the terms, if the deck starts at or near an equilibrium that needs them.
  void start(Flow& flow);
  /// Finds them for a restarted run that had them, from its saved equilibrium() if there is one.
  void resume(Flow& flow, const Array1<double>& saved = {});
  /// Finds them for a new mesh, if there were any on the old one.
  void follow_regrid(Flow& flow);

  [[nodiscard]] BalanceTerms terms() const {
    return {values_.size() > 0 ? values_.data() : nullptr, layout_};
  }
  /// While an adaptive mesh has terms, the conserved variables that they hold at rest. These go
  /// through the same regrids as the gas, which a regrid therefore does not disturb.
  [[nodiscard]] const Array1<double>& equilibrium() const { return equilibrium_; }
  /// Drops the terms for good, once the gas is far from the equilibrium in any cell.
  void drop_if_disturbed(const Flow& flow);

 private:
  /// Returns whether the deck is near an equilibrium in all the blocks.
  bool find_unbalanced_forces(const BlockMesh& mesh);
  void find_terms(Flow& flow, const Array1<double>& cells);
  void drop();

  const Options& options_;
  bool is_adaptive_;
  Array1<double> equilibrium_;
  std::optional<BlockMesh> mesh_;  ///< that of `equilibrium_`
  bool is_exact_ = false;  ///< whether the deck's expressions are an equilibrium to round-off
  /// If not, the forces in this rank's blocks, by their level and first cell.
  std::map<std::pair<int, Index3>, std::vector<Vector3>> unbalanced_;
  BlockLayout layout_;
  Array1<double> values_;
};

}  // namespace quintet::mhd
