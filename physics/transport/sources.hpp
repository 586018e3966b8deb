#pragma once

#include <optional>
#include <vector>

#include "physics/common/source_cells.hpp"
#include "physics/common/tally_scorer.hpp"
#include "physics/transport/discretisation.hpp"

namespace quintet::transport {

/// What one source emits in one rank's cells. Every rank has an entry for every source.
struct Emission {
  std::vector<std::int64_t> cells;
  std::vector<Box> bounds;    ///< within each cell, on the deck's axes
  std::vector<double> rates;  ///< per second, as [group * cells.size() + i]
  std::optional<Vector3> point;
};

/// The times over which a source is taken: at `instant` if it is on all along, else its mean.
struct SourceTime {
  double start = 0;
  double end = 0;
  double instant = 0;
};

/// The model's sources and incoming fluxes, on the mesh.
class Sources {
 public:
  /// Collective. The arguments must outlive it.
  Sources(const Model& model, const Discretisation& space);

  [[nodiscard]] std::vector<Emission> emissions(const SourceTime& time = {}) const;
  /// The scalar flux outside the incoming boundaries.
  [[nodiscard]] FaceValues incoming(double time = 0) const;
  [[nodiscard]] bool depends_on_time() const;

 private:
  [[nodiscard]] std::vector<double> incoming_at(int axis, int side, double time) const;

  const Model* model_;
  const Discretisation* space_;
  std::vector<SourceCells> cells_;
};

/// The adjoint source whose importance is that for a tally's first score. Collective.
std::vector<Emission> response_emissions(const Model& model, const Discretisation& space,
                                         const TallyScorer& scorer, int tally);

/// (1, group, cell): the isotropic source per cm3.
Array3<double> source_density(const Discretisation& space, const std::vector<Emission>& emissions);

/// Where an expression is evaluated for the centre of one of this rank's cells.
FieldPoint centre_of(const Model& model, const Index3& cell);

}  // namespace quintet::transport
