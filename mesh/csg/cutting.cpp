#include "mesh/csg/cutting.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "mesh/csg/frame.hpp"
#include "mesh/structured_grid.hpp"

namespace quintet::csg {
namespace {

/// A plane may replace a surface whose normal turns by less than this many radians across the box.
constexpr double max_turn = 0.15;

/// The planes around a tile that is centred on the origin, with their normals outwards.
std::vector<Surface> faces_of_tile(const Tiling& tiling) {
  std::vector<Surface> faces;
  const auto add = [&](const Vector3& normal, double pitch) {
    for (const double sign : {-1, 1})
      if (pitch > 0) faces.push_back(Surface::plane(scaled(normal, sign), 0.5 * pitch));
  };
  add({0, 0, 1}, tiling.pitch[2]);
  if (tiling.kind == Tiling::Kind::rectangular) {
    add({1, 0, 0}, tiling.pitch[0]);
    add({0, 1, 0}, tiling.pitch[1]);
  } else {
    for (int step = 0; step < 3; ++step) add(tiling.hexagonal_step(step), tiling.pitch[0]);
  }
  return faces;
}

class CuttingSearch {
 public:
  CuttingSearch(const Geometry& geometry, const Box& box,
                const std::function<bool(const Shape&)>& add)
      : geometry_(&geometry), box_(box), add_(&add) {}

  void visit_universe(int universe, const Frame& frame) {
    std::set<int> seen;
    visit_node(universe, frame, frame.local_box(box_), seen);
  }

  int axis_to_halve = -1;

 private:
  void visit_node(int index, const Frame& frame, const Box& local, std::set<int>& seen) {
    const Tables& tables = geometry_->tables;
    const TreeNode& node = tables.nodes[index];
    if (is_done_) return;
    if (node.axis >= 0) {
      if (local.low[node.axis] <= node.position) visit_node(node.low_child, frame, local, seen);
      if (local.high[node.axis] >= node.position)
        visit_node(node.low_child + 1, frame, local, seen);
      return;
    }
    for (int i = 0; i < node.zones.size && !is_done_; ++i) {
      const Zone& zone = tables.zones[tables.leaf_zones[node.zones.first + i]];
      const Box shared = zone.box.intersection(local);
      if (shared.width(0) < 0 || shared.width(1) < 0 || shared.width(2) < 0) continue;
      if (seen.insert(zone.cell).second) visit_cell(geometry_->cells[zone.cell], frame, local);
    }
  }

  void visit_cell(const Cell& cell, const Frame& frame, const Box& local) {
    const Region part = clipped(cell.region, geometry_->shapes, local);
    if (part.is_nothing()) return;
    part.for_each_half_space(
        [&](const Region& half) { add_surface(geometry_->shapes[half.surface], frame); });
    if (cell.universe >= 0) visit_universe(cell.universe, frame.followed_by(cell.motion));
    if (cell.lattice >= 0) visit_lattice(cell.lattice, frame.followed_by(cell.motion));
  }

  void visit_lattice(int index, const Frame& frame) {
    const Tracer& tracer = geometry_->tracer();
    const auto& [tiling, first_tile] = tracer.lattices[index];
    const Box local = frame.local_box(box_);
    Tiling::Indices middle;
    tiling.locate(Ray::from(local.centre(), {1, 0, 0}), 0, middle);
    const std::vector<Surface> faces = faces_of_tile(tiling);
    // Returns whether the box is all in that tile.
    const auto visit_tile = [&](const Tiling::Indices& tile) {
      const Frame inner = frame.followed_by({.translation = tiling.centre(tile)});
      const Box own = inner.local_box(box_);
      std::vector<Surface> cutting = faces;
      std::erase_if(cutting, [&](const Surface& face) { return face.side_of(own) < 0; });
      if (std::ranges::any_of(cutting, [&](const Surface& face) { return face.side_of(own) > 0; }))
        return false;
      for (const Surface& face : cutting) add_surface(face, inner);
      const int universe = tracer.tiles[first_tile + tiling.number(tile)].universe;
      if (universe >= 0) visit_universe(universe, inner);
      return cutting.empty();
    };
    if (visit_tile(middle) || is_done_) return;
    IndexBox neighbours{{}, {1, 1, 1}};
    for (int axis = 0; axis < 3; ++axis) {
      if (tiling.pitch[axis] == 0) continue;
      neighbours.begin[axis] = -1;
      neighbours.end[axis] = 2;
      Vector3 across{};
      across[axis] = 1;
      if (local.width(axis) > 0.7 * tiling.pitch[axis])
        return halve(frame.global_direction(across));
    }
    for (std::int64_t i = 0; i < neighbours.size(); ++i) {
      const Index3 step = neighbours.cell(i);
      if (step != Index3{}) visit_tile(sum(middle, {1.0 * step[0], 1.0 * step[1], 1.0 * step[2]}));
    }
  }

  void add_surface(const Surface& surface, const Frame& frame) {
    if (is_done_) return;
    const std::optional<Shape> shape = frame.shape_of(surface);
    if (shape) {
      is_done_ = !(*add_)(*shape);
    } else {
      add_tangent_plane(surface, frame);
    }
  }

  /// The plane is moved by the mean of the level's quadratic terms, so that it cuts off the same
  /// volume to third order.
  void add_tangent_plane(const Surface& surface, const Frame& frame) {
    const Vector3 middle = frame.local_box(box_).centre();
    const Vector3 gradient = surface.gradient(middle);
    double level = surface.level(middle);
    Vector3 changes{};
    for (int axis = 0; axis < 3; ++axis) {
      Vector3 half{};
      half[axis] = 0.5 * box_.width(axis);
      half = frame.to_local.turned(half);
      const Vector3 change = difference(surface.gradient(sum(middle, half)),
                                        surface.gradient(difference(middle, half)));
      changes[axis] = norm(change);
      level += dot(change, half) / 12;
    }
    if (!(std::ranges::max(changes) < max_turn * norm(gradient))) {
      axis_to_halve = static_cast<int>(std::ranges::max_element(changes) - changes.begin());
      is_done_ = true;
      return;
    }
    const Vector3 point = advance_point(middle, gradient, -level / dot(gradient, gradient));
    is_done_ =
        !(*add_)(Shape::half_space(frame.global_point(point), frame.global_direction(gradient)));
  }

  /// Ends the search, and asks for the box to be halved along the axis that most widens it along
  /// `direction`.
  void halve(const Vector3& direction) {
    axis_to_halve = std::ranges::max(
        {0, 1, 2}, {}, [&](int axis) { return std::abs(direction[axis]) * box_.width(axis); });
    is_done_ = true;
  }

  const Geometry* geometry_;
  Box box_;
  const std::function<bool(const Shape&)>* add_;
  bool is_done_ = false;
};

}  // namespace

int find_cutting_shapes(const Geometry& geometry, const Box& box,
                        const std::function<bool(const Shape&)>& add) {
  CuttingSearch search(geometry, box, add);
  search.visit_universe(geometry.root, {});
  return search.axis_to_halve;
}

}  // namespace quintet::csg
