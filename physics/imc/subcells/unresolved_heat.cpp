#include "physics/imc/subcells/unresolved_heat.hpp"

#include "core/reductions.hpp"
#include "physics/imc/subcells/mean_opacities.hpp"

namespace quintet::imc {
namespace {

struct UnresolvedHeat {
  /// A cell at a surface is unresolved if it is this many thermal mean free paths thick.
  static constexpr double unresolved_depth = 10;

  Surroundings surroundings;
  double time;

  [[nodiscard]] KOKKOS_FUNCTION double opacity_at(int cell, double temperature) const {
    const Emitters& emitters = surroundings.emitters;
    return mean_opacities(emitters.materials, emitters.groups, cell, temperature, time).thermal();
  }

  /// Whether a face of a cell is lit by a black body or through a far more transparent mixture, and
  /// the cell is thick. The layer that is heated has the temperature of what heats it.
  [[nodiscard]] KOKKOS_FUNCTION bool is_unresolved(int cell, int face, double width) const {
    constexpr double opacity_jump = 2;
    const Array1<int>& mixture = surroundings.emitters.materials.mixture;
    const int other = surroundings.neighbour(cell, face);
    if (other < 0 ? surroundings.black_body(cell, face) == 0 : mixture(other) == mixture(cell))
      return false;
    const double temperature = surroundings.hottest_near(cell);
    const double opacity = opacity_at(cell, temperature);
    return opacity * width > unresolved_depth &&
           (other < 0 || opacity > opacity_jump * opacity_at(other, temperature));
  }

  KOKKOS_FUNCTION double operator()(std::int64_t index) const {
    const auto cell = static_cast<int>(index);
    const TrackingMesh& cells = surroundings.emitters.materials.cells;
    const CellCoefficients& before = surroundings.emitters.coefficients(cell);
    const double own = MeanOpacities{before.planck_opacity, before.transport_opacity}.thermal();
    const double gain = surroundings.net_absorption(cell);
    // Cells that are far from all heating only exchange round-off.
    constexpr double negligible = 1e-9;
    if (math::abs(gain) <= negligible * surroundings.emitters.materials.energy(cell)) return 0;
    const Box box = cells.bounds(cells.all.cell(cell));
    for (int face = 0; face < 6; ++face) {
      const double width = box.width(face / 2);
      if (own * width > unresolved_depth && is_unresolved(cell, face, width)) return gain;
    }
    return 0;
  }
};

}  // namespace

double unresolved_heat(const Surroundings& surroundings, double time) {
  return sum_of("imc::unresolved_heat", surroundings.emitters.cell_count(),
                UnresolvedHeat{surroundings, time});
}

}  // namespace quintet::imc
