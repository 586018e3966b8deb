#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "io/field.hpp"
#include "mesh/structured_grid.hpp"

// The fields of a grid with at most one axis, whose ranks hold its cells in order.

namespace quintet {

/// Collective. One row of `field` on all the cells.
[[nodiscard]] std::vector<double> gather_profile(const Field& field, int row,
                                                 const Communicator& ranks);

/// The centres of the cells along `axis`.
[[nodiscard]] std::vector<double> cell_centres(const StructuredGrid& grid, int axis);

/// Collective. On the root rank, the text of profile.csv for a grid with one axis.
[[nodiscard]] std::string profile_csv(const StructuredGrid& grid, std::span<const Field> fields,
                                      const Communicator& ranks);

}  // namespace quintet
