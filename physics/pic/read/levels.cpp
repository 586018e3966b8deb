#include <fmt/format.h>

#include "io/deck/deck.hpp"
#include "physics/common/read/values.hpp"
#include "physics/pic/read/sections.hpp"

// Reads a user's file of excited levels, cross sections and decay rates (docs/pic.md, "A file of
// levels").

namespace quintet::pic::sections {
namespace {

using deck::Value;
namespace is = dimensions;

/// The keys have no help texts; docs/pic.md describes them.
schema::Schema file_schema() {
  using schema::list, schema::map, schema::number, schema::optional, schema::required;
  const schema::Schema energy = number(is::energy).in("eV");
  const schema::Schema level =
      map({required("charge", schema::integer().at_least(0), ""),
           required("energy", energy.above(0), ""), required("weight", number().above(0), "")});
  const schema::Schema transition =
      map({required("from", schema::text(), ""), required("to", schema::text(), ""),
           optional("energies", list(energy.at_least(0)).size(2, 100000), ""),
           optional("cross_sections", list(number(is::area).at_least(0)), ""),
           optional("lotz_electrons", number().above(0), ""),
           optional("rate", number(is::per_time).above(0), "")});
  std::vector<schema::Key> keys = deck::reader_keys();
  keys.push_back(optional("levels", schema::named(level), ""));
  keys.push_back(optional("ground_weights", list(number().above(0)), ""));
  keys.push_back(optional("transitions", list(transition), ""));
  return map(keys);
}

void add_level(const Value& entry, Atom& atom) {
  const int charge = entry["charge"].integer();
  if (charge >= atom.protons)
    entry["charge"].fail(
        fmt::format("must be below {}: a bare nucleus has no levels", atom.protons));
  if (std::ranges::count(atom.levels, entry.key(), &Level::name) > 0) {
    entry.fail("is the name of a ground level, which is its charge; rename it");
  }
  // Level number `charge` is the ground level of that charge. The file measures energies from it,
  // and Atom from the neutral atom's.
  const double energy = atom.levels[charge].energy + entry["energy"].number();
  if (energy >= atom.levels[charge + 1].energy) {
    entry["energy"].fail(fmt::format("must be below the ionization energy, {:g} eV",
                                     atom.levels[charge + 1].energy - atom.levels[charge].energy));
  }
  if (atom.levels.size() >= particles::CellEncoding::max_states)
    entry.fail(
        fmt::format("is beyond the limit of {} levels", particles::CellEncoding::max_states));
  atom.levels.push_back({entry.key(), charge, energy, entry["weight"].number()});
}

std::vector<CrossSectionPoint> read_points(const Value& entry) {
  const std::vector<double> energies = read::rising(entry["energies"]);
  if (!entry.has("cross_sections") || entry["cross_sections"].size() != energies.size()) {
    entry.fail("needs as many `cross_sections` as `energies`");
  }
  std::vector<CrossSectionPoint> points;
  for (std::size_t i = 0; i < energies.size(); ++i)
    points.push_back({energies[i], entry["cross_sections"].at(i).number()});
  return points;
}

void add_transition(const Value& entry, const std::vector<std::string>& names, Atom& atom) {
  const int from = read::index_of(entry["from"], names, "level");
  const int to = read::index_of(entry["to"], names, "level");
  // The changes of the charge, in e, and of the energy, in eV.
  const int gain = atom.levels[to].charge - atom.levels[from].charge;
  const double gap = atom.levels[to].energy - atom.levels[from].energy;
  const Value* law = read::at_most_one(entry, {"energies", "lotz_electrons", "rate"});
  if (law == nullptr)
    entry.fail("needs `energies` with `cross_sections`, or `lotz_electrons`, or `rate`");
  if (entry.has("cross_sections") && law->key() != "energies")
    entry["cross_sections"].fail("goes with `energies`");
  if (law->key() == "rate") {
    if (gain != 0 || gap >= 0)
      law->fail("is of a decay, which goes to a lower level of the same charge");
    atom.decays.push_back({from, to, law->number()});
    return;
  }
  if (gain < 0 || gain > 1 || gap <= 0) {
    entry.fail(
        "an impact goes up, to a level of the same charge or the next; its inverse is added by "
        "itself");
  }
  if (gain == 0 && law->key() == "lotz_electrons")
    law->fail("is for ionization; give this excitation a table");
  // This replaces any earlier cross section between the two levels, such as the built-in Lotz one.
  std::erase_if(atom.impacts,
                [&](const Impact& other) { return other.from == from && other.to == to; });
  atom.impacts.push_back(law->key() == "energies"
                             ? Impact{from, to, /*lotz_electrons=*/0, read_points(entry)}
                             : Impact{from, to, law->number()});
}

}  // namespace

void read_levels(const Value& file, Atom& atom) {
  // What a linked file includes lies beside the link's target.
  const Value data = deck::check(deck::read(std::filesystem::canonical(file.file())), file_schema(),
                                 UnitSystem::si());
  if (const Value* weights = data.find("ground_weights")) {
    if (weights->size() != atom.levels.size())
      weights->fail(fmt::format("needs one for each charge from 0 to {}", atom.protons));
    for (std::size_t i = 0; i < weights->size(); ++i)
      atom.levels[i].weight = weights->at(i).number();
  }
  if (data.has("levels")) {
    for (const Value& entry : data["levels"].items()) add_level(entry, atom);
  }
  if (!data.has("transitions")) return;
  std::vector<std::string> names;
  for (const Level& level : atom.levels) names.push_back(level.name);
  for (const Value& entry : data["transitions"].items()) add_transition(entry, names, atom);
}

}  // namespace quintet::pic::sections
