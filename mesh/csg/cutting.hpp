#pragma once

#include <functional>

#include "mesh/csg/geometry.hpp"

namespace quintet::csg {

/// Calls `add(shape)` for the surfaces and faces of tiles that may divide a finite box, until it
/// returns false. A cone, a torus or a general quadric is given as the plane that replaces it in
/// that box. If the box is too large for that, or larger than a tile, it returns the axis along
/// which to halve it, and otherwise -1.
[[nodiscard]] int find_cutting_shapes(const Geometry& geometry, const Box& box,
                                      const std::function<bool(const Shape&)>& add);

}  // namespace quintet::csg
