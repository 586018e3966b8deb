#pragma once

#include <array>
#include <cstdint>

#include "physics/common/monte_carlo/tally_buffer.hpp"

namespace quintet::mc {

/// Where the histories of an eigenvalue run score by family. A family is the descendants of a
/// random share of an earlier generation. Generations are correlated but families are not, so
/// their spread gives a true error (docs/mc-methods.md, Families).
struct Families {
  /// A power of two, so that a particle's family is the lowest bits of its key.
  static constexpr int count = 64;
  /// A family's totals are the estimators of GlobalTallies, in quanta, and then its leakage.
  static constexpr int leakage = GlobalTallies::estimator_count;
  static constexpr int total_count = leakage + 1;

  /// The index of the first family's totals among the tally values; negative to score no family.
  std::int64_t first_total = -1;
  /// A tally bin is also summed over the whole run for each set of families. These give the index
  /// of the first set's sums, the values in a set, and the number of sets less one.
  std::int64_t first_sum = 0;
  std::int64_t set_size = 0;
  int set_mask = 0;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static int of(std::uint64_t key) {
    return static_cast<int>(key % count);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool are_scored() const { return first_total >= 0; }

  /// The buffer for the tallies of the particle with this key.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TallyBuffer buffer_for(std::uint64_t key,
                                                                   TallyBuffer buffer) const {
    buffer.repeat_offset = first_sum + (of(key) & set_mask) * set_size;
    return buffer;
  }

  /// Adds a history's estimators of k, in units of GlobalTallies::quantum, to its family's totals.
  KOKKOS_FORCEINLINE_FUNCTION void add_estimators(
      std::uint64_t key, const std::array<double, GlobalTallies::estimator_count>& quanta,
      TallyBuffer buffer) const {
    if (!are_scored()) return;
    buffer.repeat_offset = 0;
    for (int i = 0; i < GlobalTallies::estimator_count; ++i)
      buffer.add(totals_of(key) + i, quanta[i]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_leakage(std::uint64_t key, double weight,
                                               const TallyBuffer& buffer) const {
    if (are_scored()) buffer.add(totals_of(key) + leakage, weight);
  }

  /// The index of the totals of the family of the particle with this key.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t totals_of(std::uint64_t key) const {
    return first_total + std::int64_t{of(key)} * total_count;
  }
};

}  // namespace quintet::mc
