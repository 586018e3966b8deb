#include "physics/imc/run/tally_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "physics/common/formula.hpp"
#include "physics/common/read/group_edge.hpp"
#include "physics/imc/run/fields.hpp"

namespace quintet::imc {
namespace {

using deck::Value;

/// Maps a tally's energy bins to ranges of groups. `energy` is the tally's key of that name, or
/// null. Its edges must be group edges, and a word in their place asks for every group.
void plan_energy(const Value* energy, const Options& options, TallyPlan& plan) {
  Tally& tally = plan.tally;
  if (energy == nullptr) {
    plan.first_groups = {0, options.groups()};
    return;
  }
  if (options.group_edges.empty()) energy->fail("the run is gray; add imc.groups, or remove this");
  for (double& edge : tally.energy_edges) edge *= 1e-3;  // from eV to keV
  if (energy->is_text()) tally.energy_edges = options.group_edges;
  tally.energy_bins = static_cast<int>(tally.energy_edges.size()) - 1;
  for (const double edge : tally.energy_edges)
    plan.first_groups.push_back(read::matching_edge(edge, options.group_edges, "keV", *energy));
}

TallyPlan plan_tally(const Value& entry, const Tally& tally, const Options& options,
                     std::vector<std::string>& warnings) {
  for (const Score score : tally.scores) {
    if (score == Score::leakage && (tally.place == TallyPlace::points || tally.average))
      entry.fail("leakage is a total over the faces of the mesh; remove `points` and `average`");
  }
  TallyPlan plan{tally};
  plan_energy(entry.find("energy"), options, plan);
  for (const auto& [name, formula] : tally.formulas) {
    plan.formulas.push_back(bind_formula(*formula, quantity_inputs(), warnings));
    if (tally.by_energy && std::ranges::count(formula->field().inputs(), "radiation_energy") == 0)
      formula->fail("is the same at every `energy`; score radiation_energy, or remove that key");
  }
  return plan;
}

}  // namespace

std::vector<TallyPlan> plan_tallies(const Value& deck, const Model& model, const Options& options,
                                    std::vector<std::string>& warnings) {
  std::vector<TallyPlan> plans;
  plans.reserve(model.tallies.size());
  for (const Tally& tally : model.tallies)
    plans.push_back(plan_tally(deck["tallies"][tally.name], tally, options, warnings));
  return plans;
}

std::string unit_of_tally(const Tally& tally, const StructuredGrid& grid, const std::string& unit) {
  if (tally.average || tally.place == TallyPlace::points) return unit;
  // Integration multiplies the unit by cm for each axis of the mesh, and once more for the angle of
  // a cylindrical one. A `unit` with "/cm" must end in a one-digit power.
  const std::size_t slash = unit.find("/cm");
  const int power = grid.dimensions() + (grid.is_cylindrical ? 1 : 0) -
                    (slash == std::string::npos ? 0 : unit.back() - '0');
  std::string head = unit.substr(0, slash);
  if (power == 0) return head;
  return fmt::format("{}{}cm{}", head, power > 0 ? "*" : "/",
                     std::abs(power) > 1 ? std::to_string(std::abs(power)) : "");
}

}  // namespace quintet::imc
