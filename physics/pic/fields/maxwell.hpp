#pragma once

#include "physics/pic/plasma.hpp"

namespace quintet::pic {

/// The PML's conductivity rises as the cube of the depth, to this times c / dx. That balances the
/// reflection from its discrete steps against that from the conductor behind it.
inline constexpr double peak_conductivity = 3.2;

/// The sum of sigma dx / c over a PML's nodes up to a `depth` in cells. It is exact half a cell
/// past a node.
constexpr double pml_conductivity_sum(double depth, double thickness) {
  const double root = (depth * depth - 0.25) / 2;
  return peak_conductivity * root * root / (thickness * thickness * thickness);
}

class WindowFront;

/// The coefficients of the field update at one index along one axis, for E at nodes or B at faces.
struct PmlCoefficients {
  double decay = 1;  ///< exp(-sigma dt), the damping of a split part
  double gain = 0;   ///< the factor of the finite difference along this axis
  /// Is 0 on and beyond a conductor, and 1 elsewhere. A PML also ends in a conductor.
  double is_open = 1;
};

/// The finite-difference time-domain (FDTD) solver on the Yee grid, with Berenger's split-field
/// perfectly matched layers (PML).
class MaxwellSolver {
 public:
  /// Collective. The solver is valid until the plasma's blocks are redistributed.
  explicit MaxwellSolver(Plasma& plasma);

  /// Makes every update take in the fields at a moving window's front, which must outlive it.
  void attach(const WindowFront& front) { front_ = &front; }
  /// Collective. Sets the deck's initial fields.
  void start();
  /// Collective. Makes fields that were set from outside obey the boundary conditions.
  void fit_initial_fields();
  /// Collective. Advances E and B from `time` by `dt`, in the solver's units, driven by the
  /// plasma's current and the lasers. The ghost cells are then stale.
  void advance(double time, double dt);
  /// Collective. Refreshes the ghost cells of E and B.
  void fill_ghosts() { ghosts_.run(plasma_.fields); }

 private:
  using PmlTables = Kokkos::Array<Array1<PmlCoefficients>, 3>;

  /// Fills `nodes_` and `faces_` for a step of `dt`.
  void tabulate(double dt);
  /// Advances E or B over `dt`. `time` is that of the other field, which drives it.
  void update(int first_variable, double time, double dt);

  Plasma& plasma_;
  std::array<double, variable::count> guide_;  ///< see guide_fields()
  const WindowFront* front_ = nullptr;
  /// These two fill only the one layer of ghost cells that the next curl reads.
  GhostExchange electric_faces_;
  GhostExchange magnetic_faces_;
  GhostExchange ghosts_;
  double tabulated_dt_ = 0;
  PmlTables nodes_;  ///< by axis, for E over a whole step
  PmlTables faces_;  ///< by axis, at the points half a cell above the nodes, for B over half a step
};

}  // namespace quintet::pic
