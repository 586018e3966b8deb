// Instantiates the tracking kernels for multigroup cross sections.

#include "physics/mc/neutron/chunk_tracker_for.hpp"
#include "physics/mc/neutron/multigroup_emission.hpp"
#include "physics/mc/neutron/multigroup_scoring.hpp"

namespace quintet::mc {

SecondaryLoop::ChunkTracker make_chunk_tracker(const Multigroup& physics,
                                               const CollisionRules& rules, Tracking tracking) {
  return fastest_chunk_tracker_for(physics, rules, tracking);
}

}  // namespace quintet::mc
