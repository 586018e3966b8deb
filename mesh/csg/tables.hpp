#pragma once

#include <vector>

#include "mesh/csg/tracer.hpp"

namespace quintet::csg {

class Geometry;

/// The arrays that a Tracer reads, on the host.
struct Tables {
  std::vector<Surface> surfaces;
  std::vector<SenseTest> tests;
  std::vector<Zone> zones;
  std::vector<TreeNode> nodes;
  std::vector<int> leaf_zones;
  std::vector<Tracer::CellFill> cells;
  std::vector<Motion> motions;
  std::vector<Tracer::TiledLattice> lattices;
  std::vector<Tracer::Tile> tiles;
  std::vector<int> surface_lists;
  std::vector<BoundaryCondition> boundary_conditions;
  std::vector<char> is_placed_once;
  std::vector<int> material_of_path;
  int root = 0;
  int void_material = 0;

  /// `keep(vector)` returns a view of the array, or of its copy on a device.
  template <class Keep>
  [[nodiscard]] Tracer tracer(const Keep& keep) const {
    return {{keep(surfaces), keep(tests), keep(zones), keep(nodes), keep(leaf_zones)},
            keep(cells),
            keep(motions),
            keep(lattices),
            keep(tiles),
            keep(surface_lists),
            keep(boundary_conditions),
            keep(is_placed_once),
            keep(material_of_path),
            root,
            void_material};
  }
};

/// Adds the zones and the k-d tree of each universe.
void add_zones(const Geometry& geometry, Tables& tables);

}  // namespace quintet::csg
