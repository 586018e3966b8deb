#pragma once

#include <string>

#include "core/communicator.hpp"
#include "io/checkpoint.hpp"
#include "physics/mc/tracking/particle.hpp"

namespace quintet::mc {

/// One rank's particles, in no order.
class Bank {
 public:
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] ParticleSpan particles() const { return {slots_.data(), size_}; }

  /// Keeps the particles that it has, as far as they fit.
  void resize(std::int64_t size);
  void reserve(std::int64_t wanted);

  /// For a kernel to add particles through. Call close() afterwards.
  [[nodiscard]] Shelf open();
  /// The size that the bank would have with all that were pushed.
  [[nodiscard]] std::int64_t demand() const;
  [[nodiscard]] std::int64_t capacity() const { return static_cast<std::int64_t>(slots_.size()); }
  /// Takes in those that were pushed, which must all have fitted.
  void close();

  /// Collective. Evens out the sizes of the ranks' banks. Only the surplus moves, each particle
  /// straight to its new rank. Returns the number of particles on all ranks.
  std::int64_t balance(const Communicator& ranks);

  /// Collective. Sends each particle to the rank that `destinations` gives for it.
  void scatter(const std::vector<int>& destinations, const Communicator& ranks);

  void save(const std::string& name, CheckpointWriter& checkpoint, const Communicator& ranks) const;
  void restore(const std::string& name, const CheckpointReader& checkpoint,
               const Communicator& ranks);

 private:
  void append(const std::vector<double>& words);

  Array1<Particle> slots_;
  Array1<std::int64_t> count_{"mc::bank_count", 1};
  std::int64_t size_ = 0;
};

/// The first of `total` items that goes to `rank`, when they are shared evenly.
[[nodiscard]] std::int64_t first_share(std::int64_t total, int rank, int ranks);

}  // namespace quintet::mc
