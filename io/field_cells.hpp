#pragma once

#include <cstdint>
#include <optional>

#include "mesh/blocks/block_mesh.hpp"
#include "mesh/geometry/shape.hpp"
#include "mesh/structured_grid.hpp"

namespace quintet {

/// The cells on which a rank's Field values lie: its box of a grid, or its blocks of a refined
/// mesh. The grid and the mesh must outlive it.
class FieldCells {
 public:
  /// If there are `blocks`, the box does not count.
  FieldCells(const StructuredGrid& grid, const IndexBox& box, const BlockMesh* blocks = nullptr)
      : grid_(&grid), box_(box), blocks_(blocks) {}

  /// Of a refined mesh, its level 0.
  [[nodiscard]] const StructuredGrid& grid() const { return *grid_; }
  [[nodiscard]] std::int64_t size() const;
  [[nodiscard]] Vector3 centre(std::int64_t cell) const;
  /// The cell that holds a point, or the nearest, if this rank has it.
  [[nodiscard]] std::optional<std::int64_t> find(const Vector3& point) const;
  /// How many even samples along an axis show every cell; none if the cells are uneven.
  [[nodiscard]] std::optional<int> resolution(int axis) const;

 private:
  const StructuredGrid* grid_;
  IndexBox box_;
  const BlockMesh* blocks_;
};

}  // namespace quintet
