#include "physics/imc/run/overheating.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/reductions.hpp"
#include "physics/imc/pointwise/fleck.hpp"
#include "physics/imc/pointwise/internal_energy.hpp"

// Finds the cells that become hotter than everything that heats them, which the maximum principle
// forbids. The `bound` is the highest temperature that the principle allows, in keV. The cause is
// either too long a step or Monte Carlo noise.
namespace quintet::imc {
namespace {

double hottest_radiation(const MaterialView& materials, const RadiationTallies& radiation) {
  return black_body_temperature(largest_of(
      "imc::brightest", radiation.layout.cells, KOKKOS_LAMBDA(std::int64_t cell) {
        return math::max(radiation.energy(cell), radiation.mean_energy(cell)) /
               materials.volume(cell);
      }));
}

/// Returns the highest temperature at which any cell would have emitted as much as it absorbed. A
/// hard spectrum puts this above the radiation temperature.
double hottest_balance(const Emitters& emitters, const RadiationTallies& radiation) {
  return black_body_temperature(largest_of(
      "imc::hottest_balance", radiation.layout.cells, KOKKOS_LAMBDA(std::int64_t cell) {
        const CellCoefficients& before = emitters.coefficients(cell);
        const double absorbed = radiation.scores(radiation.layout.absorbed(cell));
        return before.emission > 0
                   ? absorbed / before.emission * black_body_energy(before.temperature)
                   : 0;
      }));
}

/// With fewer photons through a cell than this, noise alone can overheat it if it is warm.
constexpr double enough_photons = 400;
/// With fewer than this, a cell's heating in one step is mostly noise.
constexpr double few_photons = 10;
/// A gain of fewer than this many standard deviations is taken for noise.
constexpr double noise_sigmas = 3;
/// A cell above this fraction of the bound is warm.
constexpr double warm_fraction = 0.5;
/// A cell below this fraction of the bound lies ahead of the heat front.
constexpr double front_fraction = 0.6;
/// From this fraction of the bound, the linearised emission keeps a cell within the allowance
/// however long the step: T + (bound^4 - T^4) / (4 T^3) is then 1.045 of the bound.
constexpr double settled_fraction = 0.85;

/// Estimates how many photons have heated a cell. It is the number that have entered it or been
/// emitted in it if all have the energy that the step aims at there, unless the measured noise is
/// that of fewer. One heavy photon from a large neighbour can bring most of a small cell's heat.
KOKKOS_INLINE_FUNCTION double photons_through(int cell, const Emitters& emitters,
                                              const RadiationTallies& radiation) {
  const TrackingMesh& cells = emitters.materials.cells;
  // Isotropic radiation of energy density E has the one-way flux c E / 4.
  const double entering = 0.25 * light_speed * emitters.dt *
                          cells.surface_to_volume(cells.all.cell(cell)) *
                          radiation.mean_energy(cell);
  const double absorbed = radiation.scores(radiation.layout.absorbed(cell));
  const double expected =
      (entering + absorbed) * emitters.importance.of_source(cell) / emitters.budget.target_energy;
  const double noise =
      radiation.layout.has_noise() ? radiation.scores(radiation.layout.noise(cell)) : 0;
  return noise > 0 ? math::min(expected, (absorbed / noise) * (absorbed / noise)) : expected;
}

/// The factor by which the step was too long to keep a cell at the temperature `bound`.
KOKKOS_INLINE_FUNCTION double step_excess(const Emitters& emitters, int cell, double bound) {
  const MaterialView& materials = emitters.materials;
  const CellCoefficients& before = emitters.coefficients(cell);
  const double after = materials.temperature(cell);
  std::int64_t fault = 0;
  const HeatCapacity capacity{materials, cell, fault};
  const double share = heat_between(capacity, before.temperature, bound) /
                       heat_between(capacity, before.temperature, after);
  // The mean chord of a convex body is 4 V / S.
  const double chord = 4 / materials.cells.surface_to_volume(materials.cells.all.cell(cell));
  return 1 / step_fraction_for(share, before.fleck, before.planck_opacity * chord);
}

/// Gives step_excess() for a cell that too long a step has carried past the bound, and otherwise
/// zero.
struct StepExcess {
  Emitters emitters;
  RadiationTallies radiation;
  double bound;
  bool has_seen_noise;
  bool has_subcells;  ///< if so, some are too small for any number of photons

  KOKKOS_FUNCTION double operator()(std::int64_t index) const {
    const auto cell = static_cast<int>(index);
    const MaterialView& materials = emitters.materials;
    const CellCoefficients& before = emitters.coefficients(cell);
    const double after = materials.temperature(cell);
    if (after <= bound * (1 + Overheating::allowance)) return 0;
    if (before.temperature >= settled_fraction * bound) return 0;
    // Noise also chills warm cells, which then overshoot.
    const double photons = photons_through(cell, emitters, radiation);
    const bool may_rebound =
        (has_seen_noise || has_subcells) && before.temperature > warm_fraction * bound;
    if ((may_rebound && photons < enough_photons) || (has_subcells && photons < few_photons))
      return 0;
    return step_excess(emitters, cell, bound);
  }
};

/// The photons through all the cells that have an excess.
double photons_in_excess(const StepExcess& excess) {
  return reproducible_sum_of(
      "imc::photons_in_excess", excess.radiation.layout.cells, KOKKOS_LAMBDA(std::int64_t cell) {
        return excess(cell) > 0
                   ? photons_through(static_cast<int>(cell), excess.emitters, excess.radiation)
                   : 0;
      });
}

/// Is like StepExcess, but against the temperature of what heats each cell, which may be far below
/// the bound: a hot spot elsewhere raises that, and a source of heat leaves none.
struct LocalStepExcess {
  /// A cell may pass its surroundings while it stays below this fraction of the bound.
  static constexpr double negligible_fraction = 0.01;

  Surroundings surroundings;
  double bound;

  KOKKOS_FUNCTION double operator()(std::int64_t index) const {
    const auto cell = static_cast<int>(index);
    const Emitters& emitters = surroundings.emitters;
    const CellCoefficients& before = emitters.coefficients(cell);
    const double after = emitters.materials.temperature(cell);
    if (settled_fraction * after <= before.temperature || after <= negligible_fraction * bound)
      return 0;
    // A source alone heats a cell that cannot emit, to any temperature.
    if (before.planck_opacity == 0) return 0;
    const double hottest = surroundings.hottest_near(cell);
    if (after <= hottest * (1 + Overheating::allowance)) return 0;
    // Heat from a source has no noise.
    const bool is_heated = before.heating > surroundings.net_absorption(cell);
    const double needed =
        before.temperature > warm_fraction * hottest ? enough_photons : few_photons;
    if (!is_heated && photons_through(cell, emitters, surroundings.radiation) < needed) return 0;
    return step_excess(emitters, cell, hottest);
  }
};

/// The highest temperature of any cell at the start of the last step.
double hottest_before(const Emitters& emitters) {
  return largest_of(
      "imc::hottest_before", emitters.cell_count(),
      KOKKOS_LAMBDA(std::int64_t cell) { return emitters.coefficients(cell).temperature; });
}

}  // namespace

double hottest_material(const MaterialView& materials) {
  return largest_of(
      "imc::hottest", materials.cells.all.size(),
      KOKKOS_LAMBDA(std::int64_t cell) { return materials.temperature(cell); });
}

double largest_front_rise(const Solver& solver, double bound) {
  const Emitters& emitters = solver.emitters();
  const RadiationTallies& radiation = solver.radiation();
  return largest_of(
      "imc::front_rise", emitters.cell_count(), KOKKOS_LAMBDA(std::int64_t cell) {
        const double before = emitters.coefficients(cell).temperature;
        const double rise = emitters.materials.temperature(cell) - before;
        if (rise <= 0 || before > front_fraction * bound) return 0.;
        // Heat that no photon has brought comes from a source, and has no noise.
        const double photons = photons_through(static_cast<int>(cell), emitters, radiation);
        const double absorbed = radiation.scores(radiation.layout.absorbed(cell));
        const double net = absorbed - emitters.coefficients(cell).emission;
        // A warm cell's gain is the difference of two large terms, and has the noise of the whole.
        const bool is_noise =
            photons < few_photons || net * math::sqrt(photons) < noise_sigmas * absorbed;
        return net > 0 && is_noise ? 0 : rise / bound;
      });
}

Overheating::Overheating(const Solver& solver, const Subcells* subcells)
    : subcells_(subcells),
      hottest_(hottest_material(solver.material_state().view())),
      bound_(std::max(hottest_,
                      hottest_radiation(solver.material_state().view(), solver.radiation()))) {}

StepHeating Overheating::examine(const Solver& solver, const StepSources& step_sources) const {
  const MaterialView& materials = solver.material_state().view();
  const RadiationTallies& radiation = solver.radiation();
  StepHeating heating{.hottest = hottest_material(materials),
                      .bound = std::max(bound_, std::ranges::max(step_sources.black_bodies))};
  const auto allow = [&](double temperature) {
    heating.bound = std::max(heating.bound, temperature);
  };
  // Compression heats a gas, and the radiation in it, past any earlier bound.
  const bool is_moving = radiation.layout.momentum_components > 0;
  if (is_moving) allow(hottest_before(solver.emitters()));
  // A source of given power has no temperature, so the bound rises to the temperature that it has
  // produced.
  if (step_sources.has_volume_sources) allow(hottest_radiation(materials, radiation));
  if (step_sources.has_volume_sources && radiation.layout.groups > 1)
    allow(hottest_balance(solver.emitters(), radiation));
  if (!step_sources.heating.empty() || solver.is_gas_heated()) allow(heating.hottest);
  const bool is_past_bound = heating.hottest > heating.bound * (1 + allowance);
  if (is_past_bound) {
    const StepExcess excess{solver.emitters(), radiation, heating.bound, steps_ > 0,
                            subcells_ != nullptr};
    // A few stray photons overheat a small cell at any step, so they must not shorten all steps.
    if (is_moving || photons_in_excess(excess) >= few_photons)
      heating.excess = largest_of("imc::overheating", radiation.layout.cells, excess);
  }
  if (heating.excess == 0)
    heating.excess = largest_of("imc::local_overheating", radiation.layout.cells,
                                LocalStepExcess{solver.surroundings(), heating.bound});
  if (!is_past_bound) return heating;
  // A cell that an earlier step has overheated takes time to cool.
  heating.is_noisy = heating.excess == 0 && !is_moving && heating.hottest > hottest_;
  if (heating.is_noisy && subcells_ != nullptr) {
    subcells_->collect({materials, radiation});
    heating.is_noisy =
        hottest_material(subcells_->quantities().materials) > heating.bound * (1 + allowance);
  }
  return heating;
}

void Overheating::accept(const StepHeating& heating, const Solver& solver,
                         const RunContext& run_context, const Clock& before) {
  hottest_ = heating.hottest;
  bound_ = heating.bound;
  if ((heating.excess == 0 && !heating.is_noisy) || ++steps_ > 1) return;
  const std::vector<double> temperatures = to_host(solver.material_state().view().temperature);
  const auto cell = std::ranges::max_element(temperatures) - temperatures.begin();
  run_context.log.warn(fmt::format(
      "step {} overheated {} to {:.3g} keV, though nothing that heats it is above {:.3g} keV. "
      "Shorter steps did not help, so that looks like noise, which more imc.photons would cure",
      before.steps + 1, describe_cell(run_context.model.grid, static_cast<int>(cell)), hottest_,
      bound_));
}

void Overheating::save(CheckpointWriter& checkpoint, const std::string& prefix) const {
  checkpoint.write_list(prefix + "overheating",
                        std::array{hottest_, bound_, static_cast<double>(steps_)});
}

void Overheating::restore(const CheckpointReader& checkpoint, const std::string& prefix) {
  const std::vector<double> values = checkpoint.read_list(prefix + "overheating");
  hottest_ = values.at(0);
  bound_ = values.at(1);
  steps_ = static_cast<std::int64_t>(values.at(2));
}

}  // namespace quintet::imc
