// Assembles report.html from a run's results, history and fields. The HTML and the plots themselves
// are drawn by io/report.

#include "src/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "io/deck/deck.hpp"
#include "io/report/figures.hpp"
#include "io/report/page.hpp"
#include "src/check.hpp"
#include "src/console.hpp"
#include "src/deck_changes.hpp"
#include "src/geometry_figures.hpp"
#include "src/tally_figures.hpp"
#include "src/version.hpp"

namespace quintet {
namespace {

/// The top of the report: the method, the main results in large type, and the notes and warnings.
std::string headlines(const RunState& run, const Results& results) {
  std::vector<report::Row> cards;
  for (const auto& [label, value] : results.headlines) cards.push_back({label, value});
  cards.push_back({"Solve time", format_duration(run.outcome.solve_seconds)});
  std::string html = results.method.empty() ? "" : report::remark("Method: " + results.method);
  html += report::cards(cards);
  if (!run.outcome.reason.empty()) {
    html +=
        report::notice("These results are not final: " + run.outcome.reason, /*is_warning=*/true);
  }
  for (const Log::Entry& entry : run.log.entries()) {
    html += report::notice(entry.text, entry.is_warning);
  }
  return html;
}

/// Returns the label of a history column such as "probes.density[2]": the label of that spatial bin
/// of its tally, or else just "[2]". `bracket` is the position of the "[".
std::string curve_label(const std::string& column, std::size_t bracket, const Results& results) {
  for (const TallyResult& result : results.tallies) {
    // In a coupled run the package's name comes first.
    if (!("." + column.substr(0, bracket)).ends_with("." + result.tally + "." + result.score))
      continue;
    const std::vector<std::string>& labels = result.axes.front().labels;
    const bool has_energy = result.axes.size() > 1 && result.axes[1].name == "energy";
    if (!labels.empty() && !has_energy) return labels.at(std::stoul(column.substr(bracket + 1)));
  }
  return column.substr(bracket);
}

/// Plots the columns of the history. The columns of one tally share a plot, and the time axis is
/// logarithmic if the steps grow.
std::string history_plots(const RunState& run, const Results& results,
                          const std::vector<std::vector<double>>& history) {
  using Kind = report::Scale::Kind;
  if (history.front().empty()) return {};
  assert(history.size() > run.package.history_columns().size());
  const bool by_time = run.problem.plan.time_dependent;
  const auto& time = run.problem.model.time;
  const bool steps_grow = by_time && time && time->step && time->step->growth > 1;
  const std::vector<HistoryColumn> columns = run.package.history_columns();
  // The package's columns follow `step` and, in a time-dependent run, `time` and `dt`.
  const std::size_t first = history.size() - columns.size();
  std::vector<report::Plot> plots;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].plotted) continue;
    if (std::ranges::all_of(history[first + i], [](double value) { return value == 0; })) continue;
    const std::string& name = columns[i].name;
    const std::size_t bracket = name.ends_with(']') ? name.rfind('[') : std::string::npos;
    if (plots.empty() || plots.back().title != name.substr(0, bracket) ||
        plots.back().curves.size() == report::max_curves) {
      plots.push_back(
          {.title = name.substr(0, bracket),
           .x_label = by_time ? report::with_unit("time", run.problem.type->time_unit) : "step",
           .x_scale = steps_grow ? Kind::logarithmic : Kind::linear,
           .y_scale = columns[i].logarithmic ? Kind::logarithmic : Kind::linear});
    }
    plots.back().curves.push_back(
        {bracket == std::string::npos ? "" : curve_label(name, bracket, results),
         history[by_time ? 1 : 0], history[first + i]});
  }
  std::string html;
  for (const report::Plot& plot : plots) html += report::figure(plot);
  return html;
}

/// Short tables come before the figures, and long ones after them.
std::string tables_and_tallies(const RunState& run, const Results& results) {
  constexpr std::size_t max_leading_rows = 12;
  std::string html;
  std::string long_tables;
  for (const ResultTable& table : results.tables) {
    (results.figures_first || table.rows.size() > max_leading_rows ? long_tables : html) +=
        report::table(table.title, table.header, table.rows);
  }
  html += results.figures;
  for (const TallyResult& result : results.tallies) {
    // A tally that the deck did not ask for is drawn only if the package has no figures of its own.
    const bool is_in_deck =
        std::ranges::count(run.problem.model.tallies, result.tally, &Tally::name) > 0;
    if (results.figures.empty() || is_in_deck)
      html += tally_figures(result, run.problem.type->length_unit);
  }
  return html + long_tables;
}

/// A model with a mesh shows its materials as a field. Regions are searched one by one, so that
/// very many would delay the report.
std::string geometry_slices(const Model& model) {
  constexpr int max_regions = 300;
  constexpr int pixels = 256;
  const Geometry& geometry = model.geometry;
  if (!geometry.csg && (model.has_mesh || geometry.root().region_count > max_regions)) return {};
  return geometry_figures(model, std::nullopt, pixels);
}

/// Returns the tables of the run's size, performance and provenance.
std::string run_tables(const RunState& run, const Results& results) {
  std::vector<report::Row> sizes;
  for (const auto& [name, count] : estimate_run(run.problem, run.provenance.ranks).sizes) {
    sizes.push_back({name, fmt::format("{:.12g}", count)});
  }
  if (run.problem.plan.time_dependent)
    sizes.push_back({"steps", std::to_string(run.outcome.clock.steps)});

  std::vector<report::Row> speed{
      {"ranks × threads", fmt::format("{} × {}", run.provenance.ranks, run.provenance.threads)},
      {"set-up", format_duration(run.outcome.setup_seconds)},
      {"solve", format_duration(run.outcome.solve_seconds)},
      {"peak memory of a rank", format_bytes(run.outcome.peak_memory)}};
  if (!run.provenance.gpu.empty()) {
    speed.push_back({"GPU", run.provenance.gpu});
    speed.push_back({"peak GPU memory of a rank", format_bytes(run.outcome.peak_gpu_memory)});
  }
  for (const auto& [name, value] : results.performance.items()) {
    if (value.is_number()) speed.push_back({name, fmt::format("{:.4g}", value.get<double>())});
  }

  std::vector<report::Row> origin{{"deck", run.problem.file.string()}};
  for (const std::string& change : run.provenance.overrides) origin.push_back({"override", change});
  for (const std::string& change : change_lines(run.problem, run.provenance.continuation.changes))
    origin.push_back({"restart", change});
  origin.push_back({"started", run.provenance.started});
  if (!run.provenance.restarted_from.empty())
    origin.push_back({"restarted from", run.provenance.restarted_from});
  origin.push_back({"version", version_number()});
  origin.push_back({"commit", versions()["commit"].get<std::string>()});
  return report::table("Size", {}, sizes) + report::table("Performance", {}, speed) +
         report::table("Provenance", {}, origin);
}

}  // namespace

std::string report_html(const RunState& run, const Results& results,
                        const std::vector<std::vector<double>>& history,
                        const std::string& field_figures) {
  const Problem& problem = run.problem;
  std::string status = status_name(run.outcome.status);
  std::ranges::replace(status, '_', ' ');
  // A steady solve shows its convergence first, and a time-dependent run shows its fields first.
  const std::string plots = history_plots(run, results, history);
  const std::string fields = report::section("Fields", field_figures);
  return report::page(
      problem.title(), fmt::format("Quintet · {} · {}", problem.physics_text(), status),
      headlines(run, results) + report::section("Results", tables_and_tallies(run, results)) +
          (problem.plan.time_dependent ? fields + report::section("History", plots)
                                       : report::section("Convergence", plots) + fields) +
          report::section("Geometry", geometry_slices(problem.model)) +
          report::section("Run", run_tables(run, results)) +
          report::listing("The deck, with defaults filled in", deck::to_yaml(problem.deck)));
}

}  // namespace quintet
