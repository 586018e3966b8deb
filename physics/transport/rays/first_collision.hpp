#pragma once

#include <optional>
#include <vector>

#include "physics/transport/balance.hpp"
#include "physics/transport/sources.hpp"

namespace quintet::transport {

/// The flux that has not collided yet, as a mean over each cell.
struct UncollidedFlux {
  Array3<double> moments;  ///< (moment, group, cell)
  Balance crossing;        ///< its `source`, `inflow` and `leakage`
  FaceValues leakage;      ///< the current out of the open boundaries
};

/// Follows evenly spread rays from the emissions and from the incoming flux,
/// attenuating them exactly in every cell. So particles are conserved, and the answer does not
/// depend on the decomposition. Collective.
UncollidedFlux trace_uncollided(const Discretisation& space, const std::vector<Emission>& emissions,
                                const FaceValues& incoming, std::optional<std::int64_t> rays);

}  // namespace quintet::transport
