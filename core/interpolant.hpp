#pragma once

// Multilinear interpolation in a table of one to three arguments, on the host or in a kernel.
// TabulatedFunction (core/tabulated_function.hpp) owns the arrays.

#include <array>
#include <cstdint>
#include <cstring>

#include "core/lanes.hpp"

namespace quintet {
namespace lanes {

/// A 64-bit integer for each lane of V, which is a double or a SIMD pack.
template <class V>
using IndexOf = std::conditional_t<std::is_arithmetic_v<V>, std::int64_t, decltype(V{} < V{})>;

/// Converts between doubles and integers, lane by lane.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To cast(From value) {
  if constexpr (std::is_arithmetic_v<From>) {
    return static_cast<To>(value);
  } else {
    return __builtin_convertvector(value, To);
  }
}

}  // namespace lanes

/// The rising points of one argument of a table. To find the interval that holds an argument in
/// constant time, the range is cut into equal *buckets*, and only the points of one are searched.
struct InterpolationAxis {
  const double* points = nullptr;
  std::int64_t intervals = 0;
  std::int64_t stride = 0;  ///< between the values at neighbouring points
  /// For each bucket, the last point that lies in an earlier one, or else point 0.
  const std::int64_t* start_of_bucket = nullptr;
  /// The first step of the bisection within a bucket: a power of two, which with its halves spans
  /// the fullest bucket.
  std::int64_t first_step = 1;
  /// Whether the buckets are equal in the bit pattern of the argument, which is nearly its
  /// logarithm. That suits positive points that span decades.
  bool is_by_exponent = false;
  double origin = 0;  ///< the key() of the first point
  double buckets_per_key = 0;
  double first = 0;  ///< points[0], for speed
  double last = 0;   ///< points[intervals]

  template <class V>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V key(V argument) const {
    lanes::IndexOf<V> bits{};
    std::memcpy(&bits, &argument, sizeof(bits));
    return is_by_exponent ? lanes::cast<V>(bits) : argument;
  }

  template <class V>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION lanes::IndexOf<V> bucket(V argument) const {
    return lanes::cast<lanes::IndexOf<V>>((key(argument) - origin) * buckets_per_key);
  }

  /// Limits an argument to the range of the points. It keeps a NaN.
  template <class V>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V inside(V argument) const {
    // min() and max() return their second argument if either is NaN.
    return math::min(broadcast<V>(last), math::max(broadcast<V>(first), argument));
  }

  /// The interval that holds an argument, given its bucket.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t interval(double argument,
                                                                  std::int64_t own_bucket) const {
    std::int64_t low = start_of_bucket[own_bucket];
    for (std::int64_t step = first_step; step > 1; step /= 2) {
      const std::int64_t next = math::min(low + step, intervals);
      low = points[next] < argument ? next : low;
    }
    return low + (points[low + 1] < argument ? 1 : 0);
  }
};

struct Interpolant {
  std::array<InterpolationAxis, 3> axes;
  const double* values = nullptr;  ///< the value at the first point of every axis

  /// Interpolates at `count` points, a multiple of the lanes of V and at most `capacity`.
  /// `argument(axis, i)` gives the V that starts at point i. Only the search and the loads take one
  /// point at a time, in a loop of their own, which is faster than a CPU's gather instructions.
  template <int dimensions, class V, int capacity, class Argument>
  KOKKOS_FORCEINLINE_FUNCTION void evaluate(const Argument& argument, int count,
                                            double* results) const {
    constexpr int width = sizeof(V) / sizeof(double);
    constexpr int corners = 1 << dimensions;
    struct alignas(sizeof(V)) OnAxis {
      std::array<double, capacity> inside;
      std::array<double, capacity> low;  ///< the ends of the interval
      std::array<double, capacity> high;
      std::array<std::int64_t, capacity> bucket;
    };
    std::array<OnAxis, dimensions> on_axis;
    alignas(sizeof(V)) std::array<std::array<double, capacity>, corners> corner_values;
    for (int d = 0; d < dimensions; ++d) {
      for (int i = 0; i < count; i += width) {
        const V inside = axes[d].inside(argument(d, i));
        const auto bucket = axes[d].bucket(math::max(inside, broadcast<V>(axes[d].first)));
        lanes::write(&on_axis[d].inside[i], inside);
        std::memcpy(&on_axis[d].bucket[i], &bucket, sizeof(bucket));
      }
    }
    for (int i = 0; i < count; ++i) {
      const double* first = values;
      QUINTET_UNROLL
      for (int d = 0; d < dimensions; ++d) {
        const std::int64_t interval = axes[d].interval(on_axis[d].inside[i], on_axis[d].bucket[i]);
        on_axis[d].low[i] = axes[d].points[interval];
        on_axis[d].high[i] = axes[d].points[interval + 1];
        first += interval * axes[d].stride;
      }
      QUINTET_UNROLL
      for (int corner = 0; corner < corners; ++corner) {
        std::int64_t offset = 0;
        for (int d = 0; d < dimensions; ++d) offset += (corner >> d & 1) * axes[d].stride;
        corner_values[corner][i] = first[offset];
      }
    }
    for (int i = 0; i < count; i += width) {
      std::array<V, corners> blend;
      for (int corner = 0; corner < corners; ++corner)
        blend[corner] = lanes::read<V>(&corner_values[corner][i]);
      QUINTET_UNROLL
      for (int d = dimensions - 1; d >= 0; --d) {
        const V low = lanes::read<V>(&on_axis[d].low[i]);
        const V fraction = (lanes::read<V>(&on_axis[d].inside[i]) - low) /
                           (lanes::read<V>(&on_axis[d].high[i]) - low);
        // This form is exact at the points, and where the table is flat.
        for (int corner = 0; corner < 1 << d; ++corner) {
          const V high = blend[corner + (1 << d)];
          blend[corner] = fraction == 1 ? high : blend[corner] + fraction * (high - blend[corner]);
        }
      }
      lanes::write(results + i, blend[0]);
    }
  }
};

}  // namespace quintet
