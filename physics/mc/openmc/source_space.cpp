#include "physics/mc/openmc/source_space.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "physics/mc/openmc/distributions.hpp"

namespace quintet::mc::openmc {
namespace {

using CellIndex = std::array<std::size_t, 3>;

std::array<const char*, 3> coordinate_names(bool is_cylindrical, bool is_spherical) {
  if (is_cylindrical) return {"r", "phi", "z"};
  if (is_spherical) return {"r", "cos_theta", "phi"};
  return {"x", "y", "z"};
}

/// OpenMC's first coordinate is its fastest.
CellIndex cell_numbered(const Mesh& mesh, std::size_t number) {
  const std::size_t row = number / mesh.cells_along(0);
  return {number % mesh.cells_along(0), row % mesh.cells_along(1), row / mesh.cells_along(1)};
}

/// The keys `mesh` and `center` for all the cells, or for the one that is given.
std::string mesh_keys(const Mesh& mesh, const CellIndex* only = nullptr) {
  const bool is_spherical = mesh.kind == Mesh::Kind::spherical;
  const auto names = coordinate_names(mesh.kind == Mesh::Kind::cylindrical, is_spherical);
  std::vector<std::string> axes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::span<const double> part = mesh.edges.at(axis);
    if (part.empty()) continue;
    if (only != nullptr) part = part.subspan(only->at(axis), 2);
    std::vector<double> edges(part.begin(), part.end());
    if (is_spherical && axis == 1) {
      for (double& edge : edges) edge = std::cos(edge);
      std::ranges::reverse(edges);
    }
    axes.push_back(fmt::format("{}: {}", names.at(axis), list_of(edges)));
  }
  return fmt::format(
      "mesh: {{{}}}{}", fmt::join(axes, ", "),
      mesh.origin == std::array<double, 3>{} ? "" : ", center: " + list_of(mesh.origin));
}

/// It is right up to a factor that all cells share.
double relative_cell_volume(const Mesh& mesh, const CellIndex& cell) {
  const bool is_spherical = mesh.kind == Mesh::Kind::spherical;
  double volume = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto measure = [&](std::size_t index) {
      const double edge = mesh.edges.at(axis)[index];
      if (axis == 0 && is_spherical) return edge * edge * edge;
      if (axis == 1 && is_spherical) return -std::cos(edge);
      return axis == 0 && mesh.kind == Mesh::Kind::cylindrical ? edge * edge : edge;
    };
    if (!mesh.edges.at(axis).empty()) volume *= measure(cell.at(axis) + 1) - measure(cell.at(axis));
  }
  return volume;
}

std::string mesh_position(const Element& space, const Translation& model) {
  const Mesh mesh = model.mesh(space["mesh_id"]);
  if (source_cell_count(mesh) > 1e6) space.unsupported("a source on more than 1e6 cells");
  const auto count = static_cast<std::size_t>(source_cell_count(mesh));
  const std::vector<double> strengths =
      space.has("strengths") ? space["strengths"].numbers(count) : std::vector<double>(count, 1);
  const bool is_by_volume = space.has("volume_normalized") && space["volume_normalized"].boolean();
  std::vector<double> weights(count);
  for (std::size_t number = 0; number < count; ++number) {
    CellIndex cell = cell_numbered(mesh, number);
    const double weight = strengths[number] * (is_by_volume ? relative_cell_volume(mesh, cell) : 1);
    // The cosine falls as the polar angle rises.
    if (mesh.kind == Mesh::Kind::spherical) cell[1] = mesh.cells_along(1) - 1 - cell[1];
    weights[(cell[0] * mesh.cells_along(1) + cell[1]) * mesh.cells_along(2) + cell[2]] = weight;
  }
  return fmt::format("{{{}, weights: {}}}", mesh_keys(mesh), list_of(weights));
}

std::string cloud_position(const Element& space) {
  const std::vector<double> numbers = space["coords"].numbers();
  if (numbers.empty() || numbers.size() % 3 != 0)
    space["coords"].fail("give three numbers for each point");
  std::vector<std::string> points;
  for (std::size_t i = 0; i < numbers.size(); i += 3)
    points.push_back(list_of(std::span(numbers).subspan(i, 3)));
  const Element* strengths = space.find("strengths");
  return fmt::format(
      "{{points: [{}]{}}}", fmt::join(points, ", "),
      strengths != nullptr ? ", weights: " + list_of(strengths->numbers(points.size())) : "");
}

std::string box_position(const std::vector<double>& corners) {
  std::array<std::string, 3> ranges;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::minmax(corners[axis], corners[corners.size() - 3 + axis]);
    ranges.at(axis) = low == high ? fmt::format("{}", low) : list_of(std::array{low, high});
  }
  return fmt::format("{{x: {}, y: {}, z: {}}}", ranges[0], ranges[1], ranges[2]);
}

}  // namespace

std::string position_yaml(const Element& space, const Translation& model) {
  const std::string type = space["type"].word();
  if (type == "point") return box_position(space["parameters"].numbers(3));
  if (type == "box" || type == "fission") return box_position(space["parameters"].numbers(6));
  if (type == "mesh") return mesh_position(space, model);
  if (type == "cloud") return cloud_position(space);
  if (type != "cartesian" && type != "cylindrical" && type != "spherical")
    space["type"].unsupported(fmt::format("the spatial distribution '{}'", type));
  std::vector<std::string> keys;
  for (const std::string name : coordinate_names(type == "cylindrical", type == "spherical")) {
    const Element* given = space.find(name);
    const Variate variate = name == "r" ? Variate::radius : Variate::other;
    keys.push_back(name + ": " + (given != nullptr ? distribution_yaml(*given, variate) : "0"));
  }
  if (type != "cartesian" && space.has("origin"))
    keys.push_back("center: " + list_of(space["origin"].numbers(3)));
  return fmt::format("{{{}}}", fmt::join(keys, ", "));
}

double source_cell_count(const Mesh& mesh) {
  double count = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) count *= static_cast<double>(mesh.cells_along(axis));
  return count;
}

std::string cell_position_yaml(const Mesh& mesh, std::size_t number) {
  const CellIndex cell = cell_numbered(mesh, number);
  return fmt::format("{{{}}}", mesh_keys(mesh, &cell));
}

}  // namespace quintet::mc::openmc
