#include "physics/imc/options.hpp"

#include <fmt/format.h>

#include <limits>

#include "physics/common/read/edges.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::imc {
namespace {

using deck::Value;

void check_mesh(const Value& deck, const Model& model) {
  if (!model.has_mesh) deck["physics"].fail("imc needs a `mesh`; `mesh: {}` is an infinite medium");
  if (model.grid.is_cylindrical && deck.has("define") && deck["define"].has("r"))
    deck["define"]["r"].fail("is the radius on a cylindrical mesh; rename it");
  if (model.grid.all().size() > std::numeric_limits<int>::max())
    deck["mesh"].fail("imc has a limit of 2e9 cells; use fewer");
}

void check_time(const Value& deck, const Model& model, bool is_moving) {
  if (!model.time) deck["physics"].fail("imc needs a `time` section, such as {end: 1 ns}");
  if (model.time->cfl) deck["time"]["cfl"].fail("imc has no Courant limit; remove it");
  if (!model.time->step && !model.time->end && !is_moving)
    deck["time"].fail("has no scale of time; add `end` or `step`");
}

void check_spectra(const Value& deck, const Model& model, const Options& options) {
  for (std::size_t i = 0; i < model.sources.size() && options.groups() > 1; ++i) {
    const Source& source = model.sources[i];
    if (source.temperature || source.energy || source.heats_material) continue;
    deck["sources"].at(i).fail("has no spectrum, which groups need; add `temperature` or `energy`");
  }
}

/// Returns the entry for a function of position, or null if the deck omits it. It must not use t.
const Value* find_field(const Value& section, const char* key, const Model& model) {
  const Value* entry = section.find(key);
  if (entry != nullptr && read::field(*entry, model).depends_on(Variable::t))
    entry->fail("is set once, at the start, so it cannot use t; remove that");
  return entry;
}

}  // namespace

schema::Schema options_schema() {
  using schema::boolean, schema::defaulted, schema::field, schema::integer, schema::number;
  using schema::optional;
  const schema::Schema energy = number().in("keV").at_least(0);
  const std::vector<schema::Key> keys{
      optional("initial_temperature", field(dimensions::temperature).above(0),
               "The initial temperature of every material that has no `temperature` of its own."),
      optional(
          "initial_radiation_temperature", field(dimensions::temperature).at_least(0),
          "The temperature of the initial black-body radiation; by default that of the material."),
      defaulted("density_factor", field().above(0), "1",
                "A function of position that multiplies the density of each material."),
      defaulted("photons", integer().at_least(1).at_most(1e10), "100000",
                "The number of Monte Carlo photons in each step, on all ranks together, including "
                "the census (those carried over from the last step). Each emitting cell adds up to "
                "one more."),
      defaulted("min_photons_per_cell", number().at_least(0).at_most(1e6), "32",
                "In a moving gas, `photons` is raised to this many for each cell whose energy is "
                "mostly radiation near equilibrium. With fewer, the noise may feed on itself."),
      optional("groups",
               schema::either({read::edge_list(energy), read::edge_range(energy, "energy")}),
               "The edges of the photon energy groups; without them the run is gray. The first and "
               "last groups also include all energies beyond their outer edges."),
      defaulted("acceleration", schema::choice({"random_walk", "none"}), "random_walk",
                "`random_walk` replaces many collisions deep in an optically thick cell by one "
                "diffusion move (Fleck and Canfield). `none` tracks every collision."),
      defaulted("tilt", boolean(), "true",
                "Source tilting: emit more photons on the hotter side of a cell, so that heat does "
                "not cross an optically thick cell too fast."),
      optional("subcells", boolean(),
               "Whether optically thick cells at a surface are cut internally, so that they take "
               "the right heat. By default it is as `tilt`."),
      defaulted("implicitness", number().at_least(0.5).at_most(1), "1",
                "The time-centring parameter alpha in the Fleck factor. 1 is the most stable; 0.5 "
                "is more accurate for short steps, but may oscillate for long ones."),
      defaulted("weight_cutoff", number().at_least(1e-12).at_most(1), "0.05",
                "A photon loses energy continuously until this fraction of its weight is left "
                "(less, for a heavy photon), and is then absorbed whole at a random point. No "
                "value biases the result."),
      defaulted("seed", integer().at_least(0).at_most(9e15), "1",
                "The seed of the random number streams."),
      optional("replicas", integer().at_least(1).at_most(1000),
               "The number of independent runs, each with `photons`. With more than one, the "
               "tallies are their means, with error bars from their spread. "
               "If it is left out, small companion runs estimate the error bars where the photons "
               "far outnumber the cells; 1 turns those off."),
      defaulted("max_segments", integer().at_least(1).at_most(1e15), "1e8",
                "The limit on the segments (flights and random walks) of one photon in one step. A "
                "photon that needs more stops the run."),
  };
  return schema::map(with_loop_keys(
      schema::changeable(keys, {"photons", "min_photons_per_cell", "acceleration", "tilt",
                                "implicitness", "weight_cutoff", "seed", "max_segments"})));
}

Options read_options(const Value& deck, const Model& model, bool is_moving) {
  check_mesh(deck, model);
  check_time(deck, model, is_moving);
  const Value& section = deck["imc"];
  Options options{
      .photons = section["photons"].long_integer(),
      .min_photons_per_cell = section["min_photons_per_cell"].number(),
      .seed = static_cast<std::uint64_t>(section["seed"].long_integer()),
      .replicas =
          section.has("replicas") ? static_cast<int>(section["replicas"].long_integer()) : 1,
      .has_companions = !section.has("replicas") && !is_moving && !model.tallies.empty(),
      .implicitness = section["implicitness"].number(),
      .weight_cutoff = section["weight_cutoff"].number(),
      .source_tilting = section["tilt"].boolean(),
      .subcells = section[section.has("subcells") ? "subcells" : "tilt"].boolean(),
      .random_walk = section["acceleration"].text() == "random_walk",
      .is_moving = is_moving,
      .max_segments = section["max_segments"].long_integer(),
      .loop = read_loop_options(section),
      .initial_temperature = find_field(section, "initial_temperature", model),
      .initial_radiation_temperature = find_field(section, "initial_radiation_temperature", model),
      .density_factor = find_field(section, "density_factor", model)};
  if (is_moving && options.replicas > 1)
    section["replicas"].fail(
        "cannot share one gas; remove it, and compare runs with other imc.seed");
  if (const Value* groups = section.find("groups")) {
    options.group_edges = read::edges(*groups);
    if (options.groups() > max_groups)
      groups->fail(fmt::format("are more than the limit of {}; use fewer", max_groups));
  }
  for (const Material& material : model.materials) {
    const ThermalMaterialInput& input = options.thermal_materials.emplace_back(
        read_thermal_material(material, model, options.group_edges.empty() ? 0 : options.groups()));
    if (input.specific_heat.entry == nullptr || input.temperature > 0) continue;
    if (options.initial_temperature != nullptr) continue;
    material.thermal->fail("has no temperature to start from; add imc.initial_temperature");
  }
  check_spectra(deck, model, options);
  return options;
}

}  // namespace quintet::imc
