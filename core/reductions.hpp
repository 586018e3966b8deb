#pragma once

#include <cstdint>

#include "core/kokkos.hpp"

namespace quintet {

/// The sum of `term(i)` for i below `count`.
template <class Term>
double sum_of(const char* label, std::int64_t count, const Term& term) {
  double total = 0;
  Kokkos::parallel_reduce(
      label, Range(0, count), KOKKOS_LAMBDA(std::int64_t i, double& sum) { sum += term(i); },
      total);
  return total;
}

/// Likewise the largest, or zero if that is larger.
template <class Term>
double largest_of(const char* label, std::int64_t count, const Term& term) {
  double largest = 0;
  Kokkos::parallel_reduce(
      label, Range(0, count),
      KOKKOS_LAMBDA(std::int64_t i, double& most) { most = math::max(term(i), most); },
      Kokkos::Max<double>(largest));
  return math::max(largest, 0.);
}

/// A bound just above the sum of terms that are not negative. It is found in fixed point, so it has
/// the same bits on any number of threads, and may steer a run.
template <class Term>
double steady_sum_of(const char* label, std::int64_t count, const Term& term) {
  const double unit = 0x1p-30 * largest_of(label, count, term);
  if (!(unit > 0 && math::isfinite(unit))) return unit;
  std::int64_t units = 0;
  Kokkos::parallel_reduce(
      label, Range(0, count),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t& sum) {
        sum += static_cast<std::int64_t>(math::ceil(term(i) / unit));
      },
      units);
  return static_cast<double>(units) * unit;
}

/// Makes `offsets(i)` the sum of `count(j)` for j below i, for all of `offsets`; returns the last.
template <class Count>
std::int64_t fill_offsets(const char* label, const Array1<std::int64_t>& offsets,
                          const Count& count) {
  const auto last = static_cast<std::int64_t>(offsets.size()) - 1;
  std::int64_t total = 0;
  Kokkos::parallel_scan(
      label, Range(0, last + 1),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t& sum, bool is_final) {
        if (is_final) offsets(i) = sum;
        if (i < last) sum += count(i);
      },
      total);
  return total;
}

}  // namespace quintet
