#pragma once

#include "physics/imc/difference/difference_sources.hpp"

namespace quintet::imc {

/// The new photons of a step in the difference formulation. As with PhotonEmitter, a photon depends
/// only on the seed, the step and its number.
class DifferencePhotons {
 public:
  DifferencePhotons(std::int64_t cells, std::uint64_t seed);

  /// Shares out the photons among the terms of `sources`, and brings its `unsampled` energy to what
  /// they sample at the step's start. `sources.emitters` must have the step's budget.
  void plan(const DifferenceSources& sources, std::int64_t step);

  /// The number of new photons, on all ranks together.
  [[nodiscard]] std::int64_t count() const { return count_; }
  /// Fills `destination` with the photons numbered first, first + stride, and so on.
  void emit(const DifferenceSources& sources, std::int64_t first, int stride,
            const ParticleSpan& destination) const;

 private:
  std::uint64_t seed_;
  std::int64_t step_ = 0;
  std::int64_t count_ = 0;
  /// These are by cell and then by term.
  Array1<double> quanta_;         ///< signed; for pairs, that of the positive photons
  Array1<std::int64_t> counts_;   ///< the number of photons
  Array1<std::int64_t> offsets_;  ///< the number of the first photon, followed by the total
};

}  // namespace quintet::imc
