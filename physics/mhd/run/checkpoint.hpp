#pragma once

#include <string>

#include "io/checkpoint.hpp"
#include "physics/mhd/flow.hpp"

// Saves and restores the block tree and the conserved variables. They are stored by leaf, so that
// any number of ranks can read them.

namespace quintet::mhd {

/// The blocks of a checkpoint.
struct SavedBlocks {
  BlockTree tree;
  Index3 cells;  ///< in one block, along each axis
};

/// The name of a conserved variable's dataset, which is indexed by leaf, z, y and x.
[[nodiscard]] std::string variable_key(int v);

void save_flow(const Flow& flow, CheckpointWriter& checkpoint);
/// Throws InputError if the checkpoint has other variables than the options call for.
[[nodiscard]] SavedBlocks saved_blocks(const Options& options, const CheckpointReader& checkpoint);
/// Reads the conserved variables. The flow must already have the saved tree.
void restore_state(Flow& flow, const CheckpointReader& checkpoint);

/// The same for HydrostaticBalance::equilibrium(). It is empty if none was saved.
void save_equilibrium(const Flow& flow, const Array1<double>& cells, CheckpointWriter& checkpoint);
[[nodiscard]] Array1<double> saved_equilibrium(const Flow& flow,
                                               const CheckpointReader& checkpoint);

}  // namespace quintet::mhd
