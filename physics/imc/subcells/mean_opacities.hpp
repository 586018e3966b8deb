#pragma once

#include "physics/imc/material/groups.hpp"
#include "physics/imc/material/material_state.hpp"

namespace quintet::imc {

/// The mean opacities of CellCoefficients, in 1/cm.
struct MeanOpacities {
  double planck = 0;
  double transport = 0;

  /// The inverse of the depth over which radiation comes to the material's temperature.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double thermal() const {
    return math::sqrt(planck * transport);
  }
};

/// A cell's mean opacities at any temperature. They are zero if a property is out of range there,
/// which is no error unless the cell reaches that temperature.
KOKKOS_INLINE_FUNCTION MeanOpacities mean_opacities(const MaterialView& materials,
                                                    const Groups& groups, int cell,
                                                    double temperature, double time = 0) {
  using Kind = MaterialView::PropertyKind;
  Conditions state = materials.conditions(cell, time);
  state.temperature = temperature;
  std::int64_t fault = MaterialView::no_fault;
  PlanckIntegral integral;
  double planck = 0;
  double path = 0;
  for (state.group = 0; state.group < groups.count(); ++state.group) {
    state.photon_energy = groups.centre(state.group);
    const double absorption = materials.sum(Kind::absorption, cell, state, fault);
    const double share = groups.planck_fraction(state.group, temperature, integral);
    planck += share * absorption;
    if (share > 0)
      path += share / (absorption + materials.sum(Kind::scattering, cell, state, fault));
  }
  return fault == MaterialView::no_fault ? MeanOpacities{planck, 1 / path} : MeanOpacities{};
}

}  // namespace quintet::imc
