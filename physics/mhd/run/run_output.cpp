// What an MHD run reports: its progress, history, fields and results.

#include <fmt/format.h>

#include <algorithm>

#include "physics/common/tally_restart.hpp"
#include "physics/mhd/gravity.hpp"
#include "physics/mhd/run/fields.hpp"
#include "physics/mhd/run/run.hpp"
#include "physics/mhd/run/summary.hpp"

namespace quintet::mhd {

Progress Run::progress() const {
  return {.text = refined_mesh() != nullptr ? fmt::format("{} blocks", flow_.mesh().tree().size())
                                            : ""};
}

std::vector<HistoryColumn> Run::history_columns() const {
  std::vector<HistoryColumn> columns{
      {"mass"},
      {"total_energy"},
      {"kinetic_energy"},
      {"magnetic_energy"},
      {"div_b"},
      {.name = "momentum_x", .plotted = false},
      {.name = "momentum_y", .plotted = false},
      {.name = "momentum_z", .plotted = false},
      {.name = "cells", .plotted = run_context_.model.blocks.is_adaptive()},
      {"fallback_cells"},
      {"floored_cells"},
      {"floor_mass"},
      {"floor_energy"}};
  if (Gravity::has_potential(options_)) columns.push_back({"gravitational_energy"});
  for (const std::string& name : tallies_.column_names()) columns.push_back({name});
  return columns;
}

std::vector<double> Run::history_row() {
  if (deferred_error_) std::rethrow_exception(deferred_error_);
  std::vector<double> row{latest_.mass,
                          latest_.total_energy,
                          latest_.kinetic_energy,
                          latest_.magnetic_energy,
                          latest_.div_b,
                          latest_.momentum[0],
                          latest_.momentum[1],
                          latest_.momentum[2],
                          static_cast<double>(flow_.mesh().total_cells()),
                          step_fixes_.fallback_cells,
                          step_fixes_.floored_cells,
                          fixes_.mass,
                          fixes_.energy};
  if (Gravity::has_potential(options_)) row.push_back(latest_.gravitational_energy);
  for (const double value : tallies_.column_values()) row.push_back(value);
  return row;
}

std::vector<Field> Run::fields() {
  if (refined_mesh() != nullptr) return output_fields(flow_, options_, nullptr);
  BoxGather own(mesh(), options_.gas.variables(), run_context_.decomposition.local());
  return output_fields(flow_, options_, &own);
}

std::vector<Field> Run::fields_among(const std::vector<std::string>& names) {
  std::vector<Field> all = fields();
  if (std::ranges::count(names, "temperature") > 0) all.push_back(temperature_field(all));
  return all;
}

std::vector<Field> Run::whole_fields() {
  if (!whole_grid_) whole_grid_.emplace(mesh(), options_.gas.variables(), mesh().grid().all());
  return output_fields(flow_, options_, &*whole_grid_);
}

Results Run::results(double solve_seconds) {
  if (fixes_.floored_cells > 0) {
    run_context_.log.warn(
        fmt::format("floors were needed; they added {:.2g} of the mass and {:.2g} of the energy",
                    fixes_.mass / latest_.mass,
                    options_.gas.is_isothermal() ? 0 : fixes_.energy / latest_.total_energy));
  }
  Results results = summarise({initial_, latest_, fixes_, cell_updates_, solve_seconds}, options_,
                              run_context_.model, flow_.mesh());
  results.idle_inputs = source_terms_.findings(heating_cooling_.has_acted());
  // A restart may have inherited the very blocks that its new condition asks for.
  const char* const key = mesh().tree().finest_level() == 0 ? "mesh.refine" : "";
  for (const std::string& warning : refinement_.idle_warnings())
    results.idle_inputs.push_back({key, warning});
  results.tallies = tallies_.results(time_);
  mark_late_tallies(results.tallies, run_context_.continuation, run_context_.log);
  return results;
}

}  // namespace quintet::mhd
