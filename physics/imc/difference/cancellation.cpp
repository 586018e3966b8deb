#include "physics/imc/difference/cancellation.hpp"

namespace quintet::imc {
namespace {

/// The share of the weaker sign that is cancelled in a step. Cancelling forgets where in the cell
/// the photons were, so the rest is left another step in which to mix.
constexpr double cancelled_share = 0.5;

/// The index of a photon's cell, group and sign.
KOKKOS_INLINE_FUNCTION std::int64_t signed_bin(const TransportParticle& photon, int groups) {
  return 2 * (static_cast<std::int64_t>(photon.key) * groups + static_cast<int>(photon.energy)) +
         (photon.weight < 0 ? 1 : 0);
}

}  // namespace

void Cancellation::apply(const ParticleSpan& census, double quantum,
                         const DifferenceSources& sources, const Array1<double>& gross,
                         const Communicator& ranks) {
  // All the sums are of whole quanta, and so exact in any order.
  const int groups = sources.layout.groups;
  double* own_energies = energies_.tally_buffers().values;
  Kokkos::parallel_for(
      "imc::sum_signs", Range(0, census.size), KOKKOS_LAMBDA(std::int64_t i) {
        const TransportParticle& photon = census.data[i];
        if (photon.weight == 0) return;
        Kokkos::atomic_add(own_energies + signed_bin(photon, groups), math::abs(photon.weight));
      });
  const Array1<const double> energies = energies_.collect_values(ranks);

  double* own_momenta = momenta_.tally_buffers().values;
  Kokkos::parallel_for(
      "imc::cancel_photons", Range(0, census.size), KOKKOS_LAMBDA(std::int64_t i) {
        TransportParticle& photon = census.data[i];
        if (photon.weight == 0) return;
        const std::int64_t bin = signed_bin(photon, groups);
        const double opposed = math::min(energies(bin ^ 1) / energies(bin), 1.);
        if (opposed == 0) return;
        const double lost =
            math::floor(cancelled_share * opposed * photon.weight + photon.random());
        photon.weight -= lost;
        for (int axis = 0; axis < 3; ++axis)
          Kokkos::atomic_add(own_momenta + 3 * photon.key + axis,
                             math::round(lost * photon.direction[axis]));
      });
  const Array1<const double> momenta = momenta_.collect_values(ranks);

  const Array2<double>& unsampled = sources.unsampled;
  const Array1<Vector3>& unsampled_flux = sources.unsampled_flux;
  Kokkos::parallel_for(
      "imc::subtract_census", Range(0, sources.layout.cells), KOKKOS_LAMBDA(std::int64_t cell) {
        gross(cell) = 0;
        for (int group = 0; group < groups; ++group) {
          const double positive = quantum * energies(2 * (cell * groups + group));
          const double negative = quantum * energies(2 * (cell * groups + group) + 1);
          unsampled(cell, group) -= positive - negative;
          gross(cell) += positive + negative - 2 * cancelled_share * math::min(positive, negative);
        }
        for (int axis = 0; axis < 3; ++axis)
          unsampled_flux(cell)[axis] += quantum * momenta(3 * cell + axis);
      });
}

}  // namespace quintet::imc
