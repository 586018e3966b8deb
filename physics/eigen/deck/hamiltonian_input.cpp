// Reads the model space of a deck, whether valence or no-core, and sums its interactions.

#include "physics/eigen/deck/hamiltonian_input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/suggest.hpp"
#include "physics/eigen/basis/nuclide.hpp"
#include "physics/eigen/forces/wigner.hpp"

namespace quintet::eigen {
namespace {

using deck::Value;

ModelSpace valence_space(const Value& nucleus, BySpecies<int> nucleons,
                         const InteractionInput& force) {
  const Interaction* table = force.table();
  if (table == nullptr || !table->core) {
    force.item().fail(
        table == nullptr
            ? "this force has no orbits of its own; add `nmax` and `hbar_omega` to the section"
            : "add `nmax` to the section, or `core` here if the file is for a valence space");
  }
  ModelSpace space{.orbits = table->orbits, .core = *table->core};
  BySpecies<int> full = space.core;
  for (const Orbit& orbit : space.orbits) full[orbit.species] += orbit.size();
  for (const int species : {proton, neutron}) {
    space.active[species] = nucleons[species] - space.core[species];
    if (space.active[species] >= 0 && nucleons[species] <= full[species]) continue;
    nucleus.fail(fmt::format(
        "{} is outside the space of {}, which holds {} to {} protons and {} to {} neutrons",
        nuclide_name(nucleons), force.name(), space.core[proton], full[proton], space.core[neutron],
        full[neutron]));
  }
  if (space.active_count() == 0)
    nucleus.fail("this is the core itself, whose energy is 0 by definition");
  return space;
}

/// Reads a bound on the nucleons in some orbits, which get the weight 1 and all others 0.
WeightLimit read_limit(const Value& item, const ModelSpace& space) {
  WeightLimit limit{std::vector<int>(space.orbits.size()), item["min"].integer(),
                    item.has("max") ? item["max"].integer() : space.active_count()};
  if (limit.least == 0 && !item.has("max")) item.fail("give `min` or `max`");
  if (item.has("max") && limit.least > limit.most) item["min"].fail("this is above `max`");
  const int chosen = item["species"].choice<int>({"proton", "neutron", "both"});
  for (const Value& entry : item["orbits"].items()) {
    const std::string wanted = lower_case(entry.text());
    std::vector<std::string> names;
    bool is_found = false;
    for (int i = 0; i < space.orbit_count(); ++i) {
      // Skips the other species. For "both", 1 - chosen is -1 and skips neither.
      if (space.orbits[i].species == 1 - chosen) continue;
      const std::string name = space.orbits[i].name();
      if (std::ranges::count(names, name) == 0) names.push_back(name);
      // A name without its n, such as f7/2, matches every n.
      if (wanted != name && wanted != name.substr(name.find_first_not_of("0123456789"))) continue;
      limit.weights[i] = 1;
      is_found = true;
    }
    if (!is_found)
      entry.fail(
          fmt::format("the space has no orbit '{}'{}", entry.text(), suggestion(wanted, names)));
  }
  return limit;
}

/// Returns 1 for each orbit that a force's space file wants empty, and 0 for the others.
std::vector<int> sterile_weights(const ModelSpace& space,
                                 const std::vector<InteractionInput>& forces) {
  std::vector<int> weights(space.orbits.size());
  for (const InteractionInput& force : forces) {
    if (force.table() == nullptr) continue;
    for (const Orbit& orbit : force.table()->sterile_orbits) {
      if (const int place = index_of(orbit, space.orbits); place >= 0) weights[place] = 1;
    }
  }
  return weights;
}

/// Keeps the orbits of weight 1 in `sterile` empty, and counts `nmax` from the lowest configuration
/// without them.
void keep_empty(const Value& section, const std::vector<int>& sterile, ModelSpace& space) {
  if (std::ranges::count(sterile, 1) == 0) return;
  if (min_weight(space.orbits, sterile, space.active) > 0) {
    section["nucleus"].fail(
        "the nucleons do not fit into the space, whose orbits of weight 99 stay empty");
  }
  if (std::ssize(space.limits) == ModelSpace::max_limits)
    section["limits"].fail("there is one limit too many, since the orbits of weight 99 take one");
  if (section.has("nmax")) {
    std::vector<int> quanta = quanta_of(space.orbits);
    for (std::size_t i = 0; i < quanta.size(); ++i) quanta[i] += sterile[i] * 1000;
    space.limits.front().most =
        min_weight(space.orbits, quanta, space.active) + section["nmax"].integer();
  }
  space.limits.push_back({sterile, /*least=*/0, /*most=*/0});
}

/// Returns the parity of the configuration that fills the orbits in order of single-particle
/// energy.
int lowest_parity(const ModelSpace& space, const Interaction& table) {
  std::vector<double> energies(space.orbits.size());
  for (const auto& [a, b, value] : table.one_body) {
    if (a == b) energies[a] = value;
  }
  for (const Orbit& orbit : table.sterile_orbits)
    energies[index_of(orbit, space.orbits)] = std::numeric_limits<double>::infinity();
  std::vector<int> order(space.orbits.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return energies[i]; });
  BySpecies<int> left = space.active;
  int parity = 1;
  for (const int i : order) {
    const Orbit& orbit = space.orbits[i];
    const int placed = std::min(left[orbit.species], orbit.size());
    left[orbit.species] -= placed;
    parity *= phase(placed * orbit.l);
  }
  return parity;
}

}  // namespace

HamiltonianInput::HamiltonianInput(const Value& section, std::vector<std::string>& warnings) {
  if (!section.has("nucleus") || !section.has("interaction")) {
    section.fail(
        "give `nucleus` and `interaction`, as in {nucleus: Mg24, interaction: usdb}; or give "
        "`matrix`");
  }
  const BySpecies<int> nucleons = read_nuclide(section["nucleus"]);
  const int mass = nucleons[proton] + nucleons[neutron];
  if (mass < 2) section["nucleus"].fail("a nucleus needs at least two nucleons here");
  bool has_coulomb = false;
  for (const Value& item : section["interaction"].items()) {
    forces_.emplace_back(item, mass);
    if (item["coulomb"].boolean() && std::exchange(has_coulomb, true)) {
      item["coulomb"].fail("an earlier force has already added it");
    }
  }
  const Interaction* first = forces_.front().table();
  const bool has_core =
      first != nullptr && first->core.value_or(BySpecies<int>{}) != BySpecies<int>{};
  is_no_core_ = section.has("nmax") && !has_core;
  two_body_basis_ = std::make_unique<TwoBodyBasis>(read_space(section, nucleons));
  hbar_omega_ = read_hbar_omega(section);
  // With `nmax`, the first limit is on oscillator quanta, and the parity is that of its maximum.
  default_parity_ =
      section.has("nmax") ? phase(space().limits.front().most) : lowest_parity(space(), *first);
  for (InteractionInput& force : forces_)
    force.check_against(*two_body_basis_, hbar_omega_, warnings);
  // Of several files, each may well hold only a part of the force.
  if (is_no_core_ && forces_.size() == 1)
    forces_.front().warn_of_missing_pairs(*two_body_basis_, warnings);
}

ModelSpace HamiltonianInput::read_space(const Value& section, BySpecies<int> nucleons) const {
  ModelSpace space = is_no_core_ ? ModelSpace::without_core(nucleons, section["nmax"].integer())
                                 : valence_space(section["nucleus"], nucleons, forces_.front());
  if (!is_no_core_ && section.has("nmax")) space.limit_quanta(section["nmax"].integer());
  if (single_particle_states(space).size() > UINT16_MAX) {
    section.fail("the space has more than 65535 states for one nucleon; make it smaller");
  }
  if (const Value* limits = section.find("limits")) {
    for (const Value& item : limits->items()) space.limits.push_back(read_limit(item, space));
  }
  keep_empty(section, sterile_weights(space, forces_), space);
  return space;
}

double HamiltonianInput::read_hbar_omega(const Value& section) const {
  if (section.has("hbar_omega")) return section["hbar_omega"].number();
  for (const InteractionInput& force : forces_) {
    if (const auto own = force.hbar_omega()) return *own;
  }
  if (is_no_core_) section.fail("a no-core run needs `hbar_omega`, such as 20 MeV");
  // The empirical formulae for hbar omega in MeV are chosen as by KSHELL's `hw_type`.
  const double root = std::cbrt(space().mass());
  return file_default("hw_type") == std::vector{1.0} ? 41 / root : 45 / root - 25 / (root * root);
}

std::vector<double> HamiltonianInput::file_default(const std::string& name) const {
  for (const InteractionInput& force : forces_) {
    const Interaction* table = force.table();
    if (table != nullptr && table->defaults.contains(name)) return table->defaults.at(name);
  }
  return {};
}

std::vector<int> HamiltonianInput::particle_ranks() const {
  std::vector<int> particle_ranks{std::min(2, space().active_count())};
  for (const InteractionInput& force : forces_) {
    if (force.is_three_body() && space().active_count() >= 3) particle_ranks.push_back(3);
  }
  return particle_ranks;
}

double HamiltonianInput::zero_body() const {
  double sum = 0;
  for (const InteractionInput& force : forces_) sum += force.zero_body();
  return sum;
}

std::string HamiltonianInput::name() const {
  std::vector<std::string> names;
  for (const InteractionInput& force : forces_) {
    names.push_back(force.name());
    if (force.item()["coulomb"].boolean()) names.emplace_back("Coulomb");
  }
  return fmt::format("{}", fmt::join(names, " + "));
}

Hamiltonian HamiltonianInput::hamiltonian() const {
  Hamiltonian sum{ScalarOperator(*two_body_basis_)};
  for (const InteractionInput& force : forces_) force.add_to(sum, hbar_omega_);
  // A file with a one-body part has its own kinetic energy.
  const bool has_one_body = std::ranges::any_of(forces_, [](const InteractionInput& force) {
    return force.table() != nullptr && !force.table()->one_body.empty();
  });
  if (is_no_core_ && !has_one_body)
    sum.up_to_two_body.add(hbar_omega_, intrinsic_kinetic_energy(*two_body_basis_));
  return sum;
}

}  // namespace quintet::eigen
