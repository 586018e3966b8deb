// The keys of a material that is a list of nuclides, and the checks of how they combine. The Monte
// Carlo package turns them into atom densities.

#include <fmt/format.h>

#include <algorithm>

#include "physics/common/read/sections.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {

using deck::Value;

std::vector<schema::Key> composition_keys() {
  using schema::choice, schema::named, schema::number, schema::one_or_list, schema::optional;
  const schema::Schema shares = named(number().at_least(0)).not_empty();
  return {
      optional("nuclides", named(number().in("1/barn/cm").at_least(0)).not_empty(),
               "The atom density of each nuclide or element in atoms per barn-cm, for "
               "continuous-energy Monte Carlo."),
      optional("density", number().in("g/cm3").above(0),
               "The mass density, for a material that is given by fractions."),
      optional("atom_density", number().in("1/barn/cm").above(0),
               "In place of `density`, all the atoms in a barn-cm."),
      optional("atom_fractions", shares,
               "The relative number of atoms of each nuclide or element. The values are "
               "normalised, and `density` is needed too."),
      optional("weight_fractions", shares,
               "The relative mass of each nuclide or element. The values are normalised, and "
               "`density` is needed too."),
      optional("enrichment", named(number().at_least(0).at_most(1)).not_empty(),
               "The fraction of an isotope within its element, such as {U235: 0.031}. The other "
               "isotopes keep their natural ratios."),
      optional("enrichment_by", choice({"weight", "atom"}),
               "Whether `enrichment` is a fraction by weight (the default) or by atoms."),
      optional("thermal",
               schema::either({one_or_list(schema::text()), named(number().above(0).at_most(1))}),
               "The thermal scattering tables, S(alpha, beta), to take from the nuclear data "
               "library, such as c_H_in_H2O. As a map, it gives the fraction of the atoms that "
               "each binds.")};
}

void require_atoms_per_barn_cm(const Value& densities) {
  // Solids have about 0.1 atoms per barn-cm and a white dwarf 1e5, while even a good vacuum has
  // more atoms than this in a cm3.
  constexpr double most = 1e8;
  for (const Value& density : densities.items()) {
    if (density.number() <= most) continue;
    density.fail(
        fmt::format("a bare number is in atoms per barn-cm, of which a solid has about 0.05; if "
                    "{0:g} is per cm3, write {0:g} /cm3",
                    density.number()));
  }
}

bool is_composition(const Value& entry) {
  const std::vector<schema::Key> keys = composition_keys();
  const auto is_its_key = [&](const Value& item) {
    return std::ranges::count(keys, item.key(), &schema::Key::name) > 0;
  };
  const auto first = std::ranges::find_if(entry.items(), is_its_key);
  if (first == entry.items().end()) return false;
  for (const Value& item : entry.items()) {
    if (is_its_key(item) || item.key() == "temperature") continue;
    item.fail("is for a multigroup material, so it cannot go with '" + first->key() +
              "'; remove one" +
              (item.key() == "library"
                   ? ". Continuous-energy data come from mc.library, and the nuclides "
                     "of a multigroup library are given as `atom_densities`"
                   : ""));
  }
  const Value* amounts = at_most_one(entry, {"nuclides", "atom_fractions", "weight_fractions"});
  if (amounts == nullptr) {
    entry.fail("has no atoms; give `nuclides`, `atom_fractions` or `weight_fractions`");
  }
  const Value* density = at_most_one(entry, {"density", "atom_density"});
  if (amounts->key() != "nuclides" && density == nullptr) {
    amounts->fail("are only shares; add a `density`, such as 1 g/cm3");
  }
  if (amounts->key() == "nuclides" && density != nullptr) {
    density->fail("`nuclides` are atom densities; remove this, or write `atom_fractions`");
  }
  if (amounts->key() == "nuclides") require_atoms_per_barn_cm(*amounts);
  const auto is_zero = [](const Value& amount) { return amount.number() == 0; };
  if (std::ranges::all_of(amounts->items(), is_zero))
    amounts->fail("are all zero; use the material `void`");
  if (entry.has("enrichment_by") && !entry.has("enrichment")) {
    entry["enrichment_by"].fail("there is no `enrichment`; add one or remove this");
  }
  return true;
}

}  // namespace quintet::read
