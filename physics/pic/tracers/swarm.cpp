#include "physics/pic/tracers/swarm.hpp"

#include "core/random.hpp"
#include "core/temporary.hpp"
#include "physics/common/particles/records_impl.hpp"
#include "physics/common/particles/selection.hpp"
#include "physics/pic/measure/counting.hpp"

namespace quintet {

template <>
struct Words<pic::Tracer> {
  static constexpr std::int64_t count = 11;

  static void add(const pic::Tracer& tracer, std::vector<double>& words) {
    const auto& [at, u, weight, id, push, left, leaf] = tracer;
    words.insert(words.end(), {at[0], at[1], at[2], u[0], u[1], u[2], weight, push, left});
    add_halves(id, words);
  }

  static pic::Tracer read(const double* word) {
    return {.position = {word[0], word[1], word[2]},
            .momentum = {word[3], word[4], word[5]},
            .weight = word[6],
            .id = join_halves(word + 9),
            .push = word[7],
            .left = word[8]};
  }
};

template class Records<pic::Tracer>;

namespace pic {
namespace {

using Column = ParticleSet::Column;

/// Gives kernels the values of test particles, as Probe does those of a plasma.
struct TracerProbe {
  double metres;
  double mass;
  double charge;
  double time;
  std::uint64_t seed;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Probe::Values operator()(const Tracer& tracer) const {
    return value::of(scaled(tracer.position, metres), tracer.momentum, mass, charge, tracer.weight,
                     0);
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION FieldPoint point(const Probe::Values& values,
                                                        const Tracer& tracer) const {
    return {values[0], values[1], values[2], time, tracer.id, seed, &values[value::momentum]};
  }
};

std::vector<Tracer> tracers_of(const Plasma& plasma, int species, double metres) {
  const Probe probe{plasma.population(species), plasma.frame, 0};
  return particles::Selection(plasma.stores[species])
      .fetch<Tracer>(KOKKOS_LAMBDA(int tile, std::int64_t slot) {
        const Probe::Values own = probe(tile, slot);
        return Tracer{.position = {own[0] / metres, own[1] / metres, own[2] / metres},
                      .momentum = {own[3], own[4], own[5]},
                      .weight = own[value::weight],
                      .id = probe.population.columns.ids[slot]};
      });
}

/// The indices of the tracers that are `wanted`, rising.
template <class Wanted>
Array1<std::int64_t> find_all(const Array1<Tracer>& tracers, const Wanted& wanted) {
  const Range all(0, static_cast<std::int64_t>(tracers.size()));
  std::int64_t count = 0;
  Kokkos::parallel_reduce(
      "pic::count_tracers", all,
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t& sum) { sum += wanted(tracers(i)) ? 1 : 0; },
      count);
  const auto found = temporary<std::int64_t>("pic::found_tracers", count);
  if (count == 0) return found;
  Kokkos::parallel_scan(
      "pic::find_tracers", all, KOKKOS_LAMBDA(std::int64_t i, std::int64_t& before, bool is_final) {
        if (!wanted(tracers(i))) return;
        if (is_final) found(before) = i;
        ++before;
      });
  return found;
}

struct IsAway {
  int first_leaf;
  int end_leaf;
  bool wanted = true;

  KOKKOS_FUNCTION bool operator()(const Tracer& tracer) const {
    return (tracer.leaf < first_leaf || tracer.leaf >= end_leaf) == wanted;
  }
};

struct IsChosen {
  TracerProbe probe;
  DeviceExpressions where;
  double fraction;

  KOKKOS_FUNCTION bool operator()(const Tracer& tracer) const {
    const Probe::Values values = probe(tracer);
    return Random{tracer.id}() < fraction && where[0](probe.point(values, tracer)) != 0;
  }
};

/// Moves those that are away to `leavers`, and fills their places from the end.
void extract(const Array1<Tracer>& tracers, IsAway is_away, Records<Tracer>& leavers) {
  const Array1<std::int64_t> holes = find_all(tracers, is_away);
  const auto count = static_cast<std::int64_t>(holes.size());
  const std::int64_t kept = static_cast<std::int64_t>(tracers.size()) - count;
  leavers.resize(0);
  leavers.resize(count);
  if (count == 0) return;
  Tracer* out = leavers.data();
  Kokkos::parallel_for(
      "pic::take_leavers", Range(0, count),
      KOKKOS_LAMBDA(std::int64_t i) { out[i] = tracers(holes(i)); });
  is_away.wanted = false;
  const Array1<std::int64_t> fillers =
      find_all(Array1<Tracer>(tracers.data() + kept, count), is_away);
  Kokkos::parallel_for(
      "pic::fill_holes", Range(0, static_cast<std::int64_t>(fillers.size())),
      KOKKOS_LAMBDA(std::int64_t i) { tracers(holes(i)) = tracers(kept + fillers(i)); });
}

std::vector<double> fetch_column(const Array1<Tracer>& tracers, const Array1<std::int64_t>& chosen,
                                 Column column, double unit) {
  const auto values = uninitialised<Array1<double>>("pic::tracer_column", chosen.size());
  const auto which = static_cast<int>(column);
  Kokkos::parallel_for(
      "pic::fetch_tracers", Range(0, static_cast<std::int64_t>(chosen.size())),
      KOKKOS_LAMBDA(std::int64_t i) {
        const Tracer& tracer = tracers(chosen(i));
        const Vector3& vector = which < 3 ? tracer.position : tracer.momentum;
        values(i) = unit * (which < 6 ? vector[which % 3] : tracer.weight);
      });
  return to_host(values);
}

std::vector<std::uint64_t> fetch_ids(const Array1<Tracer>& tracers,
                                     const Array1<std::int64_t>& chosen) {
  const auto ids = uninitialised<Array1<std::uint64_t>>("pic::tracer_ids", chosen.size());
  Kokkos::parallel_for(
      "pic::fetch_tracer_ids", Range(0, static_cast<std::int64_t>(chosen.size())),
      KOKKOS_LAMBDA(std::int64_t i) { ids(i) = tracers(chosen(i)).id; });
  return to_host(ids);
}

void start_step(const Array1<Tracer>& tracers, double dt) {
  Kokkos::parallel_for(
      "pic::start_orbits", Range(0, static_cast<std::int64_t>(tracers.size())),
      KOKKOS_LAMBDA(std::int64_t i) { tracers(i).left = dt; });
}

}  // namespace

struct SwarmSource {
  const std::vector<Swarm>* swarms;
  double time;

  template <class Visit>
  void each(int species, const DeviceExpressions& where, const Visit& visit) const {
    const Swarm& swarm = (*swarms)[species];
    const TracerProbe probe{swarm.metres_, swarm.species_->mass, swarm.species_->charge, time,
                            swarm.seed_};
    const Tracer* tracers = swarm.tracers_.data();
    Kokkos::parallel_for(
        "pic::count_tracers", Range(0, swarm.tracers_.size()), KOKKOS_LAMBDA(std::int64_t i) {
          const Probe::Values values = probe(tracers[i]);
          if (where[0](probe.point(values, tracers[i])) != 0) visit(values);
        });
  }
};

Swarm::Swarm(const Plasma& plasma, int species, const UnitSystem& units)
    : species_(&plasma.options().species[species]),
      ranks_(plasma.ranks()),
      metres_(units.base[0]),
      joules_(1 / units.convert({1, dimensions::energy})),
      seed_(plasma.frame.seed) {
  const double ratio =
      species_->charge * si::elementary_charge / (species_->mass * si::electron_mass);
  response_ = {units.convert({ratio, dimensions::current * dimensions::time / dimensions::mass}),
               units.convert({si::light_speed, dimensions::speed}), species_->pusher};
  tracers_.append(tracers_of(plasma, species, metres_));
}

void Swarm::advance(const Orbits& orbits, double dt) {
  start_step(tracers_.view(0, tracers_.size()), dt);
  std::int64_t pushes = 0;
  std::int64_t escaped = 0;
  std::int64_t first = 0;
  do {
    pushes += orbits.advance(tracers_.view(first, tracers_.size() - first), response_, dt);
    first = migrate(orbits.mesh(), first, escaped);
  } while (ranks_.any(first < tracers_.size()));
  pushes_ += ranks_.sum(pushes);
  escaped_ += ranks_.sum(escaped);
  orbits.check(species_->name);
}

std::int64_t Swarm::migrate(const BlockMesh& mesh, std::int64_t first, std::int64_t& escaped) {
  extract(tracers_.view(first, tracers_.size() - first),
          {mesh.first_leaf(), mesh.first_leaf() + mesh.block_count()}, leavers_);
  const std::int64_t kept = tracers_.size() - leavers_.size();
  tracers_.resize(kept);
  std::vector<std::vector<double>> outgoing(ranks_.size());
  for (const Tracer& tracer : to_host(leavers_.view(0, leavers_.size()))) {
    if (tracer.leaf == Tracer::escaped) {
      ++escaped;
    } else {
      Words<Tracer>::add(tracer, outgoing[mesh.owner(tracer.leaf)]);
    }
  }
  for (const std::vector<double>& words : exchange_lists(ranks_, outgoing))
    tracers_.append_words(words);
  return kept;
}

Swarm::Totals Swarm::totals() const {
  const Tracer* tracers = tracers_.data();
  double weight = 0;
  double energy = 0;
  double highest = 0;
  Kokkos::parallel_reduce(
      "pic::tracer_totals", Range(0, tracers_.size()),
      KOKKOS_LAMBDA(std::int64_t i, double& weights, double& energies, double& most) {
        const double own = kinetic_energy(tracers[i].momentum);
        weights += tracers[i].weight;
        energies += tracers[i].weight * own;
        most = math::max(most, own);
      },
      weight, energy, Kokkos::Max<double>(highest));
  const double rest = species_->mass * si::electron_rest_energy;
  return {ranks_.sum(tracers_.size()), ranks_.sum(weight), rest * ranks_.sum(energy),
          rest * ranks_.max(std::max(highest, 0.0))};
}

ParticleSet Swarm::publish(const ParticleSelection& wanted, double time) const {
  const Array1<Tracer> tracers = tracers_.view(0, tracers_.size());
  const DeviceExpressions where("pic::where", std::array{wanted.where.value_or(Expression(1))});
  const TracerProbe probe{1, species_->mass / joules_, species_->charge, time, seed_};
  const Array1<std::int64_t> chosen = find_all(tracers, IsChosen{probe, where, wanted.fraction});
  const double mass = species_->mass * si::electron_mass;
  return {.name = species_->name,
          .count = static_cast<std::int64_t>(chosen.size()),
          .mass = mass,
          .charge = species_->charge * si::elementary_charge,
          .column =
              [=, fraction = wanted.fraction](Column column) {
                const double unit = column < Column::momentum_x ? 1 : mass * si::light_speed;
                return fetch_column(tracers, chosen, column,
                                    column == Column::weight ? 1 / fraction : unit);
              },
          .ids = [=] { return fetch_ids(tracers, chosen); }};
}

std::unique_ptr<Counter> Swarm::counter_of(const std::vector<Swarm>& swarms, double time) {
  return std::make_unique<CounterOf<SwarmSource>>(SwarmSource{&swarms, time},
                                                  swarms.front().ranks_);
}

void Swarm::save(CheckpointWriter& checkpoint) const {
  const std::string key = "pic." + species_->name;
  tracers_.save(key + ".tracers", checkpoint, ranks_);
  checkpoint.write_integer(key + ".escaped", escaped_);
  checkpoint.write_integer(key + ".pushes", pushes_);
}

void Swarm::restore(const CheckpointReader& checkpoint) {
  const std::string key = "pic." + species_->name;
  tracers_.restore(key + ".tracers", checkpoint, ranks_);
  escaped_ = checkpoint.read_integer(key + ".escaped");
  pushes_ = checkpoint.read_integer(key + ".pushes");
}

}  // namespace pic
}  // namespace quintet
