#pragma once

#include <string>
#include <vector>

#include "io/checkpoint.hpp"
#include "physics/common/particles/store.hpp"

// Writes a particle store to a checkpoint, and reads it back on any number of ranks. A leaf is a
// block of the whole mesh, numbered along the Morton curve.

namespace quintet::particles {

/// Collective. The number of particles in each leaf of the whole mesh.
[[nodiscard]] std::vector<double> count_by_leaf(const Store& store);

/// Collective. Writes the particles in the order of their leaves, in datasets whose names start
/// with `name`.
void save(const Store& store, const std::string& name, CheckpointWriter& checkpoint);

/// Returns the number of particles in each leaf when the checkpoint was written.
[[nodiscard]] std::vector<double> saved_counts(const std::string& name,
                                               const CheckpointReader& checkpoint);

/// Adds to `store` the saved particles that lie in this rank's blocks, with their weights
/// multiplied by `weight_factor`.
void restore(Store& store, const std::string& name, const CheckpointReader& checkpoint,
             double weight_factor = 1);

}  // namespace quintet::particles
