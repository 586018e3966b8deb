#include "physics/transport/elements/rays/element_rays.hpp"

#include <algorithm>
#include <numeric>

#include "physics/common/element_mesh_input.hpp"

namespace quintet::transport {

ElementEmission::ElementEmission(const ElementSpace& space, const Array3<double>& density,
                                 const std::optional<Vector3>& at)
    : moments(density.extent_int(0)), point(at) {
  const NodalMesh& mesh = *space.mesh;
  const std::vector<double> values = to_host(density);
  const std::vector<double> volumes = to_host(space.volumes);
  for (int element = 0; element < mesh.elements().size(); ++element) {
    const std::int64_t first = mesh.first_node(element);
    const int nodes = mesh.basis(element).size();
    EmittingElement part{element};
    for (int g = 0; g < space.layout.groups(); ++g) {
      for (int m = 0; m < moments; ++m) {
        const double* const own = &values[(m * density.extent(1) + g) * density.extent(2) + first];
        part.density.insert(part.density.end(), own, own + nodes);
        if (m == 0)
          part.rates.push_back(std::inner_product(own, own + nodes, &volumes[first], 0.0));
      }
    }
    // Only the elements that emit are kept.
    if (std::ranges::count(part.density, 0.0) < std::ssize(part.density))
      parts.push_back(std::move(part));
  }
}

ElementRayTracer::ElementRayTracer(const Model& model, const ElementSpace& space, Log& log,
                                   std::vector<ElementEmission> emissions,
                                   const FaceValues& incoming, const Array2<double>& total)
    : traversal_(space, model.elements->bounds, total),
      log_(&log),
      emissions_(std::move(emissions)),
      incoming_(to_host(incoming[0])) {
  for (int axis = 0; axis < 3; ++axis) {
    is_periodic_[axis] = model.boundaries[axis][0].kind == BoundaryKind::periodic;
  }
}

}  // namespace quintet::transport
