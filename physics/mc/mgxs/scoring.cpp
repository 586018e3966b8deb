#include "physics/mc/mgxs/scoring.hpp"

#include <cassert>

#include "physics/mc/mgxs/tallies.hpp"
#include "physics/mc/neutron/chunk_tracker_for.hpp"
#include "physics/mc/neutron/continuous_emission.hpp"

namespace quintet::mc {
namespace {

/// Scores collisions at energies that are stratified in lethargy. One thread takes all the
/// collisions in one energy bin of one material, so the sums are reproducible.
struct InfiniteMediumCollisions {
  static constexpr int collisions = 4000;   // in each bin
  static constexpr double lowest = 1e-3;    // eV
  static constexpr double thermal = 0.025;  // eV, kT of the Maxwellian peak

  ContinuousEnergy physics;
  MgxsTallies sums;
  double* values;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const auto material = static_cast<int>(row / sums.layout.bins);
    const auto bin = static_cast<int>(row % sums.layout.bins);
    const double high = math::min(sums.edges[bin + 1], physics.highest_energy);
    // Lethargy needs a lower limit above zero: `lowest`, or a decade below a top that is near it.
    const double low = math::max(sums.edges[bin], math::min(double{lowest}, 0.1 * high));
    for (int i = 0; i < collisions && low < high; ++i) {
      TransportParticle particle{.direction = {0, 0, 1}, .random = Random::keyed(0, row, i)};
      particle.energy = low * math::pow(high / low, (i + particle.random()) / collisions);
      particle.key = particle.random.bits();
      const double x = particle.energy / thermal;
      // The weight is the collision density in lethargy: a constant that fades at low energy, plus
      // a Maxwellian peak.
      particle.weight = x * x * (1 / (25 + x * x) + 30 * math::exp(-x));
      ContinuousEnergy::MacroscopicCrossSections macro_xs;
      physics.calculate_xs(material, particle, macro_xs);
      if (!(macro_xs.total() > 0)) continue;
      physics.sample_target(material, particle, macro_xs);
      sums.score(physics, material, macro_xs, particle, {values});
    }
  }
};

}  // namespace

SecondaryLoop::ChunkTracker make_mgxs_chunk_tracker(const ContinuousEnergy& physics,
                                                    const CollisionRules& rules, Tracking tracking,
                                                    const MgxsLayout& layout,
                                                    const TableView<double>& edges) {
  return chunk_tracker_for(ContinuousEnergyWithMgxs{physics, {layout, edges}}, rules, tracking);
}

std::vector<double> infinite_medium_sums(const ContinuousEnergy& physics, const MgxsLayout& layout,
                                         const std::vector<double>& edges) {
  assert(layout.first == 0 && std::ssize(edges) == layout.bins + 1);
  const Array1<double> kept = to_device("mc::group_edges", edges);
  const Array1<double> values("mc::group_sums", layout.size());
  Kokkos::parallel_for("mc::infinite_medium_collisions",
                       Range(0, std::int64_t{layout.materials} * layout.bins),
                       InfiniteMediumCollisions{
                           physics, {layout, {kept.data(), kept.extent_int(0)}}, values.data()});
  return to_host(values);
}

}  // namespace quintet::mc
