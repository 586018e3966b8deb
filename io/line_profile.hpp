#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "core/communicator.hpp"
#include "io/field.hpp"
#include "io/field_cells.hpp"

// Gathers the fields of a mesh with at most one axis, for profile.csv and the report's curves. The
// ranks must hold the cells in rank order.

namespace quintet {

/// Collective. One component of `field` on all the cells.
[[nodiscard]] std::vector<double> gather_profile(const Field& field, int row,
                                                 const Communicator& ranks);

/// The centres of this rank's cells of a mesh with one axis.
[[nodiscard]] std::vector<double> line_centres(const FieldCells& cells);

/// Collective. Writes profile.csv for a mesh with one axis, a few cells at a time.
void write_profile_csv(const std::filesystem::path& file, const FieldCells& cells,
                       std::span<const Field> fields, const Communicator& ranks);

}  // namespace quintet
