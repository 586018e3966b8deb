#pragma once

#include <cassert>
#include <vector>

#include "physics/common/monte_carlo/tracking_grid.hpp"
#include "physics/common/monte_carlo/transport_particle.hpp"
#include "physics/mc/tracking/streaming.hpp"

namespace quintet::mc {

/// How the importance in one cell and energy bin depends on the direction: a von Mises-Fisher
/// distribution plus an isotropic part (docs/mc-methods.md, eq. 17). The best direction is the one
/// of greatest importance.
struct AngularImportance {
  std::array<float, 3> axis{};  ///< the best direction, times the concentration
  float concentration = 0;
  float isotropic_part = 1;

  /// The importance in `direction` divided by that in the best direction.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double relative_importance(
      const Vector3& direction) const {
    const double along = fused_dot(direction, {axis[0], axis[1], axis[2]});
    return isotropic_part + (1 - isotropic_part) * math::exp(along - concentration);
  }
};

/// Russian roulette and the weight windows, on the host. A source particle has weight 1.
struct WeightWindowOptions {
  /// Where there is no window, a particle lighter than this plays roulette for the weight
  /// `roulette_survival`.
  double roulette_below = 0;
  double roulette_survival = 1;
  /// Where there is no window, a heavier particle is split. Only signed weights need that.
  double split_above = unbounded;

  StructuredGrid mesh;
  /// In eV; in a multigroup run the energy is the number of the group. The outermost bins extend to
  /// all energies.
  std::vector<double> energy_edges;
  /// The lower bounds, as [x][y][z][energy bin], with the energy bin fastest; 0 for no window.
  std::vector<double> lower;
  double survival_ratio = 1;  ///< the survival weight divided by the lower bound
  double upper_ratio = 1;     ///< the upper bound divided by the lower bound
  int max_split = 1;
  /// For CADIS, one for each lower bound, which then holds for the best direction; else empty.
  std::vector<AngularImportance> angular_importances;
  /// The cap on the survival weight in an unimportant direction.
  double max_survival_weight = 0;
  /// For CADIS, the ducts down which to aim; their importances are 1 / a target weight.
  DuctMap ducts;
};

/// Weight windows on the device. They keep weights in bounds by splitting and Russian roulette,
/// neither of which changes a mean (docs/mc-methods.md, eq. 15).
///
/// Direction-dependent (CADIS) windows can also be relaxed. A particle that has come by a path
/// which the adjoint solve missed can be so far above its window that the splitting would never
/// end. The windows are then doubled, for it and all its descendants, until one split brings it
/// within them. The number of doublings is kept in the lowest six bits of TransportParticle::key,
/// an otherwise random integer that a neutron carries and its copies inherit.
struct WeightWindows {
  static constexpr std::uint64_t relaxation_bits = 63;  ///< the mask of those bits of the key

  struct Bounds {
    double lower = 0;
    double survival = 0;
    double upper = unbounded;
  };

  Bounds fallback;  ///< plain roulette, wherever there is no window
  TrackingGrid mesh;
  TableView<double> energy_edges;
  TableView<double> lower;
  double survival_ratio = 1;
  double upper_ratio = 1;
  int max_split = 1;
  TableView<AngularImportance> angular_importances;
  double max_survival_weight = 0;
  double longest_flight = unbounded;  ///< mean free paths between checks of the windows
  StreamingGuide streaming;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int index_of(const TransportParticle& particle) const {
    const int cell = mesh.number(mesh.cell_at(particle.position));
    return cell * (energy_edges.size - 1) + find_grid_interval(energy_edges, particle.energy);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Bounds
  bounds_at(const TransportParticle& particle) const {
    if (lower.empty() || !mesh.bounds.contains(particle.position)) return fallback;
    const double bound = lower[index_of(particle)];
    return bound > 0 ? Bounds{bound, survival_ratio * bound, upper_ratio * bound} : fallback;
  }

  /// Plays roulette or splits, and returns whether the particle survives. Its copies go to the
  /// bank.
  KOKKOS_FORCEINLINE_FUNCTION bool apply(TransportParticle& particle,
                                         const BankView& copies) const {
    const Bounds window = angular_importances.empty()
                              ? bounds_at(particle)
                              : angular_bounds(particle, /*by_direction=*/true);
    return apply(particle, window, copies);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool apply(TransportParticle& particle, const Bounds& window,
                                         const BankView& copies) const {
    if (math::abs(particle.weight) < window.lower) {
      if (particle.random() * window.survival >= math::abs(particle.weight)) return false;
      particle.weight = math::copysign(window.survival, particle.weight);
    }
    for (int count = split(particle, window); count > 1; --count) copies.push(copy_of(particle));
    return true;
  }

  /// Divides the weight of a particle that is above its window, and returns the number of
  /// particles, itself included, that it becomes. The caller makes the copies.
  KOKKOS_FORCEINLINE_FUNCTION int split(TransportParticle& particle, const Bounds& window) const {
    if (!(math::abs(particle.weight) > window.upper)) return 1;
    const double count =
        math::min(math::ceil(math::abs(particle.weight) / window.upper), 1. * max_split);
    particle.weight /= count;
    return static_cast<int>(count);
  }

  KOKKOS_FORCEINLINE_FUNCTION static TransportParticle copy_of(TransportParticle& particle) {
    TransportParticle copy = particle;
    copy.random = particle.random.branch();
    return copy;
  }

  /// The direction-dependent window, for the particle's own direction or else for the best. It
  /// relaxes the window if need be, and records that in the particle's key. It needs CADIS windows,
  /// whose lower bounds are all positive, since it never uses `fallback`. A particle outside the
  /// mesh gets the window of the nearest cell.
  KOKKOS_FORCEINLINE_FUNCTION Bounds angular_bounds(TransportParticle& particle,
                                                    bool by_direction) const {
    const int index = index_of(particle);
    double bound = lower[index];
    if (by_direction)
      bound = math::min(bound / angular_importances[index].relative_importance(particle.direction),
                        max_survival_weight / survival_ratio);
    // Apply the doublings so far, and add more while one split could not reach the window. Their
    // count is the key's lowest bits, so incrementing the key records one.
    bound *= static_cast<double>(std::uint64_t{1} << (particle.key & relaxation_bits));
    for (; math::abs(particle.weight) > upper_ratio * bound * max_split &&
           (particle.key & relaxation_bits) < relaxation_bits;
         bound *= 2) {
      ++particle.key;
    }
    return {bound, survival_ratio * bound, upper_ratio * bound};
  }
};

[[nodiscard]] inline WeightWindows make_weight_windows(const WeightWindowOptions& options,
                                                       TableArena& arena) {
  assert(options.angular_importances.empty() ||
         options.angular_importances.size() == options.lower.size());
  assert(options.lower.empty() ||
         std::ssize(options.lower) ==
             options.mesh.all().size() * (std::ssize(options.energy_edges) - 1));
  assert(options.max_split >= 1);
  // `pause` is the longest distance, in mean free paths, that a particle flies between checks of
  // the windows. A longer flight could carry its weight far outside them. The values, 1 or a half
  // with CADIS, affect only the variance and the cost, and no mean.
  const double pause = options.angular_importances.empty() ? 1 : 0.5;
  return {
      .fallback = {options.roulette_below, options.roulette_survival, options.split_above},
      .mesh = make_tracking_grid(options.mesh, arena),
      .energy_edges = arena.keep(options.energy_edges),
      .lower = arena.keep(options.lower),
      .survival_ratio = options.survival_ratio,
      .upper_ratio = options.upper_ratio,
      .max_split = options.max_split,
      .angular_importances = arena.keep(options.angular_importances),
      .max_survival_weight = options.max_survival_weight,
      .longest_flight = options.lower.empty() ? unbounded : pause,
      .streaming = {.ducts = arena.keep(options.ducts.ducts),
                    .exit_importances = arena.keep(options.ducts.exit_importances),
                    .first_of_cell = arena.keep(options.ducts.first_of_cell),
                    .ducts_of_cells = arena.keep(options.ducts.ducts_of_cells),
                    .varies = {options.mesh.active[0] ? 1. : 0., options.mesh.active[1] ? 1. : 0.,
                               options.mesh.active[2] ? 1. : 0.}}};
}

}  // namespace quintet::mc
