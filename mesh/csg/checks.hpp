#pragma once

#include <string>
#include <vector>

#include "mesh/csg/geometry.hpp"

namespace quintet::csg {

/// Seeks gaps and overlaps along seeded random lines from within the materials. Throws InputError,
/// with the cells and the point, for a gap or for an overlap of different fills. Returns a warning
/// for an overlap of cells that hold the same material.
[[nodiscard]] std::vector<std::string> check_cells(const Geometry& geometry);

/// Says which cell a ray left for the gap in which it starts; empty if it is in none.
[[nodiscard]] std::string describe_gap(const Geometry& geometry, const Ray& ray);

}  // namespace quintet::csg
