#include "physics/pic/run/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "io/report/page.hpp"
#include "physics/pic/diagnostics/binning.hpp"
#include "physics/pic/diagnostics/quantities.hpp"
#include "physics/pic/diagnostics/totals.hpp"
#include "physics/pic/neutrality.hpp"

namespace quintet::pic {
namespace {

using Json = nlohmann::ordered_json;

std::string method_text(const Options& options) {
  constexpr std::array shapes{"linear", "quadratic", "cubic"};
  return fmt::format(
      "{}D Yee, Esirkepov with {} shapes, {} gather, {} precision; steps of {:.4g} s",
      options.frame.dimensions, shapes.at(options.shape - 1),
      options.gather.is_linear ? "trilinear" : "energy-conserving",
      options.precision == particles::Precision::single ? "single" : "double",
      options.frame.time_step);
}

/// Adds the shares of an atom's charge states, and of its levels if it has excited ones.
void add_populations(const Plasma& plasma, int index, double time, Json& values, Results& results) {
  const Species& species = plasma.options().species[index];
  const Atom& atom = species.atom.value();
  const auto count = static_cast<int>(atom.levels.size());
  // An unnamed histogram with one bin centred on each level's index.
  const std::vector<double> by_level =
      make_counter(plasma, time)
          ->count({"",
                   index,
                   {{quantity::level, count, /*is_logarithmic=*/false, {{-0.5, count - 0.5}}}}});
  const double total = std::accumulate(by_level.begin(), by_level.end(), 0.0);
  std::vector<double> by_charge(atom.protons + 1);
  for (int i = 0; i < count && total > 0; ++i) {
    by_charge[atom.levels[i].charge] += by_level[i] / total;
    if (count > atom.protons + 1) values["levels"][atom.levels[i].name] = by_level[i] / total;
  }
  values["charge_states"] = by_charge;
  ResultTable table{"Charge states of " + species.name, {"Charge", "Share"}};
  for (int charge = 0; charge <= atom.protons; ++charge) {
    if (by_charge[charge] > 0)
      table.rows.push_back({std::to_string(charge), fmt::format("{:.4g}", by_charge[charge])});
  }
  results.tables.push_back(table);
}

void add_species(const Plasma& plasma, const RunProgress& state, const EnergyBudget& budget,
                 const std::string& per_length, Results& results) {
  ResultTable table{"Species",
                    {"", "Simulated", "Real" + (per_length.empty() ? "" : " [1" + per_length + "]"),
                     "Mean energy [eV]"}};
  results.values["species"] = Json::object();
  for (int i = 0; i < plasma.species_count(); ++i) {
    const Species& species = plasma.options().species[i];
    const SpeciesTotals totals = sum_species(plasma, i);
    const double real = plasma.frame.weight_unit() * plasma.ranks().sum(totals.weight);
    const double energy = plasma.frame.energy_unit() * plasma.ranks().sum(totals.kinetic_energy);
    const auto simulated = static_cast<std::int64_t>(budget.species[i].particles);
    Json values{{"particles", simulated}, {"real_particles", real}, {"kinetic_energy", energy}};
    const double mean = real > 0 ? energy / real / si::elementary_charge : 0;
    if (real > 0) values["mean_energy"] = mean;
    if (species.atom) add_populations(plasma, i, state.time, values, results);
    results.values["species"][species.name] = values;
    table.rows.push_back({species.name, std::to_string(simulated), fmt::format("{:.4g}", real),
                          real > 0 ? fmt::format("{:.4g}", mean) : ""});
  }
  if (!table.rows.empty()) results.tables.insert(results.tables.begin(), table);
}

/// States what was taken to cancel each charge. Only a mutual cancellation goes without saying.
void add_neutralisers(const Plasma& plasma, Results& results) {
  std::vector<std::string> assumed;
  for (int i = 0; i < plasma.species_count(); ++i) {
    const Neutraliser neutraliser = plasma.neutralisers[i];
    if (neutraliser == Neutraliser::not_needed) continue;
    const std::string& name = plasma.options().species[i].name;
    std::string words(name_of(neutraliser));
    results.values["species"][name]["neutralised_by"] = words;
    std::ranges::replace(words, '_', ' ');
    if (neutraliser != Neutraliser::other_species)
      assumed.push_back(fmt::format("{} ({})", words, name));
  }
  if (!assumed.empty())
    results.headlines.push_back({"Neutralised by", fmt::format("{}", fmt::join(assumed, ", "))});
}

}  // namespace

Results summarise(const Plasma& plasma, const RunProgress& state, const EnergyBudget& budget,
                  double solve_seconds) {
  const Options& options = plasma.options();
  const std::string per_length = std::array{"/m2", "/m", ""}.at(options.frame.dimensions - 1);
  const double cell_steps =
      static_cast<double>(options.frame.domain.size()) * static_cast<double>(state.steps);
  const auto rate = [&](double count) { return solve_seconds > 0 ? count / solve_seconds : 0; };
  Results results{.method = method_text(options)};
  results.values = {{"particles", static_cast<std::int64_t>(budget.particles)},
                    {"electric_energy", budget.electric},
                    {"magnetic_energy", budget.magnetic},
                    {"field_energy", budget.electric + budget.magnetic},
                    {"kinetic_energy", budget.kinetic},
                    {"energy_change", budget.total() + state.radiated - state.first_energy},
                    {"gauss_error", state.largest_gauss_error}};
  if (options.window)
    results.values["window_shift"] =
        plasma.frame.window_shift * plasma.frame.cell_size[plasma.frame.window_axis];
  add_species(plasma, state, budget, per_length, results);
  results.performance = {{"particle_steps_per_second", rate(state.particle_steps)},
                         {"cell_steps_per_second", rate(cell_steps)},
                         {"rebalances", state.rebalances}};

  const auto joules = [&](double energy) { return fmt::format("{:.4g} J{}", energy, per_length); };
  // Headlines are the few key figures that lead the report.
  results.headlines = {{"Particles", fmt::format("{:.0f}", budget.particles)},
                       {"Field energy", joules(budget.electric + budget.magnetic)},
                       {"Kinetic energy", joules(budget.kinetic)}};
  // The relative change of energy measures the error only if none can enter or leave the domain.
  const auto is_shut = [](const std::array<FaceBoundary, 2>& pair) {
    return std::ranges::none_of(pair, [](const FaceBoundary& face) {
      return face.fields == FaceBoundary::Fields::absorb ||
             face.particles == FaceBoundary::Particles::absorb;
    });
  };
  if (std::ranges::all_of(options.faces, is_shut) && options.lasers.empty() &&
      options.external.is_empty() && state.first_energy > 0) {
    const double change = (budget.total() + state.radiated) / state.first_energy - 1;
    results.values["relative_energy_change"] = change;
    results.headlines.push_back({"Rel. energy change", fmt::format("{:.2g}", change)});
  }
  add_neutralisers(plasma, results);
  results.headlines.push_back({"Gauss error", fmt::format("{:.2g}", state.largest_gauss_error)});
  results.headlines.push_back(
      {"Particle steps/s", fmt::format("{:.3g}", rate(state.particle_steps))});
  return results;
}

}  // namespace quintet::pic
