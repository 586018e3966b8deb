#pragma once

#include <cassert>
#include <vector>

#include "physics/common/monte_carlo/table.hpp"
#include "physics/imc/pointwise/planck.hpp"

namespace quintet::imc {

/// The multigroup structure in photon energy. The first and last groups also include all energies
/// beyond their outer edges. Temperatures are in keV, like the photon energies.
struct Groups {
  TableView<double> edges;  ///< keV, rising; empty if the run is gray

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int count() const {
    return math::max(edges.size - 1, 1);
  }

  /// The photon energy at which a group's opacities are evaluated: the geometric mean of its edges,
  /// or half the upper edge if the lower is zero.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double centre(int group) const {
    assert(group >= 0 && group < count());
    if (edges.empty()) return 0;
    return edges[group] > 0 ? math::sqrt(edges[group] * edges[group + 1]) : 0.5 * edges[group + 1];
  }

  /// Returns the fraction of a Planck spectrum that lies in a group. `integral` must hold the
  /// Planck integral at the group's lower edge, and is advanced to its upper edge, so call this for
  /// the groups in order. For group 0, pass a default PlanckIntegral, which is that at zero energy.
  KOKKOS_INLINE_FUNCTION double planck_fraction(int group, double temperature,
                                                PlanckIntegral& integral) const {
    assert(group >= 0 && group < count());
    const PlanckIntegral lower = integral;
    // The last group extends to infinity, with the fraction 1 of the spectrum below and 0 above.
    integral = group + 1 < count() ? planck_integral(edges[group + 1] / temperature)
                                   : PlanckIntegral{1, 0};
    return lower.fraction_up_to(integral);
  }

  /// Samples a group from the Planck spectrum.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int sample(double temperature, Random& random) const {
    return count() == 1 ? 0 : find_grid_interval(edges, temperature * sample_planck(random));
  }
};

/// The spectrum by which one black body exceeds another, normalised. If the other is at zero, that
/// is the Planck spectrum; as their temperatures meet, it becomes its derivative in temperature.
class PlanckDifference {
 public:
  KOKKOS_INLINE_FUNCTION PlanckDifference(double temperature, double other)
      : hot_(math::max(temperature, other)),
        cold_(math::min(math::min(temperature, other), (1 - least_gap) * hot_)) {}

  /// Returns the fraction in a group. Call it for all groups in order.
  KOKKOS_INLINE_FUNCTION double fraction(const Groups& groups, int group) {
    const double share = groups.planck_fraction(group, hot_, hot_integral_);
    if (cold_ == 0) return share;
    const double ratio = math::pow(cold_ / hot_, 4.);
    return math::max(share - ratio * groups.planck_fraction(group, cold_, cold_integral_), 0.) /
           (1 - ratio);
  }

 private:
  /// The temperatures are kept this far apart, so that the difference is not lost in the error of
  /// the Planck integrals.
  static constexpr double least_gap = 1e-4;

  double hot_;
  double cold_;
  PlanckIntegral hot_integral_;
  PlanckIntegral cold_integral_;
};

}  // namespace quintet::imc
