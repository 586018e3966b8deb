#include <fmt/format.h>

#include <cctype>
#include <cmath>

#include "io/grid_axes.hpp"
#include "physics/common/read/values.hpp"
#include "physics/pic/profile_sampler.hpp"
#include "physics/pic/read/sections.hpp"

// The schema and the reader of `pic.species`: masses and charges, profiles, and atomic physics.

namespace quintet::pic::sections {
namespace {

using deck::Value;
namespace is = dimensions;

constexpr int most_per_cell = 1 << 20;
/// A particle's id has seven bits for its species.
constexpr std::size_t most_species = 127;

/// Sets the species' mass and charge. Returns its ionization potentials, or none if it is not an
/// atom.
std::vector<double> read_identity(const Value& entry, Species& species) {
  const Value* kind = read::at_most_one(entry, {"particle", "element"});
  std::vector<double> potentials;
  if (kind == nullptr) {
    if (!entry.has("mass") || !(entry.has("charge") || entry.has("ionization_energies"))) {
      entry.fail("say what it is: give `particle`, `element`, or both `mass` and `charge`");
    }
  } else if (kind->key() == "particle") {
    species.mass = kind->text() == "proton" ? si::proton_mass / si::electron_mass : 1;
    species.charge = kind->text() == "electron" ? -1 : 1;
  } else {
    const Element& element =
        *std::ranges::find(built_in_elements(), kind->text(), &Element::symbol);
    species.mass = element.mass * si::atomic_mass / si::electron_mass;
    potentials = element.potentials;
  }
  if (const Value* mass = entry.find("mass")) {
    species.mass = mass->number() / si::electron_mass;
  }
  if (const Value* energies = entry.find("ionization_energies"))
    potentials = read::rising(*energies);
  if (!potentials.empty() && entry.has("particle")) {
    entry["ionization_energies"].fail(
        "are of an atom; give `element` or `mass` in place of `particle`");
  }
  if (const Value* charge = entry.find("charge")) {
    species.charge = charge->number();
    const bool is_state = species.charge == std::floor(species.charge) && species.charge >= 0 &&
                          species.charge <= static_cast<double>(potentials.size());
    if (!potentials.empty() && !is_state) {
      charge->fail(fmt::format("is the charge state of this element: a whole number from 0 to {}",
                               potentials.size()));
    }
    if (species.charge != 0 && std::abs(species.charge) < 1e-15) {
      charge->fail("is in elementary charges, not coulombs; an electron has -1");
    }
  }
  return potentials;
}

void read_atom(const Value& entry, const std::vector<double>& potentials, Species& species) {
  species.field_ionization = entry["field_ionization"].boolean();
  const Value& kinetics = entry["kinetics"];
  if (kinetics.is_map()) {
    species.kinetics = {kinetics["three_body_recombination"].boolean(),
                        kinetics["radiative_recombination"].boolean()};
  } else if (kinetics.boolean()) {
    species.kinetics.emplace();
  }
  if (!species.field_ionization && !species.kinetics) return;
  if (potentials.empty())
    entry.fail("only atoms can be ionized; give `element` or `ionization_energies`");
  if (!entry.has("electrons"))
    entry.fail("needs `electrons`: the name of the species that takes those freed");
  if (species.kinetics && species.is_test)
    kinetics.fail("changes the plasma's electrons, which test particles must not; remove one");
  species.atom.emplace(potentials);
  if (kinetics.is_map() && kinetics.has("file")) read_levels(kinetics["file"], *species.atom);
}

/// Reads `per_cell`: a number of particles at random positions, or a lattice with a count for each
/// axis.
void read_placement(const Value& per_cell, const SolverFrame& frame, const Model& model,
                    Profile& profile) {
  if (per_cell.is_number()) {
    profile.per_cell = per_cell.integer();
    return;
  }
  const std::vector<int> axes = active_axes(model.grid);
  if (per_cell.size() != axes.size()) {
    per_cell.fail(fmt::format("give one number, or a list with one for each of the mesh's {} axes",
                              axes.size()));
  }
  Index3 lattice{1, 1, 1};
  for (std::size_t i = 0; i < axes.size(); ++i)
    lattice[frame.solver_axis(axes[i])] = per_cell.at(i).integer();
  if (1.0 * lattice[0] * lattice[1] * lattice[2] > most_per_cell) {
    per_cell.fail(
        fmt::format("makes more than the limit of {} particles in a cell", most_per_cell));
  }
  profile.lattice = lattice;
  profile.per_cell = lattice[0] * lattice[1] * lattice[2];
}

Profile read_profile(const Value& entry, const Options& options) {
  Profile profile{.is_quiet = entry["quiet"].boolean()};
  if (!entry.has("number_density")) {
    for (const char* key : {"per_cell", "momentum", "temperature"}) {
      if (entry.has(key)) entry[key].fail("goes with `number_density`; add that, or remove this");
    }
    return profile;
  }
  if (!entry.has("per_cell"))
    entry.fail("needs `per_cell`: how many particles stand for the density in each cell");
  read_placement(entry["per_cell"], options.frame, *options.model, profile);
  std::vector<const Value*>& origins = profile.expressions.origins;
  // The order is that of Profile's indices: the density, three momenta and the temperature.
  origins = {entry.find("number_density"), nullptr, nullptr, nullptr, entry.find("temperature")};
  for (int axis = 0; axis < 3 && entry.has("momentum"); ++axis) {
    origins[Profile::momentum + axis] = &entry["momentum"].at(axis);
  }
  for (const Value* origin : origins) {
    profile.expressions.values.push_back(origin != nullptr ? read::field(*origin, *options.model)
                                                           : Expression());
  }
  return profile;
}

particles::Particle read_particle(const Value& item, const Species& species,
                                  const Options& options) {
  const SolverFrame& frame = options.frame;
  const Vector3 position = read_point(item["position"], options);
  const std::vector<double> momentum = item["momentum"].numbers();
  particles::Particle particle{
      .offset = {0.5, 0.5, 0.5},
      .momentum = frame.from_deck(Vector3{momentum[0], momentum[1], momentum[2]}),
      .weight = item["weight"].number() / frame.weight_unit(),
      .state = species.first_state()};
  for (int axis = 0; axis < frame.dimensions; ++axis) {
    const double cells = (position[axis] - frame.corner[axis]) / frame.cell_size[axis];
    const int extent = frame.domain.extent(axis);
    if (cells < 0 || cells > extent + 1e-9)
      item["position"].fail("lies outside the mesh; move it in");
    const int cell = std::min(static_cast<int>(cells), extent - 1);
    particle.cell[axis] = frame.domain.begin[axis] + cell;
    particle.offset[axis] = std::min(cells - cell, 1.0);
  }
  return particle;
}

/// Sets the speed at which the species drifts into a moving window. That is the mean over its
/// profile, unless the drift varies by more than that, as in a wave.
void read_inflow(const Value& entry, Species& species, Options& options) {
  if (!options.window || !entry.has("momentum") || !species.is_mobile) return;
  const Expression* parts = &species.profile.expressions.values[Profile::momentum];
  const int along = options.frame.deck_axis(options.frame.window_axis);
  if (parts[along] == Expression()) return;  // no drift along the window's axis
  if (std::all_of(parts, parts + 3, [](const Expression& part) { return part.is_constant(); })) {
    const Vector3 u{parts[0](), parts[1](), parts[2]()};
    species.profile.inflow_speed = si::light_speed * u[along] / lorentz_factor(u);
    return;
  }
  std::array<double, 3> moments{};  // the sums of n, n v and n v^2
  for (int n = 0; n < scan_points; ++n) {
    FieldPoint point = scan_point(options.frame, n, /*at_cell_centre=*/false);
    point.cell = n;  // so that random() is drawn for each point
    const double density =
        std::max(least_density, species.profile.expressions.values[Profile::density](point));
    const Vector3 u{parts[0](point), parts[1](point), parts[2](point)};
    const double speed = si::light_speed * u[along] / lorentz_factor(u);
    for (int power = 0; power < 3 && std::isfinite(density * speed); ++power)
      moments[power] += density * std::pow(speed, power);
  }
  const double mean = moments[1] / moments[0];
  const double spread = std::sqrt(std::max(0.0, moments[2] / moments[0] - mean * mean));
  if (std::abs(mean) > spread) species.profile.inflow_speed = mean;
  const bool has_structure =
      std::ranges::any_of(std::array{Variable::x, Variable::y, Variable::z, Variable::t},
                          [&](Variable one) { return any_depends_on({parts, 3}, one); });
  constexpr double noticeable_share = 0.01;
  if (has_structure && spread > noticeable_share * options.window->speed) {
    options.warn(entry["momentum"],
                 "varies, but the window carries this profile along at one speed; its density "
                 "will be off by the difference in v over the window's speed");
  }
}

void link_electrons(const Value& name, Species& ions, const Options& options) {
  ions.electrons = find_species(name, options);
  const Species& electrons = options.species[ions.electrons];
  if (!electrons.is_electron()) name.fail("must name a species with `particle: electron`");
  if (electrons.is_test != ions.is_test)
    name.fail("would not conserve charge: make both species test particles, or neither");
}

}  // namespace

schema::Schema species_schema() {
  using schema::boolean, schema::choice, schema::defaulted, schema::either, schema::field,
      schema::integer;
  using schema::list, schema::map, schema::number, schema::optional, schema::required;
  std::vector<std::string> symbols;
  for (const Element& element : built_in_elements()) symbols.push_back(element.symbol);
  const schema::Schema count = integer().at_least(1).at_most(most_per_cell);
  const schema::Schema particle =
      map({required("position", list(number(is::length)).size(1, 3),
                    "The particle's position along the mesh's axes."),
           defaulted("momentum", list(number()).size(3), "[0, 0, 0]",
                     "The particle's momentum, as u = p / (m c)."),
           defaulted("weight", number().above(0), "1",
                     "The number of real particles that the macroparticle stands for, per m of "
                     "each omitted axis.")});
  const schema::Schema kinetics = map(
      {defaulted("three_body_recombination", boolean(), "true",
                 "Includes three-body recombination, the inverse of electron-impact ionization."),
       defaulted("radiative_recombination", boolean(), "true",
                 "Includes the capture of an electron with the emission of a photon."),
       optional("file", schema::file(), "A YAML file of excited levels and cross sections.")});
  return map({
      optional("particle", choice({"electron", "positron", "proton"}),
               "A built-in particle, which sets the mass and the charge."),
      optional("element", choice(symbols),
               "A built-in element, which sets the mass and the ionization energies."),
      optional("mass", number(is::mass).above(0),
               "The mass of one real particle, such as `100 * m_e`."),
      optional("charge", number(),
               "The charge in elementary charges. For an element it is the initial charge state, "
               "by default 0."),
      optional("ionization_energies", list(number(is::energy).in("eV").above(0)).size(1, 120),
               "The ionization energies of any element, in eV: one for each of its electrons, from "
               "the neutral atom up."),
      optional("number_density", field(is::none / is::volume).at_least(0),
               "The number density in the lab frame. Where it is zero there are no particles."),
      optional("per_cell", either({count, list(count).size(1, 3)}),
               "The macroparticles per cell: a number for random positions, or a count for each "
               "axis of the mesh for a regular lattice."),
      optional("momentum", list(field()).size(3), "The drift momentum, as u = p / (m c)."),
      optional("temperature", field(is::temperature).at_least(0),
               "The temperature of a Maxwell-Juttner distribution, in the frame of the drift."),
      defaulted("quiet", boolean(), "true",
                "A quiet start, which lowers the noise: each cell's thermal momenta are "
                "stratified, in opposite pairs."),
      optional("particles", list(particle),
               "Individual macroparticles, besides any from the density."),
      schema::changeable(optional("pusher", choice({"boris", "vay", "higuera_cary"}),
                                  "The particle pusher of this species; by default `pic.pusher`.")),
      defaulted("test", boolean(), "false",
                "If true, these are test particles, which feel the fields but deposit no current."),
      defaulted("mobile", boolean(), "true",
                "If false, the particles neither move nor feel the fields."),
      optional("neutralised", boolean(),
               "Whether a fixed opposite charge stands where the species starts, so that it starts "
               "with no fields. By default only electrons with no mean drift, in a deck with no "
               "ions, have one."),
      defaulted("field_ionization", boolean(), "false",
                "Turns on tunnelling ionization, at the Ammosov-Delone-Krainov (ADK) rate."),
      defaulted("kinetics", either({boolean(), kinetics}), "false",
                "Turns on collisional-radiative kinetics: ionization, excitation and recombination "
                "by free electrons."),
      optional("electrons", schema::text(),
               "The species that takes the electrons freed from this one."),
  });
}

void check_name(const Value& entry) {
  const std::string& name = entry.key();
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  if (name.empty() || name.size() > 60 || !std::ranges::all_of(name, is_plain)) {
    entry.fail("this names datasets, so use up to 60 letters, digits and '_'");
  }
}

int find_species(const Value& name, const Options& options) {
  std::vector<std::string> names;
  for (const Species& species : options.species) names.push_back(species.name);
  return read::index_of(name, names, "species");
}

Vector3 read_point(const Value& list, const Options& options) {
  const std::vector<int> axes = active_axes(options.model->grid);
  if (list.size() != axes.size() && list.size() != 3) {
    list.fail(fmt::format("give a coordinate for each of the mesh's {} axes", axes.size()));
  }
  Vector3 point{};
  for (std::size_t i = 0; i < axes.size(); ++i)
    point[axes[i]] = list.at(list.size() == 3 ? axes[i] : i).number();
  return options.frame.from_deck(point);
}

void read_species(const Value& section, Options& options) {
  if (!section.has("species")) return;
  const Value& entries = section["species"];
  if (entries.size() > most_species)
    entries.fail(fmt::format("has more than the limit of {}", most_species));
  for (const Value& entry : entries.items()) {
    check_name(entry);
    if (entry.key() == "charge" || entry.key() == "current")
      entry.fail("its density would have the name of another field; rename it");
    Species species{.name = entry.key(),
                    .pusher = (entry.has("pusher") ? entry : section)["pusher"].choice<Pusher>(
                        {"boris", "vay", "higuera_cary"}),
                    .is_test = entry["test"].boolean(),
                    .is_mobile = entry["mobile"].boolean(),
                    .profile = read_profile(entry, options)};
    read_atom(entry, read_identity(entry, species), species);
    if (const Value* neutralised = entry.find("neutralised"))
      species.is_neutralised = neutralised->boolean();
    read_inflow(entry, species, options);
    // A particle heavier than a milligram is probably a mass that was meant in m_e.
    if (species.mass * si::electron_mass > 1e-6)
      options.warn(entry["mass"], "is in kg; for electron masses write, say, 1836 * m_e");
    if (entry.has("electrons") && !species.atom)
      options.warn(entry["electrons"], "gets none, unless `field_ionization` or `kinetics` is on");
    if (entry.has("particles")) {
      for (const Value& item : entry["particles"].items())
        species.listed.push_back(read_particle(item, species, options));
    }
    options.species.push_back(std::move(species));
  }
  // This is a second pass, since ions may name electrons that are listed after them.
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (const Value* name = entries.at(i).find("electrons"))
      link_electrons(*name, options.species[i], options);
  }
}

}  // namespace quintet::pic::sections
