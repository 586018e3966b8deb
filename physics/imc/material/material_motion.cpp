#include "physics/imc/material/material_motion.hpp"

#include <fmt/format.h>

#include <cassert>
#include <cmath>

#include "core/reductions.hpp"

namespace quintet::imc {
namespace {

/// The limit on v / c, since the gas's own equations are not relativistic.
constexpr double max_gas_beta = 0.5;

void check_gas_speed(const GasState& gas, const StructuredGrid& grid) {
  const double limit = max_gas_beta * light_speed / gas.speed_unit;
  // One more than the index of the last cell that is too fast, or zero if none is.
  const double cell_plus_one = largest_of(
      "imc::find_fast_gas", grid.all().size(), KOKKOS_LAMBDA(std::int64_t cell) {
        const Vector3 velocity{gas.velocity(0, cell), gas.velocity(1, cell), gas.velocity(2, cell)};
        return fused_dot(velocity, velocity) < limit * limit ? 0 : static_cast<double>(cell + 1);
      });
  if (cell_plus_one == 0) return;
  throw SolveError(
      fmt::format("the gas in {} (in cm) moves at over {:g} of light speed; check mhd.units",
                  describe_cell(grid, static_cast<int>(cell_plus_one) - 1), max_gas_beta));
}

/// The kinetic energy that a cell gains with the momentum of a step, in erg.
struct KineticEnergy {
  double work = 0;    ///< v . dp, which the photons have done at the frozen velocity
  double recoil = 0;  ///< the rest, since the velocity changes

  KOKKOS_INLINE_FUNCTION KineticEnergy(const MaterialView& materials,
                                       const RadiationTallies& radiation, const Boost& boost,
                                       const Array2<double>& gains, std::int64_t cell) {
    for (int axis = 0; axis < 3; ++axis) {
      // The tallied `momentum` is c dp, in erg.
      const double momentum = radiation.scores(radiation.layout.momentum(cell, axis));
      const double gain = momentum / (light_speed * materials.volume(cell));
      work += boost.beta[axis] * momentum;
      recoil += (gains(axis, cell) + 0.5 * gain) * momentum /
                (light_speed * materials.density_factor(cell));
    }
  }
};

/// Takes energy from a cell's radiation at the end of the step, in proportion to its spectrum.
KOKKOS_INLINE_FUNCTION void take_energy(const RadiationTallies& radiation, std::int64_t cell,
                                        double energy) {
  const int groups = radiation.layout.groups;
  double* spectrum = &radiation.scores(radiation.layout.census(cell, 0));
  double total = 0;
  for (int group = 0; group < groups; ++group) total += math::abs(spectrum[group]);
  for (int group = 0; group < groups; ++group)
    spectrum[group] -= energy * (total > 0 ? math::abs(spectrum[group]) / total : 1. / groups);
}

/// An edge of zero becomes a quarter of the next, which keeps Groups::centre() in the middle.
std::vector<double> logarithms_of(std::vector<double> edges) {
  if (!edges.empty() && edges[0] == 0) edges[0] = edges[1] / 4;
  for (double& edge : edges) edge = std::log(edge);
  return edges;
}

}  // namespace

MaterialMotion::MaterialMotion(int cells, const std::vector<double>& group_edges)
    : boosts_("imc::boosts", cells),
      gains_("imc::gains", 4, cells),
      log_edges_(to_device("imc::log_group_edges", logarithms_of(group_edges))) {}

void MaterialMotion::import_gas(const GasState& gas, const StructuredGrid& grid,
                                MaterialState& material_state,
                                const Array1<double>& scratch) const {
  assert(boosts_.extent_int(0) == material_state.cell_count() && scratch.size() == boosts_.size());
  assert(gas.density.extent(1) >= boosts_.size() && gas.pressure.extent(1) >= boosts_.size());
  assert(gas.velocity.extent(0) >= 3 && gas.velocity.extent(1) >= boosts_.size());
  check_gas_speed(gas, grid);
  const MaterialView& materials = material_state.view();
  const Array1<Boost>& boosts = boosts_;
  Kokkos::parallel_for(
      "imc::import_gas", Range(0, material_state.cell_count()), KOKKOS_LAMBDA(std::int64_t cell) {
        const Vector3 velocity{gas.velocity(0, cell), gas.velocity(1, cell), gas.velocity(2, cell)};
        boosts(cell) = Boost::from_velocity(scaled(velocity, gas.speed_unit / light_speed));
        // The material's own density is 1 g/cm3, so this factor is the density of the gas.
        materials.density_factor(cell) = gas.density_unit * gas.density(0, cell);
        scratch(cell) = gas.heat_unit * gas.pressure(0, cell) * materials.volume(cell);
      });
  material_state.set_energies(scratch);
  fill_array(gains_, 0);
}

void MaterialMotion::import_heating(const GasState& gas, double dt, MaterialState& material_state,
                                    const Array1<double>& powers,
                                    const Array1<double>& scratch) const {
  const MaterialView& materials = material_state.view();
  const Array2<double>& gains = gains_;
  Kokkos::parallel_for(
      "imc::import_heating", Range(0, material_state.cell_count()),
      KOKKOS_LAMBDA(std::int64_t cell) {
        const double volume = materials.volume(cell);
        const double heated = gas.heat_unit * gas.pressure(0, cell) * volume;
        const double heat = math::max(heated - materials.energy(cell), 0.);
        powers(cell) = heat / dt;
        gains(3, cell) = -heat / volume;
        scratch(cell) = math::min(heated, materials.energy(cell));
      });
  material_state.set_energies(scratch);
}

void MaterialMotion::return_losses(const MaterialView& materials,
                                   const Array1<const CellCoefficients>& coefficients,
                                   const RadiationTallies& radiation,
                                   const Array1<double>& energies) const {
  // Beyond its emission, a cell may lose this share of its internal energy, as room for round-off.
  constexpr double allowance = 1e-6;
  const Array1<Boost>& boosts = boosts_;
  const Array2<double>& gains = gains_;
  Kokkos::parallel_for(
      "imc::return_losses", Range(0, radiation.layout.cells), KOKKOS_LAMBDA(std::int64_t cell) {
        const KineticEnergy kinetic(materials, radiation, boosts(cell), gains, cell);
        const double repaid =
            math::min(kinetic.recoil, 0.5 * math::max(radiation.energy(cell), 0.));
        const double loss = kinetic.work + kinetic.recoil - energies(cell);
        const double most = coefficients(cell).emission + allowance * materials.energy(cell);
        const double returned = math::max(repaid, loss - most);
        take_energy(radiation, cell, returned);
        energies(cell) += returned;
      });
}

void MaterialMotion::record_gains(const MaterialView& materials, const RadiationTallies& radiation,
                                  const Array1<double>& energies) const {
  assert(radiation.layout.momentum_components == 3);
  assert(energies.size() == boosts_.size());
  const Array1<Boost>& boosts = boosts_;
  const Array2<double>& gains = gains_;
  Kokkos::parallel_for(
      "imc::record_gains", Range(0, radiation.layout.cells), KOKKOS_LAMBDA(std::int64_t cell) {
        const KineticEnergy kinetic(materials, radiation, boosts(cell), gains, cell);
        const double volume = materials.volume(cell);
        for (int axis = 0; axis < 3; ++axis)
          gains(axis, cell) +=
              radiation.scores(radiation.layout.momentum(cell, axis)) / (light_speed * volume);
        gains(3, cell) += energies(cell) / volume;
        energies(cell) -= kinetic.work + kinetic.recoil;
      });
}

/// Radiation that is trapped in the gas has the adiabatic index 4/3 and the pressure E / 3, so it
/// adds 4 E / (9 rho) to the square of the sound speed. E comes from the census, which is an exact
/// sum, unlike the track-length estimate, so the time step does not depend on the number of ranks.
double radiation_sound_speed(const MaterialView& materials, const RadiationTallies& radiation) {
  return std::sqrt(largest_of(
      "imc::radiation_sound_speed", radiation.layout.cells, KOKKOS_LAMBDA(std::int64_t cell) {
        return 4 * radiation.energy(cell) /
               (9 * materials.volume(cell) * materials.density_factor(cell));
      }));
}

}  // namespace quintet::imc
