#pragma once

#include <vector>

#include "physics/common/model.hpp"

namespace quintet::read {

/// `keys`, followed by `box`, `sphere`, `cylinder` and `half_space`.
[[nodiscard]] std::vector<schema::Key> with_shape_keys(std::vector<schema::Key> keys);
[[nodiscard]] schema::Schema box_schema();
/// The entry of `map` that is a shape; null if there is none.
[[nodiscard]] const deck::Value* find_shape(const deck::Value& map);
/// The shape in `map`; all of space if it has none. It may not vary along an omitted axis.
[[nodiscard]] Shape shape(const deck::Value& map, const Model& model);

/// False only if the two plainly share no volume.
[[nodiscard]] bool may_reach_domain(const Shape& shape, const Model& model);

[[nodiscard]] schema::Schema point_schema();
/// Three coordinates, or one for each axis of the mesh. They must lie in the domain.
[[nodiscard]] Vector3 point_in_domain(const deck::Value& list, const Model& model);

/// The space of the mesh, infinite along omitted axes.
[[nodiscard]] Box mesh_bounds(const StructuredGrid& grid);

}  // namespace quintet::read
