#include "physics/eigen/apply/jobs.hpp"

#include <algorithm>

#include "core/real_pack.hpp"

namespace quintet::eigen {

#if QUINTET_PACK_WIDTH > 1

namespace {

using Floats = PackOf<float>;
constexpr int width = width_of<float>;

/// For each group of a channel, its amplitude beside each state of a tile.
using Tile = std::vector<std::array<Floats, tile_width / width> >;

/// Neighbouring lanes of a tile, which differ only in their inner determinant.
struct Run {
  int lane;
  int count;
  int outer;
  int inner;
  std::int64_t vector_start;
};

/// Calls `move(lanes, entries, links, stride, count, sign)` for each group and run.
template <class Value, class Move>
void for_each_row(const Job& job, const std::vector<Run>& runs, Tile& tile, Value* vectors,
                  const Move& move) {
  for (const JobPiece& piece : std::span(job.pieces, job.piece_count)) {
    const Side inner = piece.inner;
    for (const Run run : runs) {
      for (int a = 0; a < piece.outer.groups; ++a) {
        const Link first = piece.outer.link(a, run.outer, job.outer_size);
        if (first.bits == 0) continue;
        Value* entries =
            vectors + run.vector_start + piece.offset + first.index() * piece.outer.stride;
        auto* lanes =
            reinterpret_cast<float*>(&tile[piece.position + a * piece.outer.step]) + run.lane;
        const float sign = first.sign();
        if (inner.links == nullptr) {
          entries += run.inner * inner.stride;
          for (int i = 0; i < run.count; ++i) move(lanes[i], entries[i * inner.stride], sign);
          continue;
        }
        const std::array<float, 4> signs{0, sign, -sign};
        const Link* links = inner.links + run.inner;
        for (int b = 0; b < inner.groups; ++b) {
          for (int i = 0; i < run.count; ++i) {
            move(lanes[i], entries[links[i].index() * inner.stride], signs[links[i].bits & 3U]);
          }
          links += job.inner_size;
          lanes += std::ptrdiff_t{inner.step} * tile_width;
        }
      }
    }
  }
}

/// out = matrix in, for `wide` packs of the lanes from pack `first`.
template <int wide>
void multiply(const Job& job, const Tile& in, Tile& out, int first) {
  constexpr int tall = 6;
  for (int i = 0; i < job.reach; i += tall) {
    std::array<const float*, tall> rows{};
    for (int p = 0; p < tall; ++p) {
      rows[p] = job.matrix + std::min(i + p, job.reach - 1) * job.matrix_size;
    }
    std::array<std::array<Floats, wide>, tall> sums{};
    for (int k = 0; k < job.reach; ++k) {
      std::array<Floats, wide> values{};
      for (int q = 0; q < wide; ++q) values[q] = held(in[k][first + q]);
      QUINTET_UNROLL
      for (int p = 0; p < tall; ++p) {
        for (int q = 0; q < wide; ++q) sums[p][q] += rows[p][k] * values[q];
      }
    }
    QUINTET_UNROLL
    for (int p = 0; p < tall; ++p) {
      if (i + p >= job.reach) break;
      for (int q = 0; q < wide; ++q) out[i + p][first + q] = sums[p][q];
    }
  }
}

void run_job(const Job& job, const Operands& operands, float* y, Tile& in, Tile& out) {
  in.resize(std::max<std::size_t>(in.size(), job.reach));
  out.resize(in.size());
  std::vector<Run> runs;
  for (std::int64_t item = 0; item < job.count * operands.count;) {
    runs.clear();
    int lanes = 0;
    while (lanes < tile_width && item < job.count * operands.count) {
      const std::int64_t state = job.first + item % job.count;
      const auto inner = static_cast<int>(state % job.inner_size);
      const auto count = static_cast<int>(std::min<std::int64_t>(
          std::min(tile_width - lanes, job.inner_size - inner), job.count - item % job.count));
      runs.push_back({lanes, count, static_cast<int>(state / job.inner_size), inner,
                      item / job.count * operands.stride});
      lanes += count;
      item += count;
    }
    for (int i = 0; i < job.reach; ++i) in[i] = {};
    for_each_row(job, runs, in, operands.x,
                 [](float& lane, const float& entry, float sign) { lane = sign * entry; });
    int pack = 0;
    for (; (pack + 1) * width < lanes; pack += 2) multiply<2>(job, in, out, pack);
    if (pack * width < lanes) multiply<1>(job, in, out, pack);
    for_each_row(job, runs, out, y,
                 [](const float& lane, float& entry, float sign) { entry += sign * lane; });
  }
}

}  // namespace

void run_jobs(const std::vector<Job>& jobs, const Operands& operands, float* y) {
  Tile in;
  Tile out;
  for (const Job& job : jobs) run_job(job, operands, y, in, out);
}

#endif

}  // namespace quintet::eigen
