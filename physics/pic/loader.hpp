#pragma once

#include <vector>

#include "core/evaluator.hpp"
#include "physics/common/log.hpp"
#include "physics/pic/plasma.hpp"

namespace quintet::pic {

/// Creates the macroparticles of the deck's species. Each particle is a function of its cell in the
/// lab frame and its number within that cell, so the plasma does not depend on the ranks, or on
/// when a moving window reaches it.
class Loader {
 public:
  /// The options must outlive the loader.
  explicit Loader(const Options& options);

  /// Collective. Estimates the particles of each block of the whole mesh from the densities at cell
  /// centres, for the first load balance.
  [[nodiscard]] std::vector<double> expected_counts(const Communicator& ranks) const;

  /// Collective. Loads the particles of t = 0. Throws InputError if an expression has an invalid
  /// value.
  void load_initial(Plasma& plasma);
  /// Collective. Injects the plasma that has passed the front of the moving window in the step `dt`
  /// that ends at `time` (both in s), during which the window has advanced by `shift` cells.
  /// Returns its kinetic energy on this rank in the solver's units, without test particles.
  double inject_at_window_front(Plasma& plasma, double time, double dt, int shift);

  /// Collective. Warns of each species whose density has given no particle so far. `when` is as for
  /// Options::empty_species_warning().
  void warn_of_empty_species(const Communicator& ranks, Log& log,
                             const std::string& when = {}) const;

 private:
  const Options& options_;
  std::vector<DeviceExpressions> profiles_;  ///< by species: density, drift and temperature
  Array1<double> quantiles_;                 ///< the table of MaxwellJuttner
  Array1<particles::Particle> list_;         ///< one batch of particles on their way into a store
  std::vector<bool> has_loaded_;  ///< by species, whether its density has given this rank particles
};

}  // namespace quintet::pic
