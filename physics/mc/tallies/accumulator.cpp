#include "physics/mc/tallies/accumulator.hpp"

#include <algorithm>

namespace quintet::mc {
namespace {

/// Past this many values in all, threads share copies and add atomically. A GPU does its atomic
/// additions in its second-level cache, which they must fit.
constexpr std::int64_t most_copied_values = std::int64_t{1} << (gpu_loops ? 21 : 24);
constexpr std::int64_t gap = 16;  // between copies, so that they share no cache line

int worker_count() {
  if constexpr (gpu_loops) return device_is_host ? 3 : 256;
  return Device().concurrency();
}

}  // namespace

int Accumulator::copies_of(std::int64_t size) {
  return static_cast<int>(
      std::clamp<std::int64_t>(most_copied_values / (size + gap), 1, worker_count()));
}

Accumulator::Accumulator(std::int64_t size)
    : size_(size),
      copies_("mc::tally_copies", copies_of(size), size + gap),
      totals_("mc::totals", worker_count()),
      sum_("mc::tally_sum", size) {}

Sinks Accumulator::sinks() const {
  return {copies_.data(), size_ + gap, copies_.extent_int(0), totals_.data(),
          totals_.extent_int(0)};
}

Totals Accumulator::collect_totals(const Communicator& ranks) {
  std::array<std::int64_t, Totals::estimator_count + 1> integers{};
  double leakage = 0;
  for (const Sinks::PaddedTotals& own : to_host(totals_)) {
    for (int i = 0; i < Totals::estimator_count; ++i) integers[i] += own.totals.estimators[i];
    integers.back() += own.totals.segments;
    leakage += own.totals.leakage;
  }
  fill_array(totals_, {});
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, integers.data(), static_cast<int>(integers.size()),
                          MPI_INT64_T, MPI_SUM, ranks.handle()),
            "MPI_Allreduce");
  Totals totals{.segments = integers.back(), .leakage = ranks.sum(leakage)};
  std::copy_n(integers.begin(), Totals::estimator_count, totals.estimators.begin());
  return totals;
}

Array1<const double> Accumulator::collect_values(const Communicator& ranks) {
  const Sinks from = sinks();
  double* sum = sum_.device().data();
  Kokkos::parallel_for(
      "mc::fold_tallies", Range(0, size_), KOKKOS_LAMBDA(std::int64_t i) {
        double total = 0;
        for (int copy = 0; copy < from.copies; ++copy) total += from.values[copy * from.stride + i];
        for (int copy = 0; copy < from.copies; ++copy) from.values[copy * from.stride + i] = 0;
        sum[i] = total;
      });
  if (ranks.size() > 1 && size_ > 0) {
    sum_.publish(size_);
    ranks.sum({sum_.wire(), static_cast<std::size_t>(size_)});
    sum_.collect(size_);
  }
  return sum_.device();
}

}  // namespace quintet::mc
