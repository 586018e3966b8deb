#include "physics/coupling/line_tracer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/grid_axes.hpp"
#include "mesh/csg/interfaces.hpp"
#include "physics/common/read/shapes.hpp"

namespace quintet::coupling {
namespace {

Vector3 axis_vector(int axis) {
  Vector3 vector{};
  vector[axis] = 1;
  return vector;
}

/// The unit normal of a shape where a ray meets it at `distance`.
Vector3 normal_at(const Shape& shape, const Ray& ray, double distance) {
  for (int axis = 0; axis < 3; ++axis) {
    const RayInterval slab = ray.intersect_slab(shape.bounds, axis);
    if (slab.enter == distance || slab.exit == distance) return axis_vector(axis);
  }
  if (shape.kind == ShapeKind::half_space) return shape.normal;
  Vector3 radial = difference(ray.at(distance), shape.centre);
  if (shape.kind == ShapeKind::cylinder) radial[shape.axis] = 0;
  return scaled(radial, 1 / norm(radial));
}

/// Ends the piece where its ray next meets the shape, if that is sooner. Returns whether the ray
/// starts inside.
bool stop_at_shape(const Shape& shape, const Ray& ray, double tolerance, LineTracer::Piece& piece) {
  const RayInterval inside = ConvexBody::from_shape(shape).intersect(ray);
  const bool is_inside = inside.holds(tolerance);
  const double end = is_inside ? inside.exit : inside.entry_after(tolerance);
  if (end < piece.length) {
    piece.length = end;
    piece.normal = normal_at(shape, ray, end);
  }
  return is_inside;
}

}  // namespace

Box meshed_bounds(const Model& model) {
  return read::mesh_bounds(model.grid).intersection(model.geometry.domain.bounding_box());
}

double meshed_diagonal(const Model& model) {
  const Box box = meshed_bounds(model);
  Vector3 widths{};
  for (const int axis : active_axes(model.grid)) widths[axis] = box.width(axis);
  return norm(widths);
}

LineTracer::LineTracer(const Model& model, const Vector3& origin, const Vector3& direction)
    : model_(&model),
      bounds_(meshed_bounds(model)),
      tolerance_(1e-9 * meshed_diagonal(model)),
      ray_(Ray::from(origin, direction)) {}

std::optional<LineTracer::Piece> LineTracer::next() {
  if (!has_left_) cross_boundary();
  if (has_left_) return std::nullopt;
  Piece piece{.ray = ray_, .length = unbounded};
  if (!stop_at_shape(model_->geometry.domain, ray_, tolerance_, piece) ||
      !stop_at_shape(Shape::box(bounds_), ray_, tolerance_, piece) || !(piece.length < 1e100))
    return std::nullopt;
  if (model_->geometry.csg) {
    enter_cells(piece);
  } else {
    enter_part(model_->geometry.root(), ray_.origin, piece);
  }
  ray_.origin = ray_.at(piece.length);
  return piece;
}

void LineTracer::enter_part(const Part& part, const Vector3& origin, Piece& piece) const {
  const Geometry& geometry = model_->geometry;
  const Ray ray{origin, ray_.direction, ray_.inverse};
  piece.material = geometry.void_material;
  // A later region overrides an earlier one, so the search goes backwards.
  for (int i = part.first_region + part.region_count - 1; i >= part.first_region; --i) {
    const Region& region = geometry.regions[i];
    if (!stop_at_shape(region.shape, ray, tolerance_, piece)) continue;
    if (region.lattice < 0) {
      piece.material = region.material;
      return;
    }
    const Lattice& lattice = geometry.lattices[region.lattice];
    const std::array<int, 3> cell = lattice.cell_at(ray.at(tolerance_));
    stop_at_shape(Shape::box(lattice.cell_bounds(cell)), ray, tolerance_, piece);
    return enter_part(geometry.parts[geometry.entries[lattice.entry(cell)].part],
                      difference(origin, lattice.centre(cell)), piece);
  }
}

void LineTracer::enter_cells(Piece& piece) const {
  const csg::Tracer& tracer = model_->geometry.csg->tracer();
  const auto material_at = [&](double distance, double& end) {
    csg::Tracer::State state;
    Fill fill;
    end = tracer.distance_to_boundary(ray_, distance, state, fill);
    return fill.material;
  };
  double end = 0;
  piece.material = material_at(tolerance_, end);
  // A ray that starts in no cell takes a short piece of void, and is then located again.
  if (std::isnan(end)) end = 1e7 * tolerance_;
  double start = tolerance_;
  for (double next = 0;
       end < piece.length && material_at(end, next) == piece.material && next > end;)
    start = std::exchange(end, next);
  if (end >= piece.length) return;
  piece.length = end;
  piece.normal = csg::normal_at_end(*model_->geometry.csg, ray_, start, end);
}

void LineTracer::cross_boundary() {
  for (int axis = 0; axis < 3; ++axis) {
    if (ray_.intersect_slab(bounds_, axis).exit > tolerance_) continue;
    const bool is_high = ray_.inverse[axis] > 0;
    const BoundaryKind kind = model_->boundaries[axis][is_high ? 1 : 0].kind;
    const bool reflects = kind == BoundaryKind::reflect;
    has_left_ = has_left_ || !(reflects || kind == BoundaryKind::periodic);
    ray_.origin[axis] = is_high == reflects ? bounds_.high[axis] : bounds_.low[axis];
    if (reflects) ray_.direction[axis] = -ray_.direction[axis];
    ray_ = Ray::from(ray_.origin, ray_.direction);
  }
}

}  // namespace quintet::coupling
