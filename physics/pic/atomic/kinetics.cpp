#include "physics/pic/atomic/kinetics.hpp"

#include <array>
#include <cassert>

#include <fmt/format.h>

#include "core/temporary.hpp"
#include "physics/pic/atomic/transitions.hpp"

// Cuts a step of the collisional-radiative kinetics into substeps, and runs TransitionKernel in
// each.

namespace quintet::pic {
namespace {

/// The events drawn in one substep may involve at most this fraction of a tile's electrons.
constexpr double max_turnover = 0.1;
constexpr int max_substeps = 64;
/// If one ion would attempt more events than this in one step, the run stops.
constexpr double max_events = 1e5;
/// A warning is given if, of at least so many collisions, more than this share has been refused.
constexpr double fewest_collisions = 50;
constexpr double max_refused = 0.05;

/// The event rate of the fastest ion, in 1/s, and the weight that collides per second
/// and the electrons' weight, in the cells that hold ions.
struct EventRates {
  double fastest = 0;
  double colliding = 0;
  double electrons = 0;

  constexpr void add(const EventRates& other) {
    fastest = fastest > other.fastest ? fastest : other.fastest;
    colliding += other.colliding;
    electrons += other.electrons;
  }
};

/// Returns, on the host, each tile's sum of `of_cell(cell)`.
template <class Sum, class OfCell>
std::vector<Sum> sum_by_tile(const char* label, const TransitionKernel& kernel,
                             const OfCell& of_cell) {
  const auto sums = temporary<Sum>(label, kernel.ions.tile_count);
  const int cells = kernel.ion_lists.cells_per_tile;
  Kokkos::parallel_for(
      label, Range(0, kernel.ions.tile_count), KOKKOS_LAMBDA(std::int64_t tile) {
        Sum sum;
        for (int i = 0; i < cells; ++i) sum.add(of_cell(tile * cells + i));
        sums(tile) = sum;
      });
  return to_host(sums);
}

struct LevelRates {
  int level = -1;
  double bound = 0;
  double collisions = 0;
};

/// Fills the kernel's `first_bounds`, and returns the rates of each tile.
std::vector<EventRates> find_event_rates(const TransitionKernel& kernel) {
  const auto rates = temporary<EventRates>("pic::event_rates", std::ssize(kernel.cell_progress));
  Kokkos::parallel_for(
      "pic::find_event_rates", Range(0, std::ssize(rates)), KOKKOS_LAMBDA(std::int64_t cell) {
        const particles::CellLists& ions = kernel.ion_lists;
        const ElectronSpectra& spectra = kernel.spectra;
        // The ions of a cell are in few levels, so the rates of the latest ones are kept.
        constexpr int kept = 8;
        Kokkos::Array<LevelRates, kept> known{};
        EventRates sum{.electrons = spectra.cells(cell).density / spectra.density_unit};
        for (std::int64_t entry = ions.starts(cell); entry < ions.starts(cell + 1); ++entry) {
          const int level = kernel.ions.arrays.state(ions.entries(entry).slot);
          LevelRates& own = known[level % kept];
          if (own.level != level)
            own = {level, spectra.rate_bound(cell, level), spectra.collision_rate(cell, level)};
          kernel.first_bounds(entry) = own.bound;
          sum.add({own.collisions + spectra.tables.decay_rates(level),
                   own.collisions * ions.weight(entry)});
        }
        rates(cell) = sum;
      });
  return sum_by_tile<EventRates>(
      "pic::tile_event_rates", kernel, KOKKOS_LAMBDA(std::int64_t cell) { return rates(cell); });
}

/// Collective. Returns the number of substeps that the time `left` needs, of a step of `whole`.
double count_substeps(const std::vector<EventRates>& tiles, const Communicator& ranks, double left,
                      double whole, const std::string& name) {
  double per_ion = 0;
  double per_electron = 0;
  for (const EventRates& tile : tiles) {
    per_ion = std::max(per_ion, tile.fastest);
    if (tile.electrons > 0) per_electron = std::max(per_electron, tile.colliding / tile.electrons);
  }
  if (const double events = ranks.max(per_ion) * whole; !(events < max_events)) {
    throw SolveError(
        fmt::format("an ion of '{}' would try {:.2g} transitions in one step; shorten the step, "
                    "or check its rates",
                    name, events));
  }
  return std::max(1.0, std::ceil(ranks.max(per_electron) * left / max_turnover));
}

TransitionTotals sum_transitions(const TransitionKernel& kernel) {
  const Array1<TransitionKernel::CellProgress> progress = kernel.cell_progress;
  const auto of_cell = KOKKOS_LAMBDA(std::int64_t cell) {
    return progress(cell).totals;
  };
  TransitionTotals sum;
  for (const auto& tile : sum_by_tile<TransitionTotals>("pic::transition_totals", kernel, of_cell))
    sum.add(tile);
  return sum;
}

/// Runs the kernel until every cell has finished, enlarging `kernel.new_electrons` whenever it
/// fills. Returns the number of electrons freed.
std::int64_t run_to_end(TransitionKernel& kernel) {
  while (true) {
    Kokkos::parallel_for("pic::transitions", Range(0, std::ssize(kernel.cell_progress)), kernel);
    const std::int64_t count = to_host(kernel.new_electron_count).front();
    const auto room = static_cast<std::int64_t>(kernel.new_electrons.size());
    if (count <= room) return count;
    // The count includes the attempts that found no room. Those are made again in the next pass.
    Kokkos::resize(kernel.new_electrons, 2 * count);
    fill_array(kernel.new_electron_count, room);
  }
}

}  // namespace

Kinetics::Kinetics(const Options& options, int species)
    : species_(species),
      tables_(options.species[species].atom.value(), options.species[species].kinetics.value()) {}

double Kinetics::run(Plasma& plasma, std::int64_t step, double dt, Log& log) {
  assert(plasma.options().species[species_].electrons >= 0);
  const Options& options = plasma.options();
  const SolverFrame& frame = plasma.frame;
  const Species& own = options.species[species_];
  std::vector<int> free_species;
  std::vector<const particles::Store*> stores;
  for (int i = 0; i < plasma.species_count(); ++i) {
    if (!options.species[i].is_electron() || options.species[i].is_test) continue;
    free_species.push_back(i);
    stores.push_back(&plasma.stores[i]);
  }
  const double whole = dt * frame.time_step;
  // The keys of ~step here and ~streams.key below seed shuffles apart from the events' streams.
  const particles::CellLists ion_lists(
      {&plasma.stores[species_]},
      RandomStreams(frame.seed, RandomStreams::Use::kinetics, species_, ~step).key);
  TransitionTotals totals;
  double left = whole;
  for (int substep = 0; left > 0; ++substep) {
    const RandomStreams streams(frame.seed, RandomStreams::Use::kinetics,
                                species_ * max_substeps + substep, step);
    TransitionKernel kernel{plasma.species_view(species_),
                            ion_lists,
                            ElectronSpectra(plasma, stores, ion_lists, tables_, ~streams.key),
                            streams,
                            ElectronCurrent(plasma, dt),
                            /*seconds=*/0,
                            temporary<double>("pic::first_bounds", std::ssize(ion_lists.entries)),
                            zeroed_temporary<TransitionKernel::CellProgress>(
                                "pic::cell_progress", std::ssize(ion_lists.starts) - 1),
                            new_electrons_,
                            zeroed_temporary<std::int64_t>("pic::new_electron_count", 1)};
    // Beyond their limit the substeps just grow longer, with a warning if four times as many would
    // not do.
    const double wanted =
        count_substeps(find_event_rates(kernel), plasma.ranks(), left, whole, own.name);
    if (wanted > 4 * max_substeps) {
      log.warn(
          fmt::format("the kinetics of '{}' change the electrons faster than {} parts of a step "
                      "can follow; shorten the step",
                      own.name, max_substeps));
    }
    kernel.seconds = left / std::min<double>(wanted, max_substeps - substep);
    left -= kernel.seconds;

    const std::int64_t count = run_to_end(kernel);
    new_electrons_ = kernel.new_electrons;
    totals.add(sum_transitions(kernel));
    for (const int i : free_species)
      plasma.migration.add_and_purge(plasma.stores[i], new_electrons_,
                                     i == own.electrons ? count : 0);
  }
  watch_refusals(plasma, totals.drawn, totals.refused, log);
  return totals.radiated / electron_rest_ev;
}

void Kinetics::watch_refusals(const Plasma& plasma, double drawn, double refused, Log& log) {
  std::array sums{drawn, refused};
  plasma.ranks().sum(sums);
  drawn_ += sums[0];
  refused_ += sums[1];
  if (drawn_ < fewest_collisions || refused_ <= max_refused * drawn_) return;
  log.warn(fmt::format(
      "over {:g}% of the collisions of '{}' are missed, since one of its macroparticles needs more "
      "electrons or energy than its cell holds; raise its `per_cell`",
      100 * max_refused, plasma.options().species[species_].name));
}

}  // namespace quintet::pic
