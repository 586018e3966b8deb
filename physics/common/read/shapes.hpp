#pragma once

#include <vector>

#include "io/deck/schema.hpp"
#include "physics/common/model.hpp"

// The schemas and the readers of the shapes and points that regions, sources and tallies share.

namespace quintet::read {

/// Returns `keys` followed by the keys `box`, `sphere`, `cylinder` and `half_space`.
[[nodiscard]] std::vector<schema::Key> with_shape_keys(std::vector<schema::Key> keys);
[[nodiscard]] schema::Schema box_schema();
/// Returns the entry of `map` that is a shape, or null if there is none.
[[nodiscard]] const deck::Value* find_shape(const deck::Value& map);
/// Reads the shape in `map`, which is all of space if there is none. Throws InputError if the shape
/// varies along an axis that the mesh omits.
[[nodiscard]] Shape shape(const deck::Value& map, const Model& model);

/// Returns false if a shape is proved to share no volume with the domain.
[[nodiscard]] bool may_reach_domain(const Shape& shape, const Model& model);

[[nodiscard]] schema::Schema point_schema();
/// Reads a point that has three coordinates, or one for each axis of the mesh. Throws InputError if
/// it lies outside the domain.
[[nodiscard]] Vector3 point_in_domain(const deck::Value& list, const Model& model);

/// Returns the bounding box of a grid, which is infinite along the axes that the grid omits.
[[nodiscard]] Box mesh_bounds(const StructuredGrid& grid);

}  // namespace quintet::read
