// The schemas and the readers of the shapes and points that regions, sources and tallies share.
// Along an axis that the mesh omits, the model is infinite and uniform.

#include "physics/common/read/shapes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "mesh/csg/geometry.hpp"
#include "mesh/geometry/overlay.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

/// Reads a point that is written with three coordinates, or with one for each `wanted` axis.
Vector3 coordinates(const Value& list, const std::array<bool, 3>& wanted,
                    const StructuredGrid& grid = {}) {
  const std::vector<double> values = list.numbers();
  if (values.size() == 3) return {values[0], values[1], values[2]};
  Vector3 result{};
  std::vector<const char*> names;
  for (int axis = 0; axis < 3; ++axis) {
    if (!wanted[axis]) continue;
    if (names.size() < values.size()) result[axis] = values[names.size()];
    names.push_back(grid.axis_name(axis));
  }
  if (names.size() != values.size()) {
    list.fail(fmt::format("has {} coordinate(s); write [{}]", values.size(),
                          names.empty() ? "x, y, z" : fmt::format("{}", fmt::join(names, ", "))));
  }
  return result;
}

Vector3 coordinates(const Value& list, const Model& model) {
  const Vector3 point = coordinates(
      list, model.has_mesh ? model.grid.active : std::array{true, true, true}, model.grid);
  if (model.grid.is_cylindrical && point[1] != 0)
    list.fail("the mesh is cylindrical; write [r, z]");
  return point;
}

Shape read_box(const Value& box, const Model& model) {
  check_coordinates(box, model);
  Box bounds;
  for (int axis = 0; axis < 3; ++axis) {
    if (!box.has(model.grid.axis_name(axis))) continue;
    const std::vector<double> ends = rising(box[model.grid.axis_name(axis)]);
    bounds.low[axis] = ends[0];
    bounds.high[axis] = ends[1];
  }
  return Shape::box(bounds);
}

Shape read_cylinder(const Value& cylinder) {
  const int axis = cylinder["axis"].text()[0] - 'x';
  const Vector3 centre = coordinates(cylinder["center"], {axis != 0, axis != 1, axis != 2});
  const Value* range = cylinder.find("range");
  const std::vector<double> ends =
      range != nullptr ? rising(*range) : std::vector{-unbounded, unbounded};
  return Shape::cylinder(axis, centre, cylinder["radius"].number(), ends[0], ends[1]);
}

Shape read_half_space(const Value& half_space, const Model& model) {
  const Vector3 normal = coordinates(half_space["normal"], model);
  if (normal == Vector3{})
    half_space["normal"].fail("is zero; give the direction out of the shape");
  return Shape::half_space(coordinates(half_space["point"], model), normal);
}

Shape read_shape(const Value& entry, const Model& model) {
  if (entry.key() == "box") return read_box(entry, model);
  if (entry.key() == "cylinder") return read_cylinder(entry);
  if (entry.key() == "half_space") return read_half_space(entry, model);
  return Shape::sphere(coordinates(entry["center"], /*wanted=*/{true, true, true}),
                       entry["radius"].number());
}

/// Reads a body of revolution on a cylindrical mesh as its section in the r-z plane. The section is
/// stored as a Cartesian shape with x for r, uniform along y.
Shape read_rz_section(const Value& entry, const Model& model) {
  if (entry.key() == "sphere") {
    return Shape::cylinder(/*axis=*/1, coordinates(entry["center"], model),
                           entry["radius"].number());
  }
  const Shape body = read_shape(entry, model);
  if (body.kind != ShapeKind::cylinder) return body;
  if (body.axis != 2 || body.centre[0] != 0 || body.centre[1] != 0)
    entry.fail("on a cylindrical mesh it must lie about the z axis; remove `axis` and `center`");
  Box section = body.bounds;
  section.high[0] = body.radius;
  return Shape::box(section);
}

}  // namespace

schema::Schema point_schema() {
  return schema::one_or_list(schema::number(dimensions::length)).size(1, 3);
}

schema::Schema box_schema() {
  using schema::optional;
  const schema::Schema ends = schema::list(schema::number(dimensions::length)).size(2);
  const std::string extent = "The box's extent [low, high] along this axis; unbounded if left out.";
  return schema::map(
      {optional("x", ends, extent), optional("y", ends, extent), optional("z", ends, extent),
       optional("r", ends,
                "The radial extent [low, high] on a cylindrical mesh. It replaces x and y.")});
}

std::vector<schema::Key> with_shape_keys(std::vector<schema::Key> keys) {
  using schema::Key, schema::Schema, schema::choice, schema::defaulted, schema::list, schema::map;
  using schema::number, schema::one_or_list, schema::optional, schema::required;
  const Schema ends = list(number(dimensions::length)).size(2);
  const Key radius = required("radius", number(dimensions::length).above(0), "The radius.");
  const Schema sphere = map(
      {radius, defaulted("center", point_schema(), "[0, 0, 0]", "The position of the centre.")});
  const Schema cylinder = map(
      {radius,
       defaulted("axis", choice({"x", "y", "z"}), "z",
                 "The coordinate axis that the cylinder is parallel to."),
       defaulted(
           "center", point_schema(), "[0, 0]",
           "A point on the cylinder's axis: its two coordinates across the axis, or all three."),
       optional("range", ends,
                "The cylinder's extent [low, high] along its axis; unbounded if left out.")});
  const Schema half_space =
      map({required("point", point_schema(), "Any point on the bounding plane."),
           required("normal", one_or_list(number()).size(1, 3),
                    "The normal of the plane, pointing out of the shape.")});
  keys.insert(keys.end(),
              {optional("box", box_schema(), "A box with its faces normal to the axes."),
               optional("sphere", sphere, "A sphere."),
               optional("cylinder", cylinder, "A circular cylinder."),
               optional("half_space", half_space, "All the space on one side of a plane.")});
  return keys;
}

const Value* find_shape(const Value& map) {
  return at_most_one(map, {"box", "sphere", "cylinder", "half_space"});
}

Shape shape(const Value& map, const Model& model) {
  const Value* entry = find_shape(map);
  if (entry == nullptr) return {};
  const Shape result =
      model.grid.is_cylindrical ? read_rz_section(*entry, model) : read_shape(*entry, model);
  for (int axis = 0; axis < 3; ++axis) {
    if (!is_omitted(model, axis) || !result.varies_along(axis)) continue;
    entry->fail(
        fmt::format("varies along {0}, but the mesh has no {0} axis, so the model is "
                    "uniform along it; change the shape or add {0} to `mesh`",
                    axis_names[axis]));
  }
  return result;
}

bool may_reach_domain(const Shape& shape, const Model& model) {
  return may_overlap(shape, model.geometry.domain);
}

Vector3 point_in_domain(const Value& list, const Model& model) {
  Vector3 point = coordinates(list, model);
  const Box mesh = mesh_bounds(model.grid);
  for (int axis = 0; axis < 3; ++axis) {
    // Round-off may put a point that is meant to be on a face just beyond it.
    const double nearest = std::clamp(point[axis], mesh.low[axis], mesh.high[axis]);
    if (std::abs(nearest - point[axis]) < 1e-12 * mesh.width(axis)) point[axis] = nearest;
    if (is_omitted(model, axis)) point[axis] = 0;
  }
  bool is_inside = mesh.contains(point) && model.geometry.domain.contains(point);
  if (const auto& cells = model.geometry.csg) {
    // A point on an edge of the boundary moves just inside.
    const csg::Tracer& tracer = cells->tracer();
    if (tracer.fill_at(point).region == Fill::outside) point = sum(point, tracer.way_in(point));
    is_inside = tracer.fill_at(point).region != Fill::outside;
  }
  if (!is_inside) {
    list.fail(
        fmt::format("({}) is outside the domain; move it inside", fmt::join(list.numbers(), ", ")));
  }
  return point;
}

Box mesh_bounds(const StructuredGrid& grid) {
  Box bounds;
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid.active[axis]) continue;
    bounds.low[axis] = grid.edges[axis].front();
    bounds.high[axis] = grid.edges[axis].back();
  }
  return bounds;
}

}  // namespace quintet::read
