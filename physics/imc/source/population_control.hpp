#pragma once

#include "physics/common/monte_carlo/particle_bank.hpp"
#include "physics/imc/source/photon_budget.hpp"

namespace quintet::imc {

/// The memory for each photon of the census: three banks, and the host copies of one of them that a
/// checkpoint makes.
inline constexpr double bytes_per_census_photon = 4.5 * sizeof(TransportParticle);

/// Appends to `bank` the photons whose weight is not zero.
void append_survivors(const ParticleSpan& photons, ParticleBank& bank);

/// Population control of the census (the photons left from the last step), which serves the purpose
/// of combing but needs no sort. A cell's target weight is budget.target_energy over its
/// importance.
///
/// Photons above twice the target weight are split. Those below half of it are assigned at random
/// to buckets of their cell. One photon of each bucket, chosen with a probability proportional to
/// its weight, survives with the weight of the whole bucket. This is unbiased, conserves the energy
/// of every cell exactly, and does not depend on the order of the photons or on the ranks that hold
/// them.
class PopulationControl {
 public:
  /// With `has_signs`, weights may be negative, and a cell's census energy counts them as positive.
  explicit PopulationControl(int cells, bool has_signs = false)
      : has_signs_(has_signs), first_buckets_("imc::first_buckets", cells + std::size_t{1}) {}

  /// Collective. Replaces the contents of `to` by the controlled photons of `from`, converting
  /// their weights from units of `old_quantum` to those of budget.quantum. `energies` is the census
  /// energy of each cell in erg, summed over ranks. Returns the number of photons on all ranks.
  std::int64_t apply(const ParticleBank& from, double old_quantum,
                     const Array1<const double>& energies, const Array1<const double>& importance,
                     const PhotonBudget& budget, const Communicator& ranks, ParticleBank& to);

 private:
  bool has_signs_;
  ParticleBank light_;                  ///< the photons below half the target weight
  Array1<std::int64_t> first_buckets_;  ///< by cell, followed by the total
};

}  // namespace quintet::imc
