#include "physics/transport/grid/rays/grid_rays.hpp"

#include "physics/transport/grid/rays/first_collision.hpp"
#include "physics/transport/grid/rays/point_flux.hpp"

namespace quintet::transport {

UncollidedFlux GridRayTracer::uncollided_flux(const std::vector<double>& rays) const {
  return trace_uncollided(*space_, emissions_, incoming_, total_, rays);
}

std::vector<double> GridRayTracer::uncollided_at(const std::vector<Vector3>& points,
                                                 int sparsity) const {
  for (const GridEmission& emission : emissions_)
    warn_if_on_point_source(emission.point, points, *space_, *log_);
  return uncollided_at_points(*space_, {points, sparsity}, emissions_, incoming_);
}

std::vector<double> GridRayTracer::last_flights(const std::vector<Vector3>& points,
                                                const Array3<double>& source, int sparsity) const {
  return last_flights_to_points(*space_, {points, sparsity}, source);
}

}  // namespace quintet::transport
