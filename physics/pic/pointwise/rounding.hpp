#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <type_traits>

#include "core/real_pack.hpp"

namespace quintet::pic {

/// Adds a kick to a momentum, or a move to a position, so that changes below the last digit of a
/// float are not lost (docs/pic-methods.md, "Single precision"). A sum that lies the fraction f of
/// the way from the nearest float to the next is rounded to the next in the fraction f of the
/// steps. Doubles are simply added.
struct DitheredSum {
  /// One over twice the step's threshold for f. With 0, sums are rounded to the nearest float.
  float gain = 0;

  /// The thresholds are multiples of the golden ratio, modulo 1. They fill (0, 1) so evenly that
  /// the errors of a steady change cancel, where random ones would add up as a random walk.
  [[nodiscard]] static DitheredSum of_step(std::int64_t step) {
    constexpr double least_threshold = 1e-20;  // keeps the gain finite
    const double threshold = std::fmod((static_cast<double>(step) + 0.5) / std::numbers::phi, 1);
    return {static_cast<float>(0.5 / (threshold + least_threshold))};
  }

  /// `Value` is a number or a SIMD pack.
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION Value operator()(Value value, Value change) const {
    const Value sum = value + change;
    if constexpr (std::is_same_v<ScalarOf<Value>, float>) {
      const Value lost = change - (sum - value);
      // This is over half the gap to the next float and at most all of it, so the sum moves by one.
      const Value most = 0x1.000002p-24F * lanes::max(sum, -sum);
      return sum + lanes::clamp(gain * lost, -most, most);
    } else {
      return sum;
    }
  }
};

}  // namespace quintet::pic
