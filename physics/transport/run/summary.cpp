#include "physics/transport/run/summary.hpp"

#include <fmt/format.h>

#include "physics/common/results.hpp"

namespace quintet::transport {
namespace {

nlohmann::ordered_json balance_to_json(const Solver& solver, const Balance& balance) {
  const bool transient = solver.options.mode == Mode::transient;
  nlohmann::ordered_json json{{"unit", transient ? "particles" : "particles/s"},
                              {"source", balance.source},
                              {"inflow", balance.inflow},
                              {"fission", balance.fission},
                              {"absorption", balance.absorption},
                              {"leakage", balance.total_leakage()}};
  if (transient) {
    json["initial_population"] = balance.initial_population;
    json["population"] = balance.population;
  }
  for (int face = 0; face < 6; ++face) {
    if (!solver.model.grid.active[face / 2]) continue;
    json["leakage_by_face"][fmt::format("{}_{}", "xyz"[face / 2], face % 2 == 0 ? "low" : "high")] =
        balance.leakage[face];
  }
  return json;
}

}  // namespace

Results summarise(const Solver& solver, const Findings& findings, double solve_seconds) {
  Results results;
  const auto report = [&](const char* key, auto value, const char* label, std::string text) {
    results.values[key] = value;
    results.headlines.push_back({label, std::move(text)});
  };
  if (const auto k = findings.k) report("k_eff", *k, "k-effective", fmt::format("{:.6f}", *k));
  if (const auto response = findings.response) {
    report("response", *response, "Response", fmt::format("{:.6e}", *response));
  }
  const Balance& balance = findings.balance;
  const std::int64_t sweeps = solver.equation.sweeps();
  results.headlines.push_back(
      {"Leakage", fmt::format("{:.4g} %", 100 * balance.total_leakage() / balance.gains())});
  report("sweeps", sweeps, "Sweeps", std::to_string(sweeps));
  report("balance_error", balance.error(), "Balance error", fmt::format("{:.1e}", balance.error()));
  results.values["residual"] = solver.iteration.residual();
  results.values["fixup"] = solver.iteration.fixup();
  results.values["balance"] = balance_to_json(solver, balance);
  results.tallies = solver.scorer.results();

  const AngleLayout& angles = solver.space.angle_layout;
  const double updates = static_cast<double>(sweeps) * angles.directions * angles.octants *
                         solver.model.groups * static_cast<double>(solver.model.grid.all().size());
  results.performance["unknowns_per_second"] = updates / solve_seconds;
  results.performance["nanoseconds_per_unknown"] = 1e9 * solve_seconds / updates;
  return results;
}

}  // namespace quintet::transport
