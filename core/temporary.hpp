#pragma once

// Work arrays for functions that run in every step. Allocating and freeing both make a GPU wait, so
// the memory is kept, and lent again to the next caller with the same label. Kernels run in the
// order of their launch, so it may be lent again while one that uses it is still running.

#include <map>
#include <string>
#include <vector>

#include "core/kokkos.hpp"

namespace quintet {
namespace detail {

/// One that nobody else holds, which may be empty.
template <class View>
View& idle_array(const std::string& label) {
  static std::map<std::string, std::vector<View>> pool;
  if (pool.empty()) Kokkos::push_finalize_hook([] { pool.clear(); });
  std::vector<View>& arrays = pool[label];
  const auto idle =
      std::ranges::find_if(arrays, [](const View& array) { return array.use_count() <= 1; });
  return idle != arrays.end() ? *idle : arrays.emplace_back();
}

}  // namespace detail

/// An array of `size` values, none of them set. Its memory returns to the pool when the last copy
/// of it ends. Only the main thread may call this.
template <class T>
Array1<T> temporary(const std::string& label, std::int64_t size) {
  Array1<T>& array = detail::idle_array<Array1<T>>(label);
  make_room(array, label, size);
  return Kokkos::subview(array, Kokkos::pair<std::int64_t, std::int64_t>(0, size));
}

/// The same with two or three indices.
template <class T, class... Extents>
auto temporary(const std::string& label, std::int64_t rows, std::int64_t second, Extents... third) {
  using View = std::conditional_t<sizeof...(third) == 0, Array2<T>, Array3<T>>;
  View& array = detail::idle_array<View>(label);
  if (std::cmp_less(array.extent(0), rows) || std::cmp_not_equal(array.extent(1), second) ||
      (std::cmp_not_equal(array.extent(2), third) || ...)) {
    array = {};
    array = uninitialised<View>(label, rows, second, third...);
  }
  return View(Kokkos::subview(array, Kokkos::pair<std::int64_t, std::int64_t>(0, rows), Kokkos::ALL,
                              (static_cast<void>(third), Kokkos::ALL)...));
}

/// Either, filled with zeros.
template <class T, class... Extents>
auto zeroed_temporary(const std::string& label, Extents... extents) {
  const auto array = temporary<T>(label, extents...);
  fill_array(array, T{});
  return array;
}

/// One without rows, filled from the host.
template <class T>
Array1<T> temporary_copy(const std::string& label, const std::vector<T>& values) {
  const Array1<T> array = temporary<T>(label, std::ssize(values));
  copy_to_device(array, values);
  return array;
}

}  // namespace quintet
