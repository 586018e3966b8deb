#pragma once

#include <optional>

#include "physics/mhd/cell_formulas.hpp"
#include "physics/mhd/pointwise/floors.hpp"

namespace quintet::mhd {

/// The operator-split heating and cooling, at constant density (docs/mhd-methods.md, eq. 11).
/// advance() and heating_rate() are collective.
class HeatingCooling {
 public:
  explicit HeatingCooling(const Options& options);

  /// The doubles that it stores for each cell.
  [[nodiscard]] static int values_per_cell(const Options& options);

  /// Integrates every cell's pressure from `time` over `duration`. Throws InputError where a rate
  /// is not finite.
  void advance(Flow& flow, const Floors& floors, double time, double duration);
  /// The largest (dp/dt) / p on the mesh, or zero if no cell is heated. It limits the step.
  [[nodiscard]] double heating_rate(const Flow& flow, double time);
  /// Whether advance() has changed any cell.
  [[nodiscard]] bool has_acted() const { return has_acted_; }
  [[nodiscard]] bool depends_on_time() const { return depends_on_time_; }

 private:
  const Options& options_;
  std::optional<CellFormulas> formulas_;  ///< empty without heating and cooling
  bool depends_on_time_ = false;
  bool has_acted_ = false;
};

}  // namespace quintet::mhd
