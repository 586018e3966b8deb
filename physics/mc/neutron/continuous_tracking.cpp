// Instantiates the tracking kernels for continuous energy.

#include "physics/mc/neutron/chunk_tracker_for.hpp"
#include "physics/mc/neutron/continuous_emission.hpp"
#include "physics/mc/neutron/continuous_scoring.hpp"

namespace quintet::mc {

SecondaryLoop::ChunkTracker make_chunk_tracker(const ContinuousEnergy& physics,
                                               const CollisionRules& rules, Tracking tracking) {
  return fastest_chunk_tracker_for(physics, rules, tracking);
}

}  // namespace quintet::mc
