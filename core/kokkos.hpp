#pragma once

// Kokkos as the rest of the code sees it: what differs between 3.4 and current versions is
// settled here, as is the choice between the CPU and the GPU form of a loop.

#include <sys/mman.h>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// Unrolls the short loop that follows, so that the arrays that it indexes stay in registers.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define QUINTET_UNROLL _Pragma("unroll")
#define QUINTET_UNROLL_ON_GPU QUINTET_UNROLL
#elif defined(__CUDACC__)
#define QUINTET_UNROLL
#define QUINTET_UNROLL_ON_GPU
#else
#define QUINTET_UNROLL _Pragma("GCC unroll 8")
#define QUINTET_UNROLL_ON_GPU
#endif

namespace quintet {

using Device = Kokkos::DefaultExecutionSpace;
/// Passes a kernel to a GPU as the launch's argument. Otherwise Kokkos 4 passes a large one through
/// a single buffer, and the host must wait for the kernel before it.
using AsArgument = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;
template <class... Traits>
using RangeWith = Kokkos::RangePolicy<Device, Kokkos::IndexType<std::int64_t>, Traits...>;
using Range = RangeWith<AsArgument>;
using Teams = Kokkos::TeamPolicy<Device, AsArgument>;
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
/// system allows, which are several times faster to touch. A GPU's fresh memory is not zero, as a
/// CPU's is, so the gpu-like build fills it with NaN or -1.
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
  if (gpu_loops && device_is_host && view.size() > 0) {
    std::memset(static_cast<void*>(view.data()), 0xFF, view.size() * sizeof(*view.data()));
  }
  return view;
}

/// Makes a work array hold at least `size` values, none of them set. It grows with room to spare,
/// which costs a CPU no memory until it is used.
template <class T>
void make_room(Array1<T>& array, const std::string& label, std::int64_t size) {
  if (std::cmp_greater_equal(array.size(), size)) return;
  const bool is_first = array.size() == 0;
  array = {};
  array = uninitialised<Array1<T>>(label, is_first ? size : size + size / 4);
}

/// The first `count` values of an array. It does not keep them alive.
template <class T>
Array1<T> leading(const Array1<T>& array, std::int64_t count) {
  return Array1<T>(array.data(), count);
}

/// Sets every value of an array, in turn with the kernels, and without waiting for them.
template <class View>
void fill_array(const View& view, const typename View::value_type& value) {
  Kokkos::deep_copy(Device(), view, value);
}

/// Likewise copies one device array into another of the same shape.
template <class To, class From>
void copy_array(const To& to, const From& from) {
  Kokkos::deep_copy(Device(), to, from);
}

/// `league` teams, each to share a loop of `width` iterations. On a GPU a team has whole warps, and
/// up to 256 threads, which any kernel has the registers for.
template <class Policy = Teams>
Policy teams(std::int64_t league, int width) {
  const auto count = static_cast<int>(league);
  if constexpr (device_is_host) return {count, gpu_loops && Device().concurrency() >= 2 ? 2 : 1};
  return {count, std::clamp((width + 31) / 32 * 32, 32, 256)};
}

/// Teams of at most `threads` threads, compiled with so few registers that a multiprocessor of a
/// GPU holds `resident` teams at once.
template <int threads, int resident>
using BoundedTeams =
    Kokkos::TeamPolicy<Device, AsArgument, Kokkos::LaunchBounds<threads, resident>>;

/// The next `count` values of a team's scratch memory.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* scratch_values(const Team& team, int count) {
  return static_cast<T*>(team.team_scratch(0).get_shmem_aligned(count * sizeof(T), 16));
}

/// What a policy must ask for, for one such call.
template <class T>
constexpr int scratch_size(int count) {
  return count * static_cast<int>(sizeof(T)) + 16;
}

/// Fills a contiguous device array of any rank from host values in the same order.
template <class View>
void copy_to_device(const View& view, std::span<const typename View::value_type> values) {
  using Value = typename View::value_type;
  using Host = Kokkos::View<const Value*, Kokkos::LayoutRight, Kokkos::HostSpace>;
  Kokkos::deep_copy(Device(), Array1<Value>(view.data(), view.size()),
                    Host(values.data(), values.size()));
  Device().fence();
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
  Kokkos::deep_copy(Device(), Host(values.data(), values.size()),
                    Array1<const Value>(view.data(), view.size()));
  Device().fence();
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
