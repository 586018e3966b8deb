#pragma once

#include "physics/common/monte_carlo/tally_accumulator.hpp"
#include "physics/common/monte_carlo/transport_particle.hpp"
#include "physics/imc/difference/difference_sources.hpp"

namespace quintet::imc {

/// Cancels positive against negative census photons of the same cell and group, which would
/// otherwise pile up where nothing absorbs them. The energy of each cell and group is kept.
class Cancellation {
 public:
  Cancellation(std::int64_t cells, int groups)
      : energies_(2 * cells * groups), momenta_(3 * cells) {}

  /// Collective. Lowers the weights of `census`, which are in units of `quantum` erg. It takes the
  /// census's energy from `sources.unsampled`, adds the momentum that it has removed to
  /// `sources.unsampled_flux`, and stores each cell's sum of absolute energies in `gross`.
  void apply(const ParticleSpan& census, double quantum, const DifferenceSources& sources,
             const Array1<double>& gross, const Communicator& ranks);

 private:
  TallyAccumulator energies_;  ///< by cell, group and sign
  TallyAccumulator momenta_;   ///< by cell and axis
};

}  // namespace quintet::imc
