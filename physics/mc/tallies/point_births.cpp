// The uncollided flux at point detectors (docs/mc-methods.md, Point detectors).

#include "physics/mc/tallies/point_births.hpp"

#include "physics/common/monte_carlo/dynamic_schedule.hpp"
#include "physics/mc/neutron/continuous.hpp"
#include "physics/mc/neutron/multigroup.hpp"

namespace quintet::mc {
namespace {

/// Sends a probe from each source particle to each detector. Where the particle's source bin is
/// near, 1 / distance^2 would have an infinite variance, so the probe's birth is sampled anew,
/// along a line back from the detector.
template <class Physics>
struct ScoreBirths {
  PointDetectors points;
  Navigator navigator;
  SampleSourceParticles source;
  Physics physics;

  KOKKOS_FUNCTION void operator()(std::int64_t index, const TallyBuffer& buffer) const {
    const TransportParticle& particle = source.particles[index];
    const SourceBin& source_bin = source.bin_of(index);
    Random random = Random{~particle.random.counter}.branch();
    for (const PointDetector& detector : points.detectors) {
      TransportParticle probe = particle;
      probe.random = random.branch();
      Vector3 image = detector.position;
      const double weight =
          points.images.sample(image, source_bin.box.centre(), points.images.size, probe.random);
      const double distance = is_near(source_bin, image) ? look_back(source_bin, image, probe)
                                                         : look_ahead(source_bin, image, probe);
      probe.weight *= weight;
      points.send(detector, navigator, physics, probe, distance, buffer);
    }
  }

  /// Whether the image is nearer to the bin than the bin is wide. In a slab only a face counts,
  /// since the distance to a plane makes no singularity.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool is_near(const SourceBin& source_bin,
                                                    const Vector3& image) const {
    const Box& box = source_bin.box;
    const int face_axis = source.device_sources[source_bin.device_source].face_axis;
    if (points.images.dimensions == 1) return face_axis >= 0;
    double squared = 0;
    double narrowest = unbounded;
    for (int axis = 0; axis < 3; ++axis) {
      if (points.images.is_uniform(axis)) continue;
      const double gap = image[axis] - clamp(image[axis], box.low[axis], box.high[axis]);
      squared += gap * gap;
      if (axis != face_axis) narrowest = math::min(narrowest, box.width(axis));
    }
    return squared < 0.25 * narrowest * narrowest;
  }

  /// Aims the probe from where the particle was born, and returns the distance.
  KOKKOS_INLINE_FUNCTION double look_ahead(const SourceBin& source_bin, const Vector3& image,
                                           TransportParticle& probe) const {
    const Images& images = points.images;
    Vector3 apart = images.offset(probe.position, image);
    // A detector on a plane source sees the neutrons that fly along it, so it is moved just off.
    for (int axis = 0; axis < 3 && images.dimensions == 1; ++axis) {
      if (!images.is_uniform(axis) && apart[axis] == 0)
        apart[axis] = 1e-9 * images.size * random_cosine(probe.random);
    }
    // The nearer a plane is, the more of its flux comes at grazing angles.
    const double grazing = 2 + 0.5 * math::log(1 + images.size / math::sqrt(dot(apart, apart)));
    const Approach way = points.approach(apart, /*softness=*/0, grazing, probe.random);
    const double lobe = source.device_sources[source_bin.device_source].lobe(way.direction);
    probe.direction = way.direction;
    probe.weight *= way.spreading * lobe / (4 * std::numbers::pi);
    return way.distance;
  }

  /// Samples a direction at the detector, and a birth in the bin on that line. Returns the
  /// distance.
  KOKKOS_INLINE_FUNCTION double look_back(const SourceBin& source_bin, const Vector3& image,
                                          TransportParticle& probe) const {
    const DeviceSource& emitter = source.device_sources[source_bin.device_source];
    const Box& box = source_bin.box;
    const int face = emitter.face_axis;
    probe.direction = isotropic(probe.random);
    if (face >= 0) probe.direction[face] = math::copysign(probe.direction[face], emitter.inward);
    const Ray back = Ray::from(image, scaled(probe.direction, -1));
    RayInterval chord{0, unbounded};
    double size = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (points.images.is_uniform(axis) || axis == face) continue;
      chord = chord.overlap(back.intersect_slab(box, axis));
      size *= box.width(axis);
    }
    // The square favours the near end of a chord, of which most arrives.
    const double uniform = probe.random();
    const double length = chord.exit - chord.enter;
    const double distance =
        face >= 0 ? back.to_plane(face, box.low[face]) : chord.enter + length * uniform * uniform;
    probe.weight = 0;
    if (!chord.holds(distance)) return 0;
    probe.position = back.at(distance);
    for (int axis = 0; axis < 3; ++axis)
      probe.position[axis] = clamp(probe.position[axis], box.low[axis], box.high[axis]);
    // A face's cosine law gives the same angular flux, of 1 / pi, over 2 pi steradians.
    probe.weight = source.weight_at(source_bin, probe) / size *
                   (face >= 0 ? 2 : 2 * uniform * length * emitter.lobe(probe.direction));
    return distance;
  }
};

template <class Physics>
BirthScorer birth_scorer_for(const Physics& physics) {
  return [physics](const TrackingContext& context, const SampleSourceParticles& source,
                   std::int64_t count) {
    // In an infinite medium the segments score all of the flux.
    if (context.points.detectors.empty() || context.points.images.dimensions == 0) return;
    parallel_for_dynamic("mc::score_births", count, context.tally_buffers,
                         ScoreBirths<Physics>{context.points, context.navigator, source, physics});
  };
}

}  // namespace

BirthScorer make_birth_scorer(const ContinuousEnergy& physics) {
  return birth_scorer_for(physics);
}

BirthScorer make_birth_scorer(const Multigroup& physics) {
  return birth_scorer_for(physics);
}

}  // namespace quintet::mc
