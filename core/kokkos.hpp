#pragma once

// Kokkos as the rest of the code sees it: what differs between 3.4 and current versions is
// settled here, as is the choice between the CPU and the GPU form of a loop.

#include <sys/mman.h>

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace quintet {

using Device = Kokkos::DefaultExecutionSpace;
using Range = Kokkos::RangePolicy<Device, Kokkos::IndexType<std::int64_t>>;
using Teams = Kokkos::TeamPolicy<Device>;
using Team = Teams::member_type;

inline constexpr bool device_is_host =
    Kokkos::SpaceAccessibility<Kokkos::HostSpace, Device::memory_space>::accessible;

/// Whether kernels take their wide GPU form, as they also do on a CPU in the gpu-like build.
#ifdef QUINTET_GPU_LIKE
inline constexpr bool gpu_loops = true;
#else
inline constexpr bool gpu_loops = !device_is_host;
#endif

/// Device arrays, with the last index fastest on every back end.
template <class T>
using Array1 = Kokkos::View<T*, Kokkos::LayoutRight>;
template <class T>
using Array2 = Kokkos::View<T**, Kokkos::LayoutRight>;
template <class T>
using Array3 = Kokkos::View<T***, Kokkos::LayoutRight>;

/// An array whose pages take no memory until they are first written. They are huge ones where the
/// system allows, which are several times faster to touch.
template <class View, class... Extents>
View uninitialised(const std::string& label, Extents... extents) {
  View view(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), extents...);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20;
  void* start = view.data();
  std::size_t bytes = view.size() * sizeof(*view.data());
  if (device_is_host && std::align(page, page, start, bytes) != nullptr) {
    madvise(start, bytes / page * page, MADV_HUGEPAGE);
  }
#endif
  return view;
}

/// `league` teams, each to share a loop of `width` iterations.
inline Teams teams(std::int64_t league, int width) {
  const auto count = static_cast<int>(league);
  if constexpr (device_is_host) return {count, gpu_loops && Device().concurrency() >= 2 ? 2 : 1};
  return {count, width <= 32 ? 32 : 64};
}

/// Fills a contiguous device array of any rank from host values in the same order.
template <class View>
void copy_to_device(const View& view, std::span<const typename View::value_type> values) {
  using Value = typename View::value_type;
  using Host = Kokkos::View<const Value*, Kokkos::LayoutRight, Kokkos::HostSpace>;
  Kokkos::deep_copy(Array1<Value>(view.data(), view.size()), Host(values.data(), values.size()));
}

template <class T>
Array1<T> to_device(const std::string& label, const std::vector<T>& values) {
  auto view = uninitialised<Array1<T>>(label, values.size());
  copy_to_device(view, values);
  return view;
}

/// A host copy of a contiguous device array of any rank. It never aliases the array.
template <class View>
auto to_host(const View& view) {
  using Value = typename View::non_const_value_type;
  using Host = Kokkos::View<Value*, Kokkos::LayoutRight, Kokkos::HostSpace>;
  std::vector<Value> values(view.size());
  Kokkos::deep_copy(Host(values.data(), values.size()),
                    Array1<const Value>(view.data(), view.size()));
  return values;
}

/// Mathematical functions that kernels may call.
namespace math {

#if KOKKOS_VERSION >= 40000
namespace provider = Kokkos;
#else
namespace provider = std;  // Kokkos 3 is supported on CPUs only
#endif

using provider::abs, provider::ceil, provider::copysign, provider::floor, provider::fma;
using provider::acos, provider::asin, provider::atan, provider::atan2;
using provider::cbrt, provider::hypot, provider::pow, provider::sqrt;
using provider::cos, provider::sin, provider::tan, provider::cosh, provider::sinh, provider::tanh;
using provider::erf, provider::erfc, provider::exp, provider::expm1, provider::log, provider::log10;
using provider::fmod, provider::isfinite, provider::isnan, provider::round;

/// These two also work lane by lane on packs.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T min(T a, T b) {
  return a < b ? a : b;
}
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T max(T a, T b) {
  return a > b ? a : b;
}

}  // namespace math
}  // namespace quintet
