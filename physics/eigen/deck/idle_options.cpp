// Warns of keys that a deck gives and that cannot act on its nucleus and space.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "physics/eigen/deck/options.hpp"
#include "physics/eigen/forces/oscillator.hpp"

namespace quintet::eigen {
namespace {

using deck::Value;

void warn_idle(const Value& key, std::string_view reason, std::vector<std::string>& warnings) {
  warnings.push_back(fmt::format("`{}` has no effect: {}", key.path(), reason));
}

/// Whether every way to place the nucleons in the orbits keeps to the limit.
bool excludes_nothing(const WeightLimit& limit, const ModelSpace& space) {
  std::vector<int> negated = limit.weights;
  for (int& weight : negated) weight = -weight;
  return min_weight(space.orbits, limit.weights, space.active) >= limit.least &&
         -min_weight(space.orbits, negated, space.active) <= limit.most;
}

void warn_of_idle_truncations(const Value& section, const HamiltonianInput& forces,
                              std::vector<std::string>& warnings) {
  const ModelSpace& space = forces.space();
  auto limit = space.limits.begin();
  if (const Value* nmax = section.find("nmax")) {
    if (!forces.is_no_core() && excludes_nothing(*limit, space)) {
      warn_idle(*nmax, "the interaction has a core, and no state of its space has more quanta",
                warnings);
    }
    ++limit;
  }
  if (!section.has("limits")) return;
  for (const Value& item : section["limits"].items()) {
    if (excludes_nothing(*limit++, space))
      warn_idle(item, "every state of the space keeps to it", warnings);
  }
}

void warn_of_idle_forces(const HamiltonianInput& forces, std::vector<std::string>& warnings) {
  for (const InteractionInput& force : forces.items()) {
    if (force.is_three_body() && forces.space().active_count() < 3)
      warn_idle(force.item(), "a three-body force needs three nucleons", warnings);
    const Value* own = force.item().find("hbar_omega");
    if (own != nullptr && std::abs(own->number() / forces.hbar_omega() - 1) > 1e-6) {
      warn_idle(*own,
                fmt::format("the basis has {:g} MeV, and the elements are not rescaled",
                            forces.hbar_omega()),
                warnings);
    }
  }
}

}  // namespace

void warn_of_idle_options(const Value& section, NuclearInputs& inputs) {
  const HamiltonianInput& forces = inputs.forces;
  warn_of_idle_truncations(section, forces, inputs.warnings);
  warn_of_idle_forces(forces, inputs.warnings);
  if (inputs.center_of_mass > 0 && !forces.is_no_core() && !has_dipole(forces.space())) {
    warn_idle(section["center_of_mass"], "these orbits cannot excite the centre of mass",
              inputs.warnings);
  }
  if (section.has("transitions") && !inputs.transitions.empty() && inputs.count == 1)
    warn_idle(section["transitions"], "there is only one state; raise `states`", inputs.warnings);
}

}  // namespace quintet::eigen
