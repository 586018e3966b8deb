#pragma once

#include <cstdint>

#include "core/evaluator.hpp"
#include "physics/common/monte_carlo/transport_particle.hpp"
#include "physics/mc/geometry/navigator.hpp"
#include "physics/mc/source/device_source.hpp"

// The kernel that samples source particles, and the data that it reads.
namespace quintet::mc {

/// One bin of the discretised source: a box, a time interval and a group of one DeviceSource.
struct SourceBin {
  Box box;
  double start = 0;
  double end = 0;
  int device_source = 0;
  int group = 0;
  /// The approximate strength from which the bin's probability was computed; zero if that
  /// probability is exact. A particle's weight is multiplied by the true strength over this one.
  double expected = 0;
  /// Whether the probability counts only the emitting part of the box. If so, a point that misses
  /// the source is sampled again; if not, it gets zero weight.
  bool has_exact_volume = true;
  double fill = 1;    ///< the emitting part's share of the box, if the volume is exact
  double weight = 1;  ///< the birth weight, which differs from 1 under CADIS
};

/// The first error that the kernel met, for the host to report.
struct SourceFault {
  enum class Kind : int { none, not_found, bad_strength };
  int count = 0;
  Kind kind = Kind::none;
  int device_source = 0;
  Vector3 position{};
  double time = 0;
};

/// Samples the source particles numbered from `first` on. Each depends only on the seed, the batch
/// and its number, and so not on the rank or thread.
struct SampleSourceParticles {
  TableView<DeviceSource> device_sources;
  Array1<const SourceBin> source_bins;
  Array1<const double> cdf;  ///< by bin, the probability of all earlier bins
  DeviceExpressions strengths;
  Shape domain;
  Navigator navigator;
  int groups = 0;
  std::uint64_t clear_bits = 0;  ///< the bits of a particle's key that start at zero
  std::uint64_t birth_unit = 0;  ///< StreamingGuide::birth_unit, if neutrons are aimed down ducts
  SourceFault* fault = nullptr;

  std::uint64_t seed = 0;
  std::uint64_t batch = 0;
  std::int64_t first = 0;
  /// The mean weight of the particles.
  double weight = 1;
  TransportParticle* particles = nullptr;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    TransportParticle& particle = particles[index];
    Random random = Random::keyed(seed, batch, first + index);
    int material = 0;
    particle.weight = weight;
    const SourceSite* site = nullptr;
    const SourceBin& source_bin = sample_position(particle, material, site, random);
    const DeviceSource& device_source = device_sources[source_bin.device_source];
    particle.weight *= source_bin.weight;
    if (site != nullptr) {
      particle.direction = site->direction;
      particle.weight *= site->weight;
      particle.time = site->time;
      particle.energy = site->energy;
    } else {
      particle.direction = device_source.sample_direction(random);
      particle.time = device_source.birth_time.parts.empty()
                          ? interpolate_linearly(source_bin.start, source_bin.end, random())
                          : device_source.birth_time(random);
      particle.energy =
          device_source.energy.parts.empty() ? source_bin.group : device_source.energy(random);
    }
    if (source_bin.expected > 0 && particle.weight > 0)
      particle.weight *= relative_strength(source_bin, particle, material, random);
    const int law = device_source.face_axis < 0
                        ? 1
                        : 2 * device_source.face_axis + (device_source.inward > 0 ? 2 : 3);
    particle.key = (random.bits() & ~clear_bits) | law * birth_unit;
    particle.random = random;
  }

  /// The bin that a particle of an external source comes from.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION const SourceBin& bin_of(std::int64_t index) const {
    Random random = Random::keyed(seed, batch, first + index);
    return sample_source_bin(random);
  }

  /// The weight of a particle whose position was drawn from the whole box of its bin.
  KOKKOS_INLINE_FUNCTION double weight_at(const SourceBin& source_bin,
                                          TransportParticle& particle) const {
    int material = 0;
    if (!is_in_source(device_sources[source_bin.device_source], particle.position, material))
      return 0;
    const double whole =
        weight * source_bin.weight / (source_bin.has_exact_volume ? source_bin.fill : 1);
    if (source_bin.expected == 0) return whole;
    return whole * relative_strength(source_bin, particle, material, particle.random);
  }

 private:
  /// The strength where a particle is born, over that which its bin expected.
  KOKKOS_INLINE_FUNCTION double relative_strength(const SourceBin& source_bin,
                                                  const TransportParticle& particle, int material,
                                                  Random& random) const {
    const DeviceSource& device_source = device_sources[source_bin.device_source];
    const Vector3& at = particle.position;
    double strength = strengths[device_source.first_strength + source_bin.group](
        {at[0], at[1], at[2], particle.time, random.bits()});
    if (!(strength >= 0 && strength < unbounded))
      report(SourceFault::Kind::bad_strength, source_bin, particle);
    if (!device_source.inverse_speed.empty())
      strength *= device_source.inverse_speed[material * groups + source_bin.group];
    return strength / source_bin.expected;
  }

  KOKKOS_INLINE_FUNCTION const SourceBin& sample_source_bin(Random& random) const {
    return source_bins(last_at_most({cdf.data(), cdf.extent_int(0)}, random()));
  }

  /// Picks a bin, and samples a position in it by rejection. Returns the bin.
  KOKKOS_INLINE_FUNCTION const SourceBin& sample_position(TransportParticle& particle,
                                                          int& material, const SourceSite*& site,
                                                          Random& random) const {
    const SourceBin* source_bin = &sample_source_bin(random);
    // A source that so many points all miss is reported as too thin to be found.
    for (int attempt = 0; attempt < 10'000'000; ++attempt) {
      const DeviceSource& device_source = device_sources[source_bin->device_source];
      const auto is_inside = [&](const Vector3& point) {
        return is_in_source(device_source, point, material);
      };
      if (device_source.try_position(source_bin->box, is_inside, particle.position, site, random))
        return *source_bin;
      // Also give up if another thread has met an error; `volatile` makes each attempt read it
      // anew.
      if (!source_bin->has_exact_volume || device_source.kills_rejected ||
          *static_cast<volatile int*>(&fault->count) > 0) {
        particle.weight = 0;
        return *source_bin;
      }
      if (device_source.is_guess) source_bin = &sample_source_bin(random);
    }
    report(SourceFault::Kind::not_found, *source_bin, particle);
    return *source_bin;
  }

  /// Also sets `material`, if the source depends on it. The ray's direction is arbitrary.
  KOKKOS_INLINE_FUNCTION bool is_in_source(const DeviceSource& device_source, const Vector3& point,
                                           int& material) const {
    if (!device_source.shape.contains(point) || !domain.contains(point)) return false;
    const bool has_cells = !navigator.cells.empty();
    if (!has_cells && !device_source.depends_on_fill()) return true;
    const Fill fill =
        has_cells ? device_source.fill_in(navigator.cells, point) : navigator.fill_at(point);
    if (has_cells && fill.region == Fill::outside) return false;
    material = fill.material;
    return device_source.accepts(fill);
  }

  KOKKOS_INLINE_FUNCTION void report(SourceFault::Kind kind, const SourceBin& source_bin,
                                     const TransportParticle& particle) const {
    if (Kokkos::atomic_fetch_add(&fault->count, 1) > 0) return;
    fault->kind = kind;
    fault->device_source = source_bin.device_source;
    fault->position = particle.position;
    fault->time = particle.time;
  }
};

}  // namespace quintet::mc
