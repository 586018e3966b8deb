#include "physics/transport/state_layout.hpp"

#include <cmath>

namespace quintet::transport {

// Rows are an odd number of packs, and moments not a multiple of eight rows, so that the values of
// one cell fall in different sets of the cache. A pack may be read starting at any cell.
StateLayout::StateLayout(const SweepGrid& grid, const AngleLayout& angles, int groups, int moments)
    : groups_(groups),
      moments_(moments),
      rows_(rows_of(groups, moments)),
      pairs_(angles.octants / 2),
      directions_(angles.padded_directions()),
      cells_(grid.local.size()),
      stride_(padded(cells_ + pack_width - 1) | pack_width),
      lagged_scale_(1 / std::sqrt(pairs_ * angles.directions)),
      size_(stride_ * rows_ * moments_) {
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2; ++side) {
      if (!grid.lagged(axis, side)) continue;
      lagged_.push_back({axis, side, grid.face_cells(axis), size_});
      size_ += std::size_t{1} * pairs_ * groups_ * grid.face_cells(axis) * directions_;
    }
  }
  size_ += pack_width;
}

}  // namespace quintet::transport
