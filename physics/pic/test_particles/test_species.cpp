#include "physics/pic/test_particles/test_species.hpp"

#include <cassert>

#include "core/random.hpp"
#include "core/temporary.hpp"
#include "physics/common/particles/records_impl.hpp"
#include "physics/common/particles/selection.hpp"
#include "physics/pic/diagnostics/counting.hpp"

// The storage, migration, diagnostics and output of one species of test particles in an MHD gas.

namespace quintet {

template <>
struct Serialiser<pic::TestParticle> {
  /// Nine reals and the two halves of the id. The block (`leaf`) is found again from the position.
  static constexpr std::int64_t count = 11;

  static void add(const pic::TestParticle& particle, std::vector<double>& words) {
    const auto& [at, u, weight, id, push, left, leaf] = particle;
    words.insert(words.end(), {at[0], at[1], at[2], u[0], u[1], u[2], weight, push, left});
    add_halves(id, words);
  }

  static pic::TestParticle read(const double* word) {
    return {.position = {word[0], word[1], word[2]},
            .momentum = {word[3], word[4], word[5]},
            .weight = word[6],
            .id = join_halves(word + 9),
            .push = word[7],
            .left = word[8]};
  }
};

template class Records<pic::TestParticle>;

namespace pic {
namespace {

using Column = ParticleSet::Column;

/// Computes the quantities of a test particle, as ParticleQuantities does for a plasma.
struct TestParticleQuantities {
  double metres;  ///< what positions are multiplied by
  double mass;
  double charge;
  double time;
  std::uint64_t seed;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION ParticleQuantities::Values operator()(
      const TestParticle& particle) const {
    return quantity::evaluate(scaled(particle.position, metres), particle.momentum, mass, charge,
                              particle.weight, /*state=*/0);
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION FieldPoint point(const ParticleQuantities::Values& values,
                                                        const TestParticle& particle) const {
    return {values[0], values[1], values[2], time, particle.id, seed, &values[quantity::momentum]};
  }
};

std::vector<TestParticle> test_particles_of(const Plasma& plasma, int species, double metres) {
  const ParticleQuantities quantities{plasma.species_view(species), plasma.frame, 0};
  return particles::SelectedParticles(plasma.stores[species])
      .fetch<TestParticle>(KOKKOS_LAMBDA(int tile, std::int64_t slot) {
        const ParticleQuantities::Values own = quantities(tile, slot);
        return TestParticle{.position = {own[0] / metres, own[1] / metres, own[2] / metres},
                            .momentum = {own[3], own[4], own[5]},
                            .weight = own[quantity::weight],
                            .id = quantities.view.arrays.ids[slot]};
      });
}

/// Returns the indices of the particles for which `wanted` is true, in rising order.
template <class Wanted>
Array1<std::int64_t> find_all(const Array1<TestParticle>& test_particles, const Wanted& wanted) {
  const Range all(0, static_cast<std::int64_t>(test_particles.size()));
  std::int64_t count = 0;
  Kokkos::parallel_reduce(
      "pic::count_test_particles", all,
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t& sum) {
        sum += wanted(test_particles(i)) ? 1 : 0;
      },
      count);
  const auto found = temporary<std::int64_t>("pic::found_test_particles", count);
  if (count == 0) return found;
  Kokkos::parallel_scan(
      "pic::find_test_particles", all,
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t& before, bool is_final) {
        if (!wanted(test_particles(i))) return;
        if (is_final) found(before) = i;
        ++before;
      });
  return found;
}

/// Selects the particles outside this rank's blocks (the leaves of the mesh's tree), or with
/// `wanted` false those inside.
struct IsAway {
  int first_leaf;
  int end_leaf;
  bool wanted = true;

  KOKKOS_FUNCTION bool operator()(const TestParticle& particle) const {
    return (particle.leaf < first_leaf || particle.leaf >= end_leaf) == wanted;
  }
};

/// Selects the particles of an output stream: a random `fraction` of those that pass `where`.
struct IsChosen {
  TestParticleQuantities quantities;
  ParticleFilter where;
  double fraction;

  KOKKOS_FUNCTION bool operator()(const TestParticle& particle) const {
    const ParticleQuantities::Values values = quantities(particle);
    return Random{particle.id}() < fraction && where(quantities.point(values, particle));
  }
};

/// Moves the particles that have left this rank to `leavers`, and fills their slots from the end.
void extract_leavers(const Array1<TestParticle>& test_particles, IsAway is_away,
                     Records<TestParticle>& leavers) {
  const Array1<std::int64_t> holes = find_all(test_particles, is_away);
  const auto count = static_cast<std::int64_t>(holes.size());
  const std::int64_t kept = static_cast<std::int64_t>(test_particles.size()) - count;
  leavers.resize(0);  // so that growing does not copy the old ones
  leavers.resize(count);
  if (count == 0) return;
  TestParticle* out = leavers.data();
  Kokkos::parallel_for(
      "pic::take_leavers", Range(0, count),
      KOKKOS_LAMBDA(std::int64_t i) { out[i] = test_particles(holes(i)); });
  is_away.wanted = false;
  const Array1<std::int64_t> fillers =
      find_all(Array1<TestParticle>(test_particles.data() + kept, count), is_away);
  Kokkos::parallel_for(
      "pic::fill_holes", Range(0, static_cast<std::int64_t>(fillers.size())),
      KOKKOS_LAMBDA(std::int64_t i) {
        test_particles(holes(i)) = test_particles(kept + fillers(i));
      });
}

std::vector<double> fetch_test_particle_column(const Array1<TestParticle>& test_particles,
                                               const Array1<std::int64_t>& chosen, Column column,
                                               double unit) {
  const auto values = uninitialised<Array1<double>>("pic::test_particle_column", chosen.size());
  // Column lists three positions, three momenta and then the weight.
  const auto which = static_cast<int>(column);
  Kokkos::parallel_for(
      "pic::fetch_test_particles", Range(0, static_cast<std::int64_t>(chosen.size())),
      KOKKOS_LAMBDA(std::int64_t i) {
        const TestParticle& particle = test_particles(chosen(i));
        const Vector3& vector = which < 3 ? particle.position : particle.momentum;
        values(i) = unit * (which < 6 ? vector[which % 3] : particle.weight);
      });
  return to_host(values);
}

std::vector<std::uint64_t> fetch_test_particle_ids(const Array1<TestParticle>& test_particles,
                                                   const Array1<std::int64_t>& chosen) {
  const auto ids = uninitialised<Array1<std::uint64_t>>("pic::test_particle_ids", chosen.size());
  Kokkos::parallel_for(
      "pic::fetch_test_particle_ids", Range(0, static_cast<std::int64_t>(chosen.size())),
      KOKKOS_LAMBDA(std::int64_t i) { ids(i) = test_particles(chosen(i)).id; });
  return to_host(ids);
}

void start_step(const Array1<TestParticle>& test_particles, double dt) {
  Kokkos::parallel_for(
      "pic::start_orbits", Range(0, static_cast<std::int64_t>(test_particles.size())),
      KOKKOS_LAMBDA(std::int64_t i) { test_particles(i).left = dt; });
}

}  // namespace

/// Feeds test particles to a HistogramCounter.
struct TestSpeciesSource {
  const std::vector<TestSpecies>* all_species;
  double time;

  template <class Visit>
  void each(int species, const ParticleFilter& where, const Visit& visit) const {
    const TestSpecies& test_species = (*all_species)[species];
    const TestParticleQuantities quantities{test_species.metres_, test_species.species_->mass,
                                            test_species.species_->charge, time,
                                            test_species.seed_};
    const TestParticle* test_particles = test_species.particles_.data();
    Kokkos::parallel_for(
        "pic::count_test_particles", Range(0, test_species.particles_.size()),
        KOKKOS_LAMBDA(std::int64_t i) {
          const ParticleQuantities::Values values = quantities(test_particles[i]);
          if (where(quantities.point(values, test_particles[i]))) visit(values);
        });
  }
};

TestSpecies::TestSpecies(const Plasma& plasma, int species, const UnitSystem& units)
    : species_(&plasma.options().species[species]),
      ranks_(plasma.ranks()),
      metres_(units.base[0]),
      joules_(1 / units.convert({1, dimensions::energy})),
      seed_(plasma.frame.seed) {
  const double ratio =
      species_->charge * si::elementary_charge / (species_->mass * si::electron_mass);
  parameters_ = {units.convert({ratio, dimensions::current * dimensions::time / dimensions::mass}),
                 units.convert({si::light_speed, dimensions::speed}), species_->pusher};
  particles_.append(test_particles_of(plasma, species, metres_));
}

void TestSpecies::advance(const OrbitIntegrator& orbits, double dt) {
  start_step(particles_.view(0, particles_.size()), dt);
  std::int64_t pushes = 0;
  std::int64_t escaped = 0;
  std::int64_t first = 0;
  // A particle that enters another rank's block finishes its step there. Each round advances only
  // those just received, from `first` on.
  do {
    pushes += orbits.advance(particles_.view(first, particles_.size() - first), parameters_, dt);
    first = migrate(orbits.mesh(), first, escaped);
  } while (ranks_.any(first < particles_.size()));
  pushes_ += ranks_.sum(pushes);
  escaped_ += ranks_.sum(escaped);
  orbits.check(species_->name);
}

std::int64_t TestSpecies::migrate(const BlockMesh& mesh, std::int64_t first,
                                  std::int64_t& escaped) {
  assert(first >= 0 && first <= particles_.size());
  extract_leavers(particles_.view(first, particles_.size() - first),
                  {mesh.first_leaf(), mesh.first_leaf() + mesh.block_count()}, leavers_);
  const std::int64_t kept = particles_.size() - leavers_.size();
  particles_.resize(kept);
  std::vector<std::vector<double>> outgoing(ranks_.size());
  for (const TestParticle& particle : to_host(leavers_.view(0, leavers_.size()))) {
    if (particle.leaf == TestParticle::escaped) {
      ++escaped;
    } else {
      Serialiser<TestParticle>::add(particle, outgoing[mesh.owner(particle.leaf)]);
    }
  }
  for (const std::vector<double>& words : exchange_lists(ranks_, outgoing))
    particles_.append_words(words);
  return kept;
}

TestSpecies::Totals TestSpecies::totals() const {
  const TestParticle* test_particles = particles_.data();
  double weight = 0;
  double energy = 0;
  double highest = 0;
  Kokkos::parallel_reduce(
      "pic::test_particle_totals", Range(0, particles_.size()),
      KOKKOS_LAMBDA(std::int64_t i, double& weights, double& energies, double& most) {
        const double own = kinetic_energy(test_particles[i].momentum);
        weights += test_particles[i].weight;
        energies += test_particles[i].weight * own;
        most = math::max(most, own);
      },
      weight, energy, Kokkos::Max<double>(highest));
  const double rest = species_->mass * si::electron_rest_energy;
  return {ranks_.sum(particles_.size()), ranks_.sum(weight), rest * ranks_.sum(energy),
          rest * ranks_.max(std::max(highest, 0.0))};
}

ParticleSet TestSpecies::output(const ParticleSelection& wanted, double time) const {
  const Array1<TestParticle> test_particles = particles_.view(0, particles_.size());
  const ParticleFilter where(wanted.where);
  // The formula is in the gas's units, so positions stay as they are, and the mass is scaled to
  // give the kinetic energy in the gas's unit.
  const TestParticleQuantities quantities{/*metres=*/1, species_->mass / joules_, species_->charge,
                                          time, seed_};
  const Array1<std::int64_t> chosen =
      find_all(test_particles, IsChosen{quantities, where, wanted.fraction});
  where.check(ranks_);
  const double mass = species_->mass * si::electron_mass;
  return {.name = species_->name,
          .count = static_cast<std::int64_t>(chosen.size()),
          .mass = mass,
          .charge = species_->charge * si::elementary_charge,
          .column =
              [=, fraction = wanted.fraction](Column column) {
                const double unit = column < Column::momentum_x ? 1 : mass * si::light_speed;
                return fetch_test_particle_column(test_particles, chosen, column,
                                                  column == Column::weight ? 1 / fraction : unit);
              },
          .ids = [=] { return fetch_test_particle_ids(test_particles, chosen); }};
}

std::unique_ptr<ParticleCounter> TestSpecies::make_counter(
    const std::vector<TestSpecies>& all_species, double time) {
  assert(!all_species.empty());
  return std::make_unique<HistogramCounter<TestSpeciesSource>>(
      TestSpeciesSource{&all_species, time}, all_species.front().ranks_);
}

void TestSpecies::save(CheckpointWriter& checkpoint) const {
  const std::string key = "pic." + species_->name;
  particles_.save(key + ".tracers", checkpoint, ranks_);
  checkpoint.write_integer(key + ".escaped", escaped_);
  checkpoint.write_integer(key + ".pushes", pushes_);
}

void TestSpecies::restore(const CheckpointReader& checkpoint) {
  const std::string key = "pic." + species_->name;
  particles_.restore(key + ".tracers", checkpoint, ranks_);
  escaped_ = checkpoint.read_integer(key + ".escaped");
  pushes_ = checkpoint.read_integer(key + ".pushes");
}

}  // namespace pic
}  // namespace quintet
