#pragma once

#include <vector>

#include "physics/mc/run/solver.hpp"

namespace quintet::mc {

/// Gives a fixed-source run the biased source and the weight windows of an importance map.
///
/// A map that rises faster than the flux falls, as an unconverged one does, makes the particles
/// multiply exponentially on their way. So a pilot run tries the windows first, and they are
/// flattened until it stays small. Every rank makes the same pilot run, which scores nothing.
/// Returns the target weights of the windows, laid out as the values of the map.
[[nodiscard]] std::vector<double> apply_importance(const ImportanceMap& map, Solver& solver);

}  // namespace quintet::mc
