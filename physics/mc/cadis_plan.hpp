#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "physics/common/package.hpp"
#include "physics/mc/source/importance_map.hpp"

namespace quintet::mc {

/// The interface by which a coupling runs CADIS: a fixed-source run whose weight windows and source
/// biasing come from the importance map of one tally (docs/mc-methods.md, eq. 16).
struct CadisPlan {
  Plan plan;  ///< the plan of the same run without biasing
  /// For continuous energy: gives rough, infinite-medium multigroup cross sections of all
  /// materials, void too, between the rising `edges` in eV. They have the same bits on every rank.
  /// Not collective.
  std::function<std::vector<Material>(const std::vector<double>& edges, int order)> collapse;
  /// Makes the biased run. Collective, and to be called once. Throws SolveError if the importance
  /// is zero at all sources. The last argument receives the target weights of the windows, laid out
  /// as the values of the map.
  std::function<std::unique_ptr<Package>(const RunContext&, const ImportanceMap&, const Tally&,
                                         std::vector<double>&)>
      make;
};

/// Like PackageType::plan. Throws InputError unless the deck is a fixed-source run without weight
/// windows of its own.
[[nodiscard]] CadisPlan plan_cadis(const deck::Value& deck, const Model& model);

}  // namespace quintet::mc
