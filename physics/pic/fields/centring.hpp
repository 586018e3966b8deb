#pragma once

#include <span>

#include "physics/pic/plasma.hpp"

namespace quintet::pic {

/// Collective. Averages staggered values to the centres of the cells. Variable i of the result is
/// variable `first + i` of `array`, which lies at `offsets[i]` in its cell: 0 or 1/2 along each of
/// the solver's axes. The last cell before an edge that is not periodic keeps its own value.
[[nodiscard]] PaddedArray at_cell_centres(const Plasma& plasma, const PaddedArray& array, int first,
                                          std::span<const Vector3> offsets);

}  // namespace quintet::pic
