#include "physics/mc/weight_window_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "mesh/geometry/mixing.hpp"
#include "physics/common/read/edges.hpp"
#include "physics/common/read/sections.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::mc {
namespace {

using deck::Value;

/// The limit on the cells of a mesh, and on the weight windows (cells times energy bins).
constexpr double most_values = 1e8;

/// The edges of the windows' energy bins. In a multigroup run a particle's energy is the number of
/// its group, so the edges are half-integers.
std::vector<double> read_energy_edges(const Value& entry, const Model& model, bool is_by_energy) {
  if (const Value* energy = entry.find("energy")) {
    if (model.groups > 0 && model.group_edges.empty())
      energy->fail("the materials have groups; give a bound for each, and remove this");
    if (is_by_energy) return read::edges(*energy);
  }
  std::vector<double> edges{-0.5};
  for (int i = 0; i < (is_by_energy && model.groups > 0 ? model.groups : 1); ++i)
    edges.push_back(i + 0.5);
  return edges;
}

/// Evaluates the expressions for the lower bounds at the centre of each cell of the windows' mesh.
void evaluate_bounds(const Value& list, const Model& model, WeightWindowOptions& options) {
  const std::vector<Expression> bounds = read::fields(list, model);
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      if (options.mesh.active[axis] || !bounds[i].depends_on(static_cast<Variable>(axis))) continue;
      list.at(i).fail(
          fmt::format("uses {0}, but the windows' mesh has no {0} axis", read::axis_names[axis]));
    }
    if (bounds[i].depends_on(Variable::t)) list.at(i).fail("cannot depend on t");
  }
  for (int cell = 0; cell < options.mesh.all().size(); ++cell) {
    const Vector3 at = cell_bounds(options.mesh, cell_from_flat_index(options.mesh, cell)).centre();
    for (std::size_t i = 0; i < bounds.size(); ++i) {
      const double bound = bounds[i]({at[0], at[1], at[2], 0, static_cast<std::uint64_t>(cell)});
      if (!(bound >= 0 && std::isfinite(bound))) {
        list.at(i).fail(
            fmt::format("is {:g} at ({:g}); it must be 0 or above", bound, fmt::join(at, ", ")));
      }
      options.lower.push_back(bound);
    }
  }
}

/// Turns windows by energy into windows by group.
void spread_over_groups(const GroupVector& group_edges, WeightWindowOptions& options) {
  const std::vector<double> edges = std::exchange(options.energy_edges, {-0.5});
  const std::vector<double> by_energy = std::exchange(options.lower, {});
  std::vector<int> bins;
  for (std::size_t group = 0; group + 1 < group_edges.size(); ++group) {
    const double middle = 0.5 * (group_edges[group] + group_edges[group + 1]);
    bins.push_back(find_grid_interval(host_table_view(edges), middle));
    options.energy_edges.push_back(options.energy_edges.back() + 1);
  }
  for (std::size_t first = 0; first < by_energy.size(); first += edges.size() - 1) {
    for (const int bin : bins) options.lower.push_back(by_energy[first + bin]);
  }
}

}  // namespace

StructuredGrid read_own_mesh(const Value& mesh, const Model& model) {
  StructuredGrid grid = read::grid(mesh);
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid.active[axis] || !read::is_omitted(model, axis)) continue;
    mesh[read::axis_names[axis]].fail(
        "the model's mesh has no such axis; remove it here or add it there");
  }
  if (static_cast<double>(grid.all().size()) > most_values) {
    mesh.fail(fmt::format("has more than {:g} cells; use fewer", most_values));
  }
  return grid;
}

WeightWindowOptions read_weight_windows(const Value& section, const Model& model) {
  const Value& roulette = section["roulette"];
  WeightWindowOptions options{roulette["below"].number(), roulette["survival"].number()};
  if (options.roulette_survival <= options.roulette_below)
    roulette["survival"].fail("must be above `below`");
  const Value* entry = section.find("weight_windows");
  if (entry == nullptr) return options;
  options.survival_ratio = (*entry)["survival_ratio"].number();
  options.upper_ratio = (*entry)["upper_ratio"].number();
  options.max_split = (*entry)["max_split"].integer();
  if (options.survival_ratio > options.upper_ratio)
    (*entry)["upper_ratio"].fail("must be at least `survival_ratio`");
  if (!entry->has("mesh") && !model.has_mesh) entry->fail("needs a `mesh`, here or in the model");
  options.mesh = entry->has("mesh") ? read_own_mesh((*entry)["mesh"], model) : model.grid;
  const Value* bounds = read::at_most_one(*entry, {"lower", "table"});
  if (bounds == nullptr) entry->fail("has no bounds; give `lower` or `table`");

  const auto cells = static_cast<std::size_t>(options.mesh.all().size());
  // The items that the deck gives for each energy bin: `table` has a number for each cell, and
  // `lower` one expression. Any other count means that the bounds depend on energy.
  const std::size_t each = bounds->key() == "table" ? cells : 1;
  options.energy_edges = read_energy_edges(*entry, model, bounds->size() != each);
  const std::size_t bins = options.energy_edges.size() - 1;
  if (bounds->size() != each * bins) {
    bounds->fail(
        fmt::format("has {} item(s); give {}{}", bounds->size(), each,
                    bins > 1 ? fmt::format(", or {} with one for each energy", each * bins) : ""));
  }
  if (static_cast<double>(cells * std::max<std::size_t>(bins, bins > 1 ? model.groups : 0)) >
      most_values) {
    entry->fail(fmt::format("has more than {:g} windows; use fewer", most_values));
  }
  if (bounds->key() == "table") {
    options.lower = bounds->numbers();
  } else {
    evaluate_bounds(*bounds, model, options);
  }
  if (model.groups > 0 && bins > 1 && entry->has("energy"))
    spread_over_groups(model.group_edges, options);
  return options;
}

}  // namespace quintet::mc
