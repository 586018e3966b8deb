#include "physics/pic/atomic/field_ionization.hpp"

#include <cassert>

#include "core/temporary.hpp"
#include "physics/pic/atomic/electron_current.hpp"
#include "physics/pic/atomic/random_streams.hpp"

namespace quintet::pic {
namespace {

/// The fields at an ion, in the solver's units.
struct FieldsAtIon {
  Vector3 force{};           ///< E + v x B
  Vector3 magnetic{};        ///< left at zero for an ion at rest
  double in_rest_frame = 0;  ///< the magnitude of E in the ion's frame
};

/// What the two passes of the ionization share.
struct TunnellingIons {
  SpeciesView ions;
  TotalFields fields;
  GatherScheme gather;
  RandomStreams streams;
  Array1<double> energies;     ///< indexed by level
  Array1<std::uint8_t> freed;  ///< the electrons that each ion loses, by slot
  /// The energy density that the ions of each cell of each tile ask of the field in this step. It
  /// is empty if they do not act on the fields.
  Array2<double> demands;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION FieldsAtIon fields_at(int tile, std::int64_t slot) const {
    const Index3 cell = ions.arrays.cell(slot, ions.tiles[tile].in_block);
    const Vector3 u = ions.arrays.momentum(slot);
    const auto read = [&](int which, const Index3& point) {
      return fields(ions.tiles[tile].block, which, cell + point);
    };
    Vector3 electric{};
    Vector3 magnetic{};
    with_order(gather.order, [&](auto order) {
      const ParticleShape<order(), double> shape(ions.arrays.encoding.dimensions,
                                                 ions.arrays.offset(slot), gather);
      electric = shape.template gather<variable::electric>(read);
      if (dot(u, u) > 0) magnetic = shape.template gather<variable::magnetic>(read);
    });
    const double gamma = lorentz_factor(u);
    const Vector3 force = gamma * electric + cross(u, magnetic);
    const double squared = dot(force, force) - dot(u, electric) * dot(u, electric);
    return {(1 / gamma) * force, magnetic, math::sqrt(math::max(squared, 0.0))};
  }

  /// The share of a current along `force` that an ion gathers back from the field that it changes:
  /// the sum of the squares of its shape factors.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double self_overlap(std::int64_t slot,
                                                           const Vector3& force) const {
    Vector3 overlaps{1, 1, 1};
    with_order(gather.order, [&](auto order) {
      for (int axis = 0; axis < ions.arrays.encoding.dimensions; ++axis) {
        const auto factors = bspline<order()>(ions.arrays.get(axis, slot));
        double nodes = 0;
        double faces = 0;
        for (const double factor : factors.nodes) nodes += factor * factor;
        for (const double factor : factors.faces) faces += factor * factor;
        for (int which = 0; which < 3; ++which) overlaps[which] *= which == axis ? faces : nodes;
      }
    });
    return dot(overlaps, {force[0] * force[0], force[1] * force[1], force[2] * force[2]}) /
           dot(force, force);
  }

  /// The energy density that it takes to free `count` electrons from an ion. The index of a ground
  /// level is its charge.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double cost(std::int64_t slot, int count) const {
    return ions.arrays.weight(slot) * (energies(static_cast<int>(ions.charge_of(slot)) + count) -
                                       energies(ions.arrays.state(slot)));
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION double& demand(int tile, std::int64_t slot) const {
    const Index3 shape = particles::tile_shape(ions.arrays.encoding.dimensions);
    const Index3 cell = ions.arrays.cell(slot);
    return demands(tile, (cell[2] * shape[1] + cell[1]) * shape[0] + cell[0]);
  }
};

/// Samples how many electrons each ion loses in the step, by drawing waiting times at the ADK rates
/// (docs/pic-methods.md, eq. 11), and adds up their total.
struct CountFreed : TunnellingIons {
  Array1<AdkRate> rates;  ///< indexed by the ion's level
  double electric_unit;   ///< the solver's unit of E, in V/m
  double seconds;         ///< the length of the step
  Array1<std::int64_t> total;

  KOKKOS_INLINE_FUNCTION void operator()(int tile, std::int64_t slot) const {
    freed(slot) = 0;
    int level = ions.arrays.state(slot);
    if (rates(level).factor == 0) return;  // a bare nucleus
    const FieldsAtIon at = fields_at(tile, slot);
    Random random = streams.for_particle(ions.arrays.ids[slot]);
    int count = 0;
    // `left` is the proper time that remains of the step.
    for (double left = seconds / lorentz_factor(ions.arrays.momentum(slot));; ++count) {
      const double rate = rates(level).rate(electric_unit * at.in_rest_frame);
      if (rate == 0) break;
      left += math::log(random()) / rate;
      if (left < 0) break;
      // The ion lands in the ground level of the next charge, whose index is that charge.
      level = static_cast<int>(ions.charges[level]) + 1;
    }
    if (count > 0 && demands.size() > 0) {
      // An ion cannot take more energy than the field holds under its shape.
      const double held = 0.5 * dot(at.force, at.force) / self_overlap(slot, at.force);
      while (count > 0 && cost(slot, count) > held) --count;
      if (count > 0) Kokkos::atomic_add(&demand(tile, slot), cost(slot, count));
    }
    if (count == 0) return;
    freed(slot) = count;
    Kokkos::atomic_add(&total(0), std::int64_t{count});
  }
};

/// Creates the electrons that were counted, and raises the charges of their ions.
struct FreeElectrons : TunnellingIons {
  ElectronCurrent current;
  IndexBox domain;
  Kokkos::Array<bool, 3> is_periodic;
  bool is_mobile;
  Array1<particles::Particle> new_electrons;
  Array1<std::int64_t> cursor;  ///< one value: the number of electrons created

  /// Returns the tunnel's length per unit of ionization energy, times the force
  /// (docs/pic-methods.md, eq. 11a). It exceeds 1, since the field falls while it pays. If the
  /// field cannot pay for all the ions of the cell, they are thinned at random, and those left out
  /// get zero.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double stretch(int tile, std::int64_t slot,
                                                      const Vector3& force, Random& random) const {
    const double held = 0.5 * dot(force, force);
    const double whole = cost(slot, freed(slot));
    const double own = self_overlap(slot, force) * whole;
    const double others = math::max(demand(tile, slot) - whole, 0.0);
    if (own + others < held) return 2 / (1 + math::sqrt(1 - (own + others) / held));
    return random() * others <= held - own ? 2 : 0;
  }

  /// Moves an electron from its ion by `path`, but by less than a cell and not out of the domain,
  /// and deposits its current.
  KOKKOS_INLINE_FUNCTION void tunnel(int tile, std::int64_t slot, const Vector3& path,
                                     particles::Particle& electron) const {
    const Vector3 from = electron.offset;
    Triple<NewPosition<double>> to{};
    for (int axis = 0; axis < ions.arrays.encoding.dimensions; ++axis) {
      int& cell = electron.cell[axis];
      double offset = displaced(from[axis], path[axis] * current.inverse_widths[axis]);
      if (!is_periodic[axis]) {
        offset = math::min(math::max(offset, 1.0 * (domain.begin[axis] - cell)),
                           1.0 * (domain.end[axis] - cell));
      }
      to[axis] = wrap_into_cell(offset);
      if (ions.arrays.precision == particles::Precision::single)
        to[axis].offset = static_cast<float>(to[axis].offset);
      electron.offset[axis] = to[axis].offset;
      cell += static_cast<int>(to[axis].cells);
      if (cell < domain.begin[axis]) cell += domain.extent(axis);
      if (cell >= domain.end[axis]) cell -= domain.extent(axis);
    }
    current.deposit(ions, tile, slot, electron.weight, from, to, path);
  }

  KOKKOS_INLINE_FUNCTION void operator()(int tile, std::int64_t slot) const {
    const int count = freed(slot);
    if (count == 0) return;
    const particles::Particle ion = ions.arrays.read(slot, ions.tiles[tile].in_mesh);
    Random random = streams.for_particle(ion.id).branch();
    Vector3 path_per_energy{};
    if (demands.size() > 0) {
      const FieldsAtIon at = fields_at(tile, slot);
      const double factor = stretch(tile, slot, at.force, random);
      if (factor == 0) return;
      path_per_energy = (-factor / dot(at.force, at.force)) * at.force;
      // The magnetic force on the tunnelling electrons makes the ion pay for the part v x B.
      const double per_mass = cost(slot, count) / (ion.weight * ions.mass);
      if (is_mobile)
        ions.arrays.set_momentum(slot,
                                 ion.momentum - per_mass * cross(path_per_energy, at.magnetic));
    }
    const std::int64_t first = Kokkos::atomic_fetch_add(&cursor(0), std::int64_t{count});
    int level = ion.state;
    for (int i = 0; i < count; ++i) {
      const int next = static_cast<int>(ions.charges[level]) + 1;
      particles::Particle electron = ion;
      electron.state = 0;
      electron.id = new_id(random);
      if (demands.size() > 0)
        tunnel(tile, slot, (energies(next) - energies(level)) * path_per_energy, electron);
      new_electrons(first + i) = electron;
      level = next;
    }
    ions.arrays.set_state(slot, level);
  }
};

/// Runs the second pass. Returns the number of electrons that it has created.
std::int64_t free_electrons(const TunnellingIons& counted, const Plasma& plasma,
                            const Species& species, double dt,
                            const Array1<particles::Particle>& new_electrons) {
  const auto [x, y, z] = plasma.mesh().tree().roots().periodic;
  const FreeElectrons kernel{counted,
                             ElectronCurrent(plasma, dt),
                             plasma.frame.domain,
                             {x, y, z},
                             species.is_mobile,
                             new_electrons,
                             zeroed_temporary<std::int64_t>("pic::cursor", 1)};
  particles::for_each_particle("pic::free_electrons", counted.ions.tile_count, counted.ions.arrays,
                               kernel);
  return to_host(kernel.cursor).front();
}

}  // namespace

FieldIonization::FieldIonization(const Options& options, int species) : species_(species) {
  const Atom& atom = options.species[species].atom.value();
  std::vector<AdkRate> rates;
  std::vector<double> energies;
  for (const Level& level : atom.levels) {
    rates.push_back(level.charge == atom.protons
                        ? AdkRate{}
                        : AdkRate::for_ion(atom.levels[level.charge + 1].energy - level.energy,
                                           atom.levels[1].energy, level.charge + 1));
    energies.push_back(level.energy / electron_rest_ev);
  }
  rates_ = to_device("pic::adk_rates", rates);
  energies_ = to_device("pic::level_energies", energies);
}

void FieldIonization::run(Plasma& plasma, std::int64_t step, double dt) {
  const Species& species = plasma.options().species[species_];
  assert(species.electrons >= 0);
  const SolverFrame& frame = plasma.frame;
  make_room(freed_, "pic::freed", plasma.stores[species_].slots());
  const Index3 tile = particles::tile_shape(frame.dimensions);
  const CountFreed count{
      {plasma.species_view(species_), TotalFields(plasma), plasma.options().gather,
       RandomStreams(frame.seed, RandomStreams::Use::tunnelling, species_, step), energies_, freed_,
       plasma.options().is_source(species)
           ? zeroed_temporary<double>("pic::demands", plasma.tiling().size(),
                                      tile[0] * tile[1] * tile[2])
           : Array2<double>()},
      rates_,
      frame.electric_unit(),
      dt * frame.time_step,
      zeroed_temporary<std::int64_t>("pic::total_freed", 1)};
  particles::for_each_particle("pic::count_freed", count.ions.tile_count, count.ions.arrays, count);
  const std::int64_t most = to_host(count.total).front();
  if (!plasma.ranks().any(most > 0)) return;
  make_room(new_electrons_, "pic::new_electrons", most);
  const std::int64_t total = free_electrons(count, plasma, species, dt, new_electrons_);
  plasma.migration.add(plasma.stores[species.electrons], new_electrons_, total);
}

}  // namespace quintet::pic
