#pragma once

#include <vector>

#include "physics/common/model.hpp"
#include "physics/mc/data/nuclear_data.hpp"

// Allows for the windows in a thick material's total cross section: the narrow minima between
// resonances, through which most neutrons leak (docs/mc-methods.md, Multigroup cross sections).
namespace quintet::mc {

/// The energies in eV at which MaterialRecord::sampled_total must be given.
[[nodiscard]] std::vector<double> window_energies();

/// Divides the default groups, whose `edges` rise, where a thick material has windows. `order` is
/// the library's Legendre order.
[[nodiscard]] std::vector<double> edges_around_windows(std::vector<double> edges, int order,
                                                       const Model& model, const NuclearData& data);

/// Corrects the in-group Legendre moments of material `index`, for the difference between the total
/// cross section that the flux sees and that which the current sees. It applies the share
/// `strength` of that correction.
void weight_by_current(Material& constants, int index, double strength, const Model& model,
                       const NuclearData& data);

}  // namespace quintet::mc
