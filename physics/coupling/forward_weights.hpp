#pragma once

#include <vector>

#include "physics/common/model.hpp"
#include "physics/common/tally_weights.hpp"
#include "physics/mc/source/importance_map.hpp"

namespace quintet::coupling {

/// The volumes that the tally's bins have in the cells; a point has a unit volume in its own.
[[nodiscard]] std::vector<TallyWeight> bin_volumes(const Model& model, const Tally& tally);

/// Returns the FW-CADIS weights of the adjoint source: the inverse of each bin's forward estimate,
/// which gives all bins about the same relative error (docs/coupling-methods.md, eq. 3; Wagner,
/// Peplow and Mosher, Nucl. Sci. Eng. 176, 37, 2014). `values` are the forward solve's estimates of
/// the model's one tally, to which this adds the streaming down ducts, and `flux` is its flux. A
/// bin below the flux floor is given the smallest value above it.
[[nodiscard]] std::vector<double> fw_cadis_weights(const Model& model,
                                                   const mc::ImportanceMap& flux,
                                                   std::vector<double> values, double flux_floor);

}  // namespace quintet::coupling
