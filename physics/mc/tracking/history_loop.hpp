#pragma once

#include "core/temporary.hpp"
#include "core/warp.hpp"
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

  using State = typename Tracker::State;

  /// Returns false if there is nothing to track.
  KOKKOS_FORCEINLINE_FUNCTION bool start(std::int64_t index, State& track) const {
    if (tracker.is_hopeless()) return false;
    if (tracks == nullptr) return tracker.start(particles[index], track);
    track = tracks[queue[index]];
    return true;
  }

  /// One segment, and the event that ends it. Returns whether the particle flies on.
  KOKKOS_FORCEINLINE_FUNCTION bool step(State& track, const Sink& sink) const {
    tracker.survey(track);
    const Event event = tracker.fly(track, sink);
    if (event == Event::collision) return tracker.collide(track, sink);
    if (event == Event::crossing) return tracker.cross(track, sink);
    return event == Event::census && tracker.take_census(track);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t index, const Sink& sink) const {
    State track;
    if (!start(index, track)) return;
    for (bool flies = true; flies;) flies = step(track, sink);
    tracker.finish(track, sink);
  }
};

/// The same on a GPU, where a warp would otherwise wait for the longest of its histories. The
/// threads go from segment to segment in step, and one whose particle has ended takes the next.
template <class Tracker>
struct FollowInWarps {
  FollowHistory<Tracker> history;
  Sinks sinks;
  std::int64_t count;
  std::int64_t* taken;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const Sink sink = sinks[static_cast<int>(thread) % sinks.workers];
    typename Tracker::State track;
    bool flies = false;
    for (bool has_work = true; any_in_warp(has_work);) {
      if (has_work && !flies) {
        const std::int64_t index = Kokkos::atomic_fetch_add(taken, std::int64_t{1});
        has_work = index < count;
        flies = has_work && history.start(index, track);
      }
      if (!any_in_warp(flies) || !flies) continue;
      flies = history.step(track, sink);
      if (!flies) history.tracker.finish(track, sink);
    }
  }
};

template <class Tracker>
void follow_histories(const FollowHistory<Tracker>& kernel, std::int64_t count) {
  constexpr const char* label = "mc::follow_histories";
  if (count == 0) return;
  if constexpr (gpu_loops) {
    const auto taken = zeroed_temporary<std::int64_t>("mc::histories_taken", 1);
    const std::int64_t threads = std::min<std::int64_t>(count, Device().concurrency());
    Kokkos::parallel_for(
        label, TrackingRange(0, (threads + whole_warps - 1) / whole_warps * whole_warps),
        FollowInWarps<Tracker>{kernel, kernel.tracker.sinks(), count, taken.data()});
  } else {
    share_out(label, count, kernel.tracker.sinks(), kernel);
  }
}

}  // namespace quintet::mc
