#include "physics/pic/atomic/kinetics.hpp"

#include <fmt/format.h>

#include "core/temporary.hpp"
#include "physics/pic/atomic/transitions.hpp"

namespace quintet::pic {
namespace {

/// The events drawn in a part of a step may number this share of a tile's electrons.
constexpr double most_turnover = 0.1;
constexpr int most_parts = 64;
/// For one ion in one step.
constexpr double most_events = 1e5;

/// In 1/s, the largest over this rank's tiles.
struct Pace {
  double of_an_ion = 0;
  double of_electrons = 0;
};

Pace find_pace(const Transitions& kernel) {
  const auto paces = temporary<Pace>("pic::paces", kernel.ions.tile_count);
  Kokkos::parallel_for(
      "pic::find_pace", Range(0, kernel.ions.tile_count), KOKKOS_LAMBDA(std::int64_t number) {
        const auto tile = static_cast<int>(number);
        const particles::CellLists& ions = kernel.ion_lists;
        double fastest = 0;
        double events = 0;
        double electrons = 0;
        for (std::int64_t cell = ions.number(tile, {}); cell < ions.number(tile + 1, {}); ++cell) {
          electrons += kernel.spectra.weight_in_cell(cell);
          for (std::int64_t entry = ions.firsts(cell); entry < ions.firsts(cell + 1); ++entry) {
            const double rate =
                kernel.total_bound(tile, cell, kernel.ions.columns.state(ions.entries(entry).slot));
            fastest = math::max(fastest, rate);
            events += rate * ions.weight(entry);
          }
        }
        paces(tile) = {fastest, electrons > 0 ? events / electrons : 0};
      });
  Pace largest;
  for (const Pace& pace : to_host(paces)) {
    largest = {std::max(largest.of_an_ion, pace.of_an_ion),
               std::max(largest.of_electrons, pace.of_electrons)};
  }
  return largest;
}

/// Returns the number of electrons freed. `kernel.born` grows to hold them.
std::int64_t run_to_end(Transitions& kernel) {
  while (true) {
    Kokkos::parallel_for("pic::transitions", Range(0, kernel.ions.tile_count), kernel);
    const std::int64_t count = to_host(kernel.born_count).front();
    const auto room = static_cast<std::int64_t>(kernel.born.size());
    if (count <= room) return count;
    Kokkos::resize(kernel.born, 2 * count);
    fill_array(kernel.born_count, room);
  }
}

}  // namespace

Kinetics::Kinetics(const Options& options, int species)
    : species_(species),
      tables_(options.species[species].atom.value(), options.species[species].kinetics.value()) {}

double Kinetics::run(Plasma& plasma, std::int64_t step, double dt, Log& log) {
  const Options& options = plasma.options();
  const Frame& frame = plasma.frame;
  const Species& own = options.species[species_];
  std::vector<int> free_species;
  std::vector<const particles::Store*> stores;
  for (int i = 0; i < plasma.species_count(); ++i) {
    if (!options.species[i].is_electron() || options.species[i].is_test) continue;
    free_species.push_back(i);
    stores.push_back(&plasma.stores[i]);
  }
  Vector3 inverse_reach{};
  for (int axis = 0; axis < frame.dimensions; ++axis)
    inverse_reach[axis] = 1 / (dt * frame.inverse_width(axis));

  const double whole = dt * frame.step;
  const particles::CellLists ion_lists(
      {&plasma.stores[species_]}, Chance(frame.seed, Chance::Use::kinetics, species_, ~step).key);
  double radiated = 0;
  double left = whole;
  for (int part = 0; left > 0; ++part) {
    const Chance chance(frame.seed, Chance::Use::kinetics, species_ * most_parts + part, step);
    Transitions kernel{
        plasma.population(species_),
        ion_lists,
        Spectra(plasma, stores, tables_, ~chance.key),
        tables_,
        chance,
        0,
        frame.density_unit(),
        options.has_self_fields ? plasma.current : PaddedArray(),
        options.shape,
        inverse_reach,
        zeroed_temporary<Transitions::Cursor>("pic::cursors", plasma.tiling().size()),
        born_,
        zeroed_temporary<std::int64_t>("pic::born_count", 1)};
    const Pace pace = find_pace(kernel);
    if (const double events = plasma.ranks().max(pace.of_an_ion) * whole; !(events < most_events)) {
      throw SolveError(
          fmt::format("an ion of '{}' would try {:.2g} transitions in one step; shorten the step, "
                      "or check its rates",
                      own.name, events));
    }
    const double wanted =
        std::max(1.0, std::ceil(plasma.ranks().max(pace.of_electrons) * left / most_turnover));
    if (wanted > 4 * most_parts) {
      log.warn(
          fmt::format("the kinetics of '{}' change the electrons faster than {} parts of a step "
                      "can follow; shorten the step",
                      own.name, most_parts));
    }
    kernel.seconds = left / std::min<double>(wanted, most_parts - part);
    left -= kernel.seconds;

    const std::int64_t count = run_to_end(kernel);
    born_ = kernel.born;
    for (const Transitions::Cursor& cursor : to_host(kernel.cursors)) radiated += cursor.radiated;
    for (const int i : free_species)
      plasma.migration.settle(plasma.stores[i], born_, i == own.electrons ? count : 0);
  }
  return radiated / electron_rest_ev;
}

}  // namespace quintet::pic
