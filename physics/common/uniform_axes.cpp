#include "physics/common/uniform_axes.hpp"

#include <algorithm>
#include <cassert>

#include "mesh/csg/geometry.hpp"
#include "physics/common/source_laws.hpp"

namespace quintet {

bool geometry_varies_along(const Geometry& geometry, int axis) {
  assert(axis >= 0 && axis < 3);
  if (geometry.csg) return geometry.csg->varies_along[axis];
  const auto varies = [&](const Region& region) { return region.shape.varies_along(axis); };
  const auto repeats = [&](const Lattice& lattice) { return lattice.cells[axis] > 1; };
  return geometry.domain.varies_along(axis) || std::ranges::any_of(geometry.regions, varies) ||
         std::ranges::any_of(geometry.lattices, repeats);
}

bool is_uniform_along(const Model& model, int axis) {
  assert(axis >= 0 && axis < 3);
  if (model.has_mesh) return !model.grid.active[axis];
  const auto uses = [&](const Expression& rate) {
    return rate.depends_on(static_cast<Variable>(axis));
  };
  const auto source_varies = [&](const Source& source) {
    return source.point || (source.laws && source.laws->places_sites()) ||
           source.shape.varies_along(axis) || std::ranges::any_of(source.strength, uses);
  };
  const auto tally_varies = [&](const Tally& tally) {
    return tally.shape.varies_along(axis) || tally.mesh.active[axis];
  };
  return !geometry_varies_along(model.geometry, axis) &&
         std::ranges::none_of(model.sources, source_varies) &&
         std::ranges::none_of(model.tallies, tally_varies);
}

}  // namespace quintet
