#pragma once

#include <vector>

#include "mesh/csg/geometry.hpp"

namespace quintet::csg {

/// The interfaces of one instance of a universe, which are right only along one axis.
struct PlacedInterfaces {
  /// First a region of no shape for each material in the universe, and then one for each surface of
  /// each cell, in the root's coordinates. A surface that no Shape describes is an oblique plane
  /// within the cell's bounds.
  std::vector<quintet::Region> regions;
  double origin = 0;  ///< of the universe
  double pitch = 0;   ///< the width of its tile, if that has faces across the axis
};

/// Each universe at each of its places along `axis`, once. The tiles of outer universes are left
/// out.
[[nodiscard]] std::vector<PlacedInterfaces> interfaces_along(const Geometry& geometry, int axis);

/// The unit normal, in either sense, of the surface that ends the segment of a ray from `start` to
/// `end`. For the face of a tile it is the axis along which the ray's direction is largest.
[[nodiscard]] Vector3 normal_at_end(const Geometry& geometry, const Ray& ray, double start,
                                    double end);

}  // namespace quintet::csg
