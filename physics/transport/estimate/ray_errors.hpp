#pragma once

// What the error estimate does about rays. Tracing can cost more than the sweeps, so a companion
// takes what it can from the run, and the error of the rays themselves is estimated apart. Both
// functions are collective.

#include "physics/transport/estimate/companion.hpp"
#include "physics/transport/estimate/comparisons.hpp"

namespace quintet::transport {

/// Gives `companion`, which must not have started, what the rays of `run` have found.
void lend_rays(SteadyRun& run, SteadyRun& companion, Rays rays);

/// The size of the error that the finite number of rays leaves in each of the run's `own` Values.
[[nodiscard]] Values ray_errors(SteadyRun& run, const Values& own);

}  // namespace quintet::transport
