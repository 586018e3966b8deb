#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "core/kokkos.hpp"
#include "io/checkpoint.hpp"

namespace quintet {

/// The first of `total` items that goes to `rank`, when they are shared evenly.
[[nodiscard]] inline std::int64_t first_share(std::int64_t total, int rank, int ranks) {
  return total / ranks * rank + std::min<std::int64_t>(total % ranks, rank);
}

/// How a record travels in messages and checkpoints. A specialisation has `count`, the number of
/// doubles; `add(record, words)`, which appends them; and `read(first_word)`.
template <class Record>
struct Words;

/// One rank's particles, each a record, in no order. Whoever specialises Words instantiates this
/// from records_impl.hpp.
template <class Record>
class Records {
 public:
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::int64_t capacity() const { return static_cast<std::int64_t>(slots_.size()); }
  /// In device memory.
  [[nodiscard]] Record* data() const { return slots_.data(); }
  [[nodiscard]] Array1<Record> view(std::int64_t first, std::int64_t count) const {
    return Array1<Record>(data() + first, static_cast<std::size_t>(count));
  }

  /// Keeps the records that it has, as far as they fit.
  void resize(std::int64_t size);
  void reserve(std::int64_t wanted);
  /// From the host.
  void append(std::span<const Record> added);
  void append_words(const std::vector<double>& words);

  /// Collective. Evens out the sizes on the ranks. Only the surplus moves, each record straight to
  /// its new rank. Returns the number on all ranks.
  std::int64_t balance(const Communicator& ranks);

  /// Collective. Sends each record to the rank that `destinations` gives for it.
  void scatter(const std::vector<int>& destinations, const Communicator& ranks);

  void save(const std::string& name, CheckpointWriter& checkpoint, const Communicator& ranks) const;
  /// Gives each rank an even share.
  void restore(const std::string& name, const CheckpointReader& checkpoint,
               const Communicator& ranks);

 private:
  [[nodiscard]] std::vector<double> to_words(std::int64_t first, std::int64_t count) const;

  Array1<Record> slots_;
  std::int64_t size_ = 0;
};

}  // namespace quintet
