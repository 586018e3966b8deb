// The schema and the reader of the deck's `mesh`, as a rectilinear grid. A mesh tally has the same
// axes. The section's other keys are in elements.cpp and blocks.cpp.

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "physics/common/read/sections.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

constexpr double max_cells_per_axis = 1e7;
constexpr double max_cells = 1e12;

/// Returns the number of cells in each interval between the `edges` of an axis.
std::vector<double> cell_counts(const Value& axis) {
  const std::size_t intervals = axis["edges"].size() - 1;
  const Value* cells = axis.find("cells");
  if (cells == nullptr) return std::vector<double>(intervals, 1);
  if (cells->size() != intervals) {
    cells->fail(fmt::format("has {} count(s) for the {} interval(s) of `edges`; give one for each",
                            cells->size(), intervals));
  }
  return cells->numbers();
}

double checked_cell_count(const Value& axis) {
  const double cells = total_of(cell_counts(axis));
  if (cells > max_cells_per_axis) {
    axis.fail(fmt::format("{:g} cells are more than the limit of {:g} along an axis", cells,
                          max_cells_per_axis));
  }
  return cells;
}

void check_size(const Value& mesh) {
  double total = 1;
  for (const char* name : {"x", "y", "z", "r"}) {
    if (const Value* axis = mesh.find(name)) total *= checked_cell_count(*axis);
  }
  if (total > max_cells) {
    mesh.fail(fmt::format("{:g} cells are more than the limit of {:g}", total, max_cells));
  }
}

/// Returns the fraction of an interval that the first `count` of its `cells` cover, if their widths
/// form a geometric series: (ratio^count − 1) / (ratio^cells − 1).
double graded_fraction(double count, double cells, double ratio) {
  if (ratio == 1) return count / cells;
  return std::expm1(count * std::log(ratio)) / std::expm1(cells * std::log(ratio));
}

}  // namespace

std::vector<double> axis_edges(const Value& axis) {
  const std::vector<double> coarse = rising(axis["edges"]);
  const std::vector<double> cells = cell_counts(axis);
  std::vector<double> ratios = axis["ratio"].numbers();
  if (ratios.size() == 1) ratios.resize(cells.size(), axis["ratio"].at(0).number());
  if (ratios.size() != cells.size()) {
    axis["ratio"].fail(fmt::format(
        "give one ratio, or one for each of the {} interval(s) of `edges`", cells.size()));
  }
  std::vector<double> edges{coarse[0]};
  edges.reserve(static_cast<std::size_t>(checked_cell_count(axis)) + 1);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    for (int count = 1; count <= cells[i]; ++count) {
      const double edge =
          std::lerp(coarse[i], coarse[i + 1], graded_fraction(count, cells[i], ratios[i]));
      const double width = edge - edges.back();
      if (!std::isfinite(width) || width <= 1e-12 * std::abs(edge)) {
        axis.fail(
            fmt::format("the width of a cell between {} and {} is lost in round-off; use "
                        "fewer cells or a ratio nearer 1",
                        coarse[i], coarse[i + 1]));
      }
      edges.push_back(edge);
    }
  }
  return edges;
}

schema::Schema axis_schema(const Dimension& dimension) {
  using schema::number, schema::one_or_list, schema::optional, schema::required;
  using schema::Schema, schema::defaulted, schema::integer, schema::list, schema::map;
  return map(
      {required("edges", list(number(dimension)).size(2, Schema{}.max_size),
                "The coordinates that divide the axis into intervals, in ascending order. [0, "
                "10] is a single interval."),
       optional("cells", one_or_list(integer().at_least(1)),
                "The number of cells in each interval of `edges`; by default one."),
       defaulted("ratio", one_or_list(number().above(0)), "1",
                 "The grading: each cell's width divided by that of the cell before it. Give "
                 "one ratio for all intervals, or one for each. A package that works in blocks "
                 "needs cells of one width.")});
}

std::vector<schema::Key> axis_keys(Coordinates coordinates) {
  using schema::optional;
  const schema::Schema axis = axis_schema(dimensions::length);
  std::vector<schema::Key> keys;
  keys.reserve(axis_names.size());
  for (const char* name : axis_names) {
    keys.push_back(optional(name, axis,
                            "The cells along this axis. If it is left out, the problem is infinite "
                            "and uniform along the axis."));
  }
  if (coordinates == Coordinates::cartesian_or_cylindrical)
    keys.push_back(optional(
        "r", axis, "The cells along the radius of a cylindrical mesh. It replaces x and y."));
  return keys;
}

StructuredGrid grid(const Value& mesh) {
  check_size(mesh);
  StructuredGrid result{.is_cylindrical = mesh.has("r")};
  for (const char* name : {"x", "y"}) {
    if (result.is_cylindrical && mesh.has(name)) mesh[name].fail("cannot go with 'r'; keep one");
  }
  for (int axis = 0; axis < 3; ++axis) {
    result.active[axis] = mesh.has(result.axis_name(axis));
    if (result.active[axis]) result.edges[axis] = axis_edges(mesh[result.axis_name(axis)]);
  }
  if (result.is_cylindrical && result.edges[0].front() < 0)
    mesh["r"]["edges"].fail("a radius is not negative; start at 0 or above");
  return result;
}

schema::Key mesh_key(Coordinates coordinates, const std::vector<schema::Key>& own) {
  using schema::choice, schema::defaulted;
  const schema::Key system =
      coordinates == Coordinates::cartesian
          ? defaulted("coordinates",
                      choice({"cartesian"}, "this package has only Cartesian meshes"), "cartesian",
                      "The coordinate system.")
          : defaulted("coordinates", choice({"cartesian", "cylindrical"}), "cartesian",
                      "The coordinate system. A cylindrical mesh has the axis r and optionally z.");
  return schema::optional(
      "mesh", schema::map(schema::joined({axis_keys(coordinates), own, {system}})),
      "The spatial mesh, a rectilinear grid given by its axes. Where a package allows "
      "it, a mesh with no axes, `{}`, is an infinite medium.");
}

void mesh(const Value& deck, Model& model) {
  const Value* section = deck.find("mesh");
  if (section == nullptr) return;
  const Value& coordinates = (*section)["coordinates"];
  const bool is_cylindrical = coordinates.text() == "cylindrical";
  if (is_cylindrical && !section->has("r"))
    coordinates.fail("a cylindrical mesh has an axis r; add it");
  if (!is_cylindrical && section->has("r"))
    (*section)["r"].fail("is a radius; add coordinates: cylindrical");
  model.has_mesh = true;
  model.grid = grid(*section);
}

}  // namespace quintet::read
