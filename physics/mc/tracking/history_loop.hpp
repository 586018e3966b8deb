#pragma once

#include "core/temporary.hpp"
#include "core/warp.hpp"
#include "physics/mc/tracking/particle.hpp"
#include "physics/mc/tracking/workers.hpp"

namespace quintet::mc {

/// What ends a segment.
enum class Event : std::uint8_t { collision, crossing, census, none };

/// Returns whether the particle flies on.
template <class Tracker>
KOKKOS_FORCEINLINE_FUNCTION bool undergo(const Tracker& tracker, Event event,
                                         typename Tracker::State& track, const Sink& sink) {
  if (event == Event::collision) return tracker.collide(track, sink);
  if (event == Event::crossing) return tracker.cross(track, sink);
  return event == Event::census && tracker.take_census(track);
}

/// The history of one particle from its birth, or from where the event loop left it, to its end:
/// whole, or in the parts that FollowInTeams calls. A `Tracker`, of neutrons or of photons, has the
/// steps that are called here.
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

  /// One segment.
  KOKKOS_FORCEINLINE_FUNCTION Event fly(State& track, const Sink& sink) const {
    tracker.survey(track);
    return tracker.fly(track, sink);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t index, const Sink& sink) const {
    State track;
    if (!start(index, track)) return;
    for (bool flies = true; flies;) flies = undergo(tracker, fly(track, sink), track, sink);
    tracker.finish(track, sink);
  }
};

/// The same on a GPU. A thread whose particle has ended takes the next, so that a warp does not
/// wait for its longest history. The threads of a team go from segment to segment in step: the code
/// for neutrons is larger than the instruction cache, and this way they fetch it once for all.
template <class Tracker>
struct FollowInTeams {
  FollowHistory<Tracker> history;
  Sinks sinks;
  std::int64_t count;
  std::int64_t* taken;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Sink sink =
        sinks[(team.league_rank() * team.team_size() + team.team_rank()) % sinks.workers];
    typename Tracker::State track;
    bool flies = false;
    for (bool has_work = true; any_in_team(team, has_work);) {
      if (has_work && !flies) {
        const std::int64_t index = Kokkos::atomic_fetch_add(taken, std::int64_t{1});
        has_work = index < count;
        flies = has_work && history.start(index, track);
      }
      team.team_barrier();
      const Event event = flies ? history.fly(track, sink) : Event::none;
      team.team_barrier();
      if (!flies) continue;
      flies = undergo(history.tracker, event, track, sink);
      if (!flies) history.tracker.finish(track, sink);
    }
  }
};

template <class Tracker>
void follow_in_teams(const char* label, const FollowHistory<Tracker>& kernel, std::int64_t count) {
  constexpr int most_threads = 512;
  using Policy = Kokkos::TeamPolicy<Device, Kokkos::LaunchBounds<most_threads, 1>>;
  // Few particles go in smaller teams, to reach every multiprocessor, which holds 2048 threads.
  const int resident = Device().concurrency();
  const auto warps = static_cast<int>(
      std::clamp<std::int64_t>(count * 2048 / resident / 32, 1, Tracker::warps_in_step));
  const int threads = device_is_host ? 1 : 32 * warps;
  const auto league = static_cast<int>((std::min<std::int64_t>(count, resident) - 1) / threads + 1);
  const auto taken = zeroed_temporary<std::int64_t>("mc::histories_taken", 1);
  Kokkos::parallel_for(label, Policy(league, threads),
                       FollowInTeams<Tracker>{kernel, kernel.tracker.sinks(), count, taken.data()});
}

template <class Tracker>
void follow_histories(const FollowHistory<Tracker>& kernel, std::int64_t count) {
  constexpr const char* label = "mc::follow_histories";
  if (count == 0) return;
  if constexpr (gpu_loops) {
    follow_in_teams(label, kernel, count);
  } else {
    share_out(label, count, kernel.tracker.sinks(), kernel);
  }
}

}  // namespace quintet::mc
