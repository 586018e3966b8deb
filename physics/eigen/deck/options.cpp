#include "physics/eigen/deck/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "physics/eigen/forces/oscillator.hpp"

namespace quintet::eigen {
namespace {

using deck::Value;

SolverOptions read_solver(const Value& section, double default_tolerance) {
  const Value* tolerance = section.find("tolerance");
  return {section["solver"].choice<SolverMethod>({"lanczos", "lobpcg"}),
          tolerance != nullptr ? tolerance->number() : default_tolerance,
          section["max_iterations"].integer(), section["wave_functions"].boolean()};
}

/// Takes each species' value from the deck, else from a file's `!namelist` line, else from `usual`.
BySpecies<double> read_by_species(const Value* given, const std::vector<double>& of_file,
                                  BySpecies<double> usual) {
  std::copy_n(of_file.begin(), std::min<std::size_t>(of_file.size(), 2), usual.begin());
  for (const int species : {proton, neutron}) {
    const Value* own =
        given != nullptr ? given->find(species == proton ? "proton" : "neutron") : nullptr;
    if (own != nullptr) usual[species] = own->number();
  }
  return usual;
}

ElectromagneticCouplings read_couplings(const Value& section, const HamiltonianInput& forces) {
  const bool has_core = forces.space().core != BySpecies<int>{};
  // The defaults are the usual effective charges outside a core, and otherwise the free nucleons'
  // charges and g factors.
  return {read_by_species(section.find("effective_charge"), forces.file_default("eff_charge"),
                          has_core ? BySpecies<double>{1.5, 0.5} : BySpecies<double>{1, 0}),
          read_by_species(section.find("g_spin"), forces.file_default("gs"), {5.5857, -3.8261}),
          read_by_species(section.find("g_orbital"), forces.file_default("gl"), {1, 0}),
          std::sqrt(hbar2_over_mass / forces.hbar_omega())};
}

std::vector<Multipole> read_transitions(const Value* given, int states) {
  constexpr int most_by_default = 20;
  std::vector<Multipole> kinds;
  for (const auto& [kind, name] :
       {std::pair(Multipole::e2, "E2"), std::pair(Multipole::m1, "M1")}) {
    if (given == nullptr ? states <= most_by_default
                         : std::ranges::count(given->items(), name, &Value::text) > 0) {
      kinds.push_back(kind);
    }
  }
  return kinds;
}

}  // namespace

MatrixInputs::MatrixInputs(const Value& section) {
  for (const char* key :
       {"nucleus", "interaction", "nmax", "hbar_omega", "limits", "two_m", "parity",
        "center_of_mass", "transitions", "effective_charge", "g_spin", "g_orbital"}) {
    if (section.has(key)) section[key].fail("this is for a nucleus; remove it, or remove `matrix`");
  }
  for (const char* key : {"densities", "hamiltonian"}) {
    if (section[key].boolean()) section[key].fail("this is for a nucleus; remove it");
  }
  if (section["apply"].text() == "factorised") section["apply"].fail("a matrix is always stored");
  matrix = read_matrix_market(section["matrix"].file());
  warnings = matrix.warnings;
  if (matrix.norm > 1e100 || (matrix.norm > 0 && matrix.norm < 1e-100)) {
    section["matrix"].fail(
        "the entries are too far from 1; scale them to between 1e-100 and 1e100");
  }
  count = std::min(5, matrix.dimension);
  if (const Value* states = section.find("states")) {
    if (states->is_map()) states->fail("a matrix has no spins; give the number of states");
    count = states->integer();
    if (count > matrix.dimension) {
      states->fail(fmt::format("the matrix has dimension {}, so there are not {} states",
                               matrix.dimension, count));
    }
  }
  penalty_rows = find_penalty_rows(matrix, count);
  if (matrix.norm > 0) scale = penalty_rows ? penalty_rows->norm_of_rest : matrix.norm;
  solver = read_solver(section, /*default_tolerance=*/1e-9 * scale);
  may_tighten = !section.has("tolerance");
  // The message quotes a little more, so that its rounded value passes this test.
  if (solver.tolerance < 1e-14 * scale) {
    section["tolerance"].fail(
        fmt::format("rounding allows no less than {:.1e} for this matrix", 1.1e-14 * scale));
  }
}

NuclearInputs::NuclearInputs(const Value& section)
    : forces(section, warnings),
      sector_table(forces.space()),
      targets(read_targets(section, sector_table, forces.default_parity())),
      couplings(read_couplings(section, forces)),
      writes_densities(section["densities"].boolean()),
      writes_hamiltonian(section["hamiltonian"].boolean()),
      apply(section["apply"].choice<Apply>({"auto", "stored", "factorised"})),
      solver(read_solver(section, /*default_tolerance=*/3e-4)) {
  for (const Target& target : targets) count += target.count;
  // A target is one solve. Unless spins are named, each parity is solved for the whole number of
  // states, and only the lowest of them all are reported.
  if (!targets.front().has_fixed_spin) {
    count = section.has("states") ? section["states"].integer() : std::min(count, 5);
  }
  transitions = read_transitions(section.find("transitions"), count);
  const Value* weight = section.find("center_of_mass");
  may_raise_center_of_mass = weight == nullptr && forces.is_no_core();
  if (may_raise_center_of_mass) center_of_mass = 3 * forces.hbar_omega();
  if (weight != nullptr) center_of_mass = weight->number();
  if (writes_hamiltonian && forces.particle_ranks() != std::vector{2}) {
    section["hamiltonian"].fail("this needs at least two active nucleons, and no three-body force");
  }
  if (solver.tolerance < 1e-6) {
    section["tolerance"].fail(
        "the Hamiltonian is applied in single precision; give at least 1e-6 MeV");
  }
  warn_of_idle_options(section, *this);
}

const Target& NuclearInputs::largest_target() const {
  return *std::ranges::max_element(targets, {}, [](const Target& a) { return a.basis.dimension; });
}

}  // namespace quintet::eigen
