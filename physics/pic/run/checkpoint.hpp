#pragma once

#include <memory>

#include "io/checkpoint.hpp"
#include "physics/pic/plasma.hpp"

// Writes a plasma's fields and particles to a checkpoint, and reads them back. Both are collective.

namespace quintet::pic {

void save_plasma(const Plasma& plasma, CheckpointWriter& checkpoint);

/// Sets the block size of `options` to the saved one, and balances the blocks over `ranks`.
[[nodiscard]] std::unique_ptr<Plasma> restore_plasma(Options& options, const Communicator& ranks,
                                                     const CheckpointReader& checkpoint);

/// The present time step over the checkpoint's. The step is the solver's unit of time, so fields
/// scale with this ratio, and densities and weights with its square.
[[nodiscard]] double step_ratio(const Options& options, const CheckpointReader& checkpoint);

}  // namespace quintet::pic
