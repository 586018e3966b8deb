#include "io/field_cells.hpp"

#include "io/grid_axes.hpp"

namespace quintet {

std::int64_t FieldCells::size() const {
  if (blocks_ == nullptr) return box_.size();
  return std::int64_t{blocks_->block_count()} * blocks_->cells_per_block();
}

Vector3 FieldCells::centre(std::int64_t cell) const {
  if (blocks_ == nullptr) {
    const auto [i, j, k] = box_.cell(cell);
    return {grid_->centre(0, i), grid_->centre(1, j), grid_->centre(2, k)};
  }
  const int count = blocks_->cells_per_block();
  const FieldPoint point = blocks_->blocks()[cell / count].point(
      cell_in(blocks_->cells(), static_cast<int>(cell % count)), 0, 0);
  return {point.x, point.y, point.z};
}

std::optional<std::int64_t> FieldCells::find(const Vector3& point) const {
  if (blocks_ == nullptr) {
    const Index3 cell{grid_->locate(0, point[0]), grid_->locate(1, point[1]),
                      grid_->locate(2, point[2])};
    return box_.contains(cell) ? std::optional(box_.number(cell)) : std::nullopt;
  }
  const std::optional<BlockCell> found = blocks_->locate(point);
  if (!found) return std::nullopt;
  return Window::dense(0, {{}, blocks_->cells()}).at(found->block, found->cell);
}

std::optional<int> FieldCells::resolution(int axis) const {
  if (!is_uniform(*grid_, axis)) return std::nullopt;
  return grid_->cells(axis) << (blocks_ == nullptr ? 0 : blocks_->tree().finest_level());
}

}  // namespace quintet
