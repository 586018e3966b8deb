#pragma once

#include "physics/transport/elements/rays/traversal.hpp"
#include "physics/transport/sources.hpp"

namespace quintet::transport {

/// What one source emits in one rank's elements.
struct ElementEmission {
  /// `density` is by (moment, group, node). If `at` is given, the source is a point there, and
  /// `density` is its projection.
  ElementEmission(const ElementSpace& space, const Array3<double>& density,
                  const std::optional<Vector3>& at);

  /// One element in which the density is not zero.
  struct EmittingElement {
    int element;
    std::vector<double> density;  ///< as [group][moment][node]
    std::vector<double> rates;    ///< per second, by group
  };

  int moments;  ///< the number of angular moments; 1 if the source is isotropic
  std::vector<EmittingElement> parts;
  std::optional<Vector3> point;
};

/// The places of the emissions, and then that of the incoming flux.
[[nodiscard]] std::vector<SourceSpots> spots_of(const ElementSpace& space,
                                                const std::vector<ElementEmission>& emissions,
                                                const FaceValues& incoming);

/// The ray tracer of an unstructured mesh, for the first-collision source (first_collision.cpp) and
/// for point detectors (point_flux.cpp).
class ElementRayTracer final : public RayTracer {
 public:
  /// Collective. `space` and `log` must outlive the tracer.
  ElementRayTracer(const Model& model, const ElementSpace& space, Log& log,
                   std::vector<ElementEmission> emissions, const FaceValues& incoming,
                   const Array2<double>& total);

  [[nodiscard]] UncollidedFlux uncollided_flux(const std::vector<double>& rays) const override;
  [[nodiscard]] std::vector<double> uncollided_at(const std::vector<Vector3>& points,
                                                  int sparsity) const override;
  [[nodiscard]] std::vector<double> last_flights(const std::vector<Vector3>& points,
                                                 const Array3<double>& source,
                                                 int sparsity) const override;

 private:
  ElementTraversal traversal_;
  std::array<bool, 3> is_periodic_{};
  Log* log_;
  std::vector<ElementEmission> emissions_;
  std::vector<double> incoming_;  ///< as [open face][node][group], or empty
};

}  // namespace quintet::transport
