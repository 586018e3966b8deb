#include "mesh/csg/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ranges>
#include <set>

#include "mesh/csg/periodic.hpp"

namespace quintet::csg {
namespace {

constexpr int max_nesting = 32;
constexpr std::int64_t max_paths = 1'000'000'000;

/// Appends a universe to `order` after those that it holds, and returns how deep they nest.
/// `depths` is 0 for one that has not been seen, and -1 for one that is being searched.
int add_in_order(Geometry& geometry, int universe, int above, std::vector<int>& depths) {
  if (depths[universe] > 0) return depths[universe];
  depths[universe] = -1;
  int depth = 1;
  for (const int index : geometry.universes[universe].cells) {
    const Cell& cell = geometry.cells[index];
    for (const int inner : geometry.universes_in(cell)) {
      if (depths[inner] < 0) {
        throw InputError(
            cell.where, fmt::format("the cell '{}' puts the universe '{}' inside itself", cell.name,
                                    geometry.universes[inner].name));
      }
      if (above < max_nesting)
        depth = std::max(depth, 1 + add_in_order(geometry, inner, above + 1, depths));
      if (above + depth > max_nesting) {
        throw InputError(cell.where,
                         fmt::format("universes nest deeper than the limit of {}", max_nesting));
      }
    }
  }
  geometry.order.push_back(universe);
  return depths[universe] = depth;
}

/// Makes the tables of fills, and numbers the paths.
void add_fills(Geometry& geometry) {
  Tables& tables = geometry.tables;
  tables.cells.resize(geometry.cells.size());
  tables.lattices.resize(geometry.lattices.size());
  std::vector<std::int64_t> in_universe(geometry.universes.size());
  std::vector<std::int64_t> in_lattice(geometry.lattices.size(), -1);
  const auto add_lattice = [&](int index) {
    if (in_lattice[index] >= 0) return in_lattice[index];
    const Lattice& lattice = geometry.lattices[index];
    const int first = static_cast<int>(tables.tiles.size()) + 1;
    tables.lattices[index] = {lattice.tiling, first};
    std::int64_t count = 0;
    for (const int inner : lattice.universes) count += inner < 0 ? 0 : in_universe[inner];
    const Tracer::Tile outer{lattice.outer, static_cast<int>(std::min(count, max_paths))};
    tables.tiles.push_back(outer);
    count = 0;
    for (const int inner : lattice.universes) {
      tables.tiles.push_back(
          inner < 0 ? outer : Tracer::Tile{inner, static_cast<int>(std::min(count, max_paths))});
      count += inner < 0 ? 0 : in_universe[inner];
    }
    return in_lattice[index] = count + (lattice.outer < 0 ? 0 : in_universe[lattice.outer]);
  };
  for (const int universe : geometry.order) {
    std::int64_t& count = in_universe[universe];
    for (const int index : geometry.universes[universe].cells) {
      const Cell& cell = geometry.cells[index];
      Tracer::CellFill& fill = tables.cells[index];
      fill = {.material = cell.materials.empty() ? -1 : cell.materials[0],
              .universe = cell.universe,
              .lattice = cell.lattice,
              .first_path = static_cast<int>(count)};
      if (cell.motion != Motion{}) {
        fill.motion = static_cast<int>(tables.motions.size());
        tables.motions.push_back(cell.motion);
      }
      count += fill.material >= 0 ? 1 : 0;
      count += cell.universe >= 0 ? in_universe[cell.universe] : 0;
      count += cell.lattice >= 0 ? add_lattice(cell.lattice) : 0;
      if (count > max_paths) {
        throw InputError(cell.where,
                         "the cells have more than 1e9 instances in all; nest fewer lattices");
      }
    }
  }
  geometry.path_count = static_cast<int>(in_universe[geometry.root]);
  for (int i = 0; i < std::ssize(geometry.cells); ++i) {
    if (geometry.cells[i].materials.empty()) continue;
    tables.cells[i].number = static_cast<int>(geometry.material_cells.size());
    geometry.material_cells.push_back(i);
  }
}

/// A box around a lattice's own tiles.
Box bounds_of_tiles(const Tiling& tiling) {
  const bool is_rectangular = tiling.kind == Tiling::Kind::rectangular;
  const Vector3 middle = tiling.centre(scaled(difference(tiling.counts, {1, 1, 1}), 0.5));
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    if (tiling.pitch[axis] == 0) continue;
    // A hexagon's corners reach further than its faces.
    const double count = tiling.counts[axis] + (is_rectangular || axis == 2 ? 0 : 0.2);
    box.low[axis] = middle[axis] - 0.5 * count * tiling.pitch[axis];
    box.high[axis] = middle[axis] + 0.5 * count * tiling.pitch[axis];
  }
  return box;
}

/// Finds, from the root down, where each cell may be.
void add_bounds(Geometry& geometry) {
  std::vector<Box> reach(geometry.universes.size(), Box::empty());
  reach[geometry.root] = {};
  geometry.is_placed_once.assign(geometry.universes.size(), 1);
  geometry.cell_bounds.assign(geometry.cells.size(), Box::empty());
  geometry.bounds = Box::empty();
  for (const int universe : std::views::reverse(geometry.order)) {
    const bool is_global = geometry.is_placed_once[universe] != 0;
    for (const int index : geometry.universes[universe].cells) {
      const Cell& cell = geometry.cells[index];
      Box& box = geometry.cell_bounds[index] = reach[universe];
      if (is_global) box = box.intersection(bounds_of(cell.region, geometry.shapes));
      if (!cell.materials.empty()) geometry.bounds = enclosing(geometry.bounds, box);
      Box tiled = box;
      if (cell.lattice >= 0 && is_global && !cell.motion.turns) {
        const Box tiles = bounds_of_tiles(geometry.lattices[cell.lattice].tiling);
        tiled = box.intersection(padded(tiles.shifted(cell.motion.translation)));
      }
      for (const int inner : geometry.universes_in(cell)) {
        const bool is_outer = cell.lattice >= 0 && inner == geometry.lattices[cell.lattice].outer;
        reach[inner] = enclosing(reach[inner], is_outer ? box : tiled);
        if (!is_global || cell.lattice >= 0 || cell.motion != Motion{})
          geometry.is_placed_once[inner] = 0;
      }
    }
  }
}

/// Lists each cell's surfaces, and finds the axes along which anything varies.
void add_surface_lists(Geometry& geometry) {
  Tables& tables = geometry.tables;
  tables.is_placed_once.assign(geometry.shapes.size(), 1);
  for (const int universe : geometry.order) {
    for (const int index : geometry.universes[universe].cells) {
      const Cell& cell = geometry.cells[index];
      std::set<int> own;
      cell.region.for_each_half_space([&](const Region& half) { own.insert(half.surface); });
      tables.cells[index].surfaces = {static_cast<int>(tables.surface_lists.size()),
                                      static_cast<int>(own.size())};
      tables.surface_lists.insert(tables.surface_lists.end(), own.begin(), own.end());
      for (const int surface : own) {
        if (geometry.is_placed_once[universe] == 0) tables.is_placed_once[surface] = 0;
      }
      for (int axis = 0; axis < 3; ++axis) {
        const auto varies = [&](int surface) {
          return geometry.shapes[surface].varies_along(axis);
        };
        if (std::ranges::any_of(own, varies) || std::abs(cell.motion.rotation[axis][axis]) != 1 ||
            (cell.lattice >= 0 && geometry.lattices[cell.lattice].tiling.pitch[axis] > 0))
          geometry.varies_along[axis] = true;
      }
    }
  }
}

void add_materials_of_paths(Geometry& geometry) {
  const auto has_several = [](const Cell& cell) { return cell.materials.size() > 1; };
  if (std::ranges::none_of(geometry.cells, has_several)) return;
  std::vector<std::size_t> instances(geometry.cells.size());
  geometry.for_each_path([&](int, std::span<const Step> steps) {
    const Cell& cell = geometry.cells[steps.back().cell];
    // As in OpenMC, what lies in the outer universe of a lattice is no further instance.
    const bool is_outer = std::ranges::any_of(steps, &Step::is_outer);
    const std::size_t instance = is_outer ? 0 : instances[steps.back().cell]++;
    geometry.tables.material_of_path.push_back(
        cell.materials[std::min(instance, cell.materials.size() - 1)]);
  });
  for (std::size_t i = 0; i < instances.size(); ++i) {
    const Cell& cell = geometry.cells[i];
    if (!has_several(cell) || instances[i] == cell.materials.size()) continue;
    throw InputError(cell.where,
                     fmt::format("the cell '{}' has {} materials but {} instance(s); give one "
                                 "material, or one for each",
                                 cell.name, cell.materials.size(), instances[i]));
  }
}

void visit_paths(const Geometry& geometry, int universe, std::vector<Step>& steps, int& path,
                 const std::function<void(int, std::span<const Step>)>& visit) {
  for (const int index : geometry.universes[universe].cells) {
    const Cell& cell = geometry.cells[index];
    steps.push_back({index});
    if (!cell.materials.empty()) visit(path++, steps);
    if (cell.universe >= 0) visit_paths(geometry, cell.universe, steps, path, visit);
    if (cell.lattice >= 0) {
      const Lattice& lattice = geometry.lattices[cell.lattice];
      for (int tile = 0; tile < std::ssize(lattice.universes); ++tile) {
        steps.back().entry = tile;
        if (lattice.universes[tile] >= 0)
          visit_paths(geometry, lattice.universes[tile], steps, path, visit);
      }
      steps.back() = {.cell = index, .is_outer = true};
      if (lattice.outer >= 0) visit_paths(geometry, lattice.outer, steps, path, visit);
    }
    steps.pop_back();
  }
}

}  // namespace

void Geometry::prepare() {
  std::vector<int> depths(universes.size());
  add_in_order(*this, root, 0, depths);
  add_fills(*this);
  add_bounds(*this);
  add_surface_lists(*this);
  add_materials_of_paths(*this);
  prepare_boundary_conditions(*this);
  tables.surfaces = shapes;
  for (const NamedSurface& surface : surfaces)
    tables.boundary_conditions.push_back(surface.boundary);
  tables.root = root;
  tables.void_material = void_material;
  add_zones(*this, tables);
  tracer_ = tables.tracer([](const auto& values) { return host_table_view(values); });
}

void Geometry::for_each_path(const std::function<void(int, std::span<const Step>)>& visit) const {
  std::vector<Step> steps;
  int path = 0;
  visit_paths(*this, root, steps, path, visit);
}

std::vector<int> Geometry::universes_in(const Cell& cell) const {
  if (cell.lattice < 0) return cell.universe < 0 ? std::vector<int>{} : std::vector{cell.universe};
  std::vector<int> inner = lattices[cell.lattice].universes;
  inner.push_back(lattices[cell.lattice].outer);
  std::erase(inner, -1);
  return inner;
}

}  // namespace quintet::csg
