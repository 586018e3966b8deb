#pragma once

#include <span>
#include <string>

#include "core/communicator.hpp"
#include "io/field.hpp"
#include "mesh/structured_grid.hpp"

namespace quintet::report {

/// Collective. On the root rank, the figures of `fields`, whose values lie on the cells `local`:
/// pictures in 2D, slices through the first field's peak in 3D, curves in 1D, and tables where the
/// grid has no axis. Of many components, a few evenly spaced ones are shown.
[[nodiscard]] std::string field_figures(std::span<const Field> fields, const StructuredGrid& grid,
                                        const IndexBox& local, const std::string& length_unit,
                                        const Communicator& ranks);

}  // namespace quintet::report
