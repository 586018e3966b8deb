// The factorised product on a GPU. A team takes a tile of one job's states. It gathers their
// amplitudes beside a panel of groups into scratch memory, multiplies by the channel's matrix in
// tiles of registers, and adds the results to the output atomically.

#include "physics/eigen/apply/team_jobs.hpp"

#include <algorithm>
#include <array>

namespace quintet::eigen {
namespace {

constexpr int tile_states = 128;
constexpr int panel_groups = 64;
/// A thread multiplies `wide` states, which lie `lanes` apart, into `tall` groups.
constexpr int wide = 4;
constexpr int lanes = tile_states / wide;
constexpr int tall = 8;

/// An entry of the window, and the sign with which a group reaches it; zero if it is blocked.
struct Entry {
  std::int64_t index = 0;
  float sign = 0;
};

/// A state of a job, by the determinants that are left of the two species.
struct State {
  int outer = -1;  ///< negative past the end of the job
  int inner = 0;
};

/// How one group of a channel is put back: a JobPiece, narrowed to that group.
struct GroupLinks {
  const Link* outer = nullptr;
  const Link* inner = nullptr;
  const int* places = nullptr;
  std::int64_t offset = -1;  ///< negative if the group leads out of the basis
  int outer_stride = 0;
  int inner_stride = 0;

  KOKKOS_FORCEINLINE_FUNCTION static GroupLinks of(const Job& job, int position) {
    for (int p = 0; p < job.piece_count && position < job.reach; ++p) {
      const JobPiece& piece = job.pieces[p];
      const int number = position - piece.position;
      if (number < 0 || number >= piece.outer.groups * piece.inner.groups) continue;
      const auto row = [&](const Side& side, std::int64_t left) {
        return side.links == nullptr ? nullptr
                                     : side.links + number / side.step % side.groups * left;
      };
      return {row(piece.outer, job.outer_size),
              row(piece.inner, job.inner_size),
              piece.outer.places,
              piece.offset,
              static_cast<int>(piece.outer.stride),
              static_cast<int>(piece.inner.stride)};
    }
    return {};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Entry beside(const State& state) const {
    if (offset < 0 || state.outer < 0) return {};
    const Link first = outer == nullptr ? Link::to(state.outer, false) : outer[state.outer];
    const Link second = inner == nullptr ? Link::to(state.inner, false) : inner[state.inner];
    const std::int64_t line = places == nullptr ? first.index() : places[first.index()];
    return {offset + line * outer_stride + std::int64_t{second.index()} * inner_stride,
            first.sign() * second.sign()};
  }
};

struct ApplyTile {
  Array1<Job> jobs;
  Array1<std::int64_t> first_tiles;
  const float* x;
  float* y;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int job_of(int tile) const {
    int job = 0;
    for (int count = jobs.extent_int(0); count > 1; count -= count / 2) {
      if (first_tiles(job + count / 2) <= tile) job += count / 2;
    }
    return job;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto* amplitudes = scratch_values<float>(team, panel_groups * tile_states);
    auto* taken = scratch_values<GroupLinks>(team, 2 * panel_groups);
    auto* states = scratch_values<State>(team, tile_states);
    const int number = job_of(team.league_rank());
    const Job job = jobs(number);
    const std::int64_t start = (team.league_rank() - first_tiles(number)) * tile_states;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, tile_states), [&](int i) {
      const std::int64_t state = job.first + start + i;
      states[i] = start + i < job.count ? State{static_cast<int>(state / job.inner_size),
                                                static_cast<int>(state % job.inner_size)}
                                        : State{};
    });
    const auto list = [&](GroupLinks* links, int first) {
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, panel_groups),
                           [&](int i) { links[i] = GroupLinks::of(job, first + i); });
      team.team_barrier();
    };
    for (int from = 0; from < job.reach; from += panel_groups) {
      const int depth = math::min(panel_groups, job.reach - from);
      list(taken, from);
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, tile_states),
                           [&](int i) { gather(taken, depth, states[i], amplitudes + i); });
      team.team_barrier();
      for (int to = 0; to < job.reach; to += panel_groups) {
        GroupLinks* const given = to == from ? taken : taken + panel_groups;
        if (to != from) list(given, to);
        const int height = math::min(panel_groups, job.reach - to);
        Kokkos::parallel_for(
            Kokkos::TeamThreadRange(team, (height + tall - 1) / tall * lanes), [&](int item) {
              const int low = item / lanes * tall;
              multiply(job.matrix + from * job.matrix_size + to + low, job.matrix_size, depth,
                       height - low, amplitudes + item % lanes, given + low, states + item % lanes);
            });
        team.team_barrier();
      }
    }
  }

  /// Several groups at a time, so that their loads are in flight together.
  KOKKOS_FORCEINLINE_FUNCTION void gather(const GroupLinks* groups, int depth, State state,
                                          float* amplitudes) const {
    for (int first = 0; first < depth; first += tall) {
      std::array<Entry, tall> entries;
      std::array<float, tall> values;
      QUINTET_UNROLL
      for (int k = 0; k < tall; ++k) entries[k] = groups[first + k].beside(state);
      QUINTET_UNROLL
      for (int k = 0; k < tall; ++k) values[k] = entries[k].sign != 0 ? x[entries[k].index] : 0;
      QUINTET_UNROLL
      for (int k = 0; k < tall; ++k)
        amplitudes[(first + k) * tile_states] = entries[k].sign * values[k];
    }
  }

  /// `matrix` starts at the first group that is given, and `height` of those exist.
  KOKKOS_FORCEINLINE_FUNCTION void multiply(const float* matrix, std::int64_t stride, int depth,
                                            int height, const float* amplitudes,
                                            const GroupLinks* given, const State* states) const {
    if (states[0].outer < 0) return;
    std::array<std::array<float, wide>, tall> sums{};
    for (int k = 0; k < depth; ++k, matrix += stride, amplitudes += tile_states) {
      QUINTET_UNROLL
      for (int p = 0; p < tall; ++p) {
        const float element = p < height ? matrix[p] : 0;
        QUINTET_UNROLL
        for (int q = 0; q < wide; ++q) sums[p][q] += element * amplitudes[q * lanes];
      }
    }
    std::array<State, wide> own;
    QUINTET_UNROLL
    for (int q = 0; q < wide; ++q) own[q] = states[q * lanes];
    QUINTET_UNROLL
    for (int p = 0; p < tall; ++p) {
      std::array<Entry, wide> entries;
      QUINTET_UNROLL
      for (int q = 0; q < wide; ++q) entries[q] = given[p].beside(own[q]);
      QUINTET_UNROLL
      for (int q = 0; q < wide; ++q) {
        if (entries[q].sign != 0)
          Kokkos::atomic_add(y + entries[q].index, entries[q].sign * sums[p][q]);
      }
    }
  }
};

}  // namespace

TeamJobs::TeamJobs(const std::vector<Job>& jobs) : jobs_(to_device("eigen::jobs", jobs)) {
  std::vector<std::int64_t> first_tiles;
  for (const Job& job : jobs) {
    first_tiles.push_back(tiles_);
    tiles_ += (job.count + tile_states - 1) / tile_states;
  }
  first_tiles_ = to_device("eigen::first_tiles", first_tiles);
}

void TeamJobs::run(const Operands& operands) const {
  auto policy = teams<BoundedTeams<tile_states, 5>>(tiles_, tile_states);
  policy.set_scratch_size(0, Kokkos::PerTeam(scratch_size<float>(panel_groups * tile_states) +
                                             scratch_size<GroupLinks>(2 * panel_groups) +
                                             scratch_size<State>(tile_states)));
  for (int v = 0; v < operands.count; ++v) {
    Kokkos::parallel_for("eigen::apply_factorised", policy,
                         ApplyTile{jobs_, first_tiles_, operands.x + v * operands.stride,
                                   operands.y.data() + v * operands.stride});
  }
}

}  // namespace quintet::eigen
