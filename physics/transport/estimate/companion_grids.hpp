#pragma once

// The coarser and finer grids on which a solve is repeated to estimate its error in space
// (docs/transport-errors.md).

#include "physics/common/model.hpp"

namespace quintet::transport {

/// The model's grid, or that from which its elements are made.
[[nodiscard]] const StructuredGrid& grid_of(const Model& model);

/// `grid` with every cell cut in two along each axis: at a flat surface of the model that crosses
/// it, or else in the middle. One that is wide beside a sphere or a cylinder gets up to four parts.
[[nodiscard]] StructuredGrid refined_grid(const Model& model, const StructuredGrid& grid);

/// A grid whose cells are joined, but never across a flat surface of a region, a source or a tally,
/// nor across a jump in their width.
struct CoarsenedGrid {
  /// Joins up to `ratio` cells along each axis, for a scheme whose error is of this `order`.
  CoarsenedGrid(const Model& model, const StructuredGrid& fine, int ratio, double order);

  StructuredGrid grid;
  /// `grid` with its lone cells, which could join no other, cut as in refined_grid().
  StructuredGrid with_lone_cells_cut;
  /// The factor by which joining multiplies the error of the cells that are not lone.
  double error_ratio = 1;
};

}  // namespace quintet::transport
