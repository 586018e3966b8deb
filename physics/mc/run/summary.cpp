#include "physics/mc/run/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "physics/mc/run/tally_error.hpp"

namespace quintet::mc {
namespace {

std::string method_text(const Solver& solver) {
  // In the order of Mode.
  constexpr std::array modes{"fixed source", "eigenvalue", "transient"};
  const Options& options = solver.options;
  const int groups = solver.model.groups;
  return fmt::format(
      "{} · {} · {} geometry · {} particles a batch{} · {}-based tracking · {} capture{}{}",
      modes.at(static_cast<std::size_t>(options.mode)),
      groups == 0 ? "continuous energy" : fmt::format("{} group{}", groups, groups > 1 ? "s" : ""),
      options.on_mesh ? "mesh" : "exact", options.particles,
      solver.inactive_batches > 0
          ? fmt::format(", scored from step {} on", solver.inactive_batches + 1)
          : "",
      options.loop.tracking == Tracking::event ? "event" : "history",
      options.implicit_capture ? "implicit" : "analog",
      solver.context.windows.lower.empty() ? "" : " · weight windows",
      std::ranges::count(solver.inputs->is_signed, 1) > 0 ? " · signed weights" : "");
}

std::string temperature_text(const MaterialRecord::DataTemperature& temperature) {
  std::string own = fmt::format("{:.1f} K", temperature.kelvin);
  if (temperature.stored.front() == temperature.kelvin) return own;
  return fmt::format("{}, from {:.0f} K", own, fmt::join(temperature.stored, " and "));
}

void add_materials(const NuclearData& data, Results& results) {
  ResultTable table{"Materials",
                    {"", "nuclide", "atoms per barn-cm", "data at", "thermal scattering"}};
  for (const MaterialRecord& material : data.materials) {
    nlohmann::ordered_json& json = results.values["materials"][material.name];
    json["density_g_per_cm3"] = material.density;
    for (const MaterialRecord::Entry& entry : material.entries) {
      nlohmann::ordered_json& nuclide = json["nuclides"][entry.nuclide];
      nuclide["atoms_per_barn_cm"] = entry.density;
      nuclide["temperature_K"] = entry.temperature.kelvin;
      nuclide["stored_temperatures_K"] = entry.temperature.stored;
      const bool is_first = &entry == material.entries.data();
      table.rows.push_back(
          {is_first ? fmt::format("{} ({:.5g} g/cm3)", material.name, material.density) : "",
           entry.nuclide, fmt::format("{:.5e}", entry.density), temperature_text(entry.temperature),
           ""});
      if (entry.thermal.empty()) continue;
      nuclide["thermal"] = entry.thermal;
      nuclide["thermal_temperature_K"] = entry.thermal_temperature.kelvin;
      nuclide["thermal_stored_temperatures_K"] = entry.thermal_temperature.stored;
      table.rows.back().back() =
          fmt::format("{} at {}", entry.thermal, temperature_text(entry.thermal_temperature));
    }
  }
  results.tables.push_back(std::move(table));
}

void add_tallies(const Solver& solver, const BatchMoments& tallies, Results& results) {
  results.tallies = results_of_tallies(solver, tallies);
  if (solver.segments == 0 || solver.is_mid_batch) return;
  for (std::size_t i = 0; i < results.tallies.size(); ++i) {
    const TallyScore& tally_score = solver.inputs->layout.scores[i];
    if (tallies.batches_of(tally_score.first_value) > 0)
      report_unscored_bins(solver, tally_score, results.tallies[i], results);
  }
}

}  // namespace

std::vector<TallyResult> results_of_tallies(const Solver& solver, const BatchMoments& tallies) {
  std::vector<TallyResult> results;
  for (const TallyScore& tally_score : solver.inputs->layout.scores) {
    if (tally_score.first_value >= solver.inputs->first_field_value) break;
    TallyResult& result = results.emplace_back(
        blank_result(solver.model, tally_score, solver.options.mode == Mode::transient));
    result.mean = std::vector<double>();  // frees its zeros before the estimates are made
    Estimates estimates = solver.estimates(tally_score, tallies);
    result.mean = std::move(estimates.mean);
    result.sigma = std::move(estimates.sigma);
  }
  return results;
}

std::string with_error(const Mean& mean) {
  // An error that seven digits of the mean would not show is left out. Any other gets two digits.
  if (!(mean.sigma > 1e-7 * std::abs(mean.value))) return fmt::format("{:.7g}", mean.value);
  const int decimals = 1 - static_cast<int>(std::floor(std::log10(mean.sigma)));
  if (decimals < 0 || decimals > 8) return fmt::format("{:.4e} ± {:.1e}", mean.value, mean.sigma);
  return fmt::format("{:.{}f} ± {:.{}f}", mean.value, decimals, mean.sigma, decimals);
}

void report(Results& results, const std::string& key, const std::string& label, const Mean& mean) {
  results.values[key] = mean.value;
  results.values[key + "_sigma"] = mean.sigma;
  const bool has_scored = mean.value != 0 || mean.sigma != 0;
  results.headlines.push_back({label, has_scored ? with_error(mean) : "no score"});
}

void summarise(const Solver& solver, const BatchMoments& tallies, const Mean& leakage,
               double solve_seconds, Results& results) {
  report(results, "leakage", "Leakage fraction", leakage);
  results.values["histories"] = solver.histories;
  results.values["segments"] = solver.segments;
  results.values["lost_particles"] = solver.lost;
  const double rate = solve_seconds > 0 ? 1 / solve_seconds : 0;
  results.performance["particles_per_second"] = static_cast<double>(solver.histories) * rate;
  results.performance["segments_per_second"] = static_cast<double>(solver.segments) * rate;
  results.headlines.push_back({"Histories", std::to_string(solver.histories)});
  if (solver.lost > 0) results.headlines.push_back({"Lost particles", std::to_string(solver.lost)});
  results.method = method_text(solver);
  if (solver.inputs->data) add_materials(*solver.inputs->data, results);
  if (solver.ranks.is_root()) add_tallies(solver, tallies, results);
}

void withhold_undefined(int scored_batches, Results& results) {
  if (scored_batches >= 2) return;
  for (const std::string key : {"k_eff", "leakage", "source_rate"}) {
    if (!results.values.contains(key)) continue;
    results.values[key + "_sigma"] = nullptr;
    if (scored_batches == 0) results.values[key] = nullptr;
  }
  results.values.erase("k_estimators");
  for (TallyResult& tally : results.tallies) tally.sigma.clear();
  if (scored_batches > 0) return;
  results.values.erase("entropy");
  results.tallies.clear();
  results.headlines = {{"Scored batches", "none"}};
}

}  // namespace quintet::mc
