#include <fmt/format.h>

#include "physics/common/read/edges.hpp"
#include "physics/common/read/values.hpp"
#include "physics/coupling/adjoint_model.hpp"
#include "physics/coupling/cadis_run.hpp"
#include "physics/coupling/coupled_run.hpp"
#include "physics/coupling/couplings.hpp"
#include "physics/transport/package.hpp"

// The deck's keys, defaults and checks for `physics: [transport, mc]`, in which CADIS or FW-CADIS
// makes Monte Carlo's weight windows and biases its source. cadis_run.cpp has the run itself.
namespace quintet::coupling {
namespace {

/// The default group edges, in eV. Most groups are fast, since fast neutrons are those that
/// penetrate a shield.
const std::vector<double> default_edges{0,     0.5, 100, 1e4, 1e5,   4e5,   9e5, 1.5e6,
                                        2.5e6, 4e6, 6e6, 8e6, 1.1e7, 1.5e7, 2e7};

/// Whether the deck's materials are multigroup, rather than continuous-energy.
bool has_groups(const deck::Node& written) {
  const deck::Node* materials = written.find("materials");
  return materials != nullptr && std::ranges::any_of(materials->items, [](const deck::Node& each) {
           return each.find("total") != nullptr || each.find("library") != nullptr;
         });
}

/// Sets the defaults of the discrete-ordinates solves. The importance need only be approximate, but
/// it must be positive, and have converged however strongly it is attenuated. That takes fix-up, a
/// deep flux floor, and acceleration for the groups that hardly absorb.
deck::SharedUnits prepare_variance_reduction(deck::Node& written, const UnitSystem& /*units*/) {
  const bool is_rough = !has_groups(written);
  deck::Node& section = set_default(written, "transport", "{}");
  set_default(section, "fixup", "true");
  set_default(section, "tolerance", is_rough ? "0.3" : "0.05");
  set_default(section, "quadrature", is_rough ? "{order: 4}" : "{order: 8}");
  set_default(section, "flux_floor", "1e-30");
  set_default(section, "max_sweeps", "300");
  set_default(section, "scattering_order", "1");
  return {};
}

/// Returns the tally to optimise: `coupling.tally`, or else that of `mc.target`, or else the only
/// one.
const Tally& read_target(const deck::Value& deck, const Model& model) {
  std::vector<std::string> names;
  for (const Tally& tally : model.tallies) names.push_back(tally.name);
  const deck::Value* name = target_name(deck);
  if (name != nullptr) return model.tallies[read::index_of(*name, names, "tally")];
  if (names.empty())
    deck["physics"].fail("the weight windows need a tally to optimise; add one to `tallies`");
  if (names.size() > 1) {
    deck["tallies"].fail(fmt::format(
        "the weight windows are optimised for one of these; name it, as in coupling: {{tally: {}}}",
        names.front()));
  }
  return model.tallies.front();
}

/// Returns the ascending group edges in eV, or none if the materials are already multigroup.
std::vector<double> read_edges(const deck::Value& section, const Model& model) {
  const deck::Value* groups = section.find("groups");
  if (groups == nullptr)
    return model.has_continuous_energy() ? default_edges : std::vector<double>();
  if (!model.has_continuous_energy()) groups->fail("the materials have their own; remove this");
  std::vector<double> edges = read::edges(*groups);
  if (edges.size() > 501) groups->fail("are more than the limit of 500; use fewer");
  return edges;
}

Estimate estimate(const CadisInputs& inputs, const Decomposition& decomposition) {
  const Model& model = inputs.model;
  const Plan solve = transport::plan_with(model, inputs.options);
  // Monte Carlo does not divide the mesh, so its decomposition counts all the ranks along z.
  const int ranks = ranks_in_solve(model.grid, solve.split, decomposition.ranks()[2]);
  const Estimate monte_carlo = inputs.monte_carlo.plan.estimate(decomposition);
  const Estimate adjoint =
      solve.estimate(Decomposition(model.grid, solve.split, ranks, /*rank=*/0));
  Estimate sizes = combine_estimates(monte_carlo, adjoint);
  // This allows 19 doubles for each cell and group: 10 for the importance and its direction,
  // without and with streaming, and the rest for the weight windows on the host and on the device.
  const double map_bytes =
      19.0 * sizeof(double) * model.groups * static_cast<double>(model.grid.all().size());
  // The solve is freed before Monte Carlo starts, and only the importance is held beside it.
  sizes.bytes_per_rank =
      std::max(monte_carlo.bytes_per_rank + map_bytes, adjoint.bytes_per_rank + map_bytes / 4);
  sizes.replicated_bytes += map_bytes;
  return sizes;
}

CoupledPlan plan_variance_reduction(const CoupledDeck& coupled) {
  const auto inputs = std::make_shared<CadisInputs>();
  const PackageDeck& mc_input =
      *(inputs->mc_input = read_package_deck(coupled, "mc", coupled.written, coupled.units));
  const deck::Value& section = coupled.checked["coupling"];
  inputs->monte_carlo = mc::plan_cadis(mc_input.deck, mc_input.model);
  const Tally& target = *(inputs->target = &read_target(coupled.checked, mc_input.model));
  inputs->edges = read_edges(section, mc_input.model);
  const Model& model = inputs->model = adjoint_model(mc_input.model, target, inputs->edges);
  if (static_cast<double>(model.grid.all().size()) * model.groups > 1e8)
    mc_input.deck["mesh"].fail(
        "would have more than 1e8 weight windows; use fewer cells or groups");

  const deck::Value& solver = mc_input.deck["transport"];
  if (solver["adjoint"].boolean())
    solver["adjoint"].fail("the coupling sets up the adjoint solve itself; remove this");
  inputs->options = transport::read_options(solver, model);
  if (inputs->options.mode != transport::Mode::fixed_source)
    solver["mode"].fail("the weight windows come from a fixed-source solve; remove this");
  // A map of importance need not be accurate, and thick cells must not make it slow.
  if (inputs->options.scheme == transport::Scheme::automatic)
    inputs->options.scheme = transport::Scheme::diamond;
  // The first angular moments are needed, because the adjoint current gives the important
  // direction.
  inputs->options.scattering_order = std::max(inputs->options.scattering_order, 1);
  const std::string method = section["method"].text();
  if (method == "fw_cadis" && is_leakage_tally(target))
    section["method"].fail("needs a tally over volumes, and not of leakage; use cadis");
  inputs->is_fw_cadis = method == "auto"
                            ? model.tallies.front().size() > 1 && !is_leakage_tally(target)
                            : method == "fw_cadis";
  inputs->max_split = section["max_split"].integer();

  Plan plan = inputs->monte_carlo.plan;
  plan.fields.push_back({"importance"});
  if (model.groups > 1)
    plan.fields.push_back({"group_importance", {}, group_components(model.groups)});
  plan.estimate = [inputs](const Decomposition& decomposition) {
    return estimate(*inputs, decomposition);
  };
  plan.make = [inputs](const RunContext& run_context) {
    return make_cadis_run(run_context, *inputs);
  };
  // Output is on the mesh of the importance, even if the deck has no mesh.
  Model shown = mc_input.model;
  shown.grid = model.grid;
  shown.has_mesh = true;
  return {plan, shown, coupled.units};
}

}  // namespace

Coupling variance_reduction() {
  using schema::defaulted, schema::optional;
  const schema::Schema energy = schema::number().in("eV").at_least(0);
  return {
      .members = {"transport", "mc"},
      .shares_units = true,
      .keys = {schema::changeable(optional(
                   "tally", schema::text(),
                   "The tally for whose first score the weight windows are optimised; by default "
                   "that of `mc.target`, or the only one.")),
               defaulted(
                   "method", schema::choice({"auto", "cadis", "fw_cadis"}), "auto",
                   "`cadis` optimises the sum of the tally's bins. `fw_cadis` (forward-weighted "
                   "CADIS) seeks the same relative error in every bin. `auto` is `fw_cadis` if "
                   "the tally has several bins and does not score leakage first."),
               optional(
                   "groups",
                   schema::either({read::edge_list(energy), read::edge_range(energy, "energy")}),
                   "With continuous energy, the edges of the energy groups of the adjoint solve "
                   "and of the weight windows; by default 14 groups."),
               schema::changeable(defaulted(
                   "max_split", schema::integer().at_least(2).at_most(100000), "1000",
                   "The most copies into which a particle far above its weight window is split. "
                   "If more are needed, the weight windows are raised for those copies."))},
      .prepare = prepare_variance_reduction,
      .plan = plan_variance_reduction};
}

}  // namespace quintet::coupling
