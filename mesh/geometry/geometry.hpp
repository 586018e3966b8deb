#pragma once

#include <array>
#include <vector>

#include "mesh/geometry/shape.hpp"

namespace quintet {

/// A shape filled with a material or with a lattice.
struct Region {
  Shape shape;
  int material = -1;   ///< -1 if it holds a lattice
  int lattice = -1;    ///< -1 if it holds a material
  int first_leaf = 0;  ///< the number of leaves in the earlier regions of its part
};

/// Consecutive regions, painted in order: the model itself, or what fills a lattice cell.
struct Part {
  int first_region = 0;
  int region_count = 0;
  int leaf_count = 0;  ///< in its lattices
};

struct LatticeEntry {
  int part = 0;
  int first_leaf = 0;  ///< the number of leaves in the earlier cells of its lattice
};

/// A rectangular array of parts, each with its origin at the centre of its cell. The cells are held
/// in the order of a deck's map: x rising fastest, then y falling, then z falling.
struct Lattice {
  Vector3 corner{};
  Vector3 pitch{};  ///< zero along an axis on which the lattice is infinite and uniform
  std::array<int, 3> cells{1, 1, 1};
  int first_entry = 0;
  int leaf_count = 0;

  [[nodiscard]] constexpr int size() const { return cells[0] * cells[1] * cells[2]; }
  /// The indices, from the corner, of the cell that holds `point`, or of the nearest cell.
  [[nodiscard]] constexpr std::array<int, 3> cell_at(const Vector3& point) const {
    std::array<int, 3> cell{};
    for (int axis = 0; axis < 3; ++axis) {
      const double along = pitch[axis] > 0 ? (point[axis] - corner[axis]) / pitch[axis] : 0;
      if (along > 0) cell[axis] = along < cells[axis] ? static_cast<int>(along) : cells[axis] - 1;
    }
    return cell;
  }
  /// Where Geometry::entries holds a cell.
  [[nodiscard]] constexpr int entry(const std::array<int, 3>& cell) const {
    const int row = (cells[2] - 1 - cell[2]) * cells[1] + (cells[1] - 1 - cell[1]);
    return first_entry + row * cells[0] + cell[0];
  }
  [[nodiscard]] constexpr Vector3 centre(const std::array<int, 3>& cell) const {
    return {corner[0] + (cell[0] + 0.5) * pitch[0], corner[1] + (cell[1] + 0.5) * pitch[1],
            corner[2] + (cell[2] + 0.5) * pitch[2]};
  }
  [[nodiscard]] Box cell_bounds(const std::array<int, 3>& cell) const;
  /// The space of all cells, and a hair more so that round-off leaves no gap around it.
  [[nodiscard]] Box bounds() const;
};

/// What is at a point.
struct Fill {
  static constexpr int outside = -2;  ///< the region beyond the domain

  int material = 0;
  int region = -1;        ///< counted among the model's own regions; -1 where there is none
  int lattice_cell = -1;  ///< the number of the leaf; -1 outside every leaf

  bool operator==(const Fill&) const = default;
};

/// A lattice cell that holds no further lattice, such as a pin cell. Leaves are numbered in map
/// order, and those of a nested lattice take the place of the cell that holds it.
struct Leaf {
  int region = 0;  ///< the model's region that it lies in
  /// Its {row, column} or {layer, row, column} in each map from the outermost in, counted from 0
  /// as the deck is read.
  std::vector<std::vector<int>> places;
  Box bounds;
};

/// The materials in space, as flat arrays of plain data. It is built from the inside out: a
/// lattice after its parts, and a part after its lattices. The last part is the model itself.
struct Geometry {
  std::vector<Region> regions;
  std::vector<Part> parts;
  std::vector<Lattice> lattices;
  std::vector<LatticeEntry> entries;
  Shape domain;           ///< everything outside it is void
  int void_material = 0;  ///< also fills the space that no region covers

  /// Returns the new part's index. A region that holds a lattice is cut to the lattice's bounds.
  int add_part(std::vector<Region> members);
  /// Takes the corner, pitch and cells from `lattice`, and a part for each cell in map order.
  /// Returns the new lattice's index.
  int add_lattice(Lattice lattice, const std::vector<int>& cell_parts);

  [[nodiscard]] const Part& root() const { return parts.back(); }
  /// The cost depends on the regions per part and the depth of nesting, not on lattice sizes.
  [[nodiscard]] Fill locate(const Vector3& point) const;
  [[nodiscard]] std::vector<Leaf> leaves() const;
};

}  // namespace quintet
