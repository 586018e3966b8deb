#include "physics/mc/geometry/navigator.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/narrow.hpp"
#include "mesh/csg/geometry.hpp"
#include "physics/common/read/sections.hpp"

namespace quintet::mc {
namespace {

/// Sets up tracking on the mesh, with the materials and volume fractions of each cell.
void add_mesh(const Model& model, Navigator& navigator, TableArena& arena) {
  read::refuse_general_boundary(model, "tracking on the mesh");
  navigator.mesh = make_tracking_grid(model.grid, arena);
  navigator.domain = ConvexBody::from_shape(Shape::box(navigator.mesh.bounds));
  const IndexBox all = model.grid.all();
  const CellPieces mixed = compute_volume_fractions(model.geometry, model.grid, all);
  std::vector<int> first{0};
  std::vector<Piece> pieces;
  for (int cell = 0; cell < all.size(); ++cell) {
    const std::span<const Piece> own = mixed.of(all.number(cell_from_flat_index(model.grid, cell)));
    pieces.insert(pieces.end(), own.begin(), own.end());
    first.push_back(narrow(pieces.size(), "pieces of cells"));
  }
  navigator.first_piece = arena.keep(first);
  navigator.pieces = arena.keep(pieces);
}

}  // namespace

void check_boundary_conditions(const Model& model) {
  const Shape& domain = model.geometry.domain;
  for (int axis = 0; axis < 3; ++axis) {
    for (const int side : {0, 1}) {
      const Boundary& face = model.boundaries[axis][side];
      const double position = (side == 0 ? domain.bounds.low : domain.bounds.high)[axis];
      // Along an axis on which the domain is infinite and uniform, no particle reaches a face.
      const bool is_moot = face.kind != BoundaryKind::incoming && !domain.varies_along(axis);
      if (face.kind == BoundaryKind::vacuum || std::isfinite(position) || is_moot) continue;
      throw InputError(
          face.where,
          fmt::format("the domain has no flat face at {}_{}, and a curved one is always "
                      "vacuum; add a box as `domain`, or a `mesh`",
                      "xyz"[axis], side == 0 ? "low" : "high"));
    }
  }
}

Navigator make_navigator(const Model& model, bool on_mesh, TableArena& arena) {
  Navigator navigator{.domain = ConvexBody::from_shape(model.geometry.domain)};
  if (const auto& cells = model.geometry.csg) {
    navigator.cells = cells->tables.tracer([&](const auto& values) { return arena.keep(values); });
    navigator.tracks_cells = !on_mesh;
  } else {
    navigator.solid_geometry = make_solid_geometry(model.geometry, arena);
  }
  for (int axis = 0; axis < 3; ++axis) {
    navigator.boundary_conditions[axis] = {model.boundaries[axis][0].kind,
                                           model.boundaries[axis][1].kind};
  }
  if (on_mesh) add_mesh(model, navigator, arena);
  return navigator;
}

}  // namespace quintet::mc
