#pragma once

#include <type_traits>
#include <vector>

#include "core/kokkos.hpp"
#include "physics/common/monte_carlo/table.hpp"

namespace quintet {

/// An arena allocator for read-only tables in device memory. keep() returns a table's final address
/// at once, so tables may hold other tables. The host must not read them. Where Kokkos is not
/// running, as when a GPU build checks a deck, their bytes are only counted.
class TableArena {
 public:
  /// Copies `values` into the arena. Kernels may read the table after the next sync_to_device().
  template <class T>
  TableView<T> keep(const std::vector<T>& values) {
    static_assert(std::is_trivially_copyable_v<T>);
    const void* address = keep_bytes(values.data(), values.size() * sizeof(T));
    return {static_cast<const T*>(address), static_cast<int>(values.size())};
  }

  /// Copies the staged tables to the device.
  void sync_to_device();

  [[nodiscard]] double bytes() const { return bytes_; }

 private:
  const void* keep_bytes(const void* values, std::size_t count);
  /// A view of the next unused bytes of `blocks_`.
  Array1<char> take(std::size_t count);

  std::vector<Array1<char>> blocks_;
  std::size_t taken_ = 0;      ///< of the last of them
  Array1<char> shared_block_;  ///< small tables share it, to reach a GPU in one copy
  std::vector<char> staged_;   ///< the host's copy of shared_block_
  double bytes_ = 0;
};

}  // namespace quintet
