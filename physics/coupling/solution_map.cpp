#include "physics/coupling/solution_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "physics/common/monte_carlo/tracking_grid.hpp"

namespace quintet::coupling {
namespace {

/// Diamond difference can leave dips and zeros in optically thick cells. fill_dips() raises each
/// cell's importance to at least this fraction of that of each neighbour.
constexpr double min_neighbour_ratio = 1.0 / 30;

/// Passes up and then down each axis. The map is stored by cell, with z fastest, and then by bin.
void fill_dips(mc::ImportanceMap& map) {
  std::int64_t stride = map.bins;
  for (const int axis : {2, 1, 0}) {
    const int cells = map.mesh.cells(axis);
    const auto raise = [&](std::int64_t i, int step) {
      const auto beside = static_cast<int>(i / stride % cells) + step;
      if (beside < 0 || beside == cells) return;
      map.values[i] = std::max(map.values[i], min_neighbour_ratio * map.values[i + step * stride]);
    };
    for (std::int64_t i = 0; i < std::ssize(map.values); ++i) raise(i, -1);
    for (std::int64_t i = std::ssize(map.values) - 1; i >= 0; --i) raise(i, 1);
    stride *= cells;
  }
}

/// The index of a cell and group in the map.
std::int64_t index_in_map(const mc::ImportanceMap& map, const Index3& cell, int group) {
  assert(group >= 0 && group < map.bins);
  return std::int64_t{flat_cell_index(map.mesh, cell)} * map.bins + map.group_of(group);
}

}  // namespace

void gather_map(Package& solve, const IndexBox& box, bool contributes, const Communicator& ranks,
                mc::ImportanceMap& map) {
  const std::vector<Field> fields = solve.fields_among({"group_current"});
  const auto values_of = [&](const char* name) {
    return to_host(std::ranges::find(fields, name, &Field::name)->values);
  };
  const std::vector<double> flux = values_of(map.bins > 1 ? "group_flux" : "flux");
  const std::vector<double> current = values_of("group_current");
  map.values.assign(map.mesh.all().size() * map.bins, 0);
  map.directions.assign(3 * map.values.size(), 0);
  // `flux` is by group and then by local cell, and `current` by axis, group and cell.
  for (std::int64_t i = 0; i < std::ssize(flux); ++i) {
    if (!(flux[i] > 0) || !contributes) continue;
    const std::int64_t index =
        index_in_map(map, box.cell(i % box.size()), static_cast<int>(i / box.size()));
    map.values[index] = flux[i];
    for (int axis = 0; axis < 3; ++axis)
      map.directions[3 * index + axis] = -current[axis * flux.size() + i] / flux[i];
  }
  ranks.sum(map.values);
  ranks.sum(map.directions);
  fill_dips(map);
}

Field importance_field(const mc::ImportanceMap& map, const std::vector<double>& importance,
                       const IndexBox& box, int rows) {
  std::vector<double> values(rows * box.size());
  Field field{rows > 1 ? "group_importance" : "importance"};
  for (int group = 0; group < map.bins; ++group) {
    if (rows > 1) field.components.push_back(fmt::format("g{}", group));
    for (std::int64_t i = 0; i < box.size(); ++i) {
      double& value = values[group % rows * box.size() + i];
      value = std::max(value, importance[index_in_map(map, box.cell(i), group)]);
    }
  }
  const Array2<double> array("coupling::importance", rows, box.size());
  copy_to_device(array, values);
  field.values = array;
  return field;
}

}  // namespace quintet::coupling
