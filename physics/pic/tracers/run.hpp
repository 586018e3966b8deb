#pragma once

#include <memory>

#include "mesh/blocks/padded.hpp"
#include "physics/common/package.hpp"

namespace quintet::pic {

/// How finely orbits are followed.
struct SubCycling {
  double gyro_angle = 0;     ///< the most radians of a gyration in one push
  double cell_fraction = 0;  ///< the most of a cell that is crossed in one
  double max_pushes = 0;     ///< of a particle in one step of the gas
};

/// The deck's species as test particles in a perfectly conducting gas, which is its owner's. All
/// that it is given is in the gas's units. Every method is collective.
class TracerRun : public Package {
 public:
  /// Before the first step, and whenever the gas has a new mesh, which must last until the next.
  virtual void follow(const BlockMesh& mesh) = 0;
  /// For advance(): the gas's velocity and field at the start and at the end of the step, each as
  /// six variables with one layer of ghost cells.
  virtual void set_motion(const PaddedArray& before, const PaddedArray& after) = 0;
};

/// Like PackageType::plan, for a TracerRun. `deck` and `model` are in SI and periodic; the run is
/// to be given the model of the gas, whose units are `units`.
[[nodiscard]] Plan plan_tracers(const deck::Value& deck, const Model& model,
                                const UnitSystem& units, const SubCycling& cycling);

}  // namespace quintet::pic
