#pragma once

#include "physics/mc/run/solver.hpp"

namespace quintet::mc {

/// Scales the weight windows so that a source particle within them becomes one particle on average.
/// The sources must have been prepared. The scale is the same for any seed, and on every rank.
void scale_windows_to_source(Solver& solver);

}  // namespace quintet::mc
