#pragma once

#include "physics/common/package.hpp"

// The interface through which physics/coupling runs implicit Monte Carlo in a moving gas, for
// radiation hydrodynamics.
namespace quintet::imc {

/// The state of a gas on the whole mesh, in its own package's units, with the factors that convert
/// them to cgs. The arrays are indexed by component and then by cell, with x fastest.
struct GasState {
  Array2<const double> density;
  Array2<const double> pressure;
  Array2<const double> velocity;
  double density_unit = 1;  ///< g/cm3
  double heat_unit = 1;     ///< erg/cm3 of internal energy per unit of pressure
  double speed_unit = 1;    ///< cm/s
};

/// A run whose only material is a moving gas that another package advances. The caller passes the
/// whole gas to every rank before each step, and applies gains() to it afterwards.
class RunInGas : public Package {
 public:
  /// Sets the initial gas, from which the initial radiation takes its temperature. Call it before
  /// the first step.
  virtual void start_in(const GasState& gas) = 0;
  /// Sets the gas for the next step. Throws SolveError if it moves at half the speed of light or
  /// more.
  virtual void set_gas(const GasState& gas) = 0;
  /// Follows set_gas() with the same gas after its own heating and cooling over the next step, of
  /// `dt` in s. A gain becomes a source of heat during that step, and is left out of gains().
  virtual void set_heated_gas(const GasState& gas, double dt) = 0;
  /// Whether propose_step() knows too little to limit a step of `dt` from `now`, as at the start.
  [[nodiscard]] virtual bool needs_trial(const Clock& now, double dt) = 0;
  /// Tries steps of up to `dt` in the gas that was last set, for propose_step(), and undoes them.
  virtual void try_steps(const Clock& now, double dt) = 0;
  /// What the gas gained in the last step, by cell. Rows 0 to 2 are the momentum along x, y and z
  /// in g/(cm2 s), and row 3 is the total energy in erg/cm3.
  [[nodiscard]] virtual Array2<const double> gains() const = 0;
  /// The total radiation energy, in erg per cm of each omitted axis.
  [[nodiscard]] virtual double radiation_energy() const = 0;
  /// The largest sqrt(4 E / (9 rho)) of any cell, in cm/s, for the radiation energy density E.
  /// Radiation pressure adds this speed in quadrature to the speed of sound
  /// (docs/coupling-methods.md, eq. 8).
  [[nodiscard]] virtual double radiation_sound_speed() const = 0;
};

/// Like PackageType::plan, for a RunInGas. The material's density must be 1 g/cm3.
[[nodiscard]] Plan plan_in_gas(const deck::Value& deck, const Model& model);

}  // namespace quintet::imc
