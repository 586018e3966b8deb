#include "physics/eigen/solvers/tall.hpp"

#include <algorithm>

#include "core/real_pack.hpp"
#include "physics/eigen/solvers/workers.hpp"

#if QUINTET_PACK_WIDTH == 1
#include <KokkosBlas3_gemm.hpp>

#include "core/temporary.hpp"
#endif

// GPUs use Kokkos Kernels. Its own CPU gemm is not made for matrices this thin, so there the two
// products are written in packs.

namespace quintet::eigen {
namespace {

#if QUINTET_PACK_WIDTH == 1

using Columns = Kokkos::View<double**, Kokkos::LayoutLeft>;

Columns as_columns(const Rows& rows) {
  return Columns(rows.data(), rows.extent(1), rows.extent(0));
}

std::vector<double> local_products(const Rows& a, const Rows& b) {
  const Vector memory =
      temporary<double>("eigen::products", std::int64_t{count_of(a)} * count_of(b));
  const Rows result(memory.data(), a.extent(0), b.extent(0));
  KokkosBlas::gemm("T", "N", 1.0, as_columns(b), as_columns(a), 0.0, as_columns(result));
  return to_host(result);
}

void recombine_rows(const Rows& to, const Dense& weights, const Rows& from) {
  const Vector values = temporary_copy("eigen::weights", weights.values);
  const Rows factors(values.data(), weights.rows, weights.columns);
  const auto length = static_cast<std::int64_t>(to.extent(1));
  const std::int64_t step = std::min<std::int64_t>(length, 1 << 18);
  const Vector memory = temporary<double>("eigen::slab", step * weights.rows);
  for (std::int64_t first = 0; first < length; first += step) {
    const std::pair part(first, std::min(length, first + step));
    const Columns slab(memory.data(), part.second - first, weights.rows);
    const Columns source = Kokkos::subview(as_columns(from), part, Kokkos::ALL);
    KokkosBlas::gemm("N", "N", 1.0, source, as_columns(factors), 0.0, slab);
    copy_array(Kokkos::subview(as_columns(to), part, Kokkos::ALL), slab);
  }
}

#else

constexpr int tall = 4;  ///< with `wide`, a tile of sums that stays in registers
constexpr int wide = 2;

/// The stretch of vectors of `length` that is one worker's.
std::pair<std::int64_t, std::int64_t> share_of(std::int64_t length, std::int64_t worker) {
  const std::int64_t units = length / 64;
  return {units * worker / worker_count() * 64, units * (worker + 1) / worker_count() * 64};
}

void add_tile(const Rows& a, int i, const Rows& b, int j, std::int64_t first, std::int64_t last,
              double* sums) {
  std::array<const double*, tall> left{};
  std::array<const double*, wide> right{};
  for (int p = 0; p < tall; ++p) left[p] = &a(std::min(i + p, count_of(a) - 1), 0);
  for (int q = 0; q < wide; ++q) right[q] = &b(std::min(j + q, count_of(b) - 1), 0);
  std::array<std::array<Pack, wide>, tall> tile{};
  for (std::int64_t k = first; k < last; k += pack_width) {
    QUINTET_UNROLL
    for (int p = 0; p < tall; ++p) {
      for (int q = 0; q < wide; ++q) tile[p][q] += load(left[p] + k) * load(right[q] + k);
    }
  }
  QUINTET_UNROLL
  for (int p = 0; p < tall; ++p) {
    for (int q = 0; q < wide; ++q) {
      if (i + p >= count_of(a) || j + q >= count_of(b)) continue;
      sums[(i + p) * b.extent(0) + j + q] += sum_lanes(tile[p][q]);
    }
  }
}

std::vector<double> local_products(const Rows& a, const Rows& b) {
  constexpr std::int64_t slab = 512;
  std::vector sums(worker_count(), std::vector<double>(a.extent(0) * b.extent(0)));
  on_host_threads("eigen::products", worker_count(), [&](std::int64_t worker) {
    const auto [start, end] = share_of(static_cast<std::int64_t>(a.extent(1)), worker);
    for (std::int64_t first = start; first < end; first += slab) {
      for (int i = 0; i < count_of(a); i += tall) {
        for (int j = 0; j < count_of(b); j += wide) {
          add_tile(a, i, b, j, first, std::min(end, first + slab), sums[worker].data());
        }
      }
    }
  });
  for (std::size_t worker = 1; worker < sums.size(); ++worker) {
    for (std::size_t i = 0; i < sums[0].size(); ++i) sums[0][i] += sums[worker][i];
  }
  return sums[0];
}

/// Makes rows i to i + tall of `to`, at `first`, from a copy of that stretch of the sources.
void combine_tile(const Rows& to, int i, std::int64_t first, const Dense& weights,
                  const double* copy, std::size_t stride) {
  std::array<const double*, tall> factors{};
  for (int p = 0; p < tall; ++p) factors[p] = weights.row(std::min(i + p, weights.rows - 1));
  std::array<std::array<Pack, wide>, tall> tile{};
  for (int j = 0; j < weights.columns; ++j, copy += stride) {
    QUINTET_UNROLL
    for (int p = 0; p < tall; ++p) {
      for (int q = 0; q < wide; ++q) tile[p][q] += factors[p][j] * load(copy + q * pack_width);
    }
  }
  QUINTET_UNROLL
  for (int p = 0; p < tall; ++p) {
    if (i + p >= weights.rows) break;
    for (int q = 0; q < wide; ++q) store(&to(i + p, first) + q * pack_width, tile[p][q]);
  }
}

void recombine_rows(const Rows& to, const Dense& weights, const Rows& from) {
  constexpr std::int64_t slab = 64;
  on_host_threads("eigen::recombine", worker_count(), [&](std::int64_t worker) {
    std::vector<Pack> room(weights.columns * slab / pack_width);
    auto* copy = reinterpret_cast<double*>(room.data());
    const auto [start, end] = share_of(static_cast<std::int64_t>(to.extent(1)), worker);
    for (std::int64_t first = start; first < end; first += slab) {
      for (int j = 0; j < weights.columns; ++j) {
        const double* source = &from(j, first);
        for (int k = 0; k < slab; k += pack_width) store(copy + j * slab + k, load(source + k));
      }
      for (int i = 0; i < weights.rows; i += tall) {
        for (int k = 0; k < slab; k += wide * pack_width) {
          combine_tile(to, i, first + k, weights, copy + k, slab);
        }
      }
    }
  });
}

#endif

}  // namespace

Dense products(const Communicator& world, const Rows& a, const Rows& b) {
  Dense result(count_of(a), count_of(b));
  if (result.values.empty()) return result;
  result.values = local_products(a, b);
  world.sum(result.values);
  return result;
}

void recombine(const Rows& to, const Dense& weights, const Rows& from) {
  if (weights.rows == 0) return;
  recombine_rows(some_rows(to, 0, weights.rows), weights, some_rows(from, 0, weights.columns));
}

}  // namespace quintet::eigen
