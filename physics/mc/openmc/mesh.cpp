#include "physics/mc/openmc/mesh.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "physics/mc/openmc/nodes.hpp"

namespace quintet::mc::openmc {
namespace {

std::array<const char*, 3> axis_names_of(Mesh::Kind kind) {
  if (kind == Mesh::Kind::cylindrical) return {"r", "phi", "z"};
  if (kind == Mesh::Kind::spherical) return {"r", "theta", "phi"};
  return {"x", "y", "z"};
}

void read_regular_edges(const Element& element, Mesh& mesh) {
  const Element& dimension = element["dimension"];
  const std::vector<std::int64_t> cells = dimension.integers();
  if (cells.empty() || cells.size() > 3 || std::ranges::min(cells) < 1 ||
      std::ranges::max(cells) > 10'000'000)
    dimension.fail("give one to three counts, each from 1 to 1e7");
  if (element.has("width") == element.has("upper_right"))
    element.fail("give either 'upper_right' or 'width'");
  const bool has_width = element.has("width");
  const std::vector<double> low = element["lower_left"].numbers(cells.size());
  const std::vector<double> other =
      element[has_width ? "width" : "upper_right"].numbers(cells.size());
  for (std::size_t axis = 0; axis < cells.size(); ++axis) {
    const auto count = static_cast<double>(cells[axis]);
    const double high = has_width ? low[axis] + count * other[axis] : other[axis];
    mesh.edges.at(axis) = regular_edges(low[axis], high, cells[axis]);
  }
}

}  // namespace

std::vector<double> regular_edges(double low, double high, std::int64_t cells) {
  std::vector<double> edges;
  for (std::int64_t i = 0; i <= cells; ++i)
    edges.push_back(std::lerp(low, high, static_cast<double>(i) / static_cast<double>(cells)));
  return edges;
}

std::size_t Mesh::cells_along(std::size_t axis) const {
  return std::max<std::size_t>(edges.at(axis).size(), 2) - 1;
}

std::string Mesh::axes() const {
  std::vector<std::string> entries;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::vector<double>& own = edges.at(axis);
    if (own.empty()) continue;
    entries.push_back(fmt::format(
        "{}: {{edges: {}}}", axis_names_of(kind).at(axis),
        kind == Kind::regular
            ? fmt::format("[{}, {}], cells: {}", own.front(), own.back(), own.size() - 1)
            : list_of(own)));
  }
  return fmt::format("{}", fmt::join(entries, ", "));
}

Mesh read_mesh(const Element& mesh) {
  constexpr std::array kinds{"regular", "rectilinear", "cylindrical", "spherical"};
  const std::string type = mesh.has("type") ? mesh["type"].word() : "regular";
  const auto* const found = std::ranges::find(kinds, type);
  if (found == kinds.end()) mesh["type"].unsupported(fmt::format("meshes of type '{}'", type));
  Mesh result{&mesh, static_cast<Mesh::Kind>(found - kinds.begin())};
  mesh.ignore({"name"});
  if (result.kind == Mesh::Kind::regular) {
    read_regular_edges(mesh, result);
    return result;
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Element& grid = mesh[fmt::format("{}_grid", axis_names_of(result.kind).at(axis))];
    result.edges.at(axis) = grid.numbers();
    if (result.edges.at(axis).size() < 2) grid.fail("give at least two edges");
  }
  if (result.kind != Mesh::Kind::rectilinear && mesh.has("origin"))
    std::ranges::copy(mesh["origin"].numbers(3), result.origin.begin());
  return result;
}

}  // namespace quintet::mc::openmc
