#pragma once

#include <array>

#include "core/batch_expressions.hpp"
#include "mesh/blocks/face_ghosts.hpp"
#include "physics/mhd/options.hpp"

// The states that the deck prescribes: the initial condition, and the ghost cells at inflow
// boundaries.

namespace quintet::mhd {

/// Collective. Throws InputError, naming the deck's key and the position, for a state that is not
/// physical.
void write_initial_state(const Options& options, const BlockMesh& mesh,
                         const Array1<double>& state);

/// The inflow boundary conditions on all faces of the domain.
class Inflow {
 public:
  explicit Inflow(const Options& options);

  [[nodiscard]] bool depends_on_time() const { return depends_on_time_; }
  /// Collective. Writes the ghost cells beyond the inflow faces for `time`. Returns their largest
  /// crossing_rate(). Throws InputError for a state that is not physical.
  double write(const BlockMesh& mesh, const FaceGhosts& face_ghosts, double time);
  /// Must be called when the mesh has changed.
  void forget_mesh();

 private:
  const Options& options_;
  std::array<std::optional<BatchExpressions>, faces_per_block> states_;
  bool depends_on_time_ = false;
};

}  // namespace quintet::mhd
