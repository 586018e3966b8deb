#pragma once

#include "mesh/blocks/padded.hpp"
#include "physics/common/package.hpp"

namespace quintet::mhd {

/// The momentum and energy per volume that another package gives the gas in one step.
struct ExternalSources {
  /// Indexed by component (momentum along x, y and z, then energy) and by cell of the whole grid,
  /// with x fastest.
  Array2<const double> values;
  double momentum_unit = 1;  ///< the unit of the momenta in `values`, in code units
  double energy_unit = 1;    ///< likewise for the energies
};

/// The interface of an MHD run to the couplings. A step has two parts, and between them the mesh is
/// still the one that the step began with. Every method that is not const is collective.
class Fluid : public Package {
 public:
  void advance(const Clock& now, double dt) final {
    update(dt);
    finish_step(now, dt);
  }
  /// The first part of a step: advances the gas by `dt`.
  virtual void update(double dt) = 0;
  /// Like update(), but leaves out the heating and cooling, for a caller that must know their
  /// share.
  virtual void update_flow(double dt) = 0;
  /// Heats and cools the gas for `duration` from `time`.
  virtual void heat_and_cool(double time, double duration) = 0;
  /// The second part of a step: regrids if that is due, and updates the diagnostics and tallies.
  /// Returns whether the mesh has changed.
  virtual bool finish_step(const Clock& now, double dt) = 0;

  [[nodiscard]] virtual const BlockMesh& mesh() const = 0;
  /// The step that the Courant number would allow if `speed` were added in quadrature to the sound
  /// speed, as for radiation pressure.
  [[nodiscard]] virtual double step_with_added_sound_speed(double speed) const = 0;
  /// The total energy at the last update of the diagnostics.
  [[nodiscard]] virtual double total_energy() const = 0;
  /// The fields on the whole grid, valid until the next call. The mesh must be unrefined.
  [[nodiscard]] virtual std::vector<Field> whole_fields() = 0;
  /// Writes the velocity and then the magnetic field, which the gas must have, to six variables
  /// with one layer of ghost cells. Ghost cells at the edges and corners of a block are
  /// extrapolated.
  virtual void sample_velocity_and_field(const PaddedArray& motion) = 0;
  /// Adds momentum and energy to the gas, between the two parts of a step. The mesh must be
  /// unrefined. Throws SolveError if a cell is left with no pressure.
  virtual void add_sources(const ExternalSources& sources) = 0;
};

}  // namespace quintet::mhd
