#pragma once

#include <vector>

#include "physics/pic/plasma.hpp"

namespace quintet::pic {

struct PushArguments;

/// An implementation of the push, in both precisions.
struct PushKernels {
  void (*in_single)(const PushArguments&);
  void (*in_double)(const PushArguments&);
};

/// Those of this build: SIMD lanes for a CPU, and Kokkos teams for a GPU.
[[nodiscard]] PushKernels native_push_kernels();

/// The fused gather, push and deposit of step number `step`. Advances all momenta over the time
/// `kick` and all positions over `dt`, and adds the particles' current to `plasma.current`.
/// Particles are not migrated. Returns this rank's kinetic energy of each species at the new
/// momenta. All is in the solver's units.
[[nodiscard]] std::vector<double> push(Plasma& plasma, std::int64_t step, double kick, double dt,
                                       const PushKernels& kernels = native_push_kernels());

}  // namespace quintet::pic
