// The form that the deck's common sections (mesh, boundaries, materials, sources, tallies and time)
// have in a thermal radiation run: the keys that they accept, and the reader of the sources.

#include <fmt/format.h>

#include <algorithm>

#include "physics/common/read/sections.hpp"
#include "physics/common/read/spectrum.hpp"
#include "physics/common/read/values.hpp"
#include "physics/imc/options.hpp"

namespace quintet::imc {
namespace {

using deck::Value;
using schema::Key, schema::Schema, schema::choice, schema::field, schema::formula, schema::list;
using schema::map, schema::number, schema::optional, schema::required;

std::vector<Key> table_keys() {
  return {optional("temperatures", list(schema::temperature().above(0)).not_empty(),
                   "The temperatures of the table, in ascending order."),
          optional("densities", list(number().in("g/cm3").above(0)).not_empty(),
                   "The densities of the table, in ascending order."),
          required("values", list(number().above(0)).not_empty(),
                   "The table's values as one flat list, ordered by temperature, then density, "
                   "then photon energy (fastest), for those axes that are given. Interpolation is "
                   "log-log, and beyond the table its end values hold.")};
}

bool is_among(const Value& item, std::initializer_list<std::string_view> keys) {
  return std::ranges::count(keys, item.key()) > 0;
}

void read_black_body_face(const Value& entry, const Model& model, Source& source) {
  const Value& face = entry["face"];
  for (const Value& item : entry.items()) {
    if (is_among(item, {"power", "power_density", "point", "energy", "into", "material", "region"}))
      item.fail("cannot go with 'face', which is a black body at its `temperature`; remove it");
  }
  if (!source.temperature) entry.fail("a source on a face needs a `temperature`; add one");
  const std::string name = face.text().substr(0, 1);
  const int axis = name == "r" ? 0 : name[0] - 'x';
  const int side = face.text().ends_with("high") ? 1 : 0;
  if (!model.grid.active[axis] || name != model.grid.axis_name(axis)) {
    face.fail(fmt::format("the mesh has no {} axis; choose a face that it has", name));
  }
  if (name == "r" && side == 0 && model.grid.edges[0].front() == 0) {
    face.fail("is the axis, which has no area; choose another face");
  }
  if (model.boundaries[axis][side].kind != BoundaryKind::vacuum) {
    face.fail(fmt::format("a black body takes what returns to it; set boundaries.{} to vacuum",
                          face.text()));
  }
  source.face = 2 * axis + side;
}

void read_power(const Value& entry, const Model& model, Source& source) {
  const Value* power = read::at_most_one(entry, {"power", "power_density"});
  if (power == nullptr) {
    entry.fail("has no strength; give `power`, `power_density`, or a `face` and a `temperature`");
  }
  source.is_total_rate = power->key() == "power";
  if (source.point && !source.is_total_rate) power->fail("a point has no volume; give `power`");
  source.strength = {read::field(*power, model)};
  if (source.is_total_rate && read::varies_in_space(source.strength[0])) {
    power->fail("is a total, so it can depend only on t; use `power_density` for a profile");
  }
  source.heats_material = entry.has("into") && entry["into"].text() == "material";
  const Value* spectrum_key = read::at_most_one(entry, {"temperature", "energy"});
  if (spectrum_key == nullptr) return;
  if (source.heats_material)
    spectrum_key->fail("a source into the material has no spectrum; remove it");
  if (spectrum_key->key() == "energy") source.energy = read::spectrum(*spectrum_key);
}

Schema opacity_schema() {
  std::vector<Key> keys = table_keys();
  // The energies are listed after the temperatures and the densities.
  keys.insert(keys.begin() + 2, optional("energies", list(number().in("keV").above(0)).not_empty(),
                                         "The photon energies of the table, in ascending order."));
  keys.push_back(schema::defaulted(
      "per_mass", schema::boolean(), "false",
      "Whether the values are mass opacities in cm2/g, instead of opacities in 1/cm."));
  return schema::either(
      {schema::one_or_list(formula(dimensions::per_length).at_least(0)).size(1, max_groups),
       map(keys)});
}

void read_emission(const Value& entry, const Model& model, Source& source) {
  if (const Value* temperature = entry.find("temperature"))
    source.temperature = read::field(*temperature, model);
  if (entry.has("face")) {
    read_black_body_face(entry, model, source);
  } else {
    read_power(entry, model, source);
  }
}

Key materials_key() {
  const Dimension specific_heat = dimensions::energy / dimensions::mass / dimensions::temperature;
  const Schema material = map(
      {optional("density", number().in("g/cm3").above(0), "The mass density."),
       schema::changeable(optional(
           "absorption", opacity_schema(),
           "The absorption opacity: a formula in T, density and the photon energy E, a list "
           "with one for each group, or a table.")),
       schema::changeable(optional("scattering", opacity_schema(),
                                   "The opacity of isotropic, elastic scattering. It takes the "
                                   "same forms as `absorption`.")),
       optional("specific_heat",
                schema::either({formula(specific_heat).above(0), map(table_keys())}),
                "The specific heat in erg/(g keV): a formula in T and density, or a table."),
       optional("temperature", schema::temperature(), "The initial temperature of the material.")});
  return optional("materials", schema::named(material), "The materials, by name.");
}

std::vector<Key> emission_keys() {
  const Dimension power = dimensions::energy / dimensions::time;
  return {
      optional("face",
               choice({"x_low", "x_high", "y_low", "y_high", "z_low", "z_high", "r_low", "r_high"}),
               "Makes the source a black body on this face of the mesh. With a shape, "
               "only the part of the face inside the shape emits."),
      optional("temperature", field(dimensions::temperature).at_least(0),
               "The temperature of the black body on `face`, or of the Planck spectrum "
               "of any other source."),
      optional("power", field(power).at_least(0),
               "The energy emitted per unit time by the whole source. It may depend on t."),
      optional("power_density", field(power / dimensions::volume).at_least(0),
               "The energy emitted per unit volume and time."),
      optional("into", choice({"radiation", "material"}),
               "Whether the power is emitted as radiation (the default) or heats the "
               "material directly."),
      optional("energy", read::spectrum_schema(),
               "The photon energy of a monoenergetic source, or a spectrum, in place of "
               "`temperature`.")};
}

}  // namespace

ModelSupport model_support() {
  constexpr auto coordinates = read::Coordinates::cartesian_or_cylindrical;
  const Key type = read::boundary_type_key(
      {}, "The boundary condition. vacuum (also called outflow or absorb) lets photons leave.",
      "to let radiation in, leave the face vacuum, and add a source with a `face` and a "
      "`temperature`");
  const Key score =
      read::formula_score_key({"flux", "leakage"},
                              "The quantities to tally: these two, or formulas in the fields, such "
                              "as temperature. A map names formulas.");
  return {.sections = {read::domain_key(), read::mesh_key(coordinates, {read::ignored_block_key()}),
                       read::boundaries_key(coordinates, {type}), materials_key(),
                       read::parts_key(), read::regions_key(), read::sources_key(emission_keys()),
                       read::tallies_key(
                           schema::joined({{score}, read::particle_bin_keys(coordinates)})),
                       read::time_key()},
          .has_thermal_photons = true,
          .read_emission = read_emission};
}

}  // namespace quintet::imc
