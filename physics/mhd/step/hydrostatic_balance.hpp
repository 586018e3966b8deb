#pragma once

#include "physics/mhd/flow.hpp"
#include "physics/mhd/step/balance_terms.hpp"

namespace quintet::mhd {

/// Makes the deck's hydrostatic equilibrium an exact steady state of the scheme, where the scheme's
/// own accuracy is not enough (docs/mhd-methods.md, "Exact balance"). It is valid until the mesh
/// changes, and all but terms() is collective.
class HydrostaticBalance {
 public:
  /// It has no terms.
  HydrostaticBalance() = default;
  /// It has terms if the deck starts in an equilibrium that needs them. Overwrites the flow's work
  /// arrays.
  HydrostaticBalance(const Options& options, Flow& flow);

  [[nodiscard]] BalanceTerms terms() const {
    return {values_.size() > 0 ? values_.data() : nullptr, layout_};
  }
  /// Drops the terms for good, once the gas is far from the equilibrium in any cell.
  void drop_if_disturbed(const Flow& flow);

 private:
  BlockLayout layout_;
  Array1<double> values_;
};

}  // namespace quintet::mhd
