#pragma once

#include "physics/common/log.hpp"
#include "physics/pic/atomic/rate_tables.hpp"
#include "physics/pic/plasma.hpp"

namespace quintet::pic {

/// Collisional-radiative kinetics of one ion species, by Monte Carlo: electron-impact ionization
/// and excitation, their inverses, radiative recombination and decay (docs/pic-methods.md,
/// "Kinetics").
class Kinetics {
 public:
  Kinetics(const Options& options, int species);

  /// Collective. Advances the levels by `dt`, in enough substeps that the electrons' spectra change
  /// little in each. Returns the energy that this rank has radiated. Both are in the solver's
  /// units. Recombination adds to the plasma's current. Throws SolveError if the step is far too
  /// long for the rates.
  [[nodiscard]] double run(Plasma& plasma, std::int64_t step, double dt, Log& log);

 private:
  /// Collective. Adds this rank's collisions to the counts, and warns if many were refused.
  void watch_refusals(const Plasma& plasma, double drawn, double refused, Log& log);

  int species_;
  RateTables tables_;
  Array1<particles::Particle> new_electrons_;
  double drawn_ = 0;    ///< the collisions of all ranks since the launch
  double refused_ = 0;  ///< of those, how many the electrons of their cell were too light for
};

}  // namespace quintet::pic
