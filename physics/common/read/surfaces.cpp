// The schema and the reader of the deck's `surfaces`, which bound its `cells`.

#include <fmt/format.h>

#include <algorithm>

#include "physics/common/read/cells.hpp"
#include "physics/common/read/sections.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

Vector3 three_numbers(const Value& list) {
  return {list.at(0).number(), list.at(1).number(), list.at(2).number()};
}

Vector3 direction_of(const Value& direction) {
  Vector3 along{};
  if (direction.is_text()) {
    along[direction.text()[0] - 'x'] = 1;
  } else {
    along = three_numbers(direction);
  }
  if (!(norm(along) > 0)) direction.fail("is zero; give a direction");
  return along;
}

csg::Surface read_plane(const Value& plane) {
  const Vector3 normal = direction_of(plane["normal"]);
  const Value* place = at_most_one(plane, {"offset", "point"});
  if (place == nullptr) plane.fail("has no position; give `point` or `offset`");
  return csg::Surface::plane(
      normal, place->is_list() ? dot(normal, three_numbers(*place)) : place->number());
}

csg::Surface read_cylindrical_surface(const Value& cylinder) {
  const Value& axis = cylinder["axis"];
  std::vector<double> centre = cylinder["center"].numbers();
  if (centre.size() == 2) {
    if (!axis.is_text()) cylinder["center"].fail("needs three coordinates with an oblique `axis`");
    centre.insert(centre.begin() + (axis.text()[0] - 'x'), 0);
  }
  return csg::Surface::cylinder({centre[0], centre[1], centre[2]}, direction_of(axis),
                                cylinder["radius"].number());
}

csg::Surface read_quadric(const Value& list) {
  std::array<double, 10> coefficients{};
  std::ranges::copy(list.numbers(), coefficients.begin());
  if (std::count(coefficients.begin(), coefficients.end() - 1, 0.0) == 9)
    list.fail("does not depend on x, y or z; give a coefficient besides the last");
  return csg::Surface::quadric(coefficients);
}

csg::Surface read_equation(const Value& entry) {
  const Value* form = at_most_one(
      entry, {"x", "y", "z", "plane", "sphere", "cylinder", "cone", "quadric", "torus"});
  if (form == nullptr) entry.fail("has no shape; give one, such as `x` or `sphere`");
  const Value& shape = *form;
  const std::string& kind = shape.key();
  if (shape.is_number()) {
    Vector3 normal{};
    normal[kind[0] - 'x'] = 1;
    return csg::Surface::plane(normal, shape.number());
  }
  if (kind == "plane") return read_plane(shape);
  if (kind == "cylinder") return read_cylindrical_surface(shape);
  if (kind == "quadric") return read_quadric(shape);
  if (kind == "cone") {
    return csg::Surface::cone(three_numbers(shape["apex"]), direction_of(shape["axis"]),
                              shape["slope"].number());
  }
  const Vector3 centre = three_numbers(shape["center"]);
  const double radius = shape["radius"].number();
  if (kind == "sphere") return csg::Surface::sphere(centre, radius);
  const std::vector<double> section = shape["semi_axes"].numbers();
  return csg::Surface::torus(centre, shape["axis"].text()[0] - 'x',
                             {radius, section.front(), section.back()});
}

csg::BoundaryCondition read_condition(const Value& entry, const Names& names) {
  using Kind = csg::BoundaryCondition::Kind;
  csg::BoundaryCondition condition;
  if (const Value* kind = entry.find("boundary"))
    condition.kind = kind->choice<Kind>({"none", "vacuum", "reflect", "white", "periodic"});
  if (const Value* albedo = entry.find("albedo")) {
    if (condition.kind <= Kind::vacuum)
      albedo->fail("needs a `boundary` that returns particles; add one, or remove this");
    condition.albedo = albedo->number();
  }
  if (const Value* partner = entry.find("partner")) {
    if (condition.kind != Kind::periodic) partner->fail("belongs to `boundary: periodic`");
    condition.partner = names.at(*partner);
  }
  return condition;
}

}  // namespace

schema::Key surfaces_key() {
  using schema::Key, schema::Schema, schema::choice, schema::defaulted, schema::list, schema::map;
  using schema::number, schema::optional, schema::required;
  const Schema length = number(dimensions::length);
  const Schema point = list(length).size(3);
  const Schema axis_name = choice({"x", "y", "z"});
  const Key radius = required("radius", length.above(0), "The radius.");
  const Key centre = defaulted("center", point, "[0, 0, 0]", "The position of the centre.");
  const Key axis = defaulted("axis", schema::either({axis_name, list(number()).size(3)}), "z",
                             "The direction of the axis: x, y, z or a vector.");
  const std::string position = "A plane at this coordinate. Its positive side is the higher.";
  const Schema surface = map(
      {optional("x", length, position), optional("y", length, position),
       optional("z", length, position),
       optional("plane",
                map({required("normal", list(number()).size(3), "Points to the positive side."),
                     optional("point", point, "Any point on the plane."),
                     optional("offset", length, "The dot product of `normal` and such a point.")}),
                "A plane at any angle."),
       optional("sphere", map({radius, centre}), "A sphere. Its negative side is the inside."),
       optional("cylinder",
                map({radius, axis,
                     defaulted("center", list(length).size(2, 3), "[0, 0, 0]",
                               "A point on the axis: its two coordinates across x, y or z, or all "
                               "three.")}),
                "An infinite cylinder. Its negative side is the inside."),
       optional("cone",
                map({required("slope", number().above(0), "The tangent of the half-angle."), axis,
                     defaulted("apex", point, "[0, 0, 0]", "The position of the apex.")}),
                "Both sheets of a cone. Its negative side is the inside."),
       optional("quadric", list(number()).size(10),
                "The coefficients of x^2, y^2, z^2, xy, yz, xz, x, y, z and 1, with lengths in cm. "
                "The sign of their sum gives the side."),
       optional("torus",
                map({required("radius", length.at_least(0), "The major radius."),
                     required("semi_axes", schema::one_or_list(length.above(0)).size(1, 2),
                              "The minor radius, or those along and across the axis."),
                     defaulted("axis", axis_name, "z", "The direction of the axis."), centre}),
                "A torus. Its negative side is the inside."),
       optional("boundary", choice({"vacuum", "reflect", "white", "periodic"}),
                "The boundary condition for a particle that leaves a cell through the surface. "
                "`white` returns it by the cosine law."),
       optional("albedo", number().above(0),
                "The factor on the weight of a particle that the boundary returns; by default 1."),
       optional("partner", schema::text(),
                "The periodic plane at which particles come back. It may be left out where there "
                "is only one parallel plane, or only one other.")});
  return optional("surfaces", schema::named(surface), "The surfaces that bound `cells`, by name.");
}

Names surfaces(const Value& section, csg::Geometry& geometry) {
  Names names("surface");
  for (const Value& entry : section.items()) {
    const std::string& name = entry.key();
    if (name.find_first_of(" \t()|~") != std::string::npos || name.find_first_of("+-") == 0) {
      entry.fail("a region could not name it; begin with no sign, and use no space or ( ) | ~");
    }
    names.add(name);
  }
  for (const Value& entry : section.items()) {
    geometry.shapes.push_back(read_equation(entry));
    geometry.surfaces.push_back({entry.key(), entry.where(), read_condition(entry, names)});
  }
  return names;
}

}  // namespace quintet::read
