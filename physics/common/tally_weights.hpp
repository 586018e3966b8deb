#pragma once

#include <cstdint>
#include <vector>

#include "mesh/geometry/mixing.hpp"
#include "physics/common/model.hpp"

namespace quintet {

/// The volume that one material of one cell has in one place bin of a tally. The bin scores
/// `volume * Tally::factor(score, material, group) * flux(group, cell)`.
struct TallyWeight {
  std::int64_t cell = 0;  ///< the number within the IndexBox
  int bin = 0;
  int material = 0;
  double volume = 0;
};

/// The weights in the cells of `box`, whose pieces are given, ordered by bin, material and cell.
/// A tally at points has none.
[[nodiscard]] std::vector<TallyWeight> tally_weights(const Model& model, const Tally& tally,
                                                     const IndexBox& box, const CellPieces& pieces);

}  // namespace quintet
