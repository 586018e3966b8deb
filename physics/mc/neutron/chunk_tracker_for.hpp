#pragma once

#include "physics/common/monte_carlo/event_loop.hpp"
#include "physics/mc/neutron/chunk_tracker.hpp"
#include "physics/mc/tracking/tracker.hpp"

namespace quintet::mc {

/// The implementation of make_chunk_tracker(). Each use compiles both tracking loops for one
/// physics.
template <class Physics>
SecondaryLoop::ChunkTracker chunk_tracker_for(const Physics& physics, const CollisionRules& rules,
                                              Tracking tracking) {
  return [physics, &rules, tracking, loops = TrackingLoop<Tracker<Physics>>()](
             const TrackingContext& context, const ParticleSpan& chunk) mutable {
    Tracker<Physics> tracker{context, physics};
    tracker.physics.rules = rules;
    loops.follow(tracking, tracker, chunk);
  };
}

/// As chunk_tracker_for(), but on a CPU a context that is_plain() gets a history loop of its own,
/// which is faster since it tests for no unused feature.
template <class Physics>
SecondaryLoop::ChunkTracker fastest_chunk_tracker_for(const Physics& physics,
                                                      const CollisionRules& rules,
                                                      Tracking tracking) {
  SecondaryLoop::ChunkTracker general = chunk_tracker_for(physics, rules, tracking);
  if constexpr (gpu_loops) {
    return general;
  } else {
    if (tracking == Tracking::event) return general;
    return [physics, &rules, general](const TrackingContext& context, const ParticleSpan& chunk) {
      const auto follow = [&]<class Plain>(Plain tracker) {
        tracker.physics.rules = rules;
        follow_histories<Plain>({tracker, chunk.data}, chunk.size);
      };
      if (!context.is_plain()) return general(context, chunk);
      if (context.navigator.tracks_cells)
        return follow(Tracker<Physics, Features::plain_cells>{context, physics});
      follow(Tracker<Physics, Features::plain_regions>{context, physics});
    };
  }
}

}  // namespace quintet::mc
