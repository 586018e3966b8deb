#pragma once

#include <numbers>

#include "physics/common/monte_carlo/transport_particle.hpp"
#include "physics/mc/geometry/images.hpp"
#include "physics/mc/geometry/navigator.hpp"
#include "physics/mc/tallies/track_length_tally.hpp"
#include "physics/mc/tracking/weight_windows.hpp"

// The next-event estimator of the flux at a point (docs/mc-methods.md, Point detectors). Each birth
// and each segment sends the detector a *probe*: a neutron whose weight is the flux that it would
// make there if nothing lay between. Probes have random streams of their own, and change no
// history.
namespace quintet::mc {

struct PointDetector {
  Vector3 position{};
  int material = 0;
  int bin = 0;                          ///< its number among the points of its tally
  TableView<TrackLengthTally> tallies;  ///< the sets of scores of that tally
  std::int64_t variance_offset = 0;     ///< see NearFieldVariance::offset_of()
};

/// A straight way to a detector.
struct Approach {
  Vector3 direction{};
  double distance = 0;
  /// What turns an emission per steradian into a flux: 1 / distance^2, or its estimate summed over
  /// a line or a plane.
  double spreading = 0;
};

struct PointDetectors {
  /// In 3D, the radius within which 1 / distance^2 is softened, in mean free paths. That keeps the
  /// variance finite.
  static constexpr double softening = 3e-3;

  TableView<PointDetector> detectors;
  Images images;
  bool tracks_time = false;
  double end_time = unbounded;  ///< s; a probe that arrives after the run's end does not score

  /// Samples the way along `apart` to a point, or to the line or plane through it. In a slab,
  /// -ln(cosine) is exponential with the mean `grazing`, of which 2 or more give a finite variance.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Approach approach(const Vector3& apart, double softness,
                                                         double grazing, Random& random) const {
    const double squared = fused_dot(apart, apart);
    const double distance = math::sqrt(squared);
    if (!(distance > 0)) return {};
    Vector3 direction = scaled(apart, 1 / distance);
    if (images.dimensions == 3) {
      // This has the same integral over space as 1 / squared, so the bias is of second order.
      const double softened = squared + softness * softness;
      return {direction, distance, (softened + 2 * softness * softness) / (softened * softened)};
    }
    if (images.dimensions == 1) {
      const double uniform = random();
      const double cosine = math::pow(uniform, grazing);
      return {rotate_direction(direction, cosine, random), distance / cosine,
              2 * std::numbers::pi * grazing / uniform};
    }
    const Azimuth tilt = azimuth_from_uniform(0.25 + 0.5 * random());
    for (int axis = 0; axis < 3; ++axis)
      direction[axis] = images.is_uniform(axis) ? tilt.sine : tilt.cosine * direction[axis];
    return {direction, distance / tilt.cosine, std::numbers::pi / distance};
  }

  /// Scores what the collisions that are to be expected on a segment send to each detector.
  /// `particle` is at the start of its flight, with its weight in the segment's material.
  template <class Physics>
  QUINTET_OUT_OF_LINE void score_segment(const Navigator& navigator, const WeightWindows& windows,
                                         const Physics& physics,
                                         const typename Physics::MacroscopicCrossSections& macro_xs,
                                         TransportParticle particle, RayInterval span,
                                         double inverse_speed, const TallyBuffer& buffer) const {
    const double total = macro_xs.total();
    if (!(total > 0 && span.exit > span.enter && span.exit < unbounded)) return;
    const Vector3 middle =
        advance_point(particle.position, particle.direction, 0.5 * (span.enter + span.exit));
    const double scale = math::min(1 / total, images.size);
    for (const PointDetector& detector : detectors) {
      const double chance = chance_of_probe(images.offset(middle, detector.position), total);
      if (particle.random() >= chance) continue;
      Vector3 image = detector.position;
      const double weight =
          particle.weight / chance * images.sample(image, middle, 1 / total, particle.random);
      const Passage passage = pass(particle, span, image, softening * scale);
      const int count = probe_count(passage, scale);
      for (int i = 0; i < count; ++i) {
        TransportParticle probe = particle;
        probe.random = particle.random.branch();
        probe.weight = weight / count;
        const double along = span.enter + sample_collision(passage, probe);
        probe.position = advance_point(probe.position, probe.direction, along);
        probe.time += along * inverse_speed;
        // In an infinite medium the flux is the same everywhere, and is the track length.
        if (images.dimensions == 0) {
          score(detector, physics, probe, /*track_weight=*/0, buffer);
          continue;
        }
        const Approach way = approach(images.offset(probe.position, image), softening * scale,
                                      /*grazing=*/2, probe.random);
        probe.weight *= total * way.spreading;
        if (probe.weight == 0) continue;
        emit_towards(physics, macro_xs, way.direction, /*with_fission=*/true, probe);
        send(detector, navigator, physics, probe, way.distance, buffer,
             track_weight_at(detector, windows, probe));
      }
    }
  }

  /// Carries a probe over `distance` through the geometry, and scores what arrives uncollided.
  /// With a `track_weight`, that of the real neutrons there, it also scores their variance.
  template <class Physics>
  QUINTET_OUT_OF_LINE void send(const PointDetector& detector, const Navigator& navigator,
                                const Physics& physics, TransportParticle& probe, double distance,
                                const TallyBuffer& buffer, double track_weight = 0) const {
    // These end the endless paths to far images, of which less than 1e-40 and 1e-5 would arrive.
    constexpr double max_optical_depth = 100;
    constexpr int max_reflections = 100'000;
    if (probe.weight == 0 || probe.time > end_time) return;
    // A detector may lie on the domain's edge, which rounding must not put before it.
    distance *= 1 - 1e-9;
    Ray ray = Ray::from(probe.position, probe.direction);
    Navigator::NavigationState navigation;
    navigator.locate_particle(ray.origin, navigation);
    navigator.start_flight(ray, navigation);
    Medium<Physics> crossed;
    double optical_depth = 0;
    int reflections = 0;
    for (double flown = 0; flown < distance;) {
      MaterialInterval medium;
      navigator.distance_to_boundary(ray, flown, navigation, medium);
      const double length = math::min(medium.end, distance) - flown;
      const Piece whole{medium.fill, 1};
      for (const Piece& piece :
           medium.pieces.empty() ? TableView<Piece>{&whole, 1} : medium.pieces) {
        crossed.look_up(physics, piece.fill.material, probe, tracks_time);
        optical_depth += piece.fraction * length * crossed.total;
        probe.time += piece.fraction * length * crossed.inverse_speed;
      }
      if (!(optical_depth < max_optical_depth)) return;
      flown = medium.end;
      if (flown >= distance || flown < navigation.exit) continue;
      const BoundaryEvent event = navigator.apply_boundary_condition(ray, navigation, probe);
      if (event == BoundaryEvent::passes) continue;
      if (event == BoundaryEvent::leaks || ++reflections > max_reflections) return;
      distance -= flown;
      flown = 0;
      ray = Ray::from(ray.origin, ray.direction);
      navigator.start_flight(ray, navigation);
    }
    probe.weight *= math::exp(-optical_depth);
    score(detector, physics, probe, track_weight, buffer);
  }

  /// With many detectors, one that is more than a mean free path away gets a probe only by chance,
  /// so that the cost grows slowly with their number.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double chance_of_probe(const Vector3& apart,
                                                              double total) const {
    const double near = images.dimensions == 0 ? 1 : 1 / (total * total * fused_dot(apart, apart));
    return math::min(math::max(near, 4.0 / detectors.size), 1.);
  }

 private:
  /// The cross section and speed of a probe in the material that it last crossed.
  template <class Physics>
  struct Medium {
    int material = -1;
    double total = 0;
    double inverse_speed = 0;

    KOKKOS_INLINE_FUNCTION void look_up(const Physics& physics, int next,
                                        const TransportParticle& probe, bool with_speed) {
      if (next == material) return;
      material = next;
      typename Physics::MacroscopicCrossSections macro_xs;
      physics.calculate_xs(material, probe, macro_xs);
      total = macro_xs.total();
      if (with_speed) inverse_speed = physics.inverse_speed(macro_xs, probe);
    }
  };

  /// How a segment passes a detector, in lengths along the segment.
  struct Passage {
    double first = 0;  ///< its start, from the point of its line that is nearest to the detector
    double length = 0;
    double gap = 1;    ///< the distance of that point from the detector
    double slant = 1;  ///< in 2D, the share of a length that lies in the plane
  };

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Passage pass(const TransportParticle& particle,
                                                    const RayInterval& span, const Vector3& image,
                                                    double softness) const {
    const double length = span.exit - span.enter;
    if (images.dimensions < 2) return {.length = length};
    const Vector3 apart = images.offset(particle.position, image);
    const Vector3 heading = images.offset({}, particle.direction);
    const double squared = math::max(fused_dot(heading, heading), 1e-12);
    const double nearest = fused_dot(apart, heading) / squared;
    const Vector3 miss = advance_point(apart, heading, -nearest);
    const double floor = images.dimensions == 3 ? softness : 1e-4 * softness;
    return {span.enter - nearest, length,
            math::sqrt((fused_dot(miss, miss) + floor * floor) / squared), math::sqrt(squared)};
  }

  /// The few segments that pass close by give most of the variance, so they send more probes.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int probe_count(const Passage& passage,
                                                       double free_path) const {
    if (images.dimensions < 2) return 1;
    const double before = clamp(0, passage.first, passage.first + passage.length);
    const double distance = passage.slant * math::sqrt(passage.gap * passage.gap + before * before);
    const double reach = math::min(free_path, 0.05 * images.size) / distance;
    const double count = reach * math::min(passage.length / distance, 1.);
    return 1 + static_cast<int>(images.dimensions == 3 ? math::min(8 * count, 63.)
                                                       : math::min(count, 7.));
  }

  /// Samples how far along a segment a collision is, and divides the probe's weight by the density
  /// of that. The density follows the spreading, and so cancels its singularity.
  KOKKOS_INLINE_FUNCTION double sample_collision(const Passage& passage,
                                                 TransportParticle& probe) const {
    const auto [first, length, gap, slant] = passage;
    const double uniform = probe.random();
    if (images.dimensions < 2) {
      probe.weight *= length;
      return length * uniform;
    }
    if (images.dimensions == 2) {
      const double start = inverse_sinh(first / gap);
      const double range = inverse_sinh((first + length) / gap) - start;
      probe.weight *= range * gap * math::cosh(start + range * uniform);
      return clamp(gap * math::sinh(start + range * uniform) - first, 0, length);
    }
    // In 3D the angle at the detector is uniform.
    const double angle = math::atan2(gap * length, gap * gap + first * (first + length));
    const double slope = math::tan(angle * uniform);
    const double along =
        clamp((first + gap * slope) / (1 - first * slope / gap), first, first + length);
    probe.weight *= angle / gap * (gap * gap + along * along);
    return along - first;
  }

  /// The usual weight of a neutron at the detector with the probe's energy. It is 0 for a line or a
  /// plane, which tracks pass too often to be missed.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double track_weight_at(const PointDetector& detector,
                                                              const WeightWindows& windows,
                                                              TransportParticle probe) const {
    if (images.dimensions < 3) return 0;
    probe.position = detector.position;
    return math::min(windows.bounds_at(probe).survival, 1.);
  }

  KOKKOS_INLINE_FUNCTION static double inverse_sinh(double x) {
    return math::copysign(math::log(math::abs(x) + math::sqrt(1 + x * x)), x);
  }

  template <class Physics>
  KOKKOS_INLINE_FUNCTION void score(const PointDetector& detector, const Physics& physics,
                                    const TransportParticle& probe, double track_weight,
                                    const TallyBuffer& buffer) const {
    if (probe.time > end_time) return;
    typename Physics::MacroscopicCrossSections macro_xs;
    physics.calculate_xs(detector.material, probe, macro_xs);
    const auto multiplier = [&](int score_index) {
      return physics.score_multiplier(score_index, detector.material, macro_xs, probe);
    };
    const auto mean = [&](int score_index) { return probe.weight * multiplier(score_index); };
    for (const TrackLengthTally& tally : detector.tallies)
      tally.score_arrival(detector.bin, probe.energy, probe.time, mean, buffer);
    if (track_weight == 0) return;
    const auto variance = [&](int score_index) {
      const double per_track = multiplier(score_index) * macro_xs.emission();
      return probe.weight * track_weight * per_track * per_track;
    };
    const TallyBuffer variances{buffer.values + detector.variance_offset, buffer.totals,
                                buffer.shares_values};
    for (const TrackLengthTally& tally : detector.tallies)
      tally.score_arrival(detector.bin, probe.energy, probe.time, variance, variances);
  }
};

}  // namespace quintet::mc
