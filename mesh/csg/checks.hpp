#pragma once

#include <string>
#include <vector>

#include "mesh/csg/geometry.hpp"

namespace quintet::csg {

struct CellCheck {
  std::vector<std::string> warnings;  ///< of cells that overlap, but hold the same material
  /// A vacuum boundary beyond which a straight line can meet matter again; -1 if none was found.
  int concave_vacuum = -1;
};

/// Seeks gaps and overlaps along seeded random lines from within the materials. Throws InputError,
/// with the cells and the point, for a gap or for an overlap of different fills.
[[nodiscard]] CellCheck check_cells(const Geometry& geometry);

/// Says which cell a ray left for the gap in which it starts; empty if it is in none.
[[nodiscard]] std::string describe_gap(const Geometry& geometry, const Ray& ray);

}  // namespace quintet::csg
