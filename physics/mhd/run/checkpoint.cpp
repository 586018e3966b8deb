#include "physics/mhd/run/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/blocks/remap.hpp"

namespace quintet::mhd {
namespace {

constexpr const char* leaves_key = "mhd.leaves";  ///< each leaf's level and three coordinates

/// This rank's hyperslab of one variable in the file, which is indexed by leaf, z, y and x.
Block block_of(const BlockMesh& mesh) {
  const auto [nx, ny, nz] = mesh.cells();
  return {{mesh.tree().size(), nz, ny, nx},
          {mesh.first_leaf(), 0, 0, 0},
          {mesh.block_count(), nz, ny, nx}};
}

std::string equilibrium_key(int v) {
  return fmt::format("mhd.equilibrium_{}", v);
}

using VariableKey = std::string (*)(int);

void save_variables(const Flow& flow, const Array1<double>& cells, VariableKey key,
                    CheckpointWriter& checkpoint) {
  const BlockMesh& mesh = flow.mesh();
  const BlockLayout layout = flow.layout();
  for (int v = 0; v < layout.variables; ++v) {
    checkpoint.write_array(key(v), block_of(mesh),
                           to_host(pack_blocks(mesh, layout, cells, v, /*count=*/1)));
  }
}

void read_variables(const Flow& flow, const Array1<double>& cells, VariableKey key,
                    const CheckpointReader& checkpoint) {
  const BlockMesh& mesh = flow.mesh();
  const BlockLayout layout = flow.layout();
  std::vector<double> values(mesh.blocks().size() * mesh.cells_per_block());
  const auto row = uninitialised<Array2<double>>("mhd::restored", 1, values.size());
  for (int v = 0; v < layout.variables; ++v) {
    checkpoint.read_array(key(v), block_of(mesh), values);
    copy_to_device(row, values);
    unpack_blocks(mesh, layout, row, v, cells);
  }
}

}  // namespace

std::string variable_key(int v) {
  return fmt::format("mhd.conserved_{}", v);
}

void save_flow(const Flow& flow, CheckpointWriter& checkpoint) {
  const BlockMesh& mesh = flow.mesh();
  std::vector<double> leaves;
  for (const auto& [level, place] : mesh.tree().leaves()) {
    leaves.push_back(level);
    leaves.insert(leaves.end(), place.begin(), place.end());
  }
  checkpoint.write_list(leaves_key, leaves);
  save_variables(flow, flow.state(), variable_key, checkpoint);
}

void save_equilibrium(const Flow& flow, const Array1<double>& cells, CheckpointWriter& checkpoint) {
  save_variables(flow, cells, equilibrium_key, checkpoint);
}

SavedBlocks saved_blocks(const Options& options, const CheckpointReader& checkpoint) {
  const int variables = options.gas.variables();
  if (!checkpoint.has(variable_key(variables - 1)) || checkpoint.has(variable_key(variables))) {
    throw InputError(
        "boundaries: a restart cannot give a gas its only magnetic_field, or take that away, since "
        "a gas without one stores fewer variables; undo the change, or start a new run");
  }
  const std::vector<double> leaves = checkpoint.read_list(leaves_key);
  RootBlocks roots = options.roots;
  roots.count = {1, 1, 1};
  // The tree is rebuilt by splitting the parent of every leaf above level 0.
  std::vector<BlockKey> split;
  for (std::size_t i = 0; i + 3 < leaves.size(); i += 4) {
    const auto at = [&](std::size_t offset) { return static_cast<int>(leaves[i + offset]); };
    const BlockKey leaf{at(0), {at(1), at(2), at(3)}};
    if (leaf.level > 0) split.push_back(leaf.parent());
    for (int axis = 0; axis < 3; ++axis)
      roots.count[axis] = std::max(roots.count[axis], (leaf.place[axis] >> leaf.level) + 1);
  }
  Index3 cells{};
  for (int axis = 0; axis < 3; ++axis)
    cells[axis] = options.block[axis] * options.roots.count[axis] / roots.count[axis];
  return {BlockTree(roots, split), cells};
}

void restore_state(Flow& flow, const CheckpointReader& checkpoint) {
  read_variables(flow, flow.state(), variable_key, checkpoint);
  flow.invalidate_ghosts();
}

Array1<double> saved_equilibrium(const Flow& flow, const CheckpointReader& checkpoint) {
  if (!checkpoint.has(equilibrium_key(0))) return {};
  Array1<double> cells("mhd::equilibrium", flow.layout().size(flow.mesh().block_count()));
  read_variables(flow, cells, equilibrium_key, checkpoint);
  return cells;
}

}  // namespace quintet::mhd
