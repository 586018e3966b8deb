#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "mesh/blocks/block_mesh.hpp"
#include "mesh/geometry/shape.hpp"
#include "mesh/structured_grid.hpp"

namespace quintet {

class NodalMesh;

/// The geometry of a rank's Field values, behind one interface for the three kinds of mesh: its box
/// of a structured grid, its blocks of a refined mesh, or the nodes of its finite elements. The
/// grid and the meshes must outlive it.
class FieldCells {
 public:
  /// If `blocks` or `nodes` is given, `box` is ignored.
  FieldCells(const StructuredGrid& grid, const IndexBox& box, const BlockMesh* blocks = nullptr,
             const NodalMesh* nodes = nullptr)
      : grid_(&grid), box_(box), blocks_(blocks), nodes_(nodes) {}

  /// The structured grid. For a refined mesh it is level 0, and for elements their bounding box.
  [[nodiscard]] const StructuredGrid& grid() const { return *grid_; }
  [[nodiscard]] std::int64_t size() const;
  /// Where a value lies: the centre of its cell, or its node.
  [[nodiscard]] Vector3 position(std::int64_t cell) const;
  /// The same, but a node is moved slightly into its element.
  [[nodiscard]] Vector3 centre(std::int64_t cell) const;
  /// The cell that holds a point, or the nearest, if this rank has it.
  [[nodiscard]] std::optional<std::int64_t> find(const Vector3& point) const;
  /// The value of a field at a point, if this rank has it. Finite elements interpolate, unless the
  /// values are `categories` (indices, such as of materials).
  [[nodiscard]] std::optional<double> value_at(std::span<const double> values, const Vector3& point,
                                               bool categories) const;
  /// The number of evenly spaced samples along an axis that resolves every cell; none if the cells
  /// are not uniform. Finite elements get a fixed number.
  [[nodiscard]] std::optional<int> resolution(int axis) const;

 private:
  const StructuredGrid* grid_;
  IndexBox box_;
  const BlockMesh* blocks_;
  const NodalMesh* nodes_;
};

}  // namespace quintet
