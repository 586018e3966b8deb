#pragma once

#include <vector>

#include "physics/common/package.hpp"
#include "physics/mc/source/importance_map.hpp"

// Moves values between the fields of a run and an ImportanceMap.
namespace quintet::coupling {

/// Collective. Fills `map` with the flux and the current of a discrete-ordinates solve, of which
/// this rank contributes the cells `box`. Every rank tracks through the whole model, so each gets
/// the whole map. Where all ranks have made the whole solve, only one may contribute.
void gather_map(Package& solve, const IndexBox& box, bool contributes, const Communicator& ranks,
                mc::ImportanceMap& map);

/// The cells `box` of `importance`, which is laid out as the values of `map`, as an output field:
/// one row for each group, or with `rows` = 1 the maximum over the groups.
[[nodiscard]] Field importance_field(const mc::ImportanceMap& map,
                                     const std::vector<double>& importance, const IndexBox& box,
                                     int rows);

}  // namespace quintet::coupling
