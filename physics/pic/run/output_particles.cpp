#include "core/random.hpp"
#include "physics/common/particles/selection.hpp"
#include "physics/pic/diagnostics/particle_filter.hpp"
#include "physics/pic/diagnostics/quantities.hpp"
#include "physics/pic/run/output.hpp"

// Selects particles for the output files, and converts their attributes to SI.

namespace quintet::pic {
namespace {

using Column = ParticleSet::Column;
using particles::SelectedParticles;

/// Selects a `fraction` of the particles that pass `where`. The draw depends only on a particle's
/// id, so every output has the same sample.
SelectedParticles select_particles(const particles::Store& store,
                                   const ParticleQuantities& quantities,
                                   const ParticleSelection& wanted, const Communicator& ranks) {
  if (!wanted.where && wanted.fraction == 1) return SelectedParticles(store);
  const ParticleFilter where(wanted.where);
  const double fraction = wanted.fraction;
  const auto marks = uninitialised<Array1<std::uint8_t>>("pic::marks", store.slots());
  particles::for_each_particle(
      "pic::select", quantities.view.tile_count, quantities.view.arrays,
      KOKKOS_LAMBDA(int tile, std::int64_t slot) {
        const ParticleQuantities::Values values = quantities(tile, slot);
        const bool is_sampled = Random{quantities.view.arrays.ids[slot]}() < fraction;
        marks(slot) = is_sampled && where(quantities.point(values, slot)) ? 1 : 0;
      });
  where.check(ranks);
  return {store, marks};
}

std::vector<double> fetch_column(const SelectedParticles& selection,
                                 const ParticleQuantities& quantities, Column column,
                                 double fraction) {
  // Column and `quantity` number the positions and the momenta alike. Weights are scaled up to make
  // up for the particles that are not sampled.
  int which = static_cast<int>(column);
  double unit =
      column < Column::momentum_x ? 1 : quantities.view.mass * si::electron_mass * si::light_speed;
  if (column == Column::weight || column == Column::charge) {
    which = column == Column::weight ? quantity::weight : quantity::charge;
    unit = column == Column::weight ? 1 / fraction : si::elementary_charge;
  }
  return selection.fetch<double>(
      KOKKOS_LAMBDA(int tile, std::int64_t slot) { return unit * quantities(tile, slot)[which]; });
}

std::vector<std::uint64_t> fetch_ids(const SelectedParticles& selection, const std::uint64_t* ids) {
  return selection.fetch<std::uint64_t>(
      KOKKOS_LAMBDA(int /*tile*/, std::int64_t slot) { return ids[slot]; });
}

}  // namespace

std::vector<ParticleSet> output_particles(const Plasma& plasma, const ParticleSelection& wanted,
                                          double time, double lag) {
  // The names of openPMD's ED-PIC extension, in the order of Pusher.
  constexpr std::array pushers{"Boris", "Vay", "other"};
  const Options& options = plasma.options();
  std::vector<ParticleSet> sets;
  for (int i = 0; i < plasma.species_count(); ++i) {
    const Species& species = options.species[i];
    if (std::ranges::count(wanted.species, species.name) == 0) continue;
    const ParticleQuantities quantities{plasma.species_view(i), plasma.frame, time};
    const SelectedParticles selection =
        select_particles(plasma.stores[i], quantities, wanted, plasma.ranks());
    sets.push_back(
        {.name = species.name,
         .count = selection.size(),
         .mass = species.mass * si::electron_mass,
         .charge =
             species.atom ? std::nullopt : std::optional(species.charge * si::elementary_charge),
         .momentum_time_offset = -lag,
         .pusher = species.is_mobile ? pushers.at(static_cast<int>(species.pusher)) : "none",
         .deposition = species.is_mobile && options.is_source(species) ? "Esirkepov" : "none",
         .column =
             [selection, quantities, fraction = wanted.fraction](Column column) {
               return fetch_column(selection, quantities, column, fraction);
             },
         .ids = [selection,
                 ids = quantities.view.arrays.ids] { return fetch_ids(selection, ids); }});
  }
  return sets;
}

}  // namespace quintet::pic
