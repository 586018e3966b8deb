#pragma once

#include "io/deck/schema.hpp"
#include "mesh/csg/geometry.hpp"
#include "physics/common/model.hpp"
#include "physics/common/read/names.hpp"

// The readers of the parts of a geometry of cells: the deck's `surfaces` and `lattices`.
namespace quintet::read {

/// Adds the surfaces to `geometry`, and returns their names.
[[nodiscard]] Names surfaces(const deck::Value& section, csg::Geometry& geometry);

[[nodiscard]] csg::Lattice lattice_of_universes(const deck::Value& entry, const Names& universes);

}  // namespace quintet::read
