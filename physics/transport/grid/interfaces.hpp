#pragma once

// Where a model's interfaces lie along the axes of a grid, inside lattices too.

#include <vector>

#include "physics/common/model.hpp"

namespace quintet::transport {

/// The model's own regions, or those that fill a cell of a lattice, as seen along one axis.
struct PlacedPart {
  std::vector<Region> regions;  ///< with their shapes in the model's coordinates along the axis
  double origin;
  double pitch;  ///< the width of its lattice cell; 0 if that has no sides along the axis
};

/// Each part at each of its places along `axis`, once.
[[nodiscard]] std::vector<PlacedPart> parts_along(const Geometry& geometry, int axis);

/// A curved or oblique interface, which a grid smears over the cells that it cuts.
struct SmearedInterface {
  int first_layer;
  int last_layer;
  /// The greatest jump in the total cross section that there may be across it, in 1/cm.
  double contrast;
  /// Its radius or, for a plane, half the width of the grid, in cm.
  double size;
  bool bounds_duct;
};

/// The interfaces that vary along `axis`, with the layers of `grid` that they span.
[[nodiscard]] std::vector<SmearedInterface> smeared_interfaces(const Model& model,
                                                               const StructuredGrid& grid,
                                                               int axis);

/// The greatest product of an interface's contrast and the width of a cell that smears it.
[[nodiscard]] double greatest_smear(const Model& model, const StructuredGrid& grid);

}  // namespace quintet::transport
