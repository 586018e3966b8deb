#include "physics/imc/source/population_control.hpp"

#include <cassert>

#include "core/narrow.hpp"
#include "core/reductions.hpp"
#include "core/temporary.hpp"
#include "physics/imc/pointwise/elementary.hpp"

// Splitting and merging of census photons. Banks are filled by prefix scans here, because threads
// that pushed one photon each would all contend for one atomic counter. The census is the photons
// left from the last step. A weight is a whole number of quanta, the step's unit of energy, and a
// photon's `key` is its cell.
namespace quintet::imc {
namespace {

/// The weight that splitting and merging aim at in each cell, in quanta.
struct TargetWeight {
  Array1<const double> importance;
  PhotonBudget budget;

  KOKKOS_FUNCTION double operator()(std::uint64_t cell) const {
    return math::max(budget.target_energy / (budget.quantum * importance(cell)), 1.);
  }
};

/// A scan that converts the weights to the new quantum, splits the heavy photons into `kept`, and
/// moves the light ones to `light`. Those within a factor of two of the target weight are copied to
/// `kept`.
struct SplitOrSetAside {
  /// The scan counts the kept photons in multiples of this, and the light ones in the remainder.
  static constexpr std::int64_t one_kept = std::int64_t{1} << 31;
  using value_type = std::int64_t;

  const TransportParticle* photons;
  double scale;  ///< the old quantum over the new
  TargetWeight weights;
  ParticleSpan kept;  ///< spans the bank's whole capacity
  TransportParticle* light;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& counts, bool is_final) const {
    if (photons[i].weight == 0) return;
    // The rounding is stochastic, since many weights are equal and a fixed rule would bias them all
    // the same way.
    Random random = photons[i].random;
    const double exact = math::abs(photons[i].weight) * scale;
    const double weight = math::floor(exact) + (random() < exact - math::floor(exact) ? 1 : 0);
    if (weight == 0) return;
    const double target = weights(photons[i].key);
    const bool is_light = weight < 0.5 * target;
    const std::int64_t copies =
        weight > 2 * target ? static_cast<std::int64_t>(weight / target) : 1;
    const std::int64_t slot = is_light ? counts % one_kept : counts / one_kept;
    counts += is_light ? 1 : copies * one_kept;
    // Photons that do not fit are still counted, so that the caller knows how much room to make.
    if (!is_final || (!is_light && slot + copies > kept.size)) return;

    TransportParticle* made = (is_light ? light : kept.data) + slot;
    const double part = math::floor(weight / static_cast<double>(copies));
    double rest = weight;
    for (std::int64_t copy = 1; copy < copies; ++copy) {
      made[copy] = photons[i];
      made[copy].weight = math::copysign(part, photons[i].weight);
      made[copy].random = random.branch();
      rest -= part;
    }
    *made = photons[i];
    made->weight = math::copysign(rest, photons[i].weight);
    made->random = random;
  }
};

/// Runs the scan, and repeats it with a larger bank if the split photons did not fit.
void split_or_set_aside(const ParticleBank& from, double scale, const TargetWeight& target,
                        ParticleBank& kept, ParticleBank& light) {
  kept.resize(0);
  light.resize(0);
  light.reserve(from.size());
  std::int64_t counts = narrow(from.size(), "census photons") * SplitOrSetAside::one_kept;
  do {
    kept.reserve(counts / SplitOrSetAside::one_kept);
    counts = 0;
    Kokkos::parallel_scan("imc::split_census", Range(0, from.size()),
                          SplitOrSetAside{from.particles().data,
                                          scale,
                                          target,
                                          {kept.particles().data, kept.capacity()},
                                          light.particles().data},
                          counts);
  } while (counts / SplitOrSetAside::one_kept > kept.capacity());
  kept.resize(counts / SplitOrSetAside::one_kept);
  light.resize(counts % SplitOrSetAside::one_kept);
}

/// Assigns the light photons to buckets, which are distributed round-robin over the ranks. A
/// photon's next random number picks one of its cell's buckets. The one after that gives its time
/// in an exponential race, -log(u) / weight. The least time wins, which selects a photon with a
/// probability proportional to its weight. Negative photons have buckets of their own, after all
/// the others.
struct Buckets {
  TransportParticle* photons;
  Array1<const std::int64_t> first;  ///< each cell's first bucket, followed by the total
  int ranks;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t bucket_of(std::int64_t i) const {
    const auto cell = static_cast<std::int64_t>(photons[i].key);
    const auto count = static_cast<double>(first(cell + 1) - first(cell));
    return first(cell) + static_cast<std::int64_t>(photons[i].random.ahead(0) * count) +
           (photons[i].weight < 0 ? first(first.extent(0) - 1) : 0);
  }
  [[nodiscard]] KOKKOS_FUNCTION double race_time(std::int64_t i) const {
    return minus_log(photons[i].random.ahead(1)) / math::abs(photons[i].weight);
  }
};

/// Gives each cell ceil(census energy / target energy) buckets, and returns their total.
std::int64_t count_buckets(const Array1<std::int64_t>& first, const Array1<const double>& energies,
                           const TargetWeight& target) {
  return fill_offsets(
      "imc::count_buckets", first, KOKKOS_LAMBDA(std::int64_t cell) {
        return static_cast<std::int64_t>(
            math::ceil(energies(cell) / (target(cell) * target.budget.quantum)));
      });
}

std::vector<int> owners(const Buckets& buckets, std::int64_t count) {
  const auto ranks = temporary<int>("imc::owners", count);
  Kokkos::parallel_for(
      "imc::find_owners", Range(0, count), KOKKOS_LAMBDA(std::int64_t i) {
        ranks(i) = static_cast<int>(buckets.bucket_of(i) % buckets.ranks);
      });
  return to_host(ranks);
}

/// Gives the winner of each bucket the bucket's whole weight, and the other photons zero.
void merge(const Buckets& buckets, std::int64_t count, std::int64_t own_buckets) {
  const auto weights = zeroed_temporary<double>("imc::bucket_weights", own_buckets);
  const auto best = temporary<double>("imc::bucket_times", own_buckets);
  fill_array(best, unbounded);
  Kokkos::parallel_for(
      "imc::fill_buckets", Range(0, count), KOKKOS_LAMBDA(std::int64_t i) {
        const std::int64_t bucket = buckets.bucket_of(i) / buckets.ranks;
        Kokkos::atomic_add(&weights(bucket), buckets.photons[i].weight);
        Kokkos::atomic_fetch_min(&best(bucket), buckets.race_time(i));
      });
  Kokkos::parallel_for(
      "imc::empty_buckets", Range(0, count), KOKKOS_LAMBDA(std::int64_t i) {
        const std::int64_t bucket = buckets.bucket_of(i) / buckets.ranks;
        const bool wins = buckets.race_time(i) == best(bucket);
        TransportParticle& photon = buckets.photons[i];
        // Discard the two numbers that bucket_of() and race_time() have looked ahead at.
        photon.random.bits();
        photon.random.bits();
        photon.weight = wins ? Kokkos::atomic_exchange(&weights(bucket), 0.0)
                             : 0;  // in a tie, only the first gets the weight
      });
}

}  // namespace

void append_survivors(const ParticleSpan& photons, ParticleBank& bank) {
  bank.reserve(bank.size() + photons.size);
  TransportParticle* destination = bank.particles().data + bank.size();
  std::int64_t survivors = 0;
  Kokkos::parallel_scan(
      "imc::append_survivors", Range(0, photons.size),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t& slot, bool is_final) {
        if (photons.data[i].weight == 0) return;
        if (is_final) destination[slot] = photons.data[i];
        ++slot;
      },
      survivors);
  bank.resize(bank.size() + survivors);
}

std::int64_t PopulationControl::apply(const ParticleBank& from, double old_quantum,
                                      const Array1<const double>& energies,
                                      const Array1<const double>& importance,
                                      const PhotonBudget& budget, const Communicator& ranks,
                                      ParticleBank& to) {
  assert(&from != &to);
  assert(energies.size() + 1 == first_buckets_.size());
  assert(importance.size() == energies.size());
  const TargetWeight target{importance, budget};
  split_or_set_aside(from, old_quantum / budget.quantum, target, to, light_);
  const std::int64_t count = (has_signs_ ? 2 : 1) * count_buckets(first_buckets_, energies, target);
  const auto buckets = [&] {
    return Buckets{light_.particles().data, first_buckets_, ranks.size()};
  };
  if (ranks.size() > 1) light_.scatter(owners(buckets(), light_.size()), ranks);
  merge(buckets(), light_.size(), count / ranks.size() + 1);
  append_survivors(light_.particles(), to);
  return to.balance(ranks);
}

}  // namespace quintet::imc
