// Prints what the device can do at best: bytes a second of a large copy, counting those read and
// those written, and then multiply-adds a second in double and in single precision. It is made for
// a GPU; on a CPU the multiply-adds are not packed.

#include <fmt/format.h>

#include <algorithm>

#include "core/kokkos.hpp"

namespace quintet {
namespace {

/// Of the fastest of several calls.
template <class Work>
double seconds_of(const Work& work) {
  double least = 1e300;
  for (int repeat = 0; repeat < 5; ++repeat) {
    const Kokkos::Timer timer;
    work();
    Device().fence();
    least = std::min(least, timer.seconds());
  }
  return least;
}

double copied_bytes_per_second() {
  constexpr std::int64_t count = std::int64_t{1} << 27;
  const Array1<double> from("limits::from", count);
  const Array1<double> to("limits::to", count);
  fill_array(from, 1.1);
  return 2.0 * sizeof(double) * count / seconds_of([&] { copy_array(to, from); });
}

template <class Real>
struct MultiplyAdd {
  static constexpr int chains = 8;
  static constexpr int length = 4096;
  Array1<Real> values;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const Real factor = values(i);
    Kokkos::Array<Real, chains> sums;
    for (int chain = 0; chain < chains; ++chain) sums[chain] = static_cast<Real>(chain);
    for (int step = 0; step < length; ++step) {
      QUINTET_UNROLL
      for (int chain = 0; chain < chains; ++chain) sums[chain] = sums[chain] * factor + factor;
    }
    Real total = 0;
    for (int chain = 0; chain < chains; ++chain) total += sums[chain];
    values(i) = 1 / (2 + total);
  }
};

template <class Real>
double multiply_adds_per_second() {
  const std::int64_t count = 16 * std::int64_t{Device().concurrency()};
  const MultiplyAdd<Real> kernel{Array1<Real>("limits::values", count)};
  return static_cast<double>(count * kernel.chains * kernel.length) /
         seconds_of([&] { Kokkos::parallel_for("limits::multiply_add", Range(0, count), kernel); });
}

}  // namespace
}  // namespace quintet

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const double bandwidth = quintet::copied_bytes_per_second();
  const double in_double = quintet::multiply_adds_per_second<double>();
  fmt::print("{:g} {:g} {:g}\n", bandwidth, in_double, quintet::multiply_adds_per_second<float>());
}
