#pragma once

#include "physics/transport/discretisation.hpp"

namespace quintet::transport {

/// Whether a theta step from `old`, whose implicit solution is `implicit`, would end with a flux
/// that is negative by more than a hundredth of some group's. Both are by (group, cell). Groups
/// below `floor` times the sum of all are ignored. Collective.
[[nodiscard]] bool overshoots(const Discretisation& space, const Array2<double>& old,
                              const Array2<double>& implicit, double theta, double floor);

}  // namespace quintet::transport
