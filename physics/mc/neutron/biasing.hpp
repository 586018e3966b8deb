#pragma once

#include <vector>

#include "physics/mc/neutron/emitter.hpp"
#include "physics/mc/neutron/importance_map.hpp"
#include "physics/mc/neutron/origins.hpp"
#include "physics/mc/tracking/windows.hpp"

// Consistent adjoint-driven importance sampling (Wagner and Haghighat, Nucl. Sci. Eng. 128, 1998).
// The weight wanted of a particle is the mean importance of the sources over its own. Sources are
// drawn from in inverse proportion to it, so that a particle that is born in the best direction is
// within its window.
namespace quintet::mc {

/// With continuous energy, an origin for each part of their spectra that lies in a bin of the map.
[[nodiscard]] std::vector<Origin> split_by_energy(const std::vector<Origin>& origins,
                                                  const ImportanceMap& map, double highest_energy);

struct Biased {
  std::vector<Patch> patches;  ///< each with its weight
  std::vector<double> chances;
  WindowOptions windows;
};

/// Cuts patches, which emit `shares` of all particles, at the cells of the map. Throws SolveError
/// if none has any importance.
[[nodiscard]] Biased bias(const std::vector<Patch>& patches, const std::vector<double>& shares,
                          const std::vector<Origin>& origins, const ImportanceMap& map,
                          WindowOptions windows);

}  // namespace quintet::mc
