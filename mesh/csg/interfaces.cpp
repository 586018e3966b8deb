#include "mesh/csg/interfaces.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "mesh/csg/frame.hpp"
#include "mesh/structured_grid.hpp"

namespace quintet::csg {
namespace {

class InterfaceSearch {
 public:
  InterfaceSearch(const Geometry& geometry, int axis)
      : geometry_(&geometry), axis_(axis), materials_(geometry.universes.size()) {
    for (const int universe : geometry.order) {
      for (const int cell : geometry.universes[universe].cells)
        materials_[universe].merge(materials_in(geometry.cells[cell]));
    }
  }

  void visit(int universe, const Frame& frame, double pitch) {
    const double origin = frame.to_local.translation[axis_];
    if (!known_.emplace(universe, origin, pitch, frame.to_local.rotation).second) return;
    PlacedInterfaces placed{.origin = origin, .pitch = pitch};
    for (const int material : materials_[universe])
      placed.regions.push_back({.material = material});
    const std::vector<int>& cells = geometry_->universes[universe].cells;
    for (const int cell : cells) add_surfaces(cell, frame, placed.regions);
    found.push_back(std::move(placed));
    for (const int index : cells) {
      const Cell& cell = geometry_->cells[index];
      if (cell.universe >= 0) visit(cell.universe, frame.followed_by(cell.motion), 0);
      if (cell.lattice >= 0)
        visit_tiles(geometry_->lattices[cell.lattice], frame.followed_by(cell.motion));
    }
  }

  std::vector<PlacedInterfaces> found;

 private:
  [[nodiscard]] std::set<int> materials_in(const Cell& cell) const {
    std::set<int> all(cell.materials.begin(), cell.materials.end());
    for (const int inner : geometry_->universes_in(cell))
      all.insert(materials_[inner].begin(), materials_[inner].end());
    return all;
  }

  void add_surfaces(int index, const Frame& frame, std::vector<quintet::Region>& regions) const {
    const Cell& cell = geometry_->cells[index];
    const std::set<int> materials = materials_in(cell);
    cell.region.for_each_half_space([&](const Region& half) {
      Shape vague = Shape::half_space({}, {1, 1, 1});
      vague.bounds = geometry_->cell_bounds[index];
      Shape shape = frame.shape_of(geometry_->shapes[half.surface]).value_or(vague);
      if (shape.kind == ShapeKind::half_space) shape.bounds = vague.bounds;
      for (const int material : materials) regions.push_back({shape, material});
    });
  }

  void visit_tiles(const Lattice& lattice, const Frame& frame) {
    const Tiling& tiling = lattice.tiling;
    double pitch = 0;
    for (int local = 0; local < 3; ++local) {
      const bool has_faces = tiling.kind == Tiling::Kind::rectangular || local == 2;
      if (has_faces && std::abs(frame.to_local.rotation[local][axis_]) == 1)
        pitch = tiling.pitch[local];
    }
    const auto count = [&](int axis) { return static_cast<int>(tiling.counts[axis]); };
    const IndexBox tiles{{}, {count(0), count(1), count(2)}};
    for (int i = 0; i < tiling.size(); ++i) {
      if (lattice.universes[i] < 0) continue;
      const Index3 tile = tiles.cell(i);
      const Vector3 centre = tiling.centre({1.0 * tile[0], 1.0 * tile[1], 1.0 * tile[2]});
      visit(lattice.universes[i], frame.followed_by({.translation = centre}), pitch);
    }
  }

  const Geometry* geometry_;
  int axis_;
  std::vector<std::set<int>> materials_;  ///< by universe, at any depth
  std::set<std::tuple<int, double, double, std::array<Vector3, 3>>> known_;
};

}  // namespace

std::vector<PlacedInterfaces> interfaces_along(const Geometry& geometry, int axis) {
  InterfaceSearch search(geometry, axis);
  search.visit(geometry.root, {}, 0);
  return std::move(search.found);
}

Vector3 normal_at_end(const Geometry& geometry, const Ray& ray, double start, double end) {
  const Tracer& tracer = geometry.tracer();
  Vector3 normal{};
  normal[std::ranges::max({0, 1, 2}, {}, [&](int axis) { return std::abs(ray.direction[axis]); })] =
      1;
  Frame frame;
  Tracer::State state;
  Fill fill;
  tracer.visit_levels(ray, start, state, fill, [&](const Tracer::Level& level, int zone) {
    const int cell = tracer.finder.zones[zone].cell;
    for (const int surface : tracer.cells[cell].surfaces.of(tracer.surface_lists)) {
      if (tracer.crossing(surface, level.ray, start, end) == 0) continue;
      normal = frame.global_direction(geometry.shapes[surface].gradient(level.ray.at(end)));
    }
    frame = frame.followed_by(geometry.cells[cell].motion);
  });
  return scaled(normal, 1 / norm(normal));
}

}  // namespace quintet::csg
