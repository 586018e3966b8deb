#pragma once

#include "physics/mc/tracking/history_loop.hpp"
#include "physics/mc/tracking/loop_options.hpp"

namespace quintet::mc {

/// The tracks that wait for one step, by their numbers in the chunk.
struct Queue {
  int* tracks = nullptr;
  int* count = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION void push(int track) const {
    tracks[Kokkos::atomic_fetch_add(count, 1)] = track;
  }
};

enum class Stage : std::uint8_t { start, survey, fly, collide, cross, census };

/// One step for each track of a queue.
template <class Tracker, Stage stage>
struct TakeStep {
  Tracker tracker;
  const Particle* particles;
  typename Tracker::State* tracks;
  Queue flying;
  std::array<Queue, 3> by_event;

  KOKKOS_FUNCTION void operator()(std::int64_t index, const Sink& sink) const {
    if constexpr (stage == Stage::start) {
      if (tracker.start(particles[index], tracks[index])) flying.push(static_cast<int>(index));
    } else if constexpr (stage == Stage::survey) {
      tracker.survey(tracks[flying.tracks[index]]);
    } else if constexpr (stage == Stage::fly) {
      const int number = flying.tracks[index];
      const Event event = tracker.fly(tracks[number], sink);
      if (event == Event::none) return tracker.finish(tracks[number], sink);
      by_event[static_cast<int>(event)].push(number);
    } else {
      constexpr int event = static_cast<int>(stage) - static_cast<int>(Stage::collide);
      const int number = by_event[event].tracks[index];
      if (!undergo(tracks[number], sink)) return tracker.finish(tracks[number], sink);
      flying.push(number);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION bool undergo(typename Tracker::State& track, const Sink& sink) const {
    if constexpr (stage == Stage::collide) return tracker.collide(track, sink);
    if constexpr (stage == Stage::cross) return tracker.cross(track, sink);
    return tracker.take_census(track);
  }
};

/// Takes a chunk of particles through their histories together, with a kernel for each kind of step
/// (Pozulp et al., M&C 2023, algorithm 2). Small kernels need few registers, and the threads of
/// one all do the same thing.
template <class Tracker>
class EventLoop {
 public:
  void follow(const Tracker& tracker, const ParticleSpan& chunk);

 private:
  /// The few histories that are longer than this would each need several launches for a segment.
  static constexpr int most_passes = 2000;

  template <Stage stage>
  void take(const char* label, std::int64_t count, const Tracker& tracker,
            const Particle* particles) {
    const auto queue = [&](int i) {
      return Queue{queues_.data() + i * queues_.extent(1), counts_.data() + i};
    };
    share_out(label, count, tracker.sinks(),
              TakeStep<Tracker, stage>{
                  tracker, particles, tracks_.data(), queue(0), {queue(1), queue(2), queue(3)}});
  }

  /// The sizes of the queues, which are then empty to those who push.
  std::vector<int> take_counts() {
    std::vector<int> counts = to_host(counts_);
    Kokkos::deep_copy(counts_, 0);
    return counts;
  }

  Array1<typename Tracker::State> tracks_;
  Array2<int> queues_;  ///< of those that fly, then by event
  Array1<int> counts_{"mc::queue_sizes", 4};
};

template <class Tracker>
void EventLoop<Tracker>::follow(const Tracker& tracker, const ParticleSpan& chunk) {
  if (static_cast<std::int64_t>(tracks_.size()) < chunk.size) {
    tracks_ = uninitialised<Array1<typename Tracker::State>>("mc::tracks", chunk.size);
    queues_ = uninitialised<Array2<int>>("mc::queues", 4, chunk.size);
  }
  take<Stage::start>("mc::start", chunk.size, tracker, chunk.data);
  int flying = take_counts()[0];
  for (int pass = 0; flying > 0 && pass < most_passes; ++pass) {
    take<Stage::survey>("mc::survey", flying, tracker, nullptr);
    take<Stage::fly>("mc::fly", flying, tracker, nullptr);
    const std::vector<int> waiting = take_counts();
    take<Stage::collide>("mc::collide", waiting[1], tracker, nullptr);
    take<Stage::cross>("mc::cross", waiting[2], tracker, nullptr);
    take<Stage::census>("mc::census", waiting[3], tracker, nullptr);
    flying = take_counts()[0];
  }
  follow_histories<Tracker>({tracker, nullptr, tracks_.data(), queues_.data()}, flying);
}

/// Either loop, which keeps its memory from chunk to chunk.
template <class Tracker>
class Loops {
 public:
  void follow(Tracking tracking, const Tracker& tracker, const ParticleSpan& chunk) {
    if (tracking == Tracking::event) return events_.follow(tracker, chunk);
    follow_histories<Tracker>({tracker, chunk.data}, chunk.size);
  }

 private:
  EventLoop<Tracker> events_;
};

}  // namespace quintet::mc
