#include "physics/transport/grid/interfaces.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "mesh/csg/interfaces.hpp"
#include "physics/transport/angles/default_quadrature.hpp"

namespace quintet::transport {
namespace {

/// Adds the materials of a region, which are any of the model's if it holds a lattice.
void add_materials_of(const Region& region, const Model& model, std::set<int>& materials) {
  if (region.material >= 0) materials.insert(region.material);
  for (int m = 0; region.lattice >= 0 && m < std::ssize(model.materials); ++m) materials.insert(m);
}

double greatest_jump(const Model& model, const std::set<int>& inside,
                     const std::set<int>& outside) {
  double jump = 0;
  for (int g = 0; g < model.groups; ++g) {
    for (const int a : inside) {
      for (const int b : outside)
        jump = std::max(jump, std::abs(model.materials[a].total[g] - model.materials[b].total[g]));
    }
  }
  return jump;
}

}  // namespace

std::vector<PlacedPart> parts_along(const Geometry& geometry, int axis) {
  std::vector<PlacedPart> parts;
  if (geometry.csg) {
    for (auto& [regions, origin, pitch] : csg::interfaces_along(*geometry.csg, axis))
      parts.push_back({std::move(regions), origin, pitch});
    return parts;
  }
  std::set<std::tuple<int, double, double>> known;
  const auto add = [&](const Part& part, double origin, double pitch) {
    if (!known.emplace(part.first_region, origin, pitch).second) return;
    const auto first = geometry.regions.begin() + part.first_region;
    Vector3 shift{};
    shift[axis] = origin;
    parts.push_back({{first, first + part.region_count}, origin, pitch});
    for (Region& region : parts.back().regions) region.shape = region.shape.shifted(shift);
  };
  add(geometry.root(), 0, 0);
  // The list grows as the parts in it are opened, so no reference into it may be kept.
  std::size_t opened = 0;
  while (opened < parts.size()) {
    const std::size_t outer = opened++;
    for (std::size_t i = 0; i < parts[outer].regions.size(); ++i) {
      const int index = parts[outer].regions[i].lattice;
      if (index < 0) continue;
      const Lattice& lattice = geometry.lattices[index];
      const IndexBox cells{{}, lattice.cells};
      for (std::int64_t n = 0; n < cells.size(); ++n) {
        add(geometry.parts[geometry.entries[lattice.entry(cells.cell(n))].part],
            parts[outer].origin + lattice.centre(cells.cell(n))[axis], lattice.pitch[axis]);
      }
    }
  }
  return parts;
}

std::vector<SmearedInterface> smeared_interfaces(const Model& model, const StructuredGrid& grid,
                                                 int axis) {
  std::vector<SmearedInterface> found;
  if (!grid.active[axis]) return found;
  const std::vector<double>& edges = grid.edges[axis];
  for (const PlacedPart& part : parts_along(model.geometry, axis)) {
    // A region may border on any earlier one of its part, and the first on the void.
    std::set<int> earlier;
    for (const Region& region : part.regions) {
      const Shape& shape = region.shape;
      // The margin keeps a surface that only touches a layer out of it.
      const double margin = 1e-6 * shape.radius;
      const double low = shape.bounding_box().low[axis] + margin;
      const double high = shape.bounding_box().high[axis] - margin;
      if (shape.surface_varies_along(axis) && low < edges.back() && high > edges.front()) {
        std::set<int> own;
        add_materials_of(region, model, own);
        found.push_back(
            {grid.locate(axis, std::max(low, edges.front())),
             grid.locate(axis, std::min(high, edges.back())),
             greatest_jump(model, own,
                           earlier.empty() ? std::set{model.geometry.void_material} : earlier),
             shape.radius > 0 ? shape.radius : (edges.back() - edges.front()) / 2,
             is_duct(model, region)});
      }
      add_materials_of(region, model, earlier);
    }
  }
  return found;
}

double greatest_smear(const Model& model, const StructuredGrid& grid) {
  double smear = 0;
  for (int axis = 0; axis < 3; ++axis) {
    for (const SmearedInterface& surface : smeared_interfaces(model, grid, axis)) {
      for (int i = surface.first_layer; i <= surface.last_layer; ++i)
        smear = std::max(smear, surface.contrast * grid.width(axis, i));
    }
  }
  return smear;
}

}  // namespace quintet::transport
