#pragma once

#include "physics/common/model.hpp"
#include "physics/mc/tallies/layout.hpp"
#include "physics/mc/tallies/near_field.hpp"
#include "physics/mc/tallies/point_detectors.hpp"

namespace quintet::mc {

/// Throws InputError for a point tally that has no finite value: one of leakage, or one that lies
/// on a point source while that emits.
void check_point_detectors(const Model& model);

/// Makes a detector for each point of each tally.
[[nodiscard]] PointDetectors make_point_detectors(const Model& model, const TallyLayout& layout,
                                                  const NearFieldVariance& near_field,
                                                  TableArena& arena);

}  // namespace quintet::mc
