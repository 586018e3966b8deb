#include "physics/mc/photon/run/overheating.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "physics/mc/photon/pointwise/fleck.hpp"
#include "physics/mc/photon/pointwise/heat.hpp"

namespace quintet::mc::photon {
namespace {

double hottest_material(const Zones& zones) {
  return largest_of(
      "imc::hottest", zones.cells.all.size(),
      KOKKOS_LAMBDA(std::int64_t cell) { return zones.temperature(cell); });
}

double hottest_radiation(const Zones& zones, const Radiation& radiation) {
  return black_body_temperature(largest_of(
      "imc::brightest", radiation.ledger.cells, KOKKOS_LAMBDA(std::int64_t cell) {
        return math::max(radiation.energy(cell), radiation.mean_energy(cell)) / zones.volume(cell);
      }));
}

/// By how many times the step was too long for a cell that has crossed the bound in it.
struct Excess {
  Zones zones;
  Array1<const Radiator> radiators;
  double bound;

  KOKKOS_FUNCTION double operator()(std::int64_t index) const {
    const auto cell = static_cast<int>(index);
    const Radiator& before = radiators(cell);
    const double after = zones.temperature(cell);
    if (after <= bound * (1 + Overheating::allowance) || after <= before.temperature) return 0;
    if (before.temperature >= bound) return 2;
    std::int64_t fault = 0;
    const Capacity capacity{zones, cell, fault};
    const double share = heat_between(capacity, before.temperature, bound) /
                         heat_between(capacity, before.temperature, after);
    const double chord = 4 / zones.cells.exposure(zones.cells.all.cell(cell));
    return 1 / part_of_step_for(share, before.fleck, before.planck_opacity * chord);
  }
};

/// Down to one of 1, 2 and 5 times a power of ten.
double round_down(double value) {
  const double decade = std::pow(10.0, std::floor(std::log10(value)));
  if (value >= 5 * decade) return 5 * decade;
  return value >= 2 * decade ? 2 * decade : decade;
}

}  // namespace

Overheating::Overheating(const Solver& solver)
    : hottest_(hottest_material(solver.matter().zones())),
      bound_(std::max(hottest_, hottest_radiation(solver.matter().zones(), solver.radiation()))) {}

void Overheating::check(const Solver& solver, const Supply& supply, const Setting& setting,
                        const Clock& before, double dt) {
  const Zones& zones = solver.matter().zones();
  hottest_ = hottest_material(zones);
  bound_ = std::max(bound_, supply.hottest);
  // A power has no temperature of its own, so the bound is what it has made.
  if (supply.has_volumes) bound_ = std::max(bound_, hottest_radiation(zones, solver.radiation()));
  if (!supply.heating.empty()) bound_ = std::max(bound_, hottest_);
  if (hottest_ <= bound_ * (1 + allowance)) return;
  const double excess = largest_of("imc::overheating", zones.cells.all.size(),
                                   Excess{zones, solver.frozen().radiators(), bound_});
  if (excess == 0) return;
  ++steps_;
  safe_step_ = std::min(safe_step_, round_down(0.8 * dt / excess));
  if (safe_step_ > 0.3 * advised_step_) return;
  advised_step_ = safe_step_;
  const std::vector<double> temperatures = to_host(zones.temperature);
  const auto cell = static_cast<int>(std::ranges::max_element(temperatures) - temperatures.begin());
  setting.log.warn(fmt::format(
      "step {} overheated {} to {:.3g} keV, though nothing that heats it is above {:.3g} keV. A "
      "step of {:.0e} s "
      "would do there, in place of {:.3g} s; if few photons reach that cell, raise imc.photons too",
      before.steps + 1, describe_cell(setting.model.grid, cell), hottest_, bound_, safe_step_, dt));
}

void Overheating::save(CheckpointWriter& checkpoint) const {
  checkpoint.write_list("imc.overheating", std::array{hottest_, bound_, static_cast<double>(steps_),
                                                      safe_step_, advised_step_});
}

void Overheating::restore(const CheckpointReader& checkpoint) {
  const std::vector<double> values = checkpoint.read_list("imc.overheating");
  hottest_ = values.at(0);
  bound_ = values.at(1);
  steps_ = static_cast<std::int64_t>(values.at(2));
  safe_step_ = values.at(3);
  advised_step_ = values.at(4);
}

}  // namespace quintet::mc::photon
