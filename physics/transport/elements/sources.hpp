#pragma once

#include <functional>

#include "physics/common/element_fill.hpp"
#include "physics/common/log.hpp"
#include "physics/common/source_cells.hpp"
#include "physics/transport/elements/space.hpp"
#include "physics/transport/sources.hpp"

namespace quintet::transport {

struct ElementEmission;

/// The external sources, incoming fluxes and adjoint sources on elements. A source's density is its
/// L2 projection onto the basis, which conserves its rate in every element.
class ElementSources final : public Sources {
 public:
  /// Collective. `model`, `space` and `log` must outlive the sources.
  ElementSources(const Model& model, const ElementSpace& space, ElementFill fill, Log& log);

  [[nodiscard]] Array3<double> density(const SourceTime& time) const override;
  [[nodiscard]] Array3<double> density_of(const Source& source) const override;
  [[nodiscard]] FaceValues incoming(double time) const override;
  [[nodiscard]] Array3<double> response_density(const TallyScorer& scorer,
                                                int tally) const override;
  [[nodiscard]] Array3<double> density_of_some(const std::vector<std::size_t>& indices,
                                               const SourceTime& time) const override;
  [[nodiscard]] std::vector<SourceSpots> spots_at(double time) const override;
  [[nodiscard]] std::unique_ptr<RayTracer> rays_at(double time,
                                                   const Array2<double>& total) const override;
  [[nodiscard]] std::vector<SourceSpots> spots(const TallyScorer& scorer,
                                               std::optional<int> response) const override;
  [[nodiscard]] std::unique_ptr<RayTracer> rays(const TallyScorer& scorer,
                                                std::optional<int> response) const override;

 private:
  /// The integrals of a density times each node's basis function, as [group * stride + node]. They
  /// are not angular moments.
  using Moments = std::vector<double>;

  /// The points at which a source's strength is evaluated. Their `cells` are elements.
  struct SamplePoints {
    SourceCells cells;
    /// For each point in turn, the fraction of its rate that each node of its element takes.
    std::vector<double> shares;
  };

  [[nodiscard]] SamplePoints sample_points_of(const Source& source) const;
  [[nodiscard]] std::vector<ElementEmission> emissions(const SourceTime& time) const;
  /// Those of the deck's sources, or of the adjoint source of the tally `response`.
  [[nodiscard]] std::vector<ElementEmission> steady_emissions(const TallyScorer& scorer,
                                                              std::optional<int> response) const;
  /// These four add the integrals of a density times each basis function to `moments`.
  void add_source(std::size_t index, const SourceTime& time, Moments& moments) const;
  void add_rates(const SamplePoints& points, const std::vector<double>& rates,
                 Moments& moments) const;
  void add_point_response(const Tally& tally, const Vector3& point, Moments& moments) const;
  void add_volume_response(const TallyScorer& scorer, int tally, Moments& moments) const;
  /// The density, by (1, group, node), whose moments `add` sums.
  [[nodiscard]] Array3<double> projected(const std::function<void(Moments&)>& add) const;

  const Model* model_;
  const ElementSpace* space_;
  Log* log_;
  ElementFill fill_;
  std::vector<SamplePoints> sample_points_;  ///< by source
};

}  // namespace quintet::transport
