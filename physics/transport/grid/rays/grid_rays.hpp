#pragma once

#include "physics/transport/grid/sources.hpp"

namespace quintet::transport {

/// The ray tracer of a structured grid, for the first-collision source and for point detectors.
class GridRayTracer final : public RayTracer {
 public:
  /// `space` and `log` must outlive the tracer.
  GridRayTracer(const GridSpace& space, Log& log, std::vector<GridEmission> emissions,
                const FaceValues& incoming, const Array2<double>& total)
      : space_(&space),
        log_(&log),
        emissions_(std::move(emissions)),
        incoming_(incoming),
        total_(total) {}

  [[nodiscard]] UncollidedFlux uncollided_flux(const std::vector<double>& rays) const override;
  [[nodiscard]] std::vector<double> uncollided_at(const std::vector<Vector3>& points,
                                                  int sparsity) const override;
  [[nodiscard]] std::vector<double> last_flights(const std::vector<Vector3>& points,
                                                 const Array3<double>& source,
                                                 int sparsity) const override;

 private:
  const GridSpace* space_;
  Log* log_;
  std::vector<GridEmission> emissions_;
  FaceValues incoming_;
  Array2<double> total_;  ///< the cross section of uncollided_flux(), by (group, cell)
};

}  // namespace quintet::transport
