#include "physics/mhd/step/raise_to_floors.hpp"

#include "core/error.hpp"
#include "mesh/blocks/block_sums.hpp"

namespace quintet::mhd {
namespace {

struct Raise {
  Stage stage;
  CellSerials serials;

  KOKKOS_FUNCTION void operator()(int block, const Index3& cell, Reduced<double, 3>& found) const {
    if (stage.floors.headroom(stage.outcome(block, cell)) >= 0) return;
    const BlockLayout& layout = stage.now.layout;
    double* first = stage.next + layout.at(block, 0, cell);
    const Conserved<double> before = read_cell(first, layout.variable_stride, stage.gas);
    if (!math::isfinite(before.density + before.energy + dot(before.momentum, before.momentum) +
                        dot(before.field, before.field))) {
      found.largest = serials(block, cell);
      return;
    }
    const Conserved<double> after = stage.floors.raised(before, stage.gas);
    write_cell(first, layout.variable_stride, after, stage.gas);
    // The new mass has the scalars that the cell had before the stage.
    const BlockReader::Place old = stage.now.at(block, cell);
    for (int v = stage.gas.first_scalar(); v < layout.variables && after.density > before.density;
         ++v) {
      first[v * layout.variable_stride] = after.density * old[v] / old[variable::density];
    }
    const double volume = stage.blocks[block].cell_volume();
    found.sums[0] += 1;
    found.sums[1] += (after.density - before.density) * volume;
    found.sums[2] += (after.energy - before.energy) * volume;
  }
};

}  // namespace

Repairs raise_to_floors(const Stage& stage, const BlockMesh& mesh, const Array1<int>& troubled) {
  BlockSums<3> sums;
  sums.add<double>("mhd::raise_to_floors", mesh.cells(), troubled, Raise{stage, mesh.serials()});
  const auto [totals, failed] = sums.total(mesh.ranks());
  if (failed > 0) {
    throw SolveError(mesh.name_cell(failed) +
                     " is no longer finite, even with first-order fluxes; lower time.cfl, or "
                     "raise mhd.floors");
  }
  return {.floored_cells = totals[0], .mass = totals[1], .energy = totals[2]};
}

}  // namespace quintet::mhd
