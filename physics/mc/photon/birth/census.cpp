#include "physics/mc/photon/birth/census.hpp"

namespace quintet::mc::photon {
namespace {

/// The weight that a photon should have in each cell, in quanta.
struct Wanted {
  Array1<const double> importance;
  Budget budget;

  KOKKOS_FUNCTION double operator()(std::uint64_t cell) const {
    return math::max(budget.photon_energy / (budget.quantum * importance(cell)), 1.);
  }
};

/// Photons within a factor of two of that are left alone.
struct Sift {
  const Particle* photons;
  double scale;
  Wanted weights;
  Shelf kept;
  Shelf light;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    Particle photon = photons[i];
    // Many weights are alike, and any fixed rule would round them all the same way.
    const double exact = photon.weight * scale;
    photon.weight = math::floor(exact);
    if (photon.random() < exact - photon.weight) photon.weight += 1;
    if (photon.weight == 0) return;
    const double wanted = weights(photon.key);
    if (photon.weight < 0.5 * wanted) return light.push(photon);
    if (photon.weight > 2 * wanted) {
      const auto count = static_cast<std::int64_t>(photon.weight / wanted);
      Particle copy = photon;
      copy.weight = math::floor(photon.weight / static_cast<double>(count));
      for (std::int64_t made = 1; made < count; ++made) {
        copy.random = photon.random.branch();
        photon.weight -= copy.weight;
        kept.push(copy);
      }
    }
    kept.push(photon);
  }
};

/// Buckets are dealt to the ranks in turn. A photon's next two random numbers give its bucket and
/// its time in the race for it, which the least wins.
struct Buckets {
  const Particle* photons;
  Array1<const std::int64_t> first;
  int ranks;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t of(std::int64_t i) const {
    const auto cell = static_cast<std::int64_t>(photons[i].key);
    const auto count = static_cast<double>(first(cell + 1) - first(cell));
    return first(cell) + static_cast<std::int64_t>(photons[i].random.ahead(0) * count);
  }
  [[nodiscard]] KOKKOS_FUNCTION double race(std::int64_t i) const {
    return -math::log(photons[i].random.ahead(1)) / photons[i].weight;
  }
};

std::int64_t count_buckets(const Array1<std::int64_t>& first, const Array1<const double>& energies,
                           const Wanted& wanted) {
  return fill_offsets(
      "imc::count_buckets", first, KOKKOS_LAMBDA(std::int64_t cell) {
        return static_cast<std::int64_t>(
            math::ceil(energies(cell) / (wanted(cell) * wanted.budget.quantum)));
      });
}

/// No fewer than Sift will make.
std::int64_t count_copies(const ParticleSpan& photons, double scale, const Wanted& wanted) {
  return static_cast<std::int64_t>(sum_of(
      "imc::count_copies", photons.size, KOKKOS_LAMBDA(std::int64_t i) {
        return math::floor(math::ceil(photons.data[i].weight * scale) /
                           wanted(photons.data[i].key));
      }));
}

std::vector<int> owners(const Buckets& buckets, std::int64_t count) {
  const auto ranks = uninitialised<Array1<int>>("imc::owners", count);
  Kokkos::parallel_for(
      "imc::find_owners", Range(0, count), KOKKOS_LAMBDA(std::int64_t i) {
        ranks(i) = static_cast<int>(buckets.of(i) % buckets.ranks);
      });
  return to_host(ranks);
}

void merge(const Buckets& buckets, std::int64_t count, std::int64_t own_buckets,
           const Shelf& kept) {
  const Array1<double> weights("imc::bucket_weights", own_buckets);
  const auto best = uninitialised<Array1<double>>("imc::bucket_times", own_buckets);
  Kokkos::deep_copy(best, unbounded);
  Kokkos::parallel_for(
      "imc::fill_buckets", Range(0, count), KOKKOS_LAMBDA(std::int64_t i) {
        const std::int64_t bucket = buckets.of(i) / buckets.ranks;
        Kokkos::atomic_add(&weights(bucket), buckets.photons[i].weight);
        Kokkos::atomic_fetch_min(&best(bucket), buckets.race(i));
      });
  Kokkos::parallel_for(
      "imc::empty_buckets", Range(0, count), KOKKOS_LAMBDA(std::int64_t i) {
        const std::int64_t bucket = buckets.of(i) / buckets.ranks;
        if (buckets.race(i) != best(bucket)) return;
        Particle winner = buckets.photons[i];
        winner.random.bits();
        winner.random.bits();
        winner.weight =
            Kokkos::atomic_exchange(&weights(bucket), 0.0);  // the second of a tie gets none
        if (winner.weight > 0) kept.push(winner);
      });
}

}  // namespace

std::int64_t PopulationControl::apply(const Bank& from, double old_quantum,
                                      const Array1<const double>& energies,
                                      const Array1<const double>& importance, const Budget& budget,
                                      const Communicator& ranks, Bank& to) {
  const double scale = old_quantum / budget.quantum;
  const Wanted wanted{importance, budget};
  const std::int64_t count = count_buckets(first_buckets_, energies, wanted);
  to.resize(0);
  to.reserve(from.size() + count_copies(from.particles(), scale, wanted));
  light_.resize(0);
  light_.reserve(from.size());
  Kokkos::parallel_for("imc::sift_census", Range(0, from.size()),
                       Sift{from.particles().data, scale, wanted, to.open(), light_.open()});
  to.close();
  light_.close();

  const auto buckets = [&] {
    return Buckets{light_.particles().data, first_buckets_, ranks.size()};
  };
  if (ranks.size() > 1) light_.scatter(owners(buckets(), light_.size()), ranks);
  to.reserve(to.size() + light_.size());
  merge(buckets(), light_.size(), count / ranks.size() + 1, to.open());
  to.close();
  return to.balance(ranks);
}

}  // namespace quintet::mc::photon
