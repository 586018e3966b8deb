#pragma once

// Constructive solid geometry as OpenMC and MCNP have it: cells bounded by surfaces, in universes
// that fill other cells or the tiles of lattices. A *path* is one way down from the root universe
// to a cell that holds a material, and so one instance of that cell.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "mesh/csg/region.hpp"
#include "mesh/csg/tables.hpp"

namespace quintet::csg {

struct NamedSurface {
  std::string name;
  Location where;
  BoundaryCondition boundary;
};

struct Cell {
  std::string name;
  Location where;
  Region region;
  int owner = 0;  ///< the universe that it is in
  /// One material, or one for each instance; none if a universe or a lattice fills the cell.
  std::vector<int> materials;
  int universe = -1;
  int lattice = -1;
  Motion motion;  ///< from its own coordinates to those of its fill
};

struct Universe {
  std::string name;
  std::vector<int> cells;
};

struct Lattice {
  std::string name;
  Location where;
  Tiling tiling;
  std::vector<int> universes;  ///< by tile; -1 in the corners of a hexagonal one
  int outer = -1;              ///< the universe of all other tiles; -1 for none
};

/// One level of a path.
struct Step {
  int cell = 0;
  int entry = -1;         ///< the number of the tile, if a lattice fills the cell
  bool is_outer = false;  ///< whether the path goes on in that lattice's outer universe
};

class Geometry {
 public:
  std::vector<Surface> shapes;         ///< the equations of the surfaces
  std::vector<NamedSurface> surfaces;  ///< in the same order
  std::vector<Cell> cells;
  std::vector<Universe> universes;
  std::vector<Lattice> lattices;
  int root = 0;
  int void_material = 0;

  /// Derives all that follows from the members above. Throws InputError if universes hold
  /// themselves or nest too deep, or if boundary conditions cannot be applied.
  void prepare();

  /// Calls `visit(path, steps)` for every path, depth first: cells in their order, and tiles in
  /// theirs, followed by the outer universe as one.
  void for_each_path(const std::function<void(int, std::span<const Step>)>& visit) const;

  /// The universes that a cell's fill is made of, with repeats.
  [[nodiscard]] std::vector<int> universes_in(const Cell& cell) const;

  /// Host code may use this for as long as the geometry lives.
  [[nodiscard]] const Tracer& tracer() const { return tracer_; }

  /// The universes that are in use, each after all those that it holds.
  std::vector<int> order;
  int path_count = 0;
  std::vector<int> material_cells;
  std::vector<char> is_placed_once;  ///< by universe: whether its coordinates are the root's
  std::vector<Box> cell_bounds;      ///< around all instances of each cell; empty if it has none
  Box bounds;                        ///< around all cells
  std::array<bool, 3> varies_along{};
  Tables tables;

 private:
  Tracer tracer_;
};

}  // namespace quintet::csg
