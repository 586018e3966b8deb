#pragma once

// The constructive solid geometry (CSG) of a model: overlaid shapes and nested lattices, filled
// with materials. It holds no mesh. A leaf is a lattice cell that holds no further lattice.

#include <array>
#include <memory>
#include <vector>

#include "mesh/geometry/shape.hpp"

namespace quintet::csg {
class Geometry;
}

namespace quintet {

/// A shape filled with a material or with a lattice, like a CSG cell.
struct Region {
  Shape shape;
  int material = -1;   ///< -1 if it holds a lattice
  int lattice = -1;    ///< -1 if it holds a material
  int first_leaf = 0;  ///< the number of lattice leaves in the earlier regions of its part
};

/// A range of consecutive regions, in which a later region overrides an earlier one where they
/// overlap. It is the model itself, or what fills a lattice cell (a universe, in MCNP and OpenMC).
struct Part {
  int first_region = 0;
  int region_count = 0;
  int leaf_count = 0;  ///< the number of leaves in the part's lattices
};

/// The part that fills one cell of a lattice.
struct LatticeEntry {
  int part = 0;
  int first_leaf = 0;  ///< the number of leaves in the earlier cells of its lattice
};

/// A rectangular array of parts, each with its origin at the centre of its cell. The cells are held
/// in the order of a deck's map: x rising fastest, then y falling, then z falling.
struct Lattice {
  Vector3 corner{};  ///< the low corner of the whole array
  Vector3 pitch{};   ///< zero along an axis on which the lattice is infinite and uniform
  std::array<int, 3> cells{1, 1, 1};
  int first_entry = 0;  ///< where its cells begin in Geometry::entries
  int leaf_count = 0;   ///< nested lattices included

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
  /// The index of a cell in Geometry::entries.
  [[nodiscard]] constexpr int entry(const std::array<int, 3>& cell) const {
    const int row = (cells[2] - 1 - cell[2]) * cells[1] + (cells[1] - 1 - cell[1]);
    return first_entry + row * cells[0] + cell[0];
  }
  [[nodiscard]] constexpr Vector3 centre(const std::array<int, 3>& cell) const {
    return {corner[0] + (cell[0] + 0.5) * pitch[0], corner[1] + (cell[1] + 0.5) * pitch[1],
            corner[2] + (cell[2] + 0.5) * pitch[2]};
  }
  [[nodiscard]] Box cell_bounds(const std::array<int, 3>& cell) const;
  /// The box around all cells, slightly enlarged so that round-off leaves no gap around it.
  [[nodiscard]] Box bounds() const;
};

/// The material, region and lattice cell at a point.
struct Fill {
  static constexpr int outside = -2;  ///< the value of `region` outside the domain

  int material = 0;
  int region = -1;        ///< counted among the model's top-level regions; -1 if there is none
  int lattice_cell = -1;  ///< the number of the leaf; -1 outside every leaf

  bool operator==(const Fill&) const = default;
};

/// A leaf of the lattice hierarchy: a lattice cell that holds no further lattice, such as a pin
/// cell. Leaves are numbered in the order of the deck's maps, and those of a nested lattice take
/// the place of the cell that holds it.
struct LatticeLeaf {
  int region = 0;  ///< the top-level region that the leaf lies in
  /// The leaf's {row, column} or {layer, row, column} in each map from the outermost in, counted
  /// from 0 in the order in which the deck is read.
  std::vector<std::vector<int>> places;
  Box bounds;
};

/// The whole geometry, as flat arrays of plain data. It is built from the inside out: a lattice
/// after its parts, and a part after its lattices. The last part is the model itself.
struct Geometry {
  std::vector<Region> regions;
  std::vector<Part> parts;
  std::vector<Lattice> lattices;
  std::vector<LatticeEntry> entries;
  Shape domain;           ///< everything outside it is void
  int void_material = 0;  ///< also fills the space that no region covers
  /// Set if the deck has `cells`, which are then the geometry. The root's regions are only their
  /// bounding boxes, one for each that holds a material, and the domain is the box around them all.
  /// A Fill's `region` is such a cell, and its `lattice_cell` is the path to it.
  std::shared_ptr<const csg::Geometry> csg;
  /// A surface of `csg` that returns particles as no face of a box can; -1 if there is none.
  int general_boundary = -1;

  /// Returns the new part's index. A region that holds a lattice is cut to the lattice's bounds.
  int add_part(std::vector<Region> members);
  /// Takes the corner, pitch and cells from `lattice`, and a part for each cell in map order.
  /// Returns the new lattice's index.
  int add_lattice(Lattice lattice, const std::vector<int>& cell_parts);

  [[nodiscard]] const Part& root() const { return parts.back(); }
  /// What fills a point. The cost depends on the regions per part and the depth of nesting, but not
  /// on the sizes of the lattices.
  [[nodiscard]] Fill locate(const Vector3& point) const;
  [[nodiscard]] std::vector<LatticeLeaf> leaves() const;
};

}  // namespace quintet
