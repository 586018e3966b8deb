#pragma once

#include <optional>

#include "physics/mhd/flow.hpp"

namespace quintet::mhd {

/// The cells that are in shocks at the start of a step (pointwise/shocks.hpp). The marks have ghost
/// cells like any field, so both sides of a face agree on its solver across blocks and ranks. They
/// are valid until the mesh changes.
class ShockMarks {
 public:
  /// Collective. Marks the flow's state. The reader has no `cells` if no face needs HLL.
  [[nodiscard]] BlockReader update(Flow& flow, const Options& options, double time);

 private:
  /// Returns whether any rank has a shock. The marks are written if they have been allocated.
  bool search(Flow& flow, const Gas& gas, double time) const;

  Array1<double> marks_;  ///< made at the first shock, as are the ghost cells
  std::optional<FaceGhosts> ghosts_;
};

}  // namespace quintet::mhd
