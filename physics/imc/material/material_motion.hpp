#pragma once

#include "physics/imc/in_gas.hpp"
#include "physics/imc/material/linearisation.hpp"
#include "physics/imc/material/radiation_tallies.hpp"
#include "physics/imc/pointwise/doppler.hpp"
#include "physics/imc/tracking/photon_energy.hpp"

namespace quintet::imc {

/// Material motion in radiation hydrodynamics: the gas's velocity during a step, and the energy and
/// momentum that the gas gains from the photons. Its arrays are empty if the material is at rest.
class MaterialMotion {
 public:
  MaterialMotion(int cells, const std::vector<double>& group_edges);

  /// Copies the gas's density and internal energy to `material_state`, stores its velocity, and
  /// clears gains().
  /// `scratch` is work space of one value per cell.
  void import_gas(const GasState& gas, const StructuredGrid& grid, MaterialState& material_state,
                  const Array1<double>& scratch) const;
  /// Follows import_gas() with the gas after its own heating and cooling over `dt`. A loss is taken
  /// from `material_state`. A gain is stored in `powers`, in erg/s, and subtracted from gains(),
  /// since the gas has it already.
  void import_heating(const GasState& gas, double dt, MaterialState& material_state,
                      const Array1<double>& powers, const Array1<double>& scratch) const;
  /// Moves energy from each cell's radiation to its gain in `energies`, in erg, so that the noise
  /// of the photons cannot cool the gas (docs/coupling-methods.md, eq. 7).
  void return_losses(const MaterialView& materials,
                     const Array1<const CellCoefficients>& coefficients,
                     const RadiationTallies& radiation, const Array1<double>& energies) const;
  /// Adds to gains() the total energy, given in `energies` in erg, and the momentum that each cell
  /// has gained in a step. It then subtracts the change of kinetic energy from `energies`, which
  /// leaves the heating.
  void record_gains(const MaterialView& materials, const RadiationTallies& radiation,
                    const Array1<double>& energies) const;

  /// By cell, the Lorentz transformation to the frame of the gas.
  [[nodiscard]] const Boost* boosts() const { return boosts_.data(); }
  [[nodiscard]] PhotonEnergy photon_energy() const {
    return {{log_edges_.data(), log_edges_.extent_int(0)}};
  }
  /// By row and cell: the momentum along x, y and z in g/(cm2 s), and the total energy in erg/cm3.
  [[nodiscard]] const Array2<double>& gains() const { return gains_; }

 private:
  Array1<Boost> boosts_;
  Array2<double> gains_;
  Array1<double> log_edges_;
};

/// See RunInGas::radiation_sound_speed().
[[nodiscard]] double radiation_sound_speed(const MaterialView& materials,
                                           const RadiationTallies& radiation);

}  // namespace quintet::imc
