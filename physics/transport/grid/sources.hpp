#pragma once

#include <optional>
#include <vector>

#include "physics/common/log.hpp"
#include "physics/common/source_cells.hpp"
#include "physics/transport/grid/space.hpp"
#include "physics/transport/sources.hpp"

namespace quintet::transport {

/// What one source emits in one rank's cells. Every rank has an entry for every source.
struct GridEmission {
  std::vector<std::int64_t> cells;
  std::vector<Box> bounds;       ///< the emitting part of each cell, on the deck's axes
  std::vector<double> rates;     ///< per second, as [group * cells.size() + i]
  std::optional<Vector3> point;  ///< set for a point source
};

/// The sum of the emissions, per cm3 and second, by (1, group, cell).
[[nodiscard]] Array3<double> source_density(const GridSpace& space,
                                            const std::vector<GridEmission>& emissions);

/// The external sources, incoming fluxes and adjoint sources on a structured grid. Each is flat
/// within a cell.
class GridSources final : public Sources {
 public:
  /// Collective. `model`, `space` and `log` must outlive the sources.
  GridSources(const Model& model, const GridSpace& space, Log& log,
              std::vector<double> response_weights = {});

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
  [[nodiscard]] GridEmission emission(std::size_t index, const SourceTime& time) const;
  [[nodiscard]] std::vector<GridEmission> emissions(const SourceTime& time) const;
  /// Those of the deck's sources, or of the adjoint source of the tally `response`.
  [[nodiscard]] std::vector<GridEmission> steady_emissions(const TallyScorer& scorer,
                                                           std::optional<int> response) const;
  /// The scalar flux outside one side, as [group][face cell]. `axis` is in the sweep's order.
  [[nodiscard]] std::vector<double> incoming_at(int axis, int side, double time) const;

  const Model* model_;
  const GridSpace* space_;
  Log* log_;
  std::vector<double> response_weights_;  ///< see Options::response_weights
  std::vector<SourceCells> cells_;        ///< by source
  /// The parts of the cells in which a source's formula is narrower than the cell. Their `cells`
  /// are indices into those of cells_.
  std::vector<SourceCells> parts_;
};

}  // namespace quintet::transport
