#pragma once

#include <cstdint>

#include "mesh/blocks/face_ghosts.hpp"
#include "mesh/blocks/flux_registers.hpp"
#include "physics/mhd/pointwise/gas.hpp"

namespace quintet::mhd {

/// The boundary condition at one cell of a face of the domain. The first needs no attention.
enum class FaceKind : std::uint8_t { inflow, wall, outflow };

/// Closes the faces of the domain that their ghost cells alone do not close: walls whose ghost
/// cells are not mirror images, and open faces that forbid inflow (docs/mhd-methods.md,
/// "Boundaries"). Faces are numbered 2 * axis + side.
struct BoundaryFluxes {
  const FaceKind* kinds = nullptr;  ///< by `layout`; null if no face needs closing
  FluxRegisterLayout layout;
  /// The variables that change sign on reflection in each face, with bit v for variable v.
  std::array<std::uint32_t, faces_per_block> negated{};
  std::array<bool, faces_per_block> forbids_inflow{};

  [[nodiscard]] constexpr bool acts_on(const BlockInfo& block, int face) const {
    return kinds != nullptr && block.across[face] == NeighbourKind::boundary;
  }
  [[nodiscard]] constexpr FaceKind kind(int block, int face, const Index3& cell) const {
    return kinds[layout.indexer(block, face).at(0, cell)];
  }
  [[nodiscard]] constexpr bool is_negated(int face, int v) const {
    return (negated[face] >> v & 1U) != 0;
  }

  /// Corrects the flux through a face of the domain, beside `cell`. `flux(v)` must return a
  /// reference to that of variable v, in the frame of the mesh.
  template <class Flux>
  KOKKOS_FORCEINLINE_FUNCTION void close(const BlockReader& input, const Gas& gas, int block,
                                         int face, const Index3& cell, const Flux& flux) const {
    const FaceKind here = kind(block, face, cell);
    if (here == FaceKind::wall) {
      // Between mirror images, only the variables that change sign have a flux.
      for (int v = 0; v < gas.variables(); ++v) {
        if (!is_negated(face, v)) flux(v) = 0;
      }
      return;
    }
    const double mass = flux(variable::density);
    const bool enters = face % 2 == 0 ? mass > 0 : mass < 0;
    if (here != FaceKind::outflow || !forbids_inflow[face] || !enters) return;
    // The mass is kept out with what it carries. The stresses and the Poynting flux remain.
    const BlockReader::CellRef last = input.inside(block, cell);
    const Primitive<double> w = read_primitive(last.address, last.variable_stride, gas);
    flux(variable::density) = 0;
    flux(variable::momentum) -= mass * w.velocity.x;
    flux(variable::momentum + 1) -= mass * w.velocity.y;
    flux(variable::momentum + 2) -= mass * w.velocity.z;
    const double enthalpy = gas.gamma * gas.inverse_gamma_minus_one * w.pressure / w.density;
    flux(variable::energy) -= mass * (enthalpy + 0.5 * dot(w.velocity, w.velocity));
    for (int v = gas.first_scalar(); v < gas.variables(); ++v) flux(v) = 0;
  }
};

}  // namespace quintet::mhd
