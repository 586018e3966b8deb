#include "physics/transport/stepping/transient_quadrature.hpp"

#include <algorithm>

#include "physics/common/element_mesh_input.hpp"
#include "physics/transport/rays/footprint.hpp"
#include "physics/transport/rays/source_angle.hpp"

namespace quintet::transport {
namespace {

double cell_count(const Model& model) {
  return model.elements ? model.elements->count() : static_cast<double>(model.grid.all().size());
}

}  // namespace

QuadratureOptions transient_quadrature(const Model& model, QuadratureOptions usual,
                                       bool may_trace) {
  const int dimensions = model.grid.dimensions();
  if (dimensions < 2) return usual;
  constexpr double most_values = 64e6;
  // What scatters near a traced source is a small source too, so the set is still made finer. In a
  // plane, the sweeps give better times of arrival than the rays do.
  const int most_levels = dimensions == 2 ? 64 : (may_trace ? 12 : 32);
  const double nodes = cell_count(model) * (model.elements ? 1 << dimensions : 1);
  const double angle = least_source_angle(model);
  // In a plane, only the azimuths make streaks, but the polar levels set the times of arrival.
  while (usual.azimuthal < most_levels &&
         resolved_angle(usual.azimuthal * (dimensions == 2 ? usual.azimuthal : usual.polar)) >
             angle) {
    QuadratureOptions finer = usual;
    finer.azimuthal += 4 - finer.azimuthal % 4;
    finer.polar = std::max(finer.polar, finer.azimuthal / (dimensions == 3 ? 1 : 2));
    if (nodes * model.groups * (finer.polar * finer.azimuthal << dimensions) > most_values) break;
    usual = finer;
  }
  return usual;
}

}  // namespace quintet::transport
