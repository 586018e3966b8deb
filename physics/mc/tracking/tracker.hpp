#pragma once

#include <cstdint>

#include "physics/common/monte_carlo/history_loop.hpp"
#include "physics/mc/tracking/context.hpp"
#include "physics/mc/tracking/filtered_scoring.hpp"
#include "physics/mc/tracking/guided_emission.hpp"

namespace quintet::mc {

/// One history's scores for k and the fission energy, indexed by the constants of `estimator`.
using Estimators = std::array<double, GlobalTallies::estimator_count>;

/// A particle in flight. Its position and time are those at the start of the flight.
template <class Physics>
struct Track {
  TransportParticle particle;
  Vector3 inverse_direction;  ///< 1 / each component of the direction
  double distance;            ///< cm flown since the start of the flight
  double optical_depth;       ///< the mean free paths still to fly
  double inverse_speed;       ///< s/cm; zero if time is not tracked
  double mixture_total;       ///< the total cross section of the mesh cell, if that is mixed
  bool is_at_surface;         ///< whether the next segment starts at a surface crossing
  /// Whether `optical_depth` ends at a check of the weight windows, not a collision.
  bool is_window_check;
  int material;  ///< the material that `macro_xs` belongs to; -1 if they must be recalculated
  typename Physics::MacroscopicCrossSections macro_xs;
  Navigator::NavigationState navigation;
  MaterialInterval medium;
  /// The straight paths so far, each from one event to the next. A flight, which lasts until the
  /// particle is turned or its weight is checked, has a segment for each medium that it crosses.
  std::int64_t segments;
  Estimators estimators;
  FilterHistory history;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Ray ray() const {
    return {particle.position, particle.direction, inverse_direction};
  }
};

/// Whether the physics tallies multigroup cross sections, with the collision estimator.
template <class Physics>
concept scores_collisions = requires(Physics physics) { physics.mgxs; };

/// What a Tracker has code for. A plain one serves only a context that is_plain(), and one kind of
/// geometry.
enum class Features : std::uint8_t { all, plain_regions, plain_cells };

/// The steps of a neutron's history: start, find the distance to the boundary, fly, and then
/// collide, cross a surface or reach the census. The history-based and event-based loops call just
/// these, in the same order, so they give the same histories.
///
/// `Physics` is ContinuousEnergy or Multigroup. It supplies:
///
///     calculate_xs()        the macroscopic cross sections, whose total() is in 1/cm
///     inverse_speed()       in s/cm
///     score_multiplier()    what multiplies the track length in a tally's score
///     score_track_length()  the track-length estimators of k and of the fission energy
///     sample_target()       the nuclide that a collision hits
///     collide()             the collision physics; it returns false if the history ends
///
/// and the free function emit_towards(), for what a collision sends in a given direction, and those
/// that FilteredScorer needs.
template <class Physics, Features features = Features::all>
struct Tracker {
  static constexpr bool is_plain = features != Features::all;
  using State = Track<Physics>;
  /// The warps that a GPU keeps in step; see FollowInTeams.
  static constexpr int warps_per_team = 16;

  TrackingContext context;
  Physics physics;

  [[nodiscard]] const TallyBuffers& tally_buffers() const { return context.tally_buffers; }

  /// Begins a history. Returns false if there is nothing to track: the particle has no weight,
  /// loses at roulette, or is born after the census, for which it is banked.
  KOKKOS_FORCEINLINE_FUNCTION bool start(const TransportParticle& particle, State& track) const {
    if (particle.weight == 0) return false;
    if (!is_plain && !context.banks_fission_sites && particle.energy < context.energy_cutoff)
      return false;
    if (particle.time >= context.census_time) {
      context.deferred_bank.push(particle);
      return false;
    }
    track.particle = particle;
    if (is_guided() && !start_guided(context.windows, track.particle, context.secondary_bank))
      return false;
    track.inverse_speed = 0;
    track.is_at_surface = false;
    track.material = -1;
    track.navigation = {};
    track.medium = {};
    track.segments = 0;
    track.estimators = {};
    if (is_filtered()) track.history = {};
    context.navigator.locate_particle(particle.position, track.navigation);
    sample_optical_depth(track, is_aimed(particle));
    start_flight(track);
    return true;
  }

  /// Finds the medium ahead, and the distance to its boundary.
  KOKKOS_FORCEINLINE_FUNCTION void find_distances(State& track) const {
    const Navigator& navigator = context.navigator;
    // A flight that ends within the safety sphere needs no search. On a GPU the threads that
    // skipped it would only wait for the others.
    if (const SafetySphere& sphere = track.navigation.safety; !gpu_loops && sphere.radius > 0) {
      calculate_xs(track, track.medium.fill.material);
      track.medium.end = unbounded;
      if (sphere.holds(track.ray(), track.optical_depth, track.macro_xs.total())) return;
    }
    if constexpr (features == Features::plain_cells) {
      navigator.distance_in_cells(track.ray(), track.distance, track.navigation, track.medium);
    } else if constexpr (features == Features::plain_regions) {
      navigator.distance_in_regions(track.ray(), track.distance, track.navigation, track.medium);
    } else {
      navigator.distance_to_boundary(track.ray(), track.distance, track.navigation, track.medium);
    }
  }

  /// Advances to the nearest of the collision (docs/mc-methods.md, eq. 1), the boundary and the
  /// census. It scores that segment and returns the event, or `none` if the particle is lost.
  KOKKOS_FORCEINLINE_FUNCTION TrackEvent fly(State& track, const TallyBuffer& buffer) const {
    const bool is_mixed = is_in_mixture(track);
    // A mixed cell's first material is looked up here too, so that a GPU's threads do it together.
    calculate_xs(track, track.medium.fill.material);
    const double total = is_mixed ? mixed_total(track) : track.macro_xs.total();
    RayInterval span{track.distance, track.medium.end};
    const double optical_depth = total * (span.exit - span.enter);
    TrackEvent event = TrackEvent::crossing;
    if (optical_depth > track.optical_depth) {
      event = TrackEvent::collision;
      span.exit = span.enter + track.optical_depth / total;
    }
    if (!is_plain && context.tracks_time) {
      // A flight's time is start + distance / speed. If the speed changes at a surface, as it can
      // with groups, the start time is shifted so that this still holds.
      const double inverse_speed = is_mixed ? mixed_inverse_speed(track)
                                            : physics.inverse_speed(track.macro_xs, track.particle);
      track.particle.time += track.distance * (track.inverse_speed - inverse_speed);
      track.inverse_speed = inverse_speed;
      const double reach = (context.census_time - track.particle.time) / track.inverse_speed;
      if (reach < span.exit) {
        event = TrackEvent::census;
        span.exit = math::max(reach, span.enter);
      }
    }
    // The second test catches a gap between cells, and a cross section that is not a number.
    if (++track.segments > context.max_segments || !(span.exit - span.enter + total >= 0)) {
      move_to_event(track);
      mark_as_lost(track.particle);
      return TrackEvent::none;
    }
    if (is_mixed) {
      score_mixed(track, span, event, buffer);
    } else if (track.medium.fill.region != Fill::outside) {
      score(track, span, event, {track.medium.fill, 1}, buffer);
    }
    track.optical_depth -= optical_depth;
    track.distance = span.exit;
    return event;
  }

  /// Samples a collision, unless the stop is only a weight-window check, and applies the weight
  /// windows. Like cross() and take_census(), it returns whether the particle flies on.
  KOKKOS_FORCEINLINE_FUNCTION bool collide(State& track,
                                           [[maybe_unused]] const TallyBuffer& buffer) const {
    TransportParticle& particle = track.particle;
    move_to_event(track);
    if (!gpu_loops && track.medium.end < unbounded) {
      const double ahead = (track.medium.end - track.distance) * track.macro_xs.total();
      context.navigator.renew_safety(particle.position, ahead, track.navigation);
    }
    if (math::abs(particle.weight) > LostParticles::max_weight && context.banks_fission_sites) {
      mark_as_lost(particle);
      return false;
    }
    if (is_plain || !track.is_window_check) {
      if (is_in_mixture(track)) sample_piece(track);
      physics.sample_target(track.material, particle, track.macro_xs);
      if (is_filtered()) score_filtered_collision(context, physics, track, buffer);
      if constexpr (scores_collisions<Physics>) {
        if (context.is_scored && !context.is_retracking)
          physics.mgxs.score(physics, track.material, track.macro_xs, particle, buffer);
      }
      const BankView& secondaries =
          context.banks_fission_sites ? context.deferred_bank : context.secondary_bank;
      const bool is_alive =
          !is_guided() ? physics.collide(track.macro_xs, particle, track.estimators, secondaries)
                       : collide_guided(physics, context.windows, track.macro_xs, particle,
                                        track.estimators, secondaries);
      if (!is_alive || (!is_plain && particle.energy < context.energy_cutoff)) return false;
      if (is_filtered()) note_filtered_scattering(physics, track);
      track.material = -1;
    }
    const bool stays_aimed = is_aimed(particle) && track.is_window_check;
    if (stays_aimed) {
      split_aimed(particle, context.secondary_bank);
    } else if (!apply_windows(particle)) {
      return false;
    }
    track.is_at_surface = false;
    sample_optical_depth(track, stays_aimed);
    start_flight(track);
    return true;
  }

  /// Crosses a surface. At the edge of the domain it applies the boundary condition, and scores
  /// leakage.
  KOKKOS_FORCEINLINE_FUNCTION bool cross(State& track, const TallyBuffer& buffer) const {
    track.is_at_surface = true;
    if (is_filtered()) note_filtered_crossing(context, track);
    track.navigation.safety.radius = 0;
    if (track.distance < track.navigation.exit) return true;
    Ray ray = track.ray();
    const BoundaryEvent event =
        context.navigator.apply_boundary_condition(ray, track.navigation, track.particle);
    if (is_filtered()) score_filtered_boundary(context, physics, track, event, buffer);
    if (event == BoundaryEvent::passes) return true;
    if (event == BoundaryEvent::leaks) {
      if (!math::isfinite(fused_dot(ray.origin, ray.direction) + track.particle.weight)) {
        mark_as_lost(track.particle);
      } else if (!context.is_retracking) {
        TallyBuffer::add_total(buffer.totals->leakage, track.particle.weight);
        context.families.add_leakage(track.particle.key, track.particle.weight, buffer);
      }
      return false;
    }
    move_to_event(track);
    track.particle.position = ray.origin;
    track.particle.direction = ray.direction;
    start_flight(track);
    return true;
  }

  /// Banks the particle for the next time step.
  KOKKOS_FORCEINLINE_FUNCTION bool take_census(State& track) const {
    move_to_event(track);
    track.particle.time = context.census_time;
    context.deferred_bank.push(track.particle);
    return false;
  }

  /// Adds a finished history's estimators to the global tallies. They are rounded to fixed point,
  /// so that the sums do not depend on the order of the histories.
  KOKKOS_FORCEINLINE_FUNCTION void finish(const State& track, const TallyBuffer& buffer) const {
    if (context.is_retracking) return;
    TallyBuffer::add_total(buffer.totals->segments, track.segments);
    Estimators quanta;
    for (int i = 0; i < GlobalTallies::estimator_count; ++i) {
      // The clamp below keeps the conversion to an integer defined.
      quanta[i] =
          clamp(math::floor(track.estimators[i] / GlobalTallies::quantum + 0.5), -0x1p52, 0x1p52);
      TallyBuffer::add_total(buffer.totals->estimators[i], static_cast<std::int64_t>(quanta[i]));
    }
    context.families.add_estimators(track.particle.key, quanta, buffer);
  }

  /// Whether so many particles have been lost that the run will fail.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool should_abort() const {
    return *static_cast<volatile std::int64_t*>(&context.lost_particles->count) > context.max_lost;
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_filtered() const {
    return !is_plain && !context.filtered_tallies.empty();
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_guided() const {
    return !is_plain && !context.windows.angular_importances.empty();
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static bool is_in_mixture(const State& track) {
    return !is_plain && !track.medium.pieces.empty();
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_aimed(const TransportParticle& particle) const {
    return !is_plain && !context.windows.streaming.ducts.empty() &&
           (particle.key & Aims::aimed_bit) != 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool apply_windows(TransportParticle& particle) const {
    const WeightWindows& windows = context.windows;
    return is_plain ? windows.apply(particle, windows.fallback, context.secondary_bank)
                    : windows.apply(particle, context.secondary_bank);
  }

  /// Samples the optical depth to the next collision (docs/mc-methods.md, eq. 1). With weight
  /// windows it is cut short for a check: a long flight would carry a weight far past its window,
  /// and the rare ones that do would make most of the variance. The exponential has no memory, so
  /// the rest can be sampled anew.
  KOKKOS_FORCEINLINE_FUNCTION void sample_optical_depth(State& track, bool aimed) const {
    const double optical_depth = -math::log(track.particle.random());
    if (is_plain) {
      track.optical_depth = optical_depth;
      return;
    }
    const double longest =
        aimed ? Aims::longest_flight(track.particle) : context.windows.longest_flight;
    track.is_window_check = optical_depth > longest;
    track.optical_depth = math::min(optical_depth, longest);
  }

  KOKKOS_FORCEINLINE_FUNCTION void start_flight(State& track) const {
    const Ray ray = Ray::from(track.particle.position, track.particle.direction);
    track.inverse_direction = ray.inverse;
    track.distance = 0;
    if constexpr (features == Features::plain_cells) {
      track.navigation.cells.start_flight();
    } else {
      context.navigator.start_flight(ray, track.navigation);
    }
  }

  /// Moves the particle's position and time from the start of the flight to `distance`.
  KOKKOS_FORCEINLINE_FUNCTION static void move_to_event(State& track) {
    track.particle.position = track.ray().at(track.distance);
    track.particle.time += track.distance * track.inverse_speed;
  }

  KOKKOS_FORCEINLINE_FUNCTION void calculate_xs(State& track, int material) const {
    if (material == track.material) return;
    track.material = material;
    physics.calculate_xs(material, track.particle, track.macro_xs);
  }

  /// Scores a segment in the track-length estimators and in every tally, for one material of a
  /// cell.
  KOKKOS_FORCEINLINE_FUNCTION void score(State& track, const RayInterval& span, TrackEvent event,
                                         const Piece& piece, const TallyBuffer& buffer) const {
    const TransportParticle& particle = track.particle;
    const double weight = piece.fraction * particle.weight;
    if (span.exit < unbounded) {
      physics.score_track_length(track.macro_xs, weight * (span.exit - span.enter),
                                 track.estimators);
    }
    const auto score_multiplier = [&](int score_index) {
      return physics.score_multiplier(score_index, track.material, track.macro_xs, particle);
    };
    for (const TrackLengthTally& tally : context.tallies) {
      const Ray ray = track.ray();
      // A stream of its own for each segment, which leaves the particle's stream as it is.
      const Random tally_random{~particle.random.counter +
                                static_cast<std::uint64_t>(track.segments)};
      tally.score({ray, span, track.is_at_surface, event == TrackEvent::crossing, piece.fill,
                   weight, particle.energy, particle.time, track.inverse_speed, tally_random},
                  score_multiplier, context.families.buffer_for(particle.key, buffer));
    }
    if (is_filtered())
      score_filtered_segment(context, physics, track, span, piece.fill, weight, buffer);
    if (!is_plain && !context.points.detectors.empty()) score_points(track, span, weight, buffer);
  }

  QUINTET_OUT_OF_LINE void score_points(const State& track, RayInterval span, double weight,
                                        TallyBuffer buffer) const {
    if (!context.is_scored || context.is_retracking) return;
    TransportParticle particle = track.particle;
    particle.weight = weight;
    particle.random =
        Random{~particle.random.counter - static_cast<std::uint64_t>(track.segments)}.branch();
    typename Physics::MacroscopicCrossSections macro_xs = track.macro_xs;
    if (macro_xs.total() > 0) physics.sample_target(track.material, particle, macro_xs);
    context.points.score_segment(context.navigator, context.windows, physics, macro_xs, particle,
                                 span, track.inverse_speed,
                                 context.families.buffer_for(particle.key, buffer));
  }

  // A mesh cell that holds several materials is their mixture by volume.

  QUINTET_OUT_OF_LINE void calculate_piece_xs(State& track, const Piece& piece) const {
    calculate_xs(track, piece.fill.material);
  }

  QUINTET_OUT_OF_LINE double mixed_total(State& track) const {
    double total = 0;
    for (const Piece& piece : track.medium.pieces) {
      calculate_piece_xs(track, piece);
      total += piece.fraction * track.macro_xs.total();
    }
    return track.mixture_total = total;
  }

  QUINTET_OUT_OF_LINE double mixed_inverse_speed(State& track) const {
    double inverse_speed = 0;
    for (const Piece& piece : track.medium.pieces) {
      calculate_piece_xs(track, piece);
      inverse_speed += piece.fraction * physics.inverse_speed(track.macro_xs, track.particle);
    }
    return inverse_speed;
  }

  /// Scores each material of a mixed cell. It goes backwards, since the cross sections of the last
  /// piece have just been calculated, and a collision needs those of the first.
  QUINTET_OUT_OF_LINE void score_mixed(State& track, RayInterval span, TrackEvent event,
                                       TallyBuffer buffer) const {
    for (int i = track.medium.pieces.size - 1; i >= 0; --i) {
      const Piece& piece = track.medium.pieces[i];
      if (piece.fill.region == Fill::outside) continue;
      calculate_piece_xs(track, piece);
      score(track, span, event, piece, buffer);
    }
  }

  /// Picks the material of a mixed cell in which a collision occurs, and leaves its cross sections
  /// in `track`.
  QUINTET_OUT_OF_LINE void sample_piece(State& track) const {
    const double cutoff = track.particle.random() * track.mixture_total;
    double sum = 0;
    for (const Piece& piece : track.medium.pieces) {
      calculate_piece_xs(track, piece);
      sum += piece.fraction * track.macro_xs.total();
      if (sum >= cutoff && sum > 0) return;
    }
  }

  QUINTET_OUT_OF_LINE void mark_as_lost(TransportParticle particle) const {
    if (context.is_retracking) return;
    if (Kokkos::atomic_fetch_add(&context.lost_particles->count, std::int64_t{1}) == 0) {
      context.lost_particles->first = particle;
    }
  }
};

}  // namespace quintet::mc
