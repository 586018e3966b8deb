// FieldCells has three cases: finite elements if `nodes_` is set, in which a "cell" is a node; else
// a refined mesh if `blocks_` is set; and else the box `box_` of a structured grid.

#include "io/field_cells.hpp"

#include "io/grid_axes.hpp"
#include "mesh/elements/nodal_mesh.hpp"

namespace quintet {

std::int64_t FieldCells::size() const {
  if (nodes_ != nullptr) return nodes_->nodes();
  if (blocks_ == nullptr) return box_.size();
  return std::int64_t{blocks_->block_count()} * blocks_->cells_per_block();
}

Vector3 FieldCells::position(std::int64_t cell) const {
  return nodes_ != nullptr ? nodes_->position(cell) : centre(cell);
}

Vector3 FieldCells::centre(std::int64_t cell) const {
  if (nodes_ != nullptr) {
    // The point is moved slightly into the element, so that a slice through it does not run along a
    // face.
    const Vector3 node = nodes_->position(cell);
    return sum(node,
               scaled(difference(nodes_->elements().centre(nodes_->element_of(cell)), node), 1e-3));
  }
  if (blocks_ == nullptr) {
    const auto [i, j, k] = box_.cell(cell);
    return {grid_->centre(0, i), grid_->centre(1, j), grid_->centre(2, k)};
  }
  const int count = blocks_->cells_per_block();
  const FieldPoint point = blocks_->blocks()[cell / count].point(
      cell_in(blocks_->cells(), static_cast<int>(cell % count)), /*time=*/0, /*seed=*/0);
  return {point.x, point.y, point.z};
}

std::optional<std::int64_t> FieldCells::find(const Vector3& point) const {
  if (nodes_ != nullptr) {
    const std::vector<ElementPoint> found = nodes_->locate(point);
    if (found.empty()) return std::nullopt;
    // The node whose shape function is largest at the point counts as the nearest.
    return std::ranges::max(nodes_->weights_at(found.front()), {}, &NodeWeight::weight).node;
  }
  if (blocks_ == nullptr) {
    const Index3 cell{grid_->locate(0, point[0]), grid_->locate(1, point[1]),
                      grid_->locate(2, point[2])};
    return box_.contains(cell) ? std::optional(box_.number(cell)) : std::nullopt;
  }
  const std::optional<BlockCell> found = blocks_->locate(point);
  if (!found) return std::nullopt;
  return BoxIndexer::dense(/*start=*/0, {{}, blocks_->cells()}).at(found->block, found->cell);
}

std::optional<double> FieldCells::value_at(std::span<const double> values, const Vector3& point,
                                           bool categories) const {
  if (nodes_ == nullptr || categories) {
    const std::optional<std::int64_t> cell = find(point);
    return cell ? std::optional(values[*cell]) : std::nullopt;
  }
  const std::vector<ElementPoint> found = nodes_->locate(point);
  if (found.empty()) return std::nullopt;
  double value = 0;
  for (const auto& [node, weight] : nodes_->weights_at(found.front()))
    value += weight * values[node];
  return value;
}

std::optional<int> FieldCells::resolution(int axis) const {
  constexpr int samples_across_elements = 256;  // fixed, since elements have no common width
  if (nodes_ != nullptr) return samples_across_elements;
  if (!is_uniform(*grid_, axis)) return std::nullopt;
  return grid_->cells(axis) << (blocks_ == nullptr ? 0 : blocks_->tree().finest_level());
}

}  // namespace quintet
