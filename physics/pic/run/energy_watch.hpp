#pragma once

#include "physics/pic/run/energy_budget.hpp"

namespace quintet::pic {

/// Ends a run whose fields and particles hold far more energy than they have been given
/// (docs/pic-methods.md, "Stability"). Energies are in J per m of each omitted axis.
class EnergyWatch {
 public:
  /// Collective. Starts from the plasma as it is at `time`, in s.
  EnergyWatch(const Plasma& plasma, const EnergyBudget& budget, double time);
  EnergyWatch() = default;

  /// Collective. Follows a step that ends at `time`, in which a moving window has brought this rank
  /// the energy `injected`, in the solver's units. Throws SolveError if the energy has
  /// exploded.
  void check(const Plasma& plasma, const EnergyBudget& budget, double time, double injected);

 private:
  double supplied_ = 0;      ///< all that there was at the start, and that has entered since
  double available_ = 0;     ///< the same, less what has plainly left
  double lasers_ = 0;        ///< the lasers' part of `supplied_`
  double internal_ = 0;      ///< the most that the ions have held, which recombination can release
  double settled_time_ = 0;  ///< by when all light has entered the mesh, in s
};

}  // namespace quintet::pic
