#include "physics/transport/sweep/schedule.hpp"

#include <algorithm>
#include <numeric>

#include "core/pack.hpp"

namespace quintet::transport {
namespace {

std::vector<int> order_octants(const SweepGrid& grid) {
  std::vector<int> axes(grid.dimensions);
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::stable_sort(axes, {}, [&](int axis) { return grid.ranks[axis]; });
  std::vector<int> octants(std::size_t{1} << grid.dimensions);
  for (int n = 0; n < std::ssize(octants); ++n) {
    for (int bit = 0; bit < grid.dimensions; ++bit) {
      octants[n] |= ((n >> bit & 1) ^ grid.first_side(axes[bit])) << axes[bit];
    }
  }
  return octants;
}

}  // namespace

Schedule::Schedule(const SweepGrid& grid, int groups)
    : octants(order_octants(grid)),
      batch(gpu_loops ? groups : std::min(groups, Device().concurrency())),
      chunk(grid.local.extent(0)) {
  const int depth = grid.ranks[0] + grid.ranks[1] + grid.ranks[2] - 3;
  // The stages that an octant should have, to make the time spent filling the pipeline small.
  const int stages = std::max(1, 8 * depth);
  group_set = std::min(groups, batch * stages);
  if (grid.ranks[0] == 1 && depth > 0) {
    const int batches = (group_set + batch - 1) / batch;
    const int chunks = (stages + batches - 1) / batches;
    chunk = std::min(chunk, std::max(8, padded((chunk + chunks - 1) / chunks)));
  }
}

bool Schedule::keeps_reflection(const SweepGrid& grid, int axis) {
  const int far_side = 1 - grid.first_side(axis);
  return grid.mirror(axis, far_side) && grid.at_edge(axis, far_side);
}

int Schedule::face_slots(const SweepGrid& grid, int axis) const {
  return keeps_reflection(grid, axis) ? group_set * static_cast<int>(octants.size()) / 2 : batch;
}

}  // namespace quintet::transport
