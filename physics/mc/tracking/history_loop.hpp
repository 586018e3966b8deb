#pragma once

#include "physics/mc/tracking/particle.hpp"
#include "physics/mc/tracking/workers.hpp"

namespace quintet::mc {

/// What ends a segment.
enum class Event : std::uint8_t { collision, crossing, census, none };

/// One thread follows one particle from its birth, or from where the event loop left it, to its
/// end. A `Tracker`, of neutrons or of photons, has the steps that are called here.
template <class Tracker>
struct FollowHistory {
  Tracker tracker;
  const Particle* particles = nullptr;
  const typename Tracker::State* tracks = nullptr;  ///< in their place, those named in `queue`
  const int* queue = nullptr;

  KOKKOS_FUNCTION void operator()(std::int64_t index, const Sink& sink) const {
    if (tracker.is_hopeless()) return;
    typename Tracker::State track;
    if (tracks != nullptr) {
      track = tracks[queue[index]];
    } else if (!tracker.start(particles[index], track)) {
      return;
    }
    for (bool flies = true; flies;) {
      tracker.survey(track);
      const Event event = tracker.fly(track, sink);
      if (event == Event::collision) {
        flies = tracker.collide(track, sink);
      } else if (event == Event::crossing) {
        flies = tracker.cross(track, sink);
      } else {
        flies = event == Event::census && tracker.take_census(track);
      }
    }
    tracker.finish(track, sink);
  }
};

template <class Tracker>
void follow_histories(const FollowHistory<Tracker>& kernel, std::int64_t count) {
  share_out("mc::follow_histories", count, kernel.tracker.sinks(), kernel);
}

}  // namespace quintet::mc
