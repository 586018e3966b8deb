#include "physics/mc/tracking/bank.hpp"

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "core/messages.hpp"

namespace quintet::mc {
namespace {

/// In messages and checkpoints a particle is this many doubles. Each 64-bit integer takes two.
constexpr std::int64_t words_per_particle = 13;

Array1<Particle> view_of(const ParticleSpan& span) {
  return Array1<Particle>(span.data, static_cast<std::size_t>(span.size));
}

void add_words(const Particle& particle, std::vector<double>& words) {
  const auto& [at, way, energy, weight, time, random, key] = particle;
  const auto high = [](std::uint64_t number) { return static_cast<double>(number >> 32U); };
  const auto low = [](std::uint64_t number) -> double {
    return static_cast<std::uint32_t>(number);
  };
  words.insert(words.end(), {at[0], at[1], at[2], way[0], way[1], way[2], energy, weight, time,
                             high(random.counter), low(random.counter), high(key), low(key)});
}

std::vector<double> to_words(const ParticleSpan& span) {
  std::vector<double> words;
  words.reserve(span.size * words_per_particle);
  for (const Particle& particle : to_host(view_of(span))) add_words(particle, words);
  return words;
}

Particle from_words(const double* word) {
  const auto joined = [&](int i) {
    return (static_cast<std::uint64_t>(word[i]) << 32U) | static_cast<std::uint64_t>(word[i + 1]);
  };
  return {{word[0], word[1], word[2]},
          {word[3], word[4], word[5]},
          word[6],
          word[7],
          word[8],
          {joined(9)},
          joined(11)};
}

std::vector<std::int64_t> sizes_by_rank(std::int64_t size, const Communicator& ranks) {
  const std::vector<double> sizes = ranks.gather_all(std::vector{static_cast<double>(size)});
  return {sizes.begin(), sizes.end()};
}

}  // namespace

std::int64_t first_share(std::int64_t total, int rank, int ranks) {
  return total / ranks * rank + std::min<std::int64_t>(total % ranks, rank);
}

void Bank::reserve(std::int64_t wanted) {
  if (wanted <= capacity()) return;
  // Pages that are never written cost nothing, and the margin spares most later growth.
  const auto larger = Array1<Particle>(Kokkos::view_alloc(Kokkos::WithoutInitializing, "mc::bank"),
                                       wanted + wanted / 4 + 64);
  if (size_ > 0) Kokkos::deep_copy(view_of({larger.data(), size_}), view_of(particles()));
  slots_ = larger;
}

void Bank::resize(std::int64_t size) {
  reserve(size);
  size_ = size;
}

Shelf Bank::open() {
  Kokkos::deep_copy(count_, size_);
  return {slots_.data(), capacity(), count_.data()};
}

std::int64_t Bank::demand() const {
  return to_host(count_)[0];
}

void Bank::close() {
  size_ = demand();
  if (size_ > capacity()) throw Error("internal error: a particle bank has overflowed");
}

void Bank::append(const std::vector<double>& words) {
  std::vector<Particle> added(words.size() / words_per_particle);
  if (added.empty()) return;
  for (std::size_t i = 0; i < added.size(); ++i)
    added[i] = from_words(&words[i * words_per_particle]);
  const std::int64_t first = size_;
  resize(size_ + std::ssize(added));
  copy_to_device(view_of(particles().slice(first, size_)), added);
}

std::int64_t Bank::balance(const Communicator& ranks) {
  if (ranks.size() == 1) return size_;
  std::vector<std::int64_t> surplus = sizes_by_rank(size_, ranks);
  const std::int64_t total = std::reduce(surplus.begin(), surplus.end());
  for (int rank = 0; rank < ranks.size(); ++rank) {
    surplus[rank] -=
        first_share(total, rank + 1, ranks.size()) - first_share(total, rank, ranks.size());
  }
  // Every rank pairs the givers with the takers in the same way.
  std::vector<std::vector<double>> outgoing(ranks.size());
  for (int giver = 0, taker = 0; giver < ranks.size(); ++giver) {
    while (surplus[giver] > 0) {
      while (surplus[taker] >= 0) ++taker;
      const std::int64_t count = std::min(surplus[giver], -surplus[taker]);
      surplus[giver] -= count;
      surplus[taker] += count;
      if (giver != ranks.rank()) continue;
      outgoing[taker] = to_words(particles().slice(size_ - count, count));
      size_ -= count;
    }
  }
  for (const std::vector<double>& words : exchange_lists(ranks, outgoing)) append(words);
  return total;
}

void Bank::scatter(const std::vector<int>& destinations, const Communicator& ranks) {
  std::vector<Particle> own = to_host(view_of(particles()));
  std::vector<std::vector<double>> outgoing(ranks.size());
  for (auto& words : outgoing) words.reserve(size_ * 9 / 8 / ranks.size() * words_per_particle);
  size_ = 0;
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (destinations[i] == ranks.rank()) {
      own[size_++] = own[i];
    } else {
      add_words(own[i], outgoing[destinations[i]]);
    }
  }
  copy_to_device(view_of(particles()), std::span(own).first(size_));
  for (const std::vector<double>& words : exchange_lists(ranks, outgoing)) append(words);
}

void Bank::save(const std::string& name, CheckpointWriter& checkpoint,
                const Communicator& ranks) const {
  const std::vector<std::int64_t> sizes = sizes_by_rank(size_, ranks);
  const std::int64_t total = std::reduce(sizes.begin(), sizes.end());
  const std::int64_t first = std::reduce(sizes.begin(), sizes.begin() + ranks.rank());
  checkpoint.write_integer(name + "_size", total);
  if (total == 0) return;
  checkpoint.write_array(name,
                         {{total, words_per_particle}, {first, 0}, {size_, words_per_particle}},
                         to_words(particles()));
}

void Bank::restore(const std::string& name, const CheckpointReader& checkpoint,
                   const Communicator& ranks) {
  const std::int64_t total = checkpoint.read_integer(name + "_size");
  const std::int64_t first = first_share(total, ranks.rank(), ranks.size());
  const std::int64_t count = first_share(total, ranks.rank() + 1, ranks.size()) - first;
  size_ = 0;
  if (count == 0) return;
  std::vector<double> words(count * words_per_particle);
  checkpoint.read_array(
      name, {{total, words_per_particle}, {first, 0}, {count, words_per_particle}}, words);
  append(words);
}

}  // namespace quintet::mc
