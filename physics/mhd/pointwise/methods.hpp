#pragma once

// Dispatch from the deck's choices of reconstruction and Riemann solver to the types that implement
// them.

#include <cstdint>

#include "physics/mhd/pointwise/hllc.hpp"
#include "physics/mhd/pointwise/hlld.hpp"
#include "physics/mhd/pointwise/reconstruction.hpp"

namespace quintet::mhd {

enum class Reconstruction : std::uint8_t { weno5z, ppm, plm };
enum class Riemann : std::uint8_t { hlld, hllc, hll };

struct Method {
  Reconstruction reconstruction = Reconstruction::weno5z;
  Riemann riemann = Riemann::hlld;
  bool flattening = true;  ///< whether the reconstruction is flattened in strong shocks

  /// Whether edge states pass through Flattening, for shocks or for undershoots. Those of PLM
  /// cannot undershoot, as they lie between the neighbouring cells' values.
  [[nodiscard]] constexpr bool needs_flattening_pass() const {
    return flattening || reconstruction != Reconstruction::plm;
  }
  /// The number of cells on each side that the edge states of a cell depend on.
  [[nodiscard]] constexpr int stencil_radius() const { return needs_flattening_pass() ? 2 : 1; }
  [[nodiscard]] constexpr int ghost_depth() const { return stencil_radius() + 1; }
  /// The method at one face.
  [[nodiscard]] constexpr Method at_face(bool takes_hll) const {
    return {reconstruction, takes_hll ? Riemann::hll : riemann, flattening};
  }
};

/// Calls `use` with an instance of the reconstruction scheme.
template <class Use>
constexpr auto with_reconstruction(const Method& method, const Use& use) {
  if (method.reconstruction == Reconstruction::weno5z) return use(Weno5z{});
  return method.reconstruction == Reconstruction::ppm ? use(Ppm{}) : use(Plm{});
}

/// Calls `use` with an instance of the Riemann solver. Without a field, HLLD reduces to HLLC.
template <bool magnetic, class Use>
constexpr auto with_riemann(const Method& method, const Gas& gas, const Use& use) {
  if (method.riemann == Riemann::hll) return use(Hll<magnetic>{});
  if (gas.is_isothermal()) return use(IsothermalHlld<magnetic>{});
  if constexpr (magnetic) {
    if (method.riemann == Riemann::hlld) return use(Hlld{});
  }
  return use(Hllc<magnetic>{});
}

/// The flux through a face, in its frame: the three steps of a Riemann solver, and then the GLM
/// fluxes.
template <class Solver, class V>
KOKKOS_FORCEINLINE_FUNCTION Conserved<V> solve_riemann(const Primitive<V>& l, const Primitive<V>& r,
                                                       const Gas& gas, double cleaning_speed) {
  const WaveSpeeds<V> waves = outer_waves<Solver::magnetic>(l, r, gas);
  Conserved<V> flux = Solver::flux(l, r, waves, Solver::fan(l, r, waves, gas), gas);
  if constexpr (Solver::magnetic) add_glm_flux(flux, l, r, waves.normal_field, cleaning_speed);
  return flux;
}

}  // namespace quintet::mhd
