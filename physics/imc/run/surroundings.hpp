#pragma once

#include <array>

#include "physics/imc/material/radiation_tallies.hpp"
#include "physics/imc/source/emission.hpp"

namespace quintet::imc {

/// What has heated each cell in the step that the solver has just taken, for kernels.
struct Surroundings {
  Emitters emitters;
  RadiationTallies radiation;
  std::array<double, 6> black_bodies{};  ///< keV: the hottest on each face of the mesh
  Array1<const std::uint8_t> lit_faces;  ///< ExternalSources::lit_faces()

  /// The temperature of a black body on a face (2 * axis + side) of a cell, or zero.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double black_body(int cell, int face) const {
    return (lit_faces(cell) & 1U << static_cast<unsigned>(face)) != 0 ? black_bodies[face] : 0;
  }

  /// The cell beyond a face of a cell, or -1 if the mesh ends there.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int neighbour(int cell, int face) const {
    const TrackingMesh& cells = emitters.materials.cells;
    const int axis = face / 2;
    const int count = cells.all.end[axis];
    const int index = cells.all.cell(cell)[axis];
    const int next = index + 2 * (face % 2) - 1;
    if ((next < 0 || next == count) && cells.faces[face] != BoundaryKind::periodic) return -1;
    return cell + ((next + count) % count - index) * cells.stride[axis];
  }

  /// The energy that a cell's material has absorbed, less what it has emitted, in erg.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double net_absorption(int cell) const {
    // In a moving gas, the tally is net of the emission already.
    return radiation.scores(radiation.layout.absorbed(cell)) - emitters.energy(cell);
  }

  /// The highest of three temperatures of a cell: its own before the step, that of its radiation,
  /// and that at which it would have emitted all that it received.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double driving_temperature(int cell) const {
    const CellCoefficients& before = emitters.coefficients(cell);
    const double volume = emitters.materials.volume(cell);
    const double gain = math::max(net_absorption(cell) + before.heating, 0.);
    const double depth = before.fleck * before.planck_opacity * light_speed * emitters.dt;
    const double balance =
        black_body_energy(before.temperature) + (depth > 0 ? gain / (depth * volume) : 0);
    return black_body_temperature(math::max(balance, radiation.mean_energy(cell) / volume));
  }

  /// The temperature of the hottest thing that heats a cell: the highest driving_temperature() of
  /// the cell and its neighbours, or a black body beside it.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double hottest_near(int cell) const {
    double hottest = driving_temperature(cell);
    for (int face = 0; face < 6; ++face) {
      const int other = neighbour(cell, face);
      hottest = math::max(hottest, other < 0 ? black_body(cell, face) : driving_temperature(other));
    }
    return hottest;
  }
};

}  // namespace quintet::imc
