#include "physics/mhd/step/reflux.hpp"

// Refluxing keeps the scheme conservative where a coarse block meets finer ones. It replaces the
// flux that a coarse cell has used, `stage.recorded`, by the mean of the fine fluxes, `from_finer`.
namespace quintet::mhd {
namespace {

/// One team corrects the cells along all the coarse-fine faces of one coarse block.
struct Reflux {
  Stage stage;
  Array1<int> blocks;
  const double* from_finer;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int block = blocks(team.league_rank());
    const BlockLayout& layout = stage.input.layout;
    const Stage::Factors factors = stage.factors(block);
    for (int face = 0; face < faces_per_block; ++face) {
      if (stage.blocks[block].across[face] != NeighbourKind::finer) continue;
      const int axis = face / 2;
      const BoxIndexer record = stage.faces.indexer(block, face);
      const double scale = (face % 2 == 0 ? 1 : -1) * stage.weight * factors.dt_over_width[axis];
      const auto count = static_cast<int>(record.variable_stride);
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), [&](int number) {
        const Index3 cell = moved(cell_in(stage.faces.extent(face), number), axis,
                                  face % 2 * (layout.cells[axis] - 1));
        double* value = stage.next + layout.at(block, 0, cell);
        std::int64_t at = record.at(0, cell);
        if (stage.gravity.acts()) {
          value[variable::energy * layout.variable_stride] +=
              factors.energy * scale *
              stage.with_work(block, cell, face, 0.0, from_finer[at] - stage.recorded[at]);
        }
        for (int v = 0; v < layout.variables; ++v, value += layout.variable_stride, at += count) {
          *value +=
              factors.for_variable(v, stage.gas) * scale * (from_finer[at] - stage.recorded[at]);
          stage.recorded[at] = from_finer[at];
        }
        if (stage.floors.margin_above(stage.updated_primitives(block, cell)) < 0 ||
            stage.scalar_margin<double>(block, cell) < 0)
          stage.flag_troubled(block);
      });
      team.team_barrier();  // a cell on an edge of the block has more than one such face
    }
  }
};

}  // namespace

void reflux(const Stage& stage, FluxRegisters& registers, std::optional<LiftedFlux>& lifted) {
  registers.restrict_to_coarse();
  if (lifted) lifted->correct(stage, registers);
  const Array1<int>& blocks = registers.coarse_blocks();
  if (blocks.size() == 0) return;
  Kokkos::parallel_for("mhd::reflux", teams(static_cast<std::int64_t>(blocks.size()), /*width=*/64),
                       Reflux{stage, blocks, registers.from_finer().data()});
}

}  // namespace quintet::mhd
