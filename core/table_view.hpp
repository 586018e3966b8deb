#pragma once

#include <vector>

#include "core/kokkos.hpp"

/// Marks a function for rare work, which would raise the register pressure of a tracking loop if
/// inlined.
#define QUINTET_OUT_OF_LINE __attribute__((noinline)) KOKKOS_INLINE_FUNCTION

namespace quintet {

/// A non-owning, read-only array. Unlike a Kokkos View, it can be stored inside other device data.
template <class T>
struct TableView {
  const T* data = nullptr;
  int size = 0;

  KOKKOS_FORCEINLINE_FUNCTION const T& operator[](int index) const {
#ifdef QUINTET_GPU_LIKE
    if (index < 0 || index >= size) Kokkos::abort("an index is outside its Monte Carlo table");
#endif
    return data[index];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool empty() const { return size == 0; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const T& back() const { return (*this)[size - 1]; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const T* begin() const { return data; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const T* end() const { return data + size; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TableView slice(int first, int count) const {
    return {data + first, count};
  }
};

/// Views a host vector as a table, which only host code may read.
template <class T>
TableView<T> host_table_view(const std::vector<T>& values) {
  return {values.data(), static_cast<int>(values.size())};
}

}  // namespace quintet
