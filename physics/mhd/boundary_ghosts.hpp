#pragma once

#include "physics/mhd/gravity_field.hpp"
#include "physics/mhd/options.hpp"
#include "physics/mhd/pointwise/hydrostatic.hpp"
#include "physics/mhd/step/boundary_fluxes.hpp"

namespace quintet::mhd {

/// A face of a block, numbered 2 * axis + side.
struct BlockFace {
  int block = 0;
  int face = 0;
  /// Where its cells start in the list of the initial gas; negative unless its outflow is
  /// hydrostatic.
  std::int64_t first_initial = -1;
};

/// The ghost cells that a BoundaryRule cannot fill: those of faces that are hydrostatic, forbid
/// inflow, or change their condition along the way. It holds until the mesh changes.
class BoundaryGhosts {
 public:
  BoundaryGhosts(const Options& options, const BlockMesh& mesh);

  /// Whether any rank has such faces.
  [[nodiscard]] bool is_needed() const { return is_needed_; }
  /// Overwrites the ghost cells of `cells` beyond those faces. It reads no other ghost cells.
  void write(const FaceGhosts& ghosts, const Array1<double>& cells,
             const GravityField& gravity) const;
  [[nodiscard]] const BoundaryFluxes& fluxes() const { return fluxes_; }

 private:
  const Options& options_;
  const BlockMesh& mesh_;
  bool is_needed_ = false;
  Array1<BlockFace> faces_;
  Array1<FaceKind> kinds_;
  Array1<GasAtFace> initial_;
  BoundaryFluxes fluxes_;
};

}  // namespace quintet::mhd
