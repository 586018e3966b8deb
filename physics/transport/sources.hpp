#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "physics/common/log.hpp"
#include "physics/common/source_watch.hpp"
#include "physics/common/tally_scorer.hpp"
#include "physics/transport/balance.hpp"
#include "physics/transport/discretisation.hpp"
#include "physics/transport/rays/footprint.hpp"

// The interfaces to the external sources and to ray tracing, which each spatial method implements.
// All methods here are collective. Values at points are indexed as [point * groups + group].
namespace quintet::transport {

/// The time step, in seconds, over which sources are evaluated. A source that is on for the whole
/// step is taken at `instant`; one that switches on or off is averaged from `start` to `end`.
struct SourceTime {
  double start = 0;
  double end = 0;
  double instant = 0;

  /// The interval to average `source` over, which may have no length.
  [[nodiscard]] std::pair<double, double> interval_for(const Source& source) const {
    const bool always_on = source.start <= start && end < source.end;
    return always_on ? std::pair(instant, instant) : std::pair(start, end);
  }
};

/// The uncollided flux, whose collisions are the first-collision source
/// (docs/transport-methods.md, eq. 12).
struct UncollidedFlux {
  Array3<double> moments;  ///< (moment, group, cell)
  Balance balance;         ///< only `source`, `inflow` and `leakage` are set
  FaceValues leakage;      ///< in the layout of Sweeper::leakage()
  /// The density of the sources that were not traced, by (1, group, cell).
  Array3<double> swept_source;
};

/// Traces rays from the sources and the incoming faces of a steady run. Rays are not bound to the
/// quadrature's directions, so the results are free of ray effects.
class RayTracer {
 public:
  RayTracer() = default;
  RayTracer(const RayTracer&) = delete;
  RayTracer& operator=(const RayTracer&) = delete;
  virtual ~RayTracer() = default;

  /// The uncollided flux in every cell, from about this many `rays` for each part of
  /// Sources::spots(). A part with none is not traced.
  [[nodiscard]] virtual UncollidedFlux uncollided_flux(const std::vector<double>& rays) const = 0;
  /// The uncollided scalar flux at points (docs/transport-methods.md, eq. 13), from one in
  /// `sparsity` of the rays of a full RayBundle.
  [[nodiscard]] virtual std::vector<double> uncollided_at(const std::vector<Vector3>& points,
                                                          int sparsity) const = 0;
  /// The last-flight estimate: the same for a `source` by (moment, group, cell).
  [[nodiscard]] virtual std::vector<double> last_flights(const std::vector<Vector3>& points,
                                                         const Array3<double>& source,
                                                         int sparsity) const = 0;
};

/// The model's sources and incoming fluxes, mapped onto the mesh. Source densities are isotropic,
/// per cm3 and second, by (1, group, cell).
class Sources {
 public:
  explicit Sources(const Model& model) : watch_(model) {}
  Sources(const Sources&) = delete;
  Sources& operator=(const Sources&) = delete;
  virtual ~Sources() = default;

  [[nodiscard]] virtual Array3<double> density(const SourceTime& time) const = 0;
  /// The density of the model's sources with these indices.
  [[nodiscard]] virtual Array3<double> density_of_some(const std::vector<std::size_t>& indices,
                                                       const SourceTime& time) const = 0;
  /// The density of a source that is not one of the model's, at t = 0.
  [[nodiscard]] virtual Array3<double> density_of(const Source& source) const = 0;
  /// The scalar flux outside the incoming boundaries.
  [[nodiscard]] virtual FaceValues incoming(double time) const = 0;
  /// The adjoint source for a tally: the response function of its first score.
  [[nodiscard]] virtual Array3<double> response_density(const TallyScorer& scorer,
                                                        int tally) const = 0;
  /// Where each part of the source lies: every source of the deck or, if the tally `response` is
  /// given, every part of its adjoint source. The last part is the incoming flux.
  [[nodiscard]] virtual std::vector<SourceSpots> spots(const TallyScorer& scorer,
                                                       std::optional<int> response) const = 0;
  /// A tracer for the sources and the incoming flux or, if the tally `response` is given, for its
  /// adjoint source. Null in an infinite medium.
  [[nodiscard]] virtual std::unique_ptr<RayTracer> rays(const TallyScorer& scorer,
                                                        std::optional<int> response) const = 0;
  /// As spots() and rays(), for the sources and the incoming flux of a transient at one time. The
  /// uncollided flux is attenuated by `total`, a cross section by (group, cell).
  [[nodiscard]] virtual std::vector<SourceSpots> spots_at(double time) const = 0;
  [[nodiscard]] virtual std::unique_ptr<RayTracer> rays_at(double time,
                                                           const Array2<double>& total) const = 0;

  /// The record of which sources have emitted, to which evaluating them adds.
  [[nodiscard]] SourceWatch& watch() const { return watch_; }

 private:
  mutable SourceWatch watch_;
};

/// Warns if one of the `points` lies on a point `source`.
void warn_if_on_point_source(const std::optional<Vector3>& source,
                             const std::vector<Vector3>& points, const DiscretisationInfo& space,
                             Log& log);

/// A ray ends when its transmission, summed over the groups, falls below this. It is negligible
/// even beside the transmission across the whole mesh.
[[nodiscard]] double transmission_cutoff(const Discretisation& space);

/// The response function: what a unit flux in `group` adds to the tally's first score.
[[nodiscard]] double response_of(const Tally& tally, const Material& material, int group);

/// The scalar flux outside `boundary` at a point. Throws InputError if it is negative or not
/// finite.
[[nodiscard]] double incoming_flux(const Boundary& boundary, int group, const FieldPoint& point);

}  // namespace quintet::transport
