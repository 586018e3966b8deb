#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/evaluator.hpp"
#include "physics/pic/fields/moving_potential.hpp"
#include "physics/pic/fields/potential_boundaries.hpp"

namespace quintet::pic {

/// The fields of the charge that a moving window brings in, and that nothing neutralises
/// (docs/pic-methods.md, "The initial fields"). They are those of the profile on the front plane,
/// continued without change along the window's axis. The mesh holds the total field behind that
/// plane, and from it on the total less these fields. Every method is collective.
class WindowFront {
 public:
  /// The object is valid until the plasma's blocks are redistributed.
  explicit WindowFront(Plasma& plasma);

  /// Finds the fields for the step from `time` to `time + dt`, in s.
  void prepare(double time, double dt);
  /// Completes an update of E or B over `dt`, in the solver's units, whose curl spans the plane.
  void correct(int first_variable, double dt) const;
  /// Adds the fields to the layer of cells that the window's next shift moves behind the plane.
  /// Returns their energy on this rank, in the solver's units.
  [[nodiscard]] double admit();

 private:
  /// The species of one velocity. The arrays and the solver are made when a charge first arrives.
  struct Inflow {
    Vector3 velocity;
    DeviceExpressions densities;
    Array1<double> charges;
    Array1<double> speeds;  ///< of each profile along the window's axis, in cells per second
    PaddedArray charge;
    PaddedArray potential;
    PaddedArray levelled;
    std::unique_ptr<PoissonSolver> solver;
    double mean_charge = 0;  ///< over a plane that is periodic both ways; otherwise zero
  };

  void solve(Inflow& inflow, double time);

  Plasma& plasma_;
  std::vector<Inflow> inflows_;
  std::unique_ptr<GhostExchange> ghosts_;  ///< of a potential; made with the first solver
};

}  // namespace quintet::pic
