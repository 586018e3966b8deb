// Turns a spectrum into the values of summary.json, and the tables and level scheme of the report.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/report/figures.hpp"
#include "physics/common/results.hpp"
#include "physics/eigen/basis/nuclide.hpp"
#include "physics/eigen/run/spectrum.hpp"

namespace quintet::eigen {
namespace {

using Json = nlohmann::ordered_json;

Json or_null(const std::optional<double>& value) {
  return value ? Json(*value) : Json();
}

Json species_json(const auto& values) {
  return {{"proton", values[proton]}, {"neutron", values[neutron]}};
}

/// Writes a dash for no value, and never a negative zero.
std::string fixed_digits(const std::optional<double>& value, int digits) {
  if (!value) return "–";
  return fmt::format("{:.{}f}", std::abs(*value) < 0.5 * std::pow(10, -digits) ? 0 : *value,
                     digits);
}

std::string label_of(const Eigenstate& state) {
  return spin_and_parity(state.wave_function.two_j, state.wave_function.basis->parity);
}

const char* name_of(Multipole kind) {
  return kind == Multipole::e2 ? "E2" : "M1";
}

const char* unit_of(Multipole kind) {
  return kind == Multipole::e2 ? "e^2 fm^4" : "mu_N^2";
}

/// Returns a strength in Weisskopf (single-particle) units. One unit is 0.0594 A^(4/3) e^2 fm^4 for
/// E2, and 1.79 mu_N^2 for M1.
double in_weisskopf_units(const Transition& transition, int mass) {
  return transition.strength /
         (transition.kind == Multipole::e2 ? 0.0594 * std::pow(mass, 4.0 / 3) : 1.79);
}

Json state_json(const Eigenstate& state, double lowest, const ModelSpace& space) {
  BySpecies<Json> occupations{Json::object(), Json::object()};
  for (int a = 0; const Orbit& orbit : space.orbits) {
    occupations[orbit.species][orbit.name()] = state.moments.occupations[a++];
  }
  return {{"energy", state.energy},
          {"excitation_energy", state.energy - lowest},
          {"j", state.wave_function.two_j / 2.0},
          {"parity", state.wave_function.basis->parity},
          {"t", or_null(state.isospin)},
          {"magnetic_moment", state.moments.magnetic},
          {"quadrupole_moment", state.moments.quadrupole},
          {"proton_radius", or_null(state.moments.radius[proton])},
          {"neutron_radius", or_null(state.moments.radius[neutron])},
          {"center_of_mass_quanta", or_null(state.center_of_mass_quanta)},
          {"residual", state.residual},
          {"occupations", species_json(occupations)}};
}

Json values_json(const LevelSpectrum& spectrum, const NuclearInputs& inputs) {
  const ModelSpace& space = inputs.sector_table.space();
  Json values{{"nucleus", nuclide_name({space.core[proton] + space.active[proton],
                                        space.core[neutron] + space.active[neutron]})},
              {"dimension", static_cast<std::int64_t>(inputs.largest_target().basis.dimension)},
              {"hbar_omega", inputs.forces.hbar_omega()},
              {"zero_body", inputs.forces.zero_body()},
              {"center_of_mass", spectrum.center_of_mass},
              {"oscillator_length", inputs.couplings.length},
              {"effective_charge", species_json(inputs.couplings.charge)},
              {"g_spin", species_json(inputs.couplings.g_spin)},
              {"g_orbital", species_json(inputs.couplings.g_orbital)},
              {"bases", Json::array()},
              {"states", Json::array()},
              {"transitions", Json::array()}};
  for (const Target& target : inputs.targets) {
    values["bases"].push_back({{"two_m", target.basis.two_m},
                               {"parity", target.basis.parity},
                               {"dimension", static_cast<std::int64_t>(target.basis.dimension)}});
  }
  for (const Eigenstate& state : spectrum.states) {
    values["states"].push_back(state_json(state, spectrum.states[0].energy, space));
  }
  for (const Transition& transition : spectrum.transitions) {
    const auto& [kind, from, to, strength] = transition;
    values["transitions"].push_back(
        {{"kind", name_of(kind)},
         {"from", from + 1},
         {"to", to + 1},
         {"energy", spectrum.states[from].energy - spectrum.states[to].energy},
         {"strength", strength},
         {"unit", unit_of(kind)},
         {"weisskopf_units", in_weisskopf_units(transition, space.mass())}});
  }
  return values;
}

ResultTable level_table(const std::vector<Eigenstate>& states) {
  ResultTable table{"States",
                    {"State", "Jπ", "T", "Energy [MeV]", "Excitation [MeV]", "μ [μN]", "Q [e fm²]",
                     "Proton radius [fm]", "Residual [MeV]"}};
  for (const Eigenstate& state : states) {
    table.rows.push_back(
        {std::to_string(table.rows.size() + 1), label_of(state), fixed_digits(state.isospin, 2),
         fixed_digits(state.energy, 5), fixed_digits(state.energy - states[0].energy, 5),
         fixed_digits(state.moments.magnetic, 3), fixed_digits(state.moments.quadrupole, 3),
         fixed_digits(state.moments.radius[proton], 3), fmt::format("{:.1e}", state.residual)});
  }
  return table;
}

/// Tabulates the occupations of the first ten states, in the orbits where any reaches 0.005.
ResultTable occupation_table(const std::vector<Eigenstate>& all, const ModelSpace& space) {
  const std::span states(all.data(), std::min<std::size_t>(all.size(), 10));
  ResultTable table{"Occupations", {"Orbit"}};
  for (const Eigenstate& state : states)
    table.header.push_back(fmt::format("{}: {}", table.header.size(), label_of(state)));
  for (int a = 0; a < space.orbit_count(); ++a) {
    std::vector<std::string> row{space.orbits[a].full_name()};
    double most = 0;
    for (const Eigenstate& state : states) {
      row.push_back(fixed_digits(state.moments.occupations[a], 3));
      most = std::max(most, state.moments.occupations[a]);
    }
    if (most >= 0.005) table.rows.push_back(row);
  }
  return table;
}

ResultTable transition_table(const LevelSpectrum& spectrum, int mass) {
  constexpr std::size_t most_rows = 200;
  ResultTable table{"Transitions",
                    {"From", "To", "Kind", "Energy [MeV]", "B [e² fm⁴ or μN²]", "Weisskopf units"}};
  for (const Transition& transition : spectrum.transitions) {
    if (table.rows.size() == most_rows) {
      table.title += fmt::format(", the first {}", most_rows);
      break;
    }
    const Eigenstate& from = spectrum.states[transition.from];
    const Eigenstate& to = spectrum.states[transition.to];
    table.rows.push_back({fmt::format("{}: {}", transition.from + 1, label_of(from)),
                          fmt::format("{}: {}", transition.to + 1, label_of(to)),
                          name_of(transition.kind), fixed_digits(from.energy - to.energy, 3),
                          fixed_digits(transition.strength, 4),
                          fixed_digits(in_weisskopf_units(transition, mass), 3)});
  }
  return table;
}

/// Draws the lowest levels, with arrows for the strongest transitions among them.
std::string level_scheme(const LevelSpectrum& spectrum, int mass) {
  constexpr int most_levels = 40;
  constexpr std::size_t most_arrows = 8;
  report::LevelScheme scheme{.title = "Excitation energies [MeV]",
                             .kinds = {"E2, wide as its strength", "M1"}};
  for (int i = 0; i < std::min<int>(most_levels, static_cast<int>(spectrum.states.size())); ++i) {
    scheme.levels.push_back(
        {spectrum.states[i].energy - spectrum.states[0].energy, label_of(spectrum.states[i])});
  }
  for (const Multipole kind : {Multipole::e2, Multipole::m1}) {
    std::vector<Transition> strong = spectrum.transitions;
    std::erase_if(strong, [&](const Transition& transition) {
      return transition.kind != kind || transition.from >= most_levels ||
             in_weisskopf_units(transition, mass) < (kind == Multipole::e2 ? 0.3 : 0.01);
    });
    std::ranges::stable_sort(strong, std::greater{}, &Transition::strength);
    strong.resize(std::min(strong.size(), most_arrows));
    for (const Transition& transition : strong) {
      scheme.arrows.push_back({transition.from, transition.to,
                               transition.strength / strong[0].strength,
                               kind == Multipole::e2 ? 0 : 1});
    }
  }
  std::ranges::stable_sort(scheme.arrows, {}, &report::LevelScheme::Arrow::from);
  return report::figure(scheme);
}

}  // namespace

Results summarise(const LevelSpectrum& spectrum, const NuclearInputs& inputs) {
  const ModelSpace& space = inputs.sector_table.space();
  const std::vector<Eigenstate>& states = spectrum.states;
  Results results{.values = values_json(spectrum, inputs)};
  // The headlines are the run's few key numbers: the dimension and the lowest five states.
  results.headlines.push_back({"Dimension", results.values["dimension"].dump()});
  if (states.empty()) return results;
  results.headlines.push_back({label_of(states[0]), fmt::format("{:.5f} MeV", states[0].energy)});
  for (std::size_t i = 1; i < std::min<std::size_t>(states.size(), 5); ++i) {
    results.headlines.push_back(
        {label_of(states[i]), fmt::format("{:+.5f} MeV", states[i].energy - states[0].energy)});
  }
  if (const double constant = inputs.forces.zero_body(); constant != 0)
    results.headlines.push_back({"Zero-body term, included", fmt::format("{:.5f} MeV", constant)});
  results.figures = level_scheme(spectrum, space.mass());
  results.figures_first = true;
  results.tables = {level_table(states)};
  if (!spectrum.transitions.empty())
    results.tables.push_back(transition_table(spectrum, space.mass()));
  results.tables.push_back(occupation_table(states, space));
  return results;
}

}  // namespace quintet::eigen
