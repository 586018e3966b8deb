// Building and searching the geometry. A part is a group of regions (a universe) that fills a
// lattice cell, and a leaf is a lattice cell that holds no further lattice.

#include "mesh/geometry/geometry.hpp"

#include <algorithm>
#include <cassert>

#include "core/error.hpp"
#include "mesh/csg/geometry.hpp"

namespace quintet {
namespace {

/// Lattices are widened by this fraction of their pitch. Seventeen pitches of 1.26 then fill a cell
/// of 21.42 whichever way the product rounds.
constexpr double lattice_overlap = 1e-11;

int add_leaves(int count, int more) {
  constexpr int max_leaves = 1'000'000'000;
  if (count > max_leaves - more) {
    throw InputError("the lattices hold more than 1e9 cells in all; nest fewer of them");
  }
  return count + more;
}

/// The last region of `part` that holds `point`; -1 if none does.
int last_region_containing(const Geometry& geometry, const Part& part, const Vector3& point) {
  for (int i = part.first_region + part.region_count - 1; i >= part.first_region; --i) {
    if (geometry.regions[i].shape.contains(point)) return i;
  }
  return -1;
}

/// Adds the leaves of the lattice in `region`. `outer` describes the lattice cell that holds the
/// region.
void find_leaves(const Geometry& geometry, const Region& region, const Vector3& origin,
                 const LatticeLeaf& outer, std::vector<LatticeLeaf>& leaves) {
  if (region.lattice < 0) return;
  const Lattice& lattice = geometry.lattices[region.lattice];
  const auto [columns, rows, layers] = lattice.cells;
  for (int number = 0; number < lattice.size(); ++number) {
    const int column = number % columns;
    const int row = number / columns % rows;
    const int layer = number / columns / rows;
    // A deck's map lists rows and layers from the top down, while cell indices rise with y and z.
    const std::array cell{column, rows - 1 - row, layers - 1 - layer};
    LatticeLeaf leaf = outer;
    leaf.places.push_back(lattice.pitch[2] > 0 ? std::vector{layer, row, column}
                                               : std::vector{row, column});
    leaf.bounds = outer.bounds.intersection(lattice.cell_bounds(cell).shifted(origin));
    const Part& part = geometry.parts[geometry.entries[lattice.entry(cell)].part];
    if (part.leaf_count == 0) leaves.push_back(leaf);
    for (int i = 0; i < part.region_count; ++i) {
      find_leaves(geometry, geometry.regions[part.first_region + i],
                  sum(origin, lattice.centre(cell)), leaf, leaves);
    }
  }
}

}  // namespace

Box Lattice::cell_bounds(const std::array<int, 3>& cell) const {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    if (pitch[axis] == 0) continue;
    box.low[axis] = corner[axis] + cell[axis] * pitch[axis];
    box.high[axis] = corner[axis] + (cell[axis] + 1) * pitch[axis];
  }
  return box;
}

Box Lattice::bounds() const {
  Box box{cell_bounds({0, 0, 0}).low, cell_bounds({cells[0] - 1, cells[1] - 1, cells[2] - 1}).high};
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] -= lattice_overlap * pitch[axis];
    box.high[axis] += lattice_overlap * pitch[axis];
  }
  return box;
}

int Geometry::add_part(std::vector<Region> members) {
  Part part{static_cast<int>(regions.size()), static_cast<int>(members.size())};
  for (Region& region : members) {
    region.first_leaf = part.leaf_count;
    if (region.lattice < 0) continue;
    const Lattice& lattice = lattices[region.lattice];
    region.shape.bounds = region.shape.bounds.intersection(lattice.bounds());
    part.leaf_count = add_leaves(part.leaf_count, lattice.leaf_count);
  }
  regions.insert(regions.end(), members.begin(), members.end());
  parts.push_back(part);
  return static_cast<int>(parts.size()) - 1;
}

int Geometry::add_lattice(Lattice lattice, const std::vector<int>& cell_parts) {
  lattice.first_entry = static_cast<int>(entries.size());
  lattice.leaf_count = 0;
  for (const int part : cell_parts) {
    entries.push_back({part, lattice.leaf_count});
    // A cell whose part has no lattice is itself one leaf.
    lattice.leaf_count = add_leaves(lattice.leaf_count, std::max(parts[part].leaf_count, 1));
  }
  lattices.push_back(lattice);
  return static_cast<int>(lattices.size()) - 1;
}

Fill Geometry::locate(const Vector3& point) const {
  assert(!parts.empty());
  if (csg) {
    const csg::Tracer& tracer = csg->tracer();
    const Fill fill = tracer.fill_at(point);
    const bool may_be_on_boundary = fill.region == Fill::outside && domain.contains(point);
    return may_be_on_boundary ? tracer.fill_at(sum(point, tracer.way_in(point))) : fill;
  }
  if (!domain.contains(point)) return {.material = void_material, .region = Fill::outside};
  Fill fill{.material = void_material};
  int index = last_region_containing(*this, root(), point);
  if (index >= 0) fill.region = index - root().first_region;
  Vector3 local = point;
  int leaf = 0;
  while (index >= 0 && regions[index].lattice >= 0) {
    const Lattice& lattice = lattices[regions[index].lattice];
    const auto cell = lattice.cell_at(local);
    const LatticeEntry& entry = entries[lattice.entry(cell)];
    leaf += regions[index].first_leaf + entry.first_leaf;
    if (parts[entry.part].leaf_count == 0) fill.lattice_cell = leaf;
    local = difference(local, lattice.centre(cell));
    // A point in the lattice's overlap belongs to the nearest cell.
    for (int axis = 0; axis < 3; ++axis) {
      const double half = 0.5 * lattice.pitch[axis];
      if (half > 0) local[axis] = std::clamp(local[axis], -half, half);
    }
    index = last_region_containing(*this, parts[entry.part], local);
  }
  if (index >= 0) fill.material = regions[index].material;
  return fill;
}

std::vector<LatticeLeaf> Geometry::leaves() const {
  std::vector<LatticeLeaf> result;
  for (int i = 0; i < root().region_count; ++i) {
    find_leaves(*this, regions[root().first_region + i], {}, {.region = i}, result);
  }
  return result;
}

}  // namespace quintet
