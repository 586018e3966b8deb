#include "mesh/csg/checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/random.hpp"

namespace quintet::csg {
namespace {

/// An overlap that is thinner than this many cm along a line comes from rounded coefficients.
constexpr double min_overlap = 1e-4;
constexpr int max_segments_of_line = 300;

/// The innermost cell around a point of a ray, even if that is in a gap of its fill; or -1.
int innermost_cell(const Tracer& tracer, const Ray& ray, double distance) {
  Tracer::State state;
  Fill fill;
  int cell = -1;
  tracer.visit_levels(ray, distance, state, fill, [&](const Tracer::Level&, int zone) {
    cell = tracer.finder.zones[zone].cell;
  });
  return cell;
}

std::string gap_message(const Geometry& geometry, const Ray& ray, double distance, int left) {
  const std::string place = fmt::format(
      "at ({:.7g}){}", fmt::join(ray.at(distance), ", "),
      left < 0 ? "" : fmt::format(", just beyond the cell '{}'", geometry.cells[left].name));
  const int holder = innermost_cell(geometry.tracer(), ray, distance + Tracer::max_sliver);
  if (holder < 0) {
    return fmt::format("there is no cell {}; add one, or give the surface there a `boundary`",
                       place);
  }
  const Cell& cell = geometry.cells[holder];
  const bool has_lattice = cell.lattice >= 0;
  return fmt::format(
      "the {} '{}' leaves a gap in the cell '{}' {}; {}", has_lattice ? "lattice" : "universe",
      has_lattice ? geometry.lattices[cell.lattice].name : geometry.universes[cell.universe].name,
      cell.name, place,
      has_lattice ? "give it an `outer` universe, or let its universes fill their tiles"
                  : "add a cell there");
}

class LineChecker {
 public:
  explicit LineChecker(const Geometry& geometry) : geometry_(&geometry) {
    for (int i = 0; i < std::ssize(geometry.surfaces); ++i) {
      if (geometry.surfaces[i].boundary.kind == BoundaryCondition::Kind::vacuum)
        vacuum_sides_[i] = 0;
    }
  }

  /// Follows a line from a random point of `box`, and returns the number of its segments.
  int follow_line(Box box) {
    const Tracer& tracer = geometry_->tracer();
    Vector3 origin;
    Vector3 direction;
    for (int axis = 0; axis < 3; ++axis) {
      // Along an axis without an end, the distances tried range from 1 cm to 100 m.
      const double reach = std::pow(1e4, random_());
      if (box.low[axis] == -unbounded) box.low[axis] = std::min(box.high[axis], 0.0) - reach;
      if (box.high[axis] == unbounded) box.high[axis] = std::max(box.low[axis], 0.0) + reach;
      origin[axis] = box.low[axis] + random_() * box.width(axis);
      direction[axis] = random_() - 0.5;
    }
    const Ray ray = Ray::from(origin, scaled(direction, 1 / norm(direction)));
    // A void may lie beyond the boundary, where nothing need be right.
    if (tracer.fill_at(origin).material == geometry_->void_material) return 0;
    check_vacuum_sides(origin);
    Tracer::State state;
    int left = -1;
    double distance = 0;
    for (int count = 1;; ++count) {
      Fill fill;
      const double end = tracer.distance_to_boundary(ray, distance, state, fill);
      if (std::isnan(end)) {
        throw InputError(geometry_->cells[std::max(left, 0)].where,
                         gap_message(*geometry_, ray, distance, left));
      }
      if (end - distance > 2 * min_overlap) {
        check_point(ray, distance + min_overlap);
        if (end < unbounded) check_point(ray, end - min_overlap);
      }
      int side = 0;
      if (end == unbounded || count == max_segments_of_line ||
          (end >= state.boundary && tracer.boundary_surface(ray, state, side) >= 0))
        return count;
      if (fill.region >= 0) left = geometry_->material_cells[fill.region];
      distance = end;
    }
  }

  CellCheck result;

 private:
  /// Takes a point in matter. A convex domain is on one side of each plane, and inside each other
  /// surface.
  void check_vacuum_sides(const Vector3& point) {
    for (auto& [surface, side] : vacuum_sides_) {
      const Surface& shape = geometry_->shapes[surface];
      const int own = shape.level(point) > 0 ? 1 : -1;
      if (side == 0) side = shape.kind == Surface::Kind::plane ? own : -1;
      if (side != own || shape.kind == Surface::Kind::torus) result.concave_vacuum = surface;
    }
  }

  void check_point(const Ray& ray, double distance) {
    const ZoneFinder& finder = geometry_->tracer().finder;
    Tracer::State state;
    Fill fill;
    geometry_->tracer().visit_levels(
        ray, distance, state, fill, [&](const Tracer::Level& level, int own) {
          for (const int other : finder.candidates(level.universe, level.ray, distance)) {
            if (finder.zones[other].cell == finder.zones[own].cell) continue;
            const ZoneFinder::Found found = finder.test_again(other, level.ray, distance);
            if (found.zone < 0 || found.end - distance < 0.5 * min_overlap) continue;
            report_overlap(finder.zones[own].cell, finder.zones[other].cell, ray.at(distance));
          }
        });
  }

  void report_overlap(int own, int other, const Vector3& point) {
    const Cell& first = geometry_->cells[std::min(own, other)];
    const Cell& second = geometry_->cells[std::max(own, other)];
    const bool is_harmless = first.materials.size() == 1 && first.materials == second.materials;
    if (is_harmless && !result.warnings.empty()) return;
    const std::string message = fmt::format("the cells '{}' and '{}' overlap at ({:.7g})",
                                            first.name, second.name, fmt::join(point, ", "));
    if (!is_harmless) throw InputError(second.where, message + "; exclude one from the other");
    result.warnings.push_back(
        fmt::format("{}: {}; they hold the same material, so only tallies by cell "
                    "are affected",
                    second.where.text(), message));
  }

  const Geometry* geometry_;
  Random random_{1};
  std::map<int, int> vacuum_sides_;  ///< by surface, the side that the matter is on; 0 until known
};

}  // namespace

CellCheck check_cells(const Geometry& geometry) {
  const std::vector<int>& cells = geometry.material_cells;
  const std::int64_t wanted = 20'000 + 20 * std::ssize(cells);
  LineChecker checker(geometry);
  // Each cell's box in turn gives the start, so that small cells are tried too. The stride is a
  // prime, which spreads the first lines over a long list.
  for (std::int64_t line = 0, work = 0; work < wanted; ++line) {
    const Box& box = geometry.cell_bounds[cells[line * 1'000'003 % std::ssize(cells)]];
    work += 1 + (has_volume(box) ? checker.follow_line(box) : 0);
  }
  return checker.result;
}

std::string describe_gap(const Geometry& geometry, const Ray& ray) {
  Tracer::State state;
  Fill fill;
  if (geometry.tracer().visit_levels(ray, Tracer::max_sliver, state, fill,
                                     [](const Tracer::Level&, int) {}) > 0)
    return {};
  const Ray earlier = Ray::from(ray.at(-Tracer::max_sliver), ray.direction);
  return gap_message(geometry, ray, 0, innermost_cell(geometry.tracer(), earlier, 0));
}

}  // namespace quintet::csg
