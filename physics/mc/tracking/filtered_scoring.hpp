#pragma once

#include "physics/mc/tallies/filtered_scorer.hpp"
#include "physics/mc/tracking/context.hpp"

// The points of a history at which Tracker scores the filtered tallies. They are out of line, so
// that a run without such tallies pays nothing for them.
namespace quintet::mc {

template <class Physics, class State>
KOKKOS_FORCEINLINE_FUNCTION FilteredScorer<Physics> filtered_scorer(const TrackingContext& context,
                                                                    const Physics& physics,
                                                                    const State& track,
                                                                    double weight,
                                                                    const TallyBuffer& buffer) {
  return {physics,
          track.material,
          track.macro_xs,
          track.particle,
          track.history,
          track.ray(),
          track.inverse_speed,
          weight,
          context.families.buffer_for(track.particle.key, buffer)};
}

template <class Physics, class State>
QUINTET_OUT_OF_LINE void score_filtered_crossing(const TrackingContext& context,
                                                 const Physics& physics, const State& track,
                                                 double weight, TallyBuffer buffer) {
  const auto scorer = filtered_scorer(context, physics, track, weight, buffer);
  for (const FilteredTally& tally : context.filtered_tallies) {
    if (tally.estimator == TallyEstimator::surface) scorer.score_crossing(tally, track.distance);
  }
}

/// Scores a segment in `fill`, and first the crossing that has led into it.
template <class Physics, class State>
QUINTET_OUT_OF_LINE void score_filtered_segment(const TrackingContext& context,
                                                const Physics& physics, State& track,
                                                RayInterval span, const Fill& fill, double weight,
                                                TallyBuffer buffer) {
  FilterHistory& history = track.history;
  if (!history.is_placed) history = {.born = fill, .from = fill, .here = fill, .is_placed = true};
  // A segment may also end where nothing changes, as at a face of a region's bounding box.
  const bool has_crossed = history.is_crossing || (track.is_at_surface && fill != history.here);
  if (has_crossed) history.from = history.here;
  history.here = fill;
  history.is_crossing = false;
  if (has_crossed && context.scores_crossings)
    score_filtered_crossing(context, physics, track, weight, buffer);
  const auto scorer = filtered_scorer(context, physics, track, weight, buffer);
  for (const FilteredTally& tally : context.filtered_tallies) {
    if (tally.estimator == TallyEstimator::track_length) {
      scorer.score_track(tally, span);
    } else if (tally.estimator == TallyEstimator::face) {
      // A face on a boundary is left to score_filtered_boundary(), since a mirror keeps it
      // uncrossed.
      const double beyond = span.exit < track.navigation.exit ? 1 : -1;
      scorer.score_faces(tally, {span.enter, span.exit + beyond * TallyMesh::nudge});
    }
  }
}

/// Scores a collision whose target has been sampled.
template <class Physics, class State>
QUINTET_OUT_OF_LINE void score_filtered_collision(const TrackingContext& context,
                                                  const Physics& physics, State& track,
                                                  TallyBuffer buffer) {
  track.history.collisions += 1;
  track.history.weight = track.particle.weight;
  const auto scorer = filtered_scorer(context, physics, track, track.particle.weight, buffer);
  for (const FilteredTally& tally : context.filtered_tallies) {
    if (tally.estimator == TallyEstimator::collision) scorer.score_collision(tally);
    if (tally.estimator == TallyEstimator::analog) scorer.score_emissions(tally);
  }
}

/// The neutrons of an (n,xn) reaction go on as one. All but one of them are born there, so the one
/// that goes on loses its past with that probability.
template <class Physics, class State>
QUINTET_OUT_OF_LINE void note_filtered_scattering(const Physics& physics, State& track) {
  const double factor = track.particle.weight / track.history.weight;
  if (factor == 1) return;
  const double neutrons = neutrons_scattered(physics, track.macro_xs, factor);
  // The stream is a separate one, which changes no history.
  if (Random{~track.particle.random.counter}.branch()() * neutrons > 1) track.history = {};
}

/// Notes the surface at which a segment ends, before any boundary condition acts.
template <class State>
QUINTET_OUT_OF_LINE void note_filtered_crossing(const TrackingContext& context, State& track) {
  FilterHistory& history = track.history;
  history.weight = track.particle.weight;
  history.surface = -1;
  for (const int surface : context.tallied_surfaces) {
    if (track.distance == unbounded) return;
    const int side =
        context.navigator.crosses(surface, track.ray(), track.distance, track.navigation);
    if (side == 0) continue;
    history.surface = surface;
    history.side = side > 0 ? 1 : 0;
    history.is_crossing = true;
    return;
  }
}

/// Scores the end of a segment at which a boundary condition has been sought, before the neutron is
/// moved or turned. A boundary is a crossing from the neutron's place into that same place. If the
/// neutron comes back, that is another, the other way.
template <class Physics, class State>
QUINTET_OUT_OF_LINE void score_filtered_boundary(const TrackingContext& context,
                                                 const Physics& physics, State& track,
                                                 BoundaryEvent event, TallyBuffer buffer) {
  FilterHistory& history = track.history;
  if (!(track.distance < unbounded)) return;
  const auto scorer = filtered_scorer(context, physics, track, history.weight, buffer);
  for (const FilteredTally& tally : context.filtered_tallies) {
    if (tally.estimator != TallyEstimator::face || event >= BoundaryEvent::returns) continue;
    scorer.score_faces(tally,
                       {track.distance - 2 * TallyMesh::nudge, track.distance + TallyMesh::nudge});
  }
  if (event == BoundaryEvent::passes) return;
  history.from = history.here;
  // A periodic face is one crossing, which the next segment scores.
  if (context.scores_crossings && event != BoundaryEvent::wraps)
    score_filtered_crossing(context, physics, track, history.weight, buffer);
  history.is_crossing = true;
  history.side = 1 - history.side;
}

}  // namespace quintet::mc
