#include "physics/imc/tracking/tracking_mesh.hpp"

#include <fmt/format.h>

#include "io/grid_axes.hpp"

namespace quintet::imc {

TrackingMesh make_tracking_mesh(const Model& model, TableArena& arena) {
  const StructuredGrid& grid = model.grid;
  TrackingMesh cells{.grid = make_tracking_grid(grid, arena),
                     .all = grid.all(),
                     .stride = {1, grid.cells(0), grid.cells(0) * grid.cells(1)},
                     .active = grid.active,
                     .is_cylindrical = grid.is_cylindrical};
  for (int face = 0; face < 6; ++face)
    cells.faces[face] = model.boundaries[face / 2][face % 2].kind;
  return cells;
}

std::string describe_cell(const StructuredGrid& grid, int cell) {
  std::string text;
  for (const int axis : active_axes(grid)) {
    text += fmt::format("{}{} = {:.6g}", text.empty() ? "the cell at " : ", ", grid.axis_name(axis),
                        grid.centre(axis, grid.all().cell(cell)[axis]));
  }
  return text.empty() ? "the medium" : text;
}

TallyLayout::TallyLayout(const Model& model, int group_count, bool is_moving)
    : groups(group_count),
      momentum_components(is_moving ? 3 : 0),
      cells(model.grid.all().size()),
      extents(model.grid.all().end) {
  for (int face = 0; face < 6; ++face) {
    const bool is_open = model.boundaries[face / 2][face % 2].kind == BoundaryKind::vacuum;
    first_of_face[face + 1] = first_of_face[face] + (is_open ? cells / extents[face / 2] : 0);
  }
  first_noise = absorbed(cells) + first_of_face[6] * groups;
}

}  // namespace quintet::imc
