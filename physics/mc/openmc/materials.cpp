// Translates OpenMC's materials, with continuous energy or in groups.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "io/deck/file_name.hpp"
#include "physics/common/mgxs.hpp"
#include "physics/mc/openmc/translation.hpp"

namespace quintet::mc::openmc {
namespace {

/// What a material is made of.
struct Recipe {
  struct Part {
    std::string name;
    double amount = 0;
    const Element* element = nullptr;
  };
  std::vector<Part> parts;
  bool is_by_weight = false;           ///< of the amounts
  std::optional<double> mass_density;  ///< g/cm3
  /// Atoms per barn-cm. With neither density, the amounts are themselves atom densities.
  std::optional<double> atom_density;

  [[nodiscard]] double total() const {
    double sum = 0;
    for (const Part& part : parts) sum += part.amount;
    return sum;
  }
};

void read_amounts(const Element& material, Recipe& recipe) {
  for (const char* kind : {"nuclide", "element"}) {
    for (const Element* nuclide : material.all(kind)) {
      if (nuclide->has("ao") == nuclide->has("wo")) nuclide->fail("give either 'ao' or 'wo'");
      if (!recipe.parts.empty() && nuclide->has("wo") != recipe.is_by_weight)
        nuclide->fail("the material mixes 'ao' and 'wo'; use one of them");
      recipe.is_by_weight = nuclide->has("wo");
      const Element& amount = (*nuclide)[recipe.is_by_weight ? "wo" : "ao"];
      if (amount.number() < 0) amount.fail("must not be negative");
      const std::string& name = (*nuclide)["name"].text();
      auto same = std::ranges::find(recipe.parts, name, &Recipe::Part::name);
      if (same == recipe.parts.end()) same = recipe.parts.insert(same, {name, 0, nuclide});
      same->amount += amount.number();
    }
  }
  if (recipe.total() == 0) material.fail("has no atoms; add a <nuclide>, or use void");
}

/// With the unit `macro`, the density multiplies each data set.
void read_macroscopic_parts(const Element& material, Recipe& recipe) {
  const Element& density = material["density"];
  const double factor = density.has("value") ? density["value"].number() : 1;
  for (const Element* part :
       material.all(material.has("macroscopic") ? "macroscopic" : "nuclide")) {
    part->ignore({"ao", "wo"});
    recipe.parts.push_back({(*part)["name"].text(), factor, part});
  }
  if (recipe.parts.empty()) material.fail("has no <macroscopic>; add one");
  recipe.atom_density = factor;
}

Recipe read_recipe(const Element& material, const MaterialState& state) {
  Recipe recipe;
  const Element& density = material["density"];
  const std::string unit = density["units"].word();
  if (unit == "macro") {
    read_macroscopic_parts(material, recipe);
    // The density of a cell then takes the place of the factor.
    if (state.density) recipe.atom_density = state.density;
    return recipe;
  }
  if (material.has("macroscopic")) density["units"].fail("must be 'macro' for <macroscopic> data");
  read_amounts(material, recipe);
  if (unit == "sum") {
    density.ignore({"value"});
    if (recipe.is_by_weight) recipe.mass_density = recipe.total();
  } else if (unit == "g/cc" || unit == "g/cm3" || unit == "kg/m3") {
    recipe.mass_density = density["value"].number() / (unit == "kg/m3" ? 1000 : 1);
  } else if (unit == "atom/b-cm" || unit == "atom/cc" || unit == "atom/cm3") {
    recipe.atom_density = density["value"].number() / (unit == "atom/b-cm" ? 1 : 1e24);
  } else {
    density["units"].fail(
        fmt::format("'{:.20}' is none of g/cm3, kg/m3, atom/b-cm, atom/cm3, sum and macro", unit));
  }
  if (state.density) {
    recipe.mass_density = state.density;
    recipe.atom_density.reset();
  }
  return recipe;
}

deck::Node amounts_of(const Recipe& recipe, const Element& material) {
  deck::Node amounts{.kind = deck::Node::Kind::map, .where = material.where()};
  for (const Recipe::Part& part : recipe.parts)
    add_entry(amounts, part.name, text_node(*part.element, fmt::format("{}", part.amount)));
  return amounts;
}

deck::Node continuous_material(const Element& material, const Recipe& recipe) {
  const Element& density = material["density"];
  if (density["units"].word() == "macro")
    density["units"].fail("is for multigroup data; set <energy_mode> to multi-group");
  deck::Node entry{.kind = deck::Node::Kind::map, .where = material.where()};
  if (recipe.mass_density)
    put(entry, "density", text_node(density, fmt::format("{} g/cm3", *recipe.mass_density)));
  if (recipe.atom_density)
    put(entry, "atom_density", text_node(density, fmt::format("{}", *recipe.atom_density)));
  const char* fractions = recipe.is_by_weight ? "weight_fractions" : "atom_fractions";
  put(entry, entry.items.empty() ? "nuclides" : fractions, amounts_of(recipe, material));

  deck::Node names{.kind = deck::Node::Kind::list, .where = material.where()};
  deck::Node shares{.kind = deck::Node::Kind::map, .where = material.where()};
  bool is_partly_bound = false;
  for (const Element* table : material.all("sab")) {
    const std::string& name = (*table)["name"].text();
    const double share = table->has("fraction") ? (*table)["fraction"].number() : 1;
    if (shares.find(name) != nullptr) continue;
    is_partly_bound = is_partly_bound || share != 1;
    names.items.push_back(text_node(*table, name));
    add_entry(shares, name, text_node(*table, fmt::format("{}", share)));
  }
  if (!names.items.empty()) put(entry, "thermal", is_partly_bound ? shares : names);
  if (const Element* nuclides = material.find("isotropic");
      nuclides != nullptr && !nuclides->text().empty())
    nuclides->unsupported("scattering that is made isotropic in the laboratory");
  return entry;
}

/// The library that the model names, if any. That of the materials has precedence.
const Element* named_library(const Translation& model) {
  const Element* in_settings = model.settings.find("cross_sections");
  model.settings.ignore({"cross_sections"});
  const Element* in_materials = model.materials.find("cross_sections");
  return in_materials != nullptr ? in_materials : in_settings;
}

std::filesystem::path multigroup_library(const Translation& model) {
  const Element* named = named_library(model);
  const char* variable = std::getenv("OPENMC_MG_CROSS_SECTIONS");
  if (named == nullptr && (variable == nullptr || *variable == '\0')) {
    model.materials.fail(
        "names no multigroup library; add <cross_sections>, or set $OPENMC_MG_CROSS_SECTIONS");
  }
  std::filesystem::path file =
      named != nullptr ? file_path(*named) : std::filesystem::absolute(variable);
  if (std::error_code unknown; !std::filesystem::is_regular_file(file, unknown)) {
    (named != nullptr ? *named : model.materials)
        .fail(fmt::format("there is no multigroup library '{}'", file.string()));
  }
  return file;
}

/// Turns the amounts into atoms per barn-cm, with the masses in a multigroup library.
void convert_to_atom_densities(Recipe& recipe, const std::filesystem::path& library) {
  // The neutron's mass in g, times the barn-cm in a cm3.
  constexpr double neutron_mass = 1.67492749804;
  const hdf5::File file = hdf5::File::open(library);
  double density = 0;
  for (Recipe::Part& part : recipe.parts) {
    if (!recipe.is_by_weight && !recipe.mass_density) break;
    const auto ratio = file.group(part.name).attribute<double>("atomic_weight_ratio");
    if (recipe.is_by_weight) part.amount /= ratio;
    density += part.amount * ratio * neutron_mass;
  }
  const double total = recipe.total();
  const double wanted = recipe.mass_density ? *recipe.mass_density * total / density
                                            : recipe.atom_density.value_or(total);
  for (Recipe::Part& part : recipe.parts) part.amount *= wanted / total;
}

/// A multigroup material is interpolated between stored temperatures, so the nearest one is named.
double nearest_stored(const std::vector<int>& stored, double kelvin, const Element& settings,
                      const Element& part) {
  const int nearest = std::ranges::min(stored, {}, [&](int one) { return std::abs(one - kelvin); });
  const Element* tolerance = settings.find("temperature_tolerance");
  if (stored.size() == 1 ||
      std::abs(nearest - kelvin) <= (tolerance != nullptr ? tolerance->number() : 10))
    return nearest;
  part.fail(
      fmt::format("the library has it at {} K, which is too far from {:g} K; raise "
                  "<temperature_tolerance>, or set <temperature_method> to interpolation",
                  nearest, kelvin));
}

deck::Node multigroup_material(const Translation& model, const Element& material, Recipe recipe,
                               double kelvin) {
  const std::filesystem::path file = multigroup_library(model);
  deck::Node entry{.kind = deck::Node::Kind::map, .where = material.where()};
  put(entry, "library", text_node(material, deck::escape_dollars(file.string())));
  material.ignore({"sab", "isotropic"});
  try {
    const MgxsLibrary library(file);
    const std::vector<std::string> names = library.names();
    for (const Recipe::Part& part : recipe.parts) {
      if (std::ranges::count(names, part.name) == 0)
        part.element->fail(fmt::format("{} has no data set '{}'", file.string(), part.name));
    }
    convert_to_atom_densities(recipe, file);
    const Recipe::Part& first = recipe.parts.front();
    if (recipe.parts.size() == 1 && first.amount == 1 && !library.is_microscopic(first.name)) {
      put(entry, "name", text_node(*first.element, first.name));
    } else {
      put(entry, "atom_densities", amounts_of(recipe, material));
    }
    const std::vector<int> stored = library.temperatures(first.name);
    const Element* method = model.settings.find("temperature_method");
    if (method == nullptr || method->word() == "nearest" || stored.size() == 1)
      kelvin = nearest_stored(stored, kelvin, model.settings, *first.element);
  } catch (const InputError&) {
    throw;
  } catch (const Error& fault) {
    material.fail(fault.what());
  }
  put(entry, "temperature", text_node(material, fmt::format("{} K", kelvin)));
  if (const Element* order = model.settings.find("max_order"))
    put(entry, "order", *order, std::to_string(order->integer()));
  put(entry, "balance", text_node(material, "openmc"));
  return entry;
}

deck::Node translate_material(const Translation& model, const Element& material,
                              const MaterialState& state) {
  if (const Element* crystal = material.find("cfg")) crystal->unsupported("NCrystal materials");
  material.ignore({"depletable", "volume", "temperature"});
  const Recipe recipe = read_recipe(material, state);
  deck::Node entry = model.is_multigroup ? multigroup_material(model, material, recipe,
                                                               state.temperature.value_or(293.6))
                                         : continuous_material(material, recipe);
  if (state.temperature && !model.is_multigroup)
    put(entry, "temperature", text_node(material, fmt::format("{} K", *state.temperature)));
  return entry;
}

}  // namespace

std::string Translation::material_name(std::int64_t id, const Element& reference,
                                       MaterialState state) {
  const Element& material = material_elements.at(id, reference);
  for (const Element* fallback :
       {material.find("temperature"), settings.find("temperature_default")}) {
    if (!state.temperature && fallback != nullptr) state.temperature = fallback->number();
  }
  std::vector<MaterialState>& states = material_states[id];
  for (const MaterialState& known : states) {
    if (known.temperature == state.temperature && known.density == state.density) return known.name;
  }
  state.name = states.empty() ? std::to_string(id) : fmt::format("{}_{}", id, states.size() + 1);
  return states.emplace_back(std::move(state)).name;
}

std::vector<std::string> Translation::material_names(std::int64_t id, const Element& reference) {
  if (!material_states.contains(id)) material_name(id, reference, {});
  std::vector<std::string> names;
  for (const MaterialState& state : material_states[id]) names.push_back(state.name);
  return names;
}

void translate_materials(Translation& model) {
  if (const Element* library = named_library(model); library != nullptr && !model.is_multigroup)
    put(model.deck, "mc.library", *library, file_name(*library));
  model.settings.ignore({"temperature_default"});
  const std::vector<const Element*> all = model.materials.all("material");
  // A deck needs a material, even if every cell is void.
  if (model.material_states.empty() && !all.empty())
    model.material_name((*all[0])["id"].integer(), *all[0], {});
  deck::Node materials = yaml(model.materials, "{}");
  for (const Element* material : all) {
    const std::vector<MaterialState>& states = model.material_states[(*material)["id"].integer()];
    if (states.empty()) material->ignore();
    for (const MaterialState& state : states) {
      model.keep_name(
          *material, "materials",
          add_entry(materials, state.name, translate_material(model, *material, state)));
    }
  }
  if (all.empty() && model.is_multigroup) model.materials.fail("has no <material>; add one");
  if (all.empty()) {
    put(materials, "0", model.materials, "{nuclides: {H1: 1}}").text =
        "unused, but it gives the deck continuous energy";
  }
  put(model.deck, "materials", std::move(materials));
}

}  // namespace quintet::mc::openmc
