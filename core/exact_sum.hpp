#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/communicator.hpp"

namespace quintet {

/// A sum of up to 2^31 doubles with no rounding, so that it does not depend on their order or on
/// how they are shared among ranks. It is a fixed-point number that spans the range of a double.
class ExactSum {
 public:
  void add(double value);
  /// NaN if any term was not finite.
  [[nodiscard]] double value() const;

  /// Collective. The value of each sum over all ranks.
  [[nodiscard]] static std::vector<double> over_ranks(std::vector<ExactSum> sums,
                                                      const Communicator& ranks);

 private:
  static constexpr int digit_bits = 32;
  static constexpr int lowest_exponent = -1152;
  static constexpr int digit_count = 70;

  /// Lowest first. Each has room above its 32 bits for the carries, which value() settles.
  std::array<std::int64_t, digit_count> digits_{};
  std::int64_t not_finite_ = 0;
};

}  // namespace quintet
