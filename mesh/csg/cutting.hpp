#pragma once

#include <vector>

#include "mesh/csg/geometry.hpp"
#include "mesh/geometry/mixing.hpp"

namespace quintet::csg {

/// quintet::cut_into_pieces() for cells.
void cut_into_pieces(const Geometry& geometry, const Box& box, const Shape& within,
                     std::vector<Piece>& pieces);

}  // namespace quintet::csg
