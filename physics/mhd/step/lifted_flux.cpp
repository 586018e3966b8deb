#include "physics/mhd/step/lifted_flux.hpp"

namespace quintet::mhd {
namespace {

/// One team visits the cells along the faces of a block that have a `neighbour` across them. Fine
/// cells record the flux of potential energy, and coarse cells take its mean.
struct VisitLiftedFluxes {
  Stage stage;
  NeighbourKind neighbour;
  double* fluxes;
  FluxRegisterLayout lifted_layout;
  double* lifted;

  /// The potential at a face. If the deck gives only g, its zero is the centre of the coarse face.
  [[nodiscard]] KOKKOS_FUNCTION double potential(int block, const Index3& cell, int face) const {
    const GravityField& gravity = stage.gravity;
    if (gravity.stores_potential()) {
      return gravity.at(block, GravityField::potential, cell) +
             gravity.rise(stage.blocks, block, cell, face);
    }
    double sum = 0;
    for (int axis = 0; axis < 3 && neighbour == NeighbourKind::coarser; ++axis) {
      // The coarse centre lies at the high face of an even cell, and at the low face of an odd one.
      if (axis != face / 2 && gravity.layout.active[axis])
        sum -= gravity.rise(stage.blocks, block, cell, 2 * axis + 1 - cell[axis] % 2);
    }
    return sum;
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int block = team.league_rank();
    for (int face = 0; face < faces_per_block; ++face) {
      if (stage.blocks[block].across[face] != neighbour) continue;
      const BoxIndexer record = stage.faces.indexer(block, face);
      const auto count = static_cast<int>(record.variable_stride);
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), [&](int number) {
        const Index3 cell = moved(cell_in(stage.faces.extent(face), number), face / 2,
                                  face % 2 * (stage.faces.cells[face / 2] - 1));
        const double own =
            fluxes[record.at(variable::density, cell)] * potential(block, cell, face);
        double& carried = lifted[lifted_layout.indexer(block, face).at(0, cell)];
        if (neighbour == NeighbourKind::coarser) {
          carried = own;
        } else {
          fluxes[record.at(variable::energy, cell)] += carried - own;
        }
      });
    }
  }
};

}  // namespace

LiftedFlux::LiftedFlux(const BlockMesh& mesh)
    : block_count_(mesh.block_count()), potential_energy_(mesh, /*variables=*/1) {}

void LiftedFlux::correct(const Stage& stage, const FluxRegisters& fluxes) {
  const auto visit = [&](NeighbourKind neighbour, const Array1<double>& all,
                         const Array1<double>& lifted) {
    if (block_count_ == 0) return;
    Kokkos::parallel_for(
        "mhd::lifted_flux", teams(block_count_, /*width=*/64),
        VisitLiftedFluxes{stage, neighbour, all.data(), potential_energy_.layout(), lifted.data()});
  };
  visit(NeighbourKind::coarser, fluxes.recorded(), potential_energy_.recorded());
  potential_energy_.restrict_to_coarse();
  visit(NeighbourKind::finer, fluxes.from_finer(), potential_energy_.from_finer());
}

}  // namespace quintet::mhd
