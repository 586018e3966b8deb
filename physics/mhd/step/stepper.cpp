#include "physics/mhd/step/stepper.hpp"

#include <cassert>
#include <span>

#include "core/temporary.hpp"
#include "mesh/blocks/block_reduction.hpp"
#include "physics/mhd/gravity.hpp"
#include "physics/mhd/pointwise/cold_gas.hpp"
#include "physics/mhd/step/drivers.hpp"
#include "physics/mhd/step/reflux.hpp"

namespace quintet::mhd {
namespace {

/// The coefficients of one stage of the SSP Runge-Kutta schemes of Shu and Osher (1988).
struct StageCoefficients {
  double time;              ///< the time of the stage's input, as a fraction of the step
  double weight;            ///< next = start + weight (input - start + dt d(input)/dt)
  double final_weight;      ///< the fraction of a change in its output that ends the step
  double free_fall_factor;  ///< as in Stage
};

constexpr std::array<StageCoefficients, 2> ssp_rk2{{{0, 1, 0.5, 0.5}, {1, 0.5, 1, -0.5}}};
constexpr std::array<StageCoefficients, 3> ssp_rk3{
    {{0, 1, 1.0 / 6, 0.5}, {1, 0.25, 2.0 / 3, -1}, {0.5, 2.0 / 3, 1, 0.125}}};

/// Correcting one cell can make its neighbours unphysical in turn. That dies out within a few
/// rounds.
constexpr int max_correction_rounds = 16;

}  // namespace

Stepper::Stepper(const Options& options, Flow& flow)
    : options_(options),
      flow_(flow),
      registers_(flow.mesh(), options.gas.variables()),
      troubled_("mhd::troubled", flow.mesh().block_count()) {
  if (!options.gravity.empty() && !options.gas.is_isothermal() &&
      flow.mesh().tree().finest_level() > 0)
    lifted_flux_.emplace(flow.mesh());
}

PositivityFixes Stepper::step(double time, double dt, double cleaning_speed, const Floors& floors,
                              bool has_cold_gas, const BalanceTerms& balance) {
  assert(options_.stages == 2 || options_.stages == 3);
  const BlockMesh& mesh = flow_.mesh();
  const BlockReader shocks = shocks_.update(flow_, options_, time);
  Stage stage{
      .gas = options_.gas,
      .method = options_.method,
      .floors = floors,
      .dt = dt,
      .cleaning_speed = cleaning_speed,
      .damping = options_.damping,
      .blocks = mesh.device_blocks().data(),
      .shocks = shocks,
      .cold_fraction = has_cold_gas && !options_.gas.is_isothermal() ? cold_heat_fraction : 0,
      .start = flow_.state().data(),
      .balance = balance,
      .boundaries = flow_.boundary_fluxes(),
      .faces = registers_.layout(),
      .recorded = registers_.recorded().data(),
      .troubled = troubled_.data()};
  const auto driver = gpu_loops ? advance_in_teams : advance_in_pencils;
  const std::span<const StageCoefficients> scheme =
      options_.stages == 2 ? std::span<const StageCoefficients>(ssp_rk2) : ssp_rk3;
  PositivityFixes fixes;
  for (int i = 0; i < options_.stages; ++i) {
    const double now = time + scheme[i].time * dt;
    stage.weight = scheme[i].weight;
    stage.free_fall_factor = scheme[i].free_fall_factor;
    // The stages write to the two work arrays in turn, so the state is intact until the end.
    stage.next = flow_.work_array(i % 2).data();
    flow_.gravity().update(now);
    stage.gravity = flow_.gravity().field();
    flow_.with_ghosts(i == 0 ? flow_.state() : flow_.work_array((i - 1) % 2), now,
                      [&](const BlockReader& reader, const Array1<int>& blocks) {
                        stage.input = reader;
                        stage.scalar_limits = flow_.scalars().limits();
                        driver(stage, blocks);
                      });
    reflux(stage, registers_, lifted_flux_);
    fixes.add(keep_positive(stage), scheme[i].final_weight);
  }
  flow_.swap_state_with((options_.stages - 1) % 2);
  return fixes;
}

PositivityFixes Stepper::keep_positive(Stage stage) {
  const BlockMesh& mesh = flow_.mesh();
  const bool is_troubled = mesh.ranks().any(list_troubled().size() > 0);
  const bool has_cold_gas = stage.cold_fraction > 0;
  if (!is_troubled && !has_cold_gas) return {};
  if (!stage.gas.is_isothermal()) {
    if (!internal_energy_) internal_energy_.emplace(mesh);
    internal_energy_->begin_stage(stage);
    stage.pressures = internal_energy_->pressures();
  }
  PositivityFixes fixes;
  if (is_troubled) fixes.fallback_cells = correct_fluxes(stage);
  if (internal_energy_)
    fixes.add(internal_energy_->apply(stage, has_cold_gas ? all_blocks(mesh) : list_troubled()));
  fixes.add(apply_floors(stage, mesh, list_troubled()));
  fill_array(troubled_, 0);
  return fixes;
}

double Stepper::correct_fluxes(const Stage& stage) {
  if (!first_order_correction_) first_order_correction_.emplace(flow_.mesh());
  first_order_correction_->begin_stage();
  double cells = 0;
  for (int round = 0; round < max_correction_rounds; ++round) {
    const NewFlags flagged = first_order_correction_->run_round(stage, list_troubled());
    if (flagged.is_empty()) break;
    cells += flagged.all_variables;
    reflux(stage, registers_, lifted_flux_);
  }
  return cells;
}

Array1<int> Stepper::list_troubled() const {
  const std::vector<int> flags = to_host(troubled_);
  std::vector<int> blocks;
  for (int block = 0; block < std::ssize(flags); ++block) {
    if (flags[block] != 0) blocks.push_back(block);
  }
  return blocks.empty() ? Array1<int>() : temporary_copy("mhd::troubled_blocks", blocks);
}

}  // namespace quintet::mhd
