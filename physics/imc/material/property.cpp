#include "physics/imc/material/property.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "physics/common/formula.hpp"
#include "physics/common/read/values.hpp"

// Reads a material's opacities and specific heat. A table's `axes`, and the flags `uses`, are
// indexed by 0 for the temperature T, 1 for the density and 2 for the photon energy E.
namespace quintet::imc {
namespace {

using deck::Value;

double kelvin_to_kev(double kelvin) {
  return UnitSystem::thermal().convert({kelvin, dimensions::temperature});
}

std::vector<double> logarithms(std::vector<double> values) {
  for (double& value : values) value = std::log(value);
  return values;
}

void read_table(const Value& table, PropertyInput& input) {
  constexpr std::array keys{"temperatures", "densities", "energies"};
  std::size_t count = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const Value* list = table.find(keys[axis]);
    std::vector<double> points = list != nullptr ? read::rising(*list) : std::vector{1.0};
    if (axis == 0) std::ranges::transform(points, points.begin(), kelvin_to_kev);
    input.axes[axis] = logarithms(points);
    input.uses[axis] = points.size() > 1;
    count *= points.size();
  }
  const Value& values = table["values"];
  if (values.size() != count) {
    values.fail(fmt::format(
        "has {} item(s), but {} temperature(s), {} density(s) and {} energy(s) need {}",
        values.size(), input.axes[0].size(), input.axes[1].size(), input.axes[2].size(), count));
  }
  input.values = logarithms(values.numbers());
  input.is_per_mass = table.has("per_mass") && table["per_mass"].boolean();
}

void add_formula(const Value& formula, const Model& model, PropertyInput& input) {
  // The compiler knows the dimensions of these three, and refuses any mismatch with no warning.
  const std::vector<FormulaInput> names{{"T"}, {"density"}, {"E"}};
  std::vector<std::string> no_warnings;
  const std::vector<std::string> used = read::field(formula, model).inputs();
  input.formulas.push_back(bind_formula(formula, names, no_warnings));
  for (int i = 0; i < 3; ++i) input.uses[i] |= std::ranges::count(used, names[i].name) > 0;
}

PropertyInput read_property(const Value* entry, const Model& model) {
  PropertyInput input{.entry = entry};
  if (entry == nullptr) return input;
  if (entry->is_map()) {
    read_table(*entry, input);
  } else if (entry->is_list()) {
    for (const Value& formula : entry->items()) add_formula(formula, model, input);
  } else {
    add_formula(*entry, model, input);
  }
  return input;
}

PropertyInput read_opacity(const Value* entry, const Model& model, int groups) {
  PropertyInput input = read_property(entry, model);
  if (groups == 0 && (input.uses[2] || input.formulas.size() > 1))
    entry->fail("depends on the photon energy, but the run is gray; add imc.groups");
  if (input.formulas.size() > 1) read::check_group_count(*entry, groups);
  return input;
}

bool is_zero(const PropertyInput& input) {
  const auto vanishes = [](const Expression& formula) {
    return formula.is_constant() && formula() == 0;
  };
  return input.values.empty() && std::ranges::all_of(input.formulas, vanishes);
}

/// Copies a property to the arena, which holds the tables that kernels read.
Property keep(const PropertyInput& input, TableArena& arena) {
  std::vector<Evaluator> formulas;
  for (const Expression& formula : input.formulas) {
    const TableView<Instruction> code = arena.keep(formula.device_code());
    formulas.push_back({code.data, code.size});
  }
  return {arena.keep(formulas),
          {arena.keep(input.axes[0]), arena.keep(input.axes[1]), arena.keep(input.axes[2])},
          arena.keep(input.values),
          input.is_per_mass};
}

}  // namespace

ThermalMaterial ThermalMaterialInput::copy_to_arena(TableArena& arena) const {
  return {density, keep(absorption, arena), keep(scattering, arena), keep(specific_heat, arena)};
}

ThermalMaterialInput read_thermal_material(const Material& material, const Model& model,
                                           int groups) {
  if (material.thermal == nullptr) return {};
  const Value& entry = *material.thermal;
  ThermalMaterialInput input{
      .density = entry.has("density") ? entry["density"].number() : 0,
      .temperature = entry.has("temperature") ? kelvin_to_kev(entry["temperature"].number()) : 0,
      .absorption = read_opacity(entry.find("absorption"), model, groups),
      .scattering = read_opacity(entry.find("scattering"), model, groups),
      .specific_heat = read_property(entry.find("specific_heat"), model)};
  const PropertyInput& heat = input.specific_heat;
  if (heat.entry == nullptr &&
      (!is_zero(input.absorption) || input.scattering.uses[0] || entry.has("temperature")))
    entry.fail("has a temperature, so it needs a `specific_heat`; add one, in erg/(g keV)");
  if (heat.uses[2] || (!heat.formulas.empty() && heat.formulas[0].depends_on(Variable::t)))
    heat.entry->fail("can depend on T, density and position alone; remove E and t");
  if (input.density == 0 &&
      (heat.entry != nullptr || input.scattering.uses[1] || input.scattering.is_per_mass))
    entry.fail("has no `density`; add one, such as 1 g/cm3");
  if (entry.has("temperature") && !(input.temperature > 0))
    entry["temperature"].fail("must be above 0; raise it");
  return input;
}

}  // namespace quintet::imc
