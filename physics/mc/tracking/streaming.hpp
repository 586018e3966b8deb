#pragma once

#include <array>
#include <cstdint>
#include <numbers>

#include "physics/common/monte_carlo/direction.hpp"
#include "physics/common/monte_carlo/transport_particle.hpp"
#include "physics/mc/source/importance_map.hpp"

// Directional biasing along ducts, holes and slits (docs/coupling-methods.md, Streaming). Few
// neutrons leave a birth or a collision in the narrow range of directions that passes down a duct,
// and no splitting by place makes them more. So extra ones are *aimed* there.
namespace quintet::mc {

/// The directions in which to aim from one point, and how many neutrons to aim there.
class Aims {
 public:
  /// Bit 6 of a particle's key, just above WeightWindows::relaxation_bits, marks an aimed neutron.
  /// Its weight is far below its window, which therefore does not act on it until it has collided.
  static constexpr std::uint64_t aimed_bit = 1U << 6U;
  /// Bits 10 to 14 count how often it is still to be split in two. A beam that starts deep in a
  /// material needs far more neutrons than arrive, so it starts with few, and each is split
  /// whenever half would be lost.
  static constexpr int max_doublings = 31;
  static constexpr std::uint64_t doubling_unit = 1U << 10U;
  static constexpr std::uint64_t doubling_bits = max_doublings * doubling_unit;

  /// The optical depth that an aimed neutron flies before it is split.
  KOKKOS_FORCEINLINE_FUNCTION static double longest_flight(const TransportParticle& particle) {
    return (particle.key & doubling_bits) != 0 ? double{std::numbers::ln2} : double{unbounded};
  }

  /// A rectangle of directions, within which they are sampled uniformly in its two coordinates.
  struct Beam {
    const Duct* duct;
    std::array<double, 2> angles;  ///< from the duct's axis, the wider way
    std::array<double, 2> slopes;  ///< to the axis, the narrower way
    double count;                  ///< the expected number of aimed neutrons
    int doublings = 0;             ///< how often each is still to be split in two on its way

    [[nodiscard]] KOKKOS_INLINE_FUNCTION double solid_angle() const {
      return (math::sin(angles[1]) - math::sin(angles[0])) * (slopes[1] - slopes[0]);
    }

    /// Sets the count. One that is too many to start with is halved, and made up for by doublings.
    KOKKOS_INLINE_FUNCTION void set_count(double wanted) {
      constexpr double max_count = 3;
      for (; wanted > max_count && doublings < max_doublings; wanted /= 2) ++doublings;
      count = math::min(wanted, double{max_count});
    }
  };

  /// The beam from a point through the duct's cross sections at the distances `near` and `far` from
  /// its entrance. `place` is the point in the duct's axes. A range is empty if no line does that.
  /// `widening` multiplies the cross sections' widths.
  KOKKOS_INLINE_FUNCTION static Beam beam_through(const Duct& duct, const Vector3& place,
                                                  double near, double far, double widening) {
    std::array<std::array<double, 2>, 2> slopes{};
    for (int i = 0; i < 2; ++i) {
      const double low = -widening * duct.half_widths[i] - place[i + 1];
      const double high = widening * duct.half_widths[i] - place[i + 1];
      slopes[i] = {math::max(low / (near - place[0]), low / (far - place[0])),
                   math::min(high / (near - place[0]), high / (far - place[0]))};
      if (!(slopes[i][1] > slopes[i][0])) return {&duct, {}, {}, 0};
    }
    return {&duct, {math::atan(slopes[0][0]), math::atan(slopes[0][1])}, slopes[1], 0};
  }

  KOKKOS_INLINE_FUNCTION void add(const Beam& beam) {
    if (size_ < capacity && beam.count > 0) beams_[size_++] = beam;
  }

  /// The share of its weight that a neutron keeps if it takes this direction, whether aimed or not.
  /// That is the balance heuristic of multiple importance sampling, with the real law of emission
  /// counted as isotropic. The shares sum to 1, so no mean changes.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double share(const Vector3& direction) const {
    double density = 0;
    for (int i = 0; i < size_; ++i) {
      const Beam& beam = beams_[i];
      const double along = fused_dot(direction, beam.duct->along);
      const double narrow = fused_dot(direction, beam.duct->across[1]);
      if (!(narrow >= beam.slopes[0] * along && narrow <= beam.slopes[1] * along && along > 0))
        continue;
      const double wide = fused_dot(direction, beam.duct->across[0]);
      const double angle = math::atan(wide / along);
      if (angle < beam.angles[0] || angle > beam.angles[1]) continue;
      density +=
          beam.count / ((beam.angles[1] - beam.angles[0]) * (beam.slopes[1] - beam.slopes[0]) *
                        along * (along * along + wide * wide));
    }
    return 1 / (1 + 4 * std::numbers::pi * density);
  }

  /// Makes the aimed copies of a particle. `emit(copy, direction)` must turn a copy that way, and
  /// multiply its weight by the emission per steradian.
  template <class Emit>
  KOKKOS_INLINE_FUNCTION void launch(TransportParticle& particle, const Emit& emit) const {
    for (int i = 0; i < size_; ++i) {
      const Beam& beam = beams_[i];
      for (int left = stochastic_round(beam.count, particle.random); left > 0; --left) {
        TransportParticle copy = particle;
        copy.random = particle.random.branch();
        const double wide =
            math::tan(interpolate_linearly(beam.angles[0], beam.angles[1], copy.random()));
        const double narrow = interpolate_linearly(beam.slopes[0], beam.slopes[1], copy.random());
        const Vector3 line =
            advance_point(advance_point(beam.duct->along, beam.duct->across[0], wide),
                          beam.duct->across[1], narrow);
        const Vector3 direction = scaled(line, 1 / math::sqrt(fused_dot(line, line)));
        copy.weight *= 4 * std::numbers::pi * share(direction);
        copy.key |= aimed_bit | beam.doublings * doubling_unit;
        emit(copy, direction);
      }
    }
  }

 private:
  static constexpr int capacity = 32;  ///< further beams are left out, which changes no mean

  std::array<Beam, capacity> beams_;
  int size_ = 0;
};

/// One kind of beam through a duct. Its numbers affect the variance, but no mean.
struct BeamKind {
  /// At either end the beam may cut through the wall for so many of the wall's mean free paths, but
  /// for no more than the fraction `max_wall_fraction` of its length.
  double wall_free_paths;
  double max_wall_fraction;
  double widening;  ///< the factor on the duct's widths
  double density;   ///< the factor on the number of neutrons per steradian
};

/// A DuctMap on the device.
struct StreamingGuide {
  /// Bits 7 to 9 of a key hold 0, or for a newborn neutron its law of emission: 1 if isotropic, or
  /// 2 + the number of the face through which it enters.
  static constexpr std::uint64_t birth_unit = 1U << 7U;
  static constexpr std::uint64_t birth_bits = 7 * birth_unit;
  static constexpr std::uint64_t key_bits = Aims::aimed_bit | birth_bits | Aims::doubling_bits;

  TableView<Duct> ducts;
  /// By duct and energy bin: 1 / the target weight of a neutron that has flown right through it.
  TableView<double> exit_importances;
  TableView<int> first_of_cell;  ///< where each cell's entries start in `ducts_of_cells`
  TableView<int> ducts_of_cells;
  Vector3 varies{1, 1, 1};  ///< 0 along an axis on which the model is uniform

  /// Finds the beams from a particle that is about to be emitted. Each gets as many neutrons as
  /// will arrive with half the target weight. `importance_at(point)` is 1 / that weight.
  template <class Importance>
  KOKKOS_INLINE_FUNCTION void find_aims(const TransportParticle& particle, int cell, int bin,
                                        const Importance& importance_at, Aims& aims) const {
    const int bins = exit_importances.size / ducts.size;
    for (int entry = first_of_cell[cell]; entry < first_of_cell[cell + 1]; ++entry) {
      const Duct& duct = ducts[ducts_of_cells[entry]];
      Vector3 offset = difference(particle.position, duct.entrance);
      for (int axis = 0; axis < 3; ++axis) offset[axis] *= varies[axis];
      const Vector3 place{fused_dot(offset, duct.along), fused_dot(offset, duct.across[0]),
                          fused_dot(offset, duct.across[1])};
      const double start = math::max(place[0], 0.);
      const double ahead = duct.length - start;
      // Within a width of the exit, ordinary sampling finds it often enough.
      if (ahead < 2 * duct.half_widths[1]) continue;
      const double exit_importance = exit_importances[ducts_of_cells[entry] * bins + bin];
      for_each_beam(duct, ahead, [&](BeamKind kind, double reach, bool is_to_exit) {
        const double in_wall =
            math::min(kind.wall_free_paths * duct.wall_free_path, kind.max_wall_fraction * reach);
        Aims::Beam beam = Aims::beam_through(duct, place, start + in_wall, start + reach - in_wall,
                                             kind.widening);
        if (!(beam.slopes[1] > beam.slopes[0])) return;
        Vector3 end = advance_point(advance_point(duct.entrance, duct.along, start + reach),
                                    duct.across[0], place[1]);
        for (int axis = 0; axis < 3; ++axis)
          end[axis] = duct.flips[axis] * end[axis] + duct.shifts[axis];
        const double importance = math::max(importance_at(end), is_to_exit ? exit_importance : 0.);
        beam.set_count(kind.density * math::abs(particle.weight) * importance * beam.solid_angle() /
                       (2 * std::numbers::pi));
        aims.add(beam);
      });
    }
  }

  /// Calls `add(kind, reach, is_to_exit)` for each beam down a duct whose exit lies `ahead`.
  template <class Add>
  KOKKOS_INLINE_FUNCTION static void for_each_beam(const Duct& duct, double ahead, const Add& add) {
    // The main beam goes to the exit. Two sparse ones take in the lines that cut deeper into the
    // walls, and those that a poor fit of the box misses.
    constexpr BeamKind direct{
        .wall_free_paths = 1, .max_wall_fraction = 0.1, .widening = 1, .density = 1};
    constexpr BeamKind deep{
        .wall_free_paths = 6, .max_wall_fraction = 0.35, .widening = 1, .density = 0.15};
    constexpr BeamKind wide{
        .wall_free_paths = 1, .max_wall_fraction = 0.1, .widening = 3, .density = 0.04};
    add(direct, ahead, /*is_to_exit=*/true);
    add(deep, ahead, /*is_to_exit=*/true);
    add(wide, ahead, /*is_to_exit=*/true);
    // Ever shorter beams serve the neutrons that scatter off the walls on the way. The first goes
    // 60% of the way, and none is shorter than four widths or a twentieth of the way.
    constexpr BeamKind partial{
        .wall_free_paths = 2, .max_wall_fraction = 0.25, .widening = 1.5, .density = 0.5};
    constexpr double shortening = 0.4;
    const double shortest = math::max(8 * duct.half_widths[1], 0.05 * ahead);
    for (double reach = 0.6 * ahead; reach > shortest; reach *= shortening)
      add(partial, reach, /*is_to_exit=*/false);
  }
};

}  // namespace quintet::mc
