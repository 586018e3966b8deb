// The volume fractions of cells in one box, from a regular sample of its points.

#include "mesh/csg/cutting.hpp"

#include <algorithm>

namespace quintet::csg {

void cut_into_pieces(const Geometry& geometry, const Box& box, const Shape& within,
                     std::vector<Piece>& pieces) {
  constexpr int count = 4096;
  constexpr Vector3 steps{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  for (int i = 0; i < count; ++i) {
    Vector3 point;
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = box.low[axis] + std::fmod(0.5 + i * steps[axis], 1.0) * box.width(axis);
    if (!within.contains(point)) continue;
    const Fill fill = geometry.tracer().fill_at(point);
    auto same = std::ranges::find(pieces, fill, &Piece::fill);
    if (same == pieces.end()) same = pieces.insert(same, {fill});
    same->fraction += 1.0 / count;
  }
}

}  // namespace quintet::csg
