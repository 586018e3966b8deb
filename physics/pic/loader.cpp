#include "physics/pic/loader.hpp"

#include <cassert>
#include <numeric>

#include "core/random.hpp"
#include "core/reductions.hpp"
#include "physics/pic/fields/prescribed.hpp"
#include "physics/pic/pointwise/maxwell_juttner.hpp"

// Particle loading: samples positions, weights and Maxwell-Juttner momenta from a species' profile,
// at the start and at the front of a moving window.

namespace quintet::pic {
namespace {

using particles::Particle;

/// The particles that are sampled at once, which bounds the scratch memory.
constexpr std::int64_t load_batch = 1 << 18;
/// An id holds its species from this bit up. The bit below marks a particle that the deck lists.
constexpr unsigned species_bit = 56;

constexpr std::uint64_t first_id(int species) {
  return static_cast<std::uint64_t>(species) << species_bit;
}

/// Returns a stride near 0.618 `count` that is coprime to it. Its multiples, modulo `count`, visit
/// every index once, in an evenly spread order.
int golden_stride(int count) {
  auto stride = static_cast<int>(std::lround(0.618034 * count));
  while (std::gcd(stride, count) != 1) ++stride;
  return stride;
}

/// Describes how a drifting plasma enters through the front of a moving window. All lengths are in
/// cells along the window's axis.
struct InjectedSlab {
  double drift = 0;  ///< how far the plasma has drifted since t = 0
  double depth = 0;  ///< the thickness that entered in this step; zero for a plasma at rest
  int lag = 0;       ///< how far back the particles were at t = 0, in whole cells
};

/// Computes macroparticle `number` of a cell, as a pure function of the two and of the seed.
struct ParticleSampler {
  SolverFrame frame;
  DeviceExpressions profile;  ///< the density, drift and temperature, indexed as in Profile
  MaxwellJuttner juttner;
  FaultReport report;
  double time;  ///< in s
  int species;
  double theta_per_kelvin;  ///< theta is k T / (m c^2)
  int state;                ///< the initial atomic level
  int per_cell;
  Index3 lattice;   ///< particles along each axis of a cell; zero for random positions
  bool is_quiet;    ///< whether thermal momenta are stratified, in opposite pairs
  int pair_stride;  ///< the step from one pair's stratum to the next; see golden_stride()
  InjectedSlab inflow;

  /// The position within the cell. Random positions are the same for all species, so that a neutral
  /// plasma starts with no charge density.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Vector3 offset(std::uint64_t cell, int number) const {
    Vector3 result{0.5, 0.5, 0.5};
    if (lattice[0] > 0) {
      const Index3 place = cell_in(lattice, number);
      for (int axis = 0; axis < 3; ++axis) result[axis] = (place[axis] + 0.5) / lattice[axis];
    } else {
      Random random = Random::keyed(frame.seed, cell, number);
      for (int axis = 0; axis < frame.dimensions; ++axis) result[axis] = random();
    }
    return result;
  }

  /// Samples a rest-frame momentum (docs/pic-methods.md, eq. 10). In a quiet start, each pair of
  /// opposite momenta takes one stratum of u_x, and a point of Roberts' low-discrepancy sequence
  /// for the other two components.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Vector3 thermal_momentum(double theta, std::uint64_t cell,
                                                                int number, Random& random) const {
    if (!is_quiet) {
      const double sign = random() < 0.5 ? 1 : -1;
      return sign * juttner(theta, {random(), random(), random()});
    }
    // All of a cell's particles share this stream. Bit 40 keeps it apart from those of the
    // positions.
    const Random shared =
        Random::keyed(frame.seed, cell, first_id(species) + (std::uint64_t{1} << 40U));
    const int pairs = (per_cell + 1) / 2;
    const auto turn = static_cast<std::int64_t>(shared.ahead(0) * pairs);
    const auto stratum = static_cast<int>((std::int64_t{number / 2} * pair_stride + turn) % pairs);
    // The fractional part, kept above zero for the sampler's logarithm.
    const auto wrapped = [](double value) {
      return math::max(value - math::floor(value), 0x1p-53);
    };
    // Roberts' steps are 1 / g and 1 / g^2, where g^3 = g + 1.
    const Vector3 numbers{(stratum + shared.ahead(1)) / pairs,
                          wrapped(shared.ahead(2) + stratum * 0.7548776662466927),
                          wrapped(shared.ahead(3) + stratum * 0.5698402909980532)};
    const bool is_reversed = (shared.ahead(4 + stratum) < 0.5) == (number % 2 == 0);
    return (is_reversed ? -1.0 : 1.0) * juttner(theta, numbers);
  }

  /// Returns the particle, with a negative weight if there is none. Without `with_momentum`, only
  /// its position and weight are set, which is enough for counting.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Particle operator()(const Index3& cell, int number,
                                                           bool with_momentum) const {
    if (inflow.depth == 0) return sample_in_cell(cell, number, with_momentum);
    const int axis = frame.window_axis;
    Particle particle = sample_in_cell(moved(cell, axis, -inflow.lag), number, with_momentum);
    particle.cell = cell;
    const double place = particle.offset[axis] += inflow.drift - inflow.lag;
    // The particle counts only if it has drifted into this cell, and entered the window in this
    // step.
    if (place < 0 || place >= 1 || frame.domain.end[axis] - cell[axis] - place > inflow.depth)
      particle.weight = -1;
    // A particle that outruns the front between two shifts enters again, and needs a new id.
    particle.id =
        Random::keyed(particle.id, frame.window_shift, 0).bits() | (std::uint64_t{1} << 63U);
    return particle;
  }

  /// Samples the particle where the deck's profile puts it, before any drift.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Particle sample_in_cell(const Index3& cell, int number,
                                                               bool with_momentum) const {
    const std::uint64_t key = frame.lab_cell_id(cell);
    Particle particle{offset(key, number), /*momentum=*/{}, /*weight=*/-1, /*id=*/0, cell, state};
    const std::uint64_t serial = key * per_cell + number;
    FieldPoint point = frame.point(cell, particle.offset, time);
    point.cell = serial;  // so that random() is drawn for each particle
    const auto value = [&](int which) {
      const double result = profile[which](point);
      const bool is_signed = which != Profile::density && which != Profile::temperature;
      if (math::isfinite(result) && (is_signed || result >= 0)) return result;
      report.raise(which, result, cell, particle.offset);
      return 0.0;
    };
    const double density = value(Profile::density);
    if (density == 0) return particle;
    particle.weight = density / (frame.density_unit() * per_cell);
    if (!with_momentum) return particle;

    particle.id = first_id(species) + serial;
    particle.momentum = frame.from_deck(Vector3{
        value(Profile::momentum), value(Profile::momentum + 1), value(Profile::momentum + 2)});
    if (const double theta = value(Profile::temperature) * theta_per_kelvin; theta > 0) {
      Random random = Random::keyed(frame.seed, particle.id, ~std::uint64_t{0});
      const Vector3 at_rest = thermal_momentum(theta, key, number, random);
      particle.momentum = boosted(at_rest, particle.momentum, random());
    }
    return particle;
  }
};

void sample_range(const ParticleSampler& sampler, const IndexBox& cells, std::int64_t first,
                  std::int64_t count, bool with_momentum, Particle* list) {
  Kokkos::parallel_for(
      "pic::load", Range(0, count), KOKKOS_LAMBDA(std::int64_t i) {
        list[i] = sampler(cells.cell((first + i) / sampler.per_cell),
                          static_cast<int>((first + i) % sampler.per_cell), with_momentum);
      });
}

/// Samples the particles of `cells` in this rank's blocks into `list`, and calls `take(count)`
/// whenever the list is full, and once more at the end.
template <class Take>
void sample_cells(const ParticleSampler& sampler, const BlockMesh& mesh, const IndexBox& cells,
                  bool with_momentum, const Array1<Particle>& list, const Take& take) {
  std::int64_t filled = 0;
  for (int block = 0; block < mesh.block_count(); ++block) {
    const IndexBox part = mesh.box(mesh.key(block)).overlap(cells);
    const std::int64_t total = part.size() * sampler.per_cell;
    for (std::int64_t done = 0; done < total;) {
      const std::int64_t count = std::min(total - done, load_batch - filled);
      sample_range(sampler, part, done, count, with_momentum, list.data() + filled);
      done += count;
      filled += count;
      if (filled == load_batch) take(std::exchange(filled, 0));
    }
  }
  take(filled);
}

ParticleSampler make_sampler(const Plasma& plasma, int species,
                             const DeviceExpressions& expressions, const Array1<double>& quantiles,
                             double time) {
  const Species& own = plasma.options().species[species];
  const Profile& profile = own.profile;
  return {.frame = plasma.frame,
          .profile = expressions,
          .juttner = MaxwellJuttner(quantiles.data()),
          .report = FaultReport(),
          .time = time,
          .species = species,
          .theta_per_kelvin = si::boltzmann / (own.mass * si::electron_rest_energy),
          .state = own.first_state(),
          .per_cell = profile.per_cell,
          .lattice = profile.lattice.value_or(Index3{}),
          .is_quiet = profile.is_quiet,
          .pair_stride = golden_stride((profile.per_cell + 1) / 2),
          .inflow = InjectedSlab()};
}

/// Counts the particles of each tile before they are loaded, so that the store allocates once.
void reserve_particles(Plasma& plasma, const ParticleSampler& sampler,
                       const Array1<Particle>& list) {
  particles::Store& store = plasma.stores[sampler.species];
  std::vector<int> by_tile(plasma.tiling().size());
  sample_cells(sampler, plasma.mesh(), plasma.frame.domain, /*with_momentum=*/false, list,
               [&](std::int64_t count) {
                 const std::vector<int> more =
                     store.count_by_tile(Kokkos::subview(list, std::pair(std::int64_t{0}, count)));
                 std::ranges::transform(by_tile, more, by_tile.begin(), std::plus());
               });
  store.reserve(by_tile);
}

/// The sum of weight * (gamma - 1) over the first `count` particles of a list.
double sampled_energy(const Array1<Particle>& list, std::int64_t count) {
  return sum_of(
      "pic::sampled_energy", count, KOKKOS_LAMBDA(std::int64_t i) {
        return list(i).weight > 0 ? list(i).weight * kinetic_energy(list(i).momentum) : 0.0;
      });
}

/// Adds the particles of `cells`, and returns their sum of weight * (gamma - 1). `list` is scratch
/// space.
double load_cells(Plasma& plasma, const ParticleSampler& sampler, const IndexBox& cells,
                  const Array1<Particle>& list) {
  particles::Store& store = plasma.stores[sampler.species];
  double energy = 0;
  sample_cells(sampler, plasma.mesh(), cells, /*with_momentum=*/true, list,
               [&](std::int64_t count) {
                 store.insert(list, count);
                 energy += sampled_energy(list, count);
               });
  throw_on_fault(sampler.report, plasma.options().species[sampler.species].profile.expressions,
                 plasma);
  return energy;
}

/// Adds to `counts`, by block of the whole mesh, `per_cell` particles for each cell with a density
/// at its centre.
void count_at_centres(const SolverFrame& frame, const DeviceExpressions& profile, int per_cell,
                      const BlockMesh& mesh, const Array1<double>& counts) {
  const Array1<BlockInfo>& blocks = mesh.device_blocks();
  const int first_leaf = mesh.first_leaf();
  for_each_row(
      "pic::count_at_centres", mesh.block_count(), {{}, mesh.cells()},
      KOKKOS_LAMBDA(int block, const Index3& cell, int count) {
        double found = 0;
        for (int i = 0; i < count; ++i) {
          const Index3 at = blocks(block).first + moved(cell, 0, i);
          if (frame.domain.contains(at) &&
              profile[Profile::density](frame.point(at, {0.5, 0.5, 0.5}, /*time=*/0)) > 0)
            found += per_cell;
        }
        Kokkos::atomic_add(&counts(first_leaf + block), found);
      });
}

}  // namespace

Loader::Loader(const Options& options)
    : options_(options),
      quantiles_(to_device("pic::quantiles", MaxwellJuttner::make_table())),
      has_loaded_(options.species.size()) {
  for (const Species& species : options.species)
    profiles_.emplace_back("pic::profile", species.profile.expressions.values);
}

std::vector<double> Loader::expected_counts(const Communicator& ranks) const {
  const BlockMesh mesh(options_.grid, BlockTree(options_.roots), ranks);
  const Array1<double> counts("pic::counts", mesh.tree().size());
  // A single rank has nothing to balance, so its counts stay zero.
  for (std::size_t i = 0; i < profiles_.size() && ranks.size() > 1; ++i) {
    const int per_cell = options_.species[i].profile.per_cell;
    if (per_cell > 0) count_at_centres(options_.frame, profiles_[i], per_cell, mesh, counts);
  }
  std::vector<double> all = to_host(counts);
  ranks.sum(all);
  return all;
}

void Loader::load_initial(Plasma& plasma) {
  make_room(list_, "pic::loaded", load_batch);
  for (int species = 0; species < plasma.species_count(); ++species) {
    if (options_.species[species].profile.per_cell > 0) {
      const ParticleSampler sampler =
          make_sampler(plasma, species, profiles_[species], quantiles_, /*time=*/0);
      reserve_particles(plasma, sampler, list_);
      load_cells(plasma, sampler, plasma.frame.domain, list_);
      has_loaded_[species] = plasma.stores[species].size() > 0;
    }
    std::vector<Particle> listed = options_.species[species].listed;
    for (std::size_t i = 0; i < listed.size(); ++i)
      listed[i].id = first_id(species) + (std::uint64_t{1} << (species_bit - 1)) + i;
    plasma.stores[species].insert(to_device("pic::listed", listed), std::ssize(listed));
  }
  list_ = {};
}

double Loader::inject_at_window_front(Plasma& plasma, double time, double dt, int shift) {
  assert(options_.window.has_value() && (shift == 0 || shift == 1));
  const SolverFrame& frame = plasma.frame;
  const int axis = frame.window_axis;
  make_room(list_, "pic::loaded", load_batch);
  double energy = 0;
  for (int species = 0; species < plasma.species_count(); ++species) {
    const Species& own = options_.species[species];
    const Profile& profile = own.profile;
    // The speed is in cells per second, and the depth of the plasma that has entered is in cells.
    const double speed = profile.inflow_speed / frame.cell_size[axis];
    const double depth = shift - speed * dt;
    if (profile.per_cell == 0 || depth <= 0) continue;
    IndexBox front = frame.domain;
    front.begin[axis] =
        std::max(front.begin[axis], front.end[axis] - static_cast<int>(std::ceil(depth)));
    ParticleSampler sampler = make_sampler(plasma, species, profiles_[species], quantiles_, time);
    // A drift is not a whole number of cells, so each cell's particles started in two cells.
    for (int more = 0; more < (speed == 0 ? 1 : 2); ++more) {
      if (speed != 0)
        sampler.inflow = {speed * time, depth, static_cast<int>(std::floor(speed * time)) + more};
      energy += (own.is_test ? 0 : own.mass) * load_cells(plasma, sampler, front, list_);
    }
    has_loaded_[species] = has_loaded_[species] || plasma.stores[species].size() > 0;
  }
  return energy;
}

void Loader::warn_of_empty_species(const Communicator& ranks, Log& log,
                                   const std::string& when) const {
  for (int species = 0; species < std::ssize(has_loaded_); ++species) {
    if (options_.expects_particles(species) && !ranks.any(has_loaded_[species]))
      log.warn(options_.empty_species_warning(species, when));
  }
}

}  // namespace quintet::pic
