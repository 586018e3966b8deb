// The `mesh` of a Monte Carlo tally, which may be rectilinear, cylindrical or spherical.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <utility>

#include "physics/common/read/sections.hpp"
#include "physics/common/read/tally_filters.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

/// The names of a mesh's axes, and the coordinate along each.
struct CoordinateSystem {
  std::array<std::string, 3> names;
  std::array<MeshCoordinate, 3> coordinates;
};

CoordinateSystem coordinate_system(const std::string& word) {
  using enum MeshCoordinate;
  if (word == "cylindrical") return {{"r", "phi", "z"}, {rho, phi, z}};
  if (word == "spherical") return {{"r", "theta", "phi"}, {radius, theta, phi}};
  return {{"x", "y", "z"}, {x, y, z}};
}

TallyFilter mesh_axis_filter(const Value& axis, MeshCoordinate coordinate) {
  TallyFilter filter{.kind = FilterKind::mesh,
                     .axis = {axis.key(), {}, axis_edges(axis), "cm"},
                     .coordinate = coordinate};
  std::vector<double>& edges = filter.axis.edges;
  if (axis.key() == "r" && edges.front() < 0)
    axis["edges"].fail("a radius is not negative; start at 0 or above");
  if (coordinate >= MeshCoordinate::theta) {
    const double most = (coordinate == MeshCoordinate::phi ? 2 : 1) * std::numbers::pi;
    edges = angles_within(axis["edges"], std::move(edges), 0, most);
    filter.axis.unit = "rad";
  }
  return filter;
}

/// The box around a curved mesh, as a grid of one cell.
StructuredGrid box_around_mesh(const Value& mesh, const Model& model, const Vector3& centre,
                               bool is_sphere) {
  StructuredGrid box;
  const double radius = mesh["r"]["edges"].numbers().back();
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> edges{-radius, radius};
    if (axis == 2 && !is_sphere) {
      if (!mesh.has("z")) continue;
      edges = mesh["z"]["edges"].numbers();
    }
    if (is_omitted(model, axis)) {
      mesh.fail(fmt::format("varies along {}, an axis that the model's mesh lacks; add it there",
                            axis_names[axis]));
    }
    box.active[axis] = true;
    box.edges[axis] = {centre[axis] + edges.front(), centre[axis] + edges.back()};
  }
  return box;
}

}  // namespace

std::vector<double> angles_within(const Value& value, std::vector<double> edges, double least,
                                  double most) {
  // An end that is written with six digits, such as 3.14159, means the end itself.
  constexpr double rounding = 1e-5;
  if (std::abs(edges.front() - least) < rounding) edges.front() = least;
  if (std::abs(edges.back() - most) < rounding) edges.back() = most;
  if (edges.front() < least || edges.back() > most ||
      std::ranges::adjacent_find(edges, std::greater_equal()) != edges.end()) {
    value.fail(fmt::format(
        "must lie from {:g} to {:g}; a bare angle is in radians, so write 90 deg", least, most));
  }
  return edges;
}

schema::Key tally_mesh_key() {
  using schema::optional;
  const std::vector<schema::Key> curved{
      optional("r", axis_schema(dimensions::length),
               "The cells along the radius of a cylindrical or spherical mesh."),
      optional("theta", axis_schema(dimensions::none),
               "The cells of a spherical mesh in the angle from the z axis, from 0 to pi."),
      optional("phi", axis_schema(dimensions::none),
               "The cells in the angle about the z axis, from 0 along x to 2 pi."),
      optional("coordinates", schema::choice({"cartesian", "cylindrical", "spherical"}),
               "The coordinate system; by default cartesian. A cylindrical mesh has r, phi and z, "
               "and a spherical one r, theta and phi. Only r must be given."),
      optional(
          "center", schema::list(schema::number(dimensions::length)).size(3),
          "The origin of a cylindrical or spherical mesh's coordinates; by default the model's.")};
  return optional("mesh", schema::map(schema::joined({axis_keys(), curved})),
                  "Makes a bin for each cell of this mesh, which need not match the model's mesh.");
}

void mesh_filters(const Value& mesh, const Model& model, Tally& tally, TallyFilters& filters) {
  const std::string word = mesh.has("coordinates") ? mesh["coordinates"].text() : "cartesian";
  const CoordinateSystem system = coordinate_system(word);
  const bool is_curved = word != "cartesian";
  for (const Value& key : mesh.items()) {
    if (key.key() == "coordinates" || (is_curved && key.key() == "center") ||
        std::ranges::count(system.names, key.key()) > 0)
      continue;
    key.fail(fmt::format("is not for a {} mesh, which has {}; remove it, or set `coordinates`",
                         word, fmt::join(system.names, ", ")));
  }
  if (is_curved && !mesh.has("r")) mesh.fail(fmt::format("a {} mesh has an axis r; add it", word));
  for (int axis = 0; axis < 3; ++axis) {
    if (mesh.has("center")) filters.mesh_centre[axis] = mesh["center"].at(axis).number();
    if (const Value* cells = mesh.find(system.names[axis]))
      filters.list.push_back(mesh_axis_filter(*cells, system.coordinates[axis]));
  }
  if (is_curved) {
    tally.mesh = box_around_mesh(mesh, model, filters.mesh_centre, word == "spherical");
  } else {
    tally_mesh(mesh, model, tally);
  }
}

}  // namespace quintet::read
