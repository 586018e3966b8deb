#pragma once

#include <memory>

#include "physics/common/package.hpp"
#include "physics/transport/point_values.hpp"
#include "physics/transport/sources.hpp"

namespace quintet::transport {

/// All that one way of discretising space gives to a run.
struct Method {
  std::unique_ptr<Discretisation> space;
  TallyScorer scorer;
  PointValues interpolate;  ///< at the scorer's points
  std::unique_ptr<Sources> sources;
};

/// The size of one rank's part, before anything is allocated. All counts are of doubles.
struct MethodSize {
  double cells = 0;
  double global_cells = 0;
  double moments = 0;
  double directions = 0;
  double lagged = 0;      ///< in each state
  double sweep = 0;       ///< in the sweeper and the mesh
  double angular = 0;     ///< that a transient adds
  double diffusion = 0;   ///< in the preconditioner
  double set_up = 0;      ///< while the mesh is being divided, before any state exists
  double whole_mesh = 0;  ///< that the root holds besides at that time
};

[[nodiscard]] inline TallyScorer::Run tally_run(const Options& options) {
  return options.mode == Mode::transient ? TallyScorer::Run::transient : TallyScorer::Run::steady;
}

/// Diamond difference on the model's structured grid.
[[nodiscard]] Method grid_method(const Setting& setting, const Options& options);
[[nodiscard]] MethodSize grid_method_size(const Model& model, const Options& options,
                                          const Decomposition& decomposition);

/// Discontinuous Galerkin on the model's elements.
[[nodiscard]] Method element_method(const Setting& setting, const Options& options);
[[nodiscard]] MethodSize element_method_size(const Model& model, const Options& options, int ranks);

}  // namespace quintet::transport
