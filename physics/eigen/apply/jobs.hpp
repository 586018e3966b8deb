#pragma once

// The factorised product as its kernels see it.

#include <vector>

#include "core/real_pack.hpp"
#include "physics/eigen/basis/configurations.hpp"

namespace quintet::eigen {

/// The share of one species in putting groups back.
struct Side {
  const Link* links = nullptr;  ///< null if none of its nucleons are taken
  std::int64_t stride = 0;      ///< in the window, between its lines
  int groups = 0;
  int step = 0;                 ///< in the channel, between its groups
  const int* places = nullptr;  ///< as in Patch; only an outer species has them

  /// To a line of the patch. `count` is the number of determinants that are left.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Link link(int group, int left, int count) const {
    const Link whole =
        links == nullptr ? Link::to(left, false) : links[std::int64_t{group} * count + left];
    return places == nullptr ? whole : whole.with_index(places[whole.index()]);
  }
};

/// The groups of one part of a channel, and the patch of the basis that they lead to.
struct JobPiece {
  std::int64_t offset;
  int position;
  Side outer;
  Side inner;
};

/// Some of the states of a remainder. They are numbered with the inner species running fastest.
struct Job {
  std::int64_t first;
  std::int64_t count;
  int outer_size;
  int inner_size;
  const JobPiece* pieces;
  int piece_count;
  int reach;
  const float* matrix;
  std::int64_t matrix_size;
};

#if QUINTET_PACK_WIDTH > 1
/// A pack in a register. Left to itself, GCC would load it again for each product.
KOKKOS_FORCEINLINE_FUNCTION PackOf<float> held(PackOf<float> pack) {
#if QUINTET_PACK_WIDTH > 2
  asm("" : "+v"(pack));
#endif
  return pack;
}
#endif

/// How many states a CPU takes together.
inline constexpr int tile_width = 64;

/// The windows of the vectors, one after another.
struct Operands {
  const float* x;
  Array2<float> y;  ///< a copy for each worker
  std::int64_t stride;
  int count;
};

/// y += H x, on the calling thread of a CPU.
void run_jobs(const std::vector<Job>& jobs, const Operands& operands, float* y);

}  // namespace quintet::eigen
