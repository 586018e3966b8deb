#include "physics/mhd/run/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/grid_axes.hpp"
#include "physics/mhd/gravity.hpp"

namespace quintet::mhd {
namespace {

std::string method_text(const Options& options, const Model& model) {
  const Gas& gas = options.gas;
  const Method& method = options.method;
  // These are in the order of the enums Reconstruction and Riemann.
  constexpr std::array reconstructions{"WENO5-Z", "PPM", "PLM"};
  constexpr std::array solvers{"HLLD", "HLLC", "HLL"};
  const bool is_hllc = method.riemann == Riemann::hlld && !gas.magnetic;
  std::vector<int> block;
  for (const int axis : active_axes(model.grid)) block.push_back(options.block[axis]);
  return fmt::format("{}D {}, {}; {}{}, {}, RK{}{}; blocks of {} cells", model.grid.dimensions(),
                     gas.magnetic ? "ideal MHD" : "hydrodynamics",
                     gas.is_isothermal() ? "isothermal" : fmt::format("gamma = {:.5g}", gas.gamma),
                     reconstructions.at(static_cast<std::size_t>(method.reconstruction)),
                     method.flattening ? " with flattening" : "",
                     is_hllc ? "HLLC" : solvers.at(static_cast<std::size_t>(method.riemann)),
                     options.stages, gas.magnetic ? ", GLM cleaning" : "", fmt::join(block, " × "));
}

/// Adds the totals at the start and at the end, both as a table and as the summary's `totals`.
void add_totals(const RunTotals& totals, const Options& options, Results& results) {
  const Gas& gas = options.gas;
  ResultTable table{"Totals over the mesh",
                    {"", "at the start", "at the end", "change", "from floors"}};
  const auto add = [&](std::string name, double first, double last,
                       const std::string& floors = "") {
    table.rows.push_back({name, fmt::format("{:.9g}", first), fmt::format("{:.9g}", last),
                          fmt::format("{:.3g}", last - first), floors});
    std::ranges::replace(name, ' ', '_');
    results.values["totals"][name] = {{"start", first}, {"end", last}, {"change", last - first}};
  };
  const auto& [first, last, fixes, updates, seconds] = totals;
  add("mass", first.mass, last.mass, fmt::format("{:.3g}", fixes.mass));
  for (int axis = 0; axis < 3; ++axis)
    add("momentum " + axis_name(axis), first.momentum[axis], last.momentum[axis]);
  add("total energy", first.total_energy, last.total_energy, fmt::format("{:.3g}", fixes.energy));
  add("kinetic energy", first.kinetic_energy, last.kinetic_energy);
  if (gas.magnetic) add("magnetic energy", first.magnetic_energy, last.magnetic_energy);
  if (Gravity::has_potential(options)) {
    add("gravitational energy", first.gravitational_energy, last.gravitational_energy);
    add("energy with gravity", first.total_energy + first.gravitational_energy,
        last.total_energy + last.gravitational_energy);
  }
  results.tables.push_back(std::move(table));
}

std::vector<int> blocks_by_level(const BlockTree& tree) {
  std::vector<int> counts(tree.finest_level() + 1);
  for (const BlockKey& key : tree.leaves()) ++counts[key.level];
  return counts;
}

void add_levels(const BlockMesh& mesh, Results& results) {
  ResultTable table{"Blocks at the end", {"level", "blocks", "cell width"}};
  for (const int count : blocks_by_level(mesh.tree())) {
    const auto level = static_cast<int>(table.rows.size());
    const double width = mesh.describe({level}).least_width;
    table.rows.push_back(
        {std::to_string(level), std::to_string(count), fmt::format("{:.4g}", width)});
    results.values["cell_width_by_level"].push_back(width);
  }
  results.tables.push_back(std::move(table));
}

/// The point that the report's plots pass through. It is the centre of the mesh, except along an
/// axis with just one reflecting wall, which is probably a plane of symmetry.
Vector3 focus_of(const Model& model) {
  Vector3 focus{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto is_wall = [&](int side) {
      return model.boundaries[axis][side].kind == BoundaryKind::reflect;
    };
    const double fraction = is_wall(0) == is_wall(1) ? 0.5 : (is_wall(0) ? 0 : 1);
    focus[axis] =
        std::lerp(model.grid.edges[axis].front(), model.grid.edges[axis].back(), fraction);
  }
  return focus;
}

}  // namespace

Results summarise(const RunTotals& totals, const Options& options, const Model& model,
                  const BlockMesh& mesh) {
  const auto& [first, last, fixes, updates, seconds] = totals;
  const double rate = seconds > 0 ? static_cast<double>(updates) / seconds : 0;
  Results results{.method = method_text(options, model), .focus = focus_of(model)};
  results.values = {{"cells", mesh.total_cells()},
                    {"cell_updates", updates},
                    {"blocks_by_level", blocks_by_level(mesh.tree())},
                    {"mass_change", last.mass - first.mass},
                    {"energy_change", last.total_energy - first.total_energy},
                    {"div_b", last.div_b},
                    {"fallback_cells", static_cast<std::int64_t>(fixes.fallback_cells)},
                    {"floored_cells", static_cast<std::int64_t>(fixes.floored_cells)},
                    {"floor_mass", fixes.mass},
                    {"floor_energy", fixes.energy}};
  results.performance["cell_updates_per_second"] = rate;
  results.headlines = {{"Cells", std::to_string(mesh.total_cells())},
                       {"Cell updates/s", fmt::format("{:.3g}", rate)}};
  const auto add_change = [&](const std::string& name, double start, double end) {
    const double change = (end - start) / start;
    results.values["relative_" + name + "_change"] = change;
    results.headlines.push_back({"Rel. " + name + " change", fmt::format("{:.2g}", change)});
  };
  add_change("mass", first.mass, last.mass);
  if (!options.gas.is_isothermal()) add_change("energy", first.total_energy, last.total_energy);
  if (!options.gas.is_isothermal() && Gravity::has_potential(options)) {
    // The potential has no natural zero, so the scale is the gas's own energy.
    const double change = (last.total_energy - first.total_energy +
                           (last.gravitational_energy - first.gravitational_energy)) /
                          first.total_energy;
    results.values["relative_energy_with_gravity_change"] = change;
    results.headlines.back() = {"Rel. change of energy with gravity",
                                fmt::format("{:.2g}", change)};
  }
  if (options.gas.magnetic)
    results.headlines.push_back({"div B dx / B", fmt::format("{:.2g}", last.div_b)});
  add_totals(totals, options, results);
  if (model.blocks.levels > 0) add_levels(mesh, results);
  return results;
}

}  // namespace quintet::mhd
