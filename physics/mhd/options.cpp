// Reads the deck's `mhd` section into Options, and checks it against the mesh, the boundaries and
// the tallies.

#include "physics/mhd/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/suggest.hpp"
#include "io/grid_axes.hpp"
#include "physics/common/formula.hpp"
#include "physics/common/read/values.hpp"
#include "physics/mhd/boundary_conditions.hpp"
#include "physics/mhd/cell_formulas.hpp"
#include "physics/mhd/formula_inputs.hpp"
#include "physics/mhd/package.hpp"
#include "physics/mhd/pointwise/scalars.hpp"

namespace quintet::mhd {
namespace {

using deck::Value;

/// The inputs of formulas that come before the scalars, in the order of FormulaInputs.
std::vector<FormulaInput> fluid_inputs() {
  namespace is = dimensions;
  return {{"density", is::density},
          {"velocity_x", is::speed},
          {"velocity_y", is::speed},
          {"velocity_z", is::speed},
          {"pressure", is::pressure},
          {"magnetic_field_x", is::magnetic_field},
          {"magnetic_field_y", is::magnetic_field},
          {"magnetic_field_z", is::magnetic_field},
          {"temperature", is::speed.power(2)}};
}

void check_model(const Value& deck, const Model& model) {
  if (model.grid.dimensions() == 0) deck["mhd"].fail("needs a `mesh` with at least one axis");
  for (const int axis : active_axes(model.grid)) {
    if (is_uniform(model.grid, axis)) continue;
    deck["mesh"][axis_name(axis)].fail(
        "mhd needs cells of one width; use `mesh.refine` where they should be finer");
  }
  for (const char* key : {"domain", "sources"}) {
    if (deck.has(key)) deck[key].fail("mhd has no use for this section; remove it");
  }
}

void read_gas(const Value& section, Gas& gas) {
  const Value* speed = section.find("sound_speed");
  if (speed == nullptr) {
    gas.gamma = adiabatic_index(section);
    gas.inverse_gamma_minus_one = 1 / (gas.gamma - 1);
    return;
  }
  gas.sound_speed_squared = speed->number() * speed->number();
  if (!(gas.sound_speed_squared > 0)) speed->fail("is too small to square; choose other units");
  for (const char* key : {"gamma", "heating", "cooling"}) {
    if (section.has(key))
      section[key].fail("cannot go with `sound_speed`, which makes the gas isothermal");
  }
}

void read_scalar_names(const Value& scalars, Options& options) {
  if (scalars.size() > std::size_t{max_scalars})
    scalars.fail(fmt::format("has more than the limit of {}", max_scalars));
  std::vector<std::string> taken = reserved_names();
  std::ranges::copy(names_of_inputs(options.inputs), std::back_inserter(taken));
  // These are the names of other output fields, in our files or in those for yt.
  taken.insert(taken.end(),
               {"velocity", "magnetic_field", "level", "rho", "press", "vel1", "vel2", "vel3"});
  for (const Value& scalar : scalars.items()) {
    const std::string& name = scalar.key();
    const auto is_plain = [](unsigned char letter) {
      return std::islower(letter) != 0 || std::isdigit(letter) != 0 || letter == '_';
    };
    if (!std::ranges::all_of(name, is_plain) ||
        std::isdigit(static_cast<unsigned char>(name[0])) != 0) {
      scalar.fail("a name has small letters, digits and '_', and no digit first; rename it");
    }
    if (std::ranges::count(taken, name) > 0) scalar.fail("this name is built in; choose another");
    options.scalar_names.push_back(name);
    options.inputs.push_back({name});
  }
  options.gas.scalars = static_cast<int>(scalars.size());
}

/// Replaces those expressions of `state` that the deck's `entry` gives.
void read_gas_expressions(const Value& entry, const Model& model, const Options& options,
                          GasExpressions& state) {
  state.values.resize(GasExpressions::first_scalar + options.gas.scalars);
  state.origins.resize(state.values.size());
  const auto set = [&](int index, const Value& value) {
    state.values[index] = read::field(value, model);
    state.origins[index] = &value;
  };
  const auto set_vector = [&](int first, const char* key) {
    for (int axis = 0; axis < 3 && entry.has(key); ++axis) set(first + axis, entry[key].at(axis));
  };
  if (const Value* density = entry.find("density")) set(variable::density, *density);
  if (const Value* pressure = entry.find("pressure")) {
    if (options.gas.is_isothermal())
      pressure->fail("follows from the density in an isothermal gas; remove it");
    set(variable::energy, *pressure);
  }
  if (entry.has("magnetic_field")) {
    // An inflow starts as a copy of the initial state. Its own field replaces that state's vector
    // potential too.
    std::fill_n(state.values.begin() + GasExpressions::potential, 3, Expression());
  }
  set_vector(variable::momentum, "velocity");
  set_vector(variable::field, "magnetic_field");
  set_vector(GasExpressions::potential, "vector_potential");
  if (!entry.has("scalars")) return;
  for (const Value& scalar : entry["scalars"].items()) {
    const auto found = std::ranges::find(options.scalar_names, scalar.key());
    if (found == options.scalar_names.end())
      scalar.fail("is not among `mhd.initial.scalars`; add it there");
    set(GasExpressions::first_scalar + static_cast<int>(found - options.scalar_names.begin()),
        scalar);
  }
}

/// Whether the magnetic field or the vector potential, which follows it in `values`, may be
/// nonzero.
bool has_field(const GasExpressions& state) {
  const auto is_zero = [](const Expression& value) { return value.is_constant() && value() == 0; };
  return !std::all_of(state.values.begin() + variable::field,
                      state.values.begin() + GasExpressions::first_scalar, is_zero);
}

void read_states(const Value& initial, const Model& model, Options& options) {
  if (!initial.has("density")) initial.fail("the key 'density' is missing; add it");
  if (!initial.has("pressure") && !options.gas.is_isothermal()) {
    initial.fail("the key 'pressure' is missing; add it, or mhd.sound_speed for an isothermal gas");
  }
  if (const Value* scalars = initial.find("scalars")) read_scalar_names(*scalars, options);
  read_gas_expressions(initial, model, options, options.initial);
  options.samples = initial["samples"].integer();
  options.gas.magnetic = has_field(options.initial);
  for (int face = 0; face < faces_per_block; ++face) {
    const Boundary& boundary = model.boundaries[face / 2][face % 2];
    if (boundary.kind != BoundaryKind::incoming) continue;
    GasExpressions& inflow = options.inflow[face].emplace(options.initial);
    options.inflow_locations[face] = boundary.where;
    read_gas_expressions(*boundary.entry, model, options, inflow);
    options.gas.magnetic = options.gas.magnetic || has_field(inflow);
  }
}

void read_method(const Value& section, Options& options) {
  Method& method = options.method;
  // The names are in the order of the enumerators.
  method.reconstruction =
      section["reconstruction"].choice<Reconstruction>({"weno5z", "ppm", "plm"});
  method.riemann = section["riemann"].choice<Riemann>({"hlld", "hllc", "hll"});
  if (method.riemann == Riemann::hllc && options.gas.magnetic && options.gas.is_isothermal()) {
    section["riemann"].fail("an isothermal gas has no contact wave for hllc; use hlld or hll");
  }
  const Value& flattening = section["flattening"];
  // The only text that the key accepts is `auto`.
  method.flattening =
      flattening.is_text() ? method.reconstruction != Reconstruction::plm : flattening.boolean();
  options.stages = section["integrator"].text() == "rk2" ? 2 : 3;
  options.damping = section["cleaning_damping"].number();
  const Value& floors = section["floors"];
  if (floors.has("density")) options.density_floor = floors["density"].number();
  if (floors.has("pressure")) options.pressure_floor = floors["pressure"].number();
}

void read_cfl(const Value& deck, const Model& model, Options& options) {
  const int dimensions = model.grid.dimensions();
  // The fluxes of all axes are applied together, so the defaults stay below 1 / dimensions.
  options.cfl = dimensions == 3 ? 0.3 : 0.4;
  if (!model.time || !model.time->cfl) return;
  options.cfl = *model.time->cfl;
  const Value& cfl = deck["time"]["cfl"];
  if (options.cfl > 1) cfl.fail(fmt::format("is unstable; use at most {:.3g}", 1.0 / dimensions));
  if (options.cfl * dimensions <= 1 + 1e-9) return;
  options.warnings.push_back(fmt::format("{}: time.cfl: in {}D, more than {:.3g} may be unstable",
                                         cfl.where().text(), dimensions, 1.0 / dimensions));
}

Expression read_formula(const Value& formula, const Model& model, Options& options) {
  static_cast<void>(read::field(formula, model));  // called only for its checks
  return bind_formula(formula, options.inputs, options.warnings);
}

Expression read_diagnostic(const Value& formula, const Model& model, Options& options) {
  Expression result = read_formula(formula, model, options);
  options.kept_diagnostic_terms += CellFormulas::kept_terms(std::span(&result, 1), options.gas);
  return result;
}

void read_sources(const Value& section, const Model& model, Options& options) {
  if (const Value* gravity = section.find("gravity")) {
    options.gravity = read::fields(*gravity, model);
    options.gravity_location = gravity->where();
  }
  if (!section.has("heating") && !section.has("cooling")) return;
  for (const char* key : {"heating", "cooling"}) {
    const Value* rate = section.find(key);
    options.heating_cooling.push_back(rate != nullptr ? read_formula(*rate, model, options)
                                                      : Expression());
  }
  const bool has_both = section.has("heating") && section.has("cooling");
  options.heating_cooling_location =
      has_both ? section.where() : section[section.has("heating") ? "heating" : "cooling"].where();
}

bool is_driven_in_time(const Options& options) {
  return any_depends_on(options.gravity, Variable::t) ||
         any_depends_on(options.heating_cooling, Variable::t) ||
         std::ranges::any_of(options.inflow, [&](const auto& gas) {
           return gas && any_depends_on(gas->values, Variable::t);
         });
}

RefinementField read_refinement_field(const Value& entry, const Options& options) {
  const std::string name = lower_case(entry.text());
  if (name.starts_with("magnetic_field") && !options.gas.magnetic) {
    entry.fail("this run has no magnetic field");
  }
  if (name == "velocity") return {.first = variable::momentum, .count = 3};
  if (name == "magnetic_field") return {.first = variable::field, .count = 3};
  std::vector<std::string> names = names_of_inputs(options.inputs);
  names.insert(names.end(), {"velocity", "magnetic_field"});
  const auto input = static_cast<int>(std::ranges::find(names, name) - names.begin());
  if (input == std::ssize(names))
    entry.fail(fmt::format("unknown field '{}'{}", name, suggestion(name, names)));
  return {.first = input,
          .count = 1,
          .is_positive = input == variable::density || input == FormulaInputs::pressure ||
                         input == FormulaInputs::temperature};
}

void read_blocks(const Value& deck, const Model& model, Options& options) {
  const BlockOptions& blocks = model.blocks;
  options.block = choose_block(deck["mesh"], model.grid, blocks, options.method.ghost_depth());
  options.roots.active = model.grid.active;
  for (int axis = 0; axis < 3; ++axis) {
    options.roots.count[axis] = model.grid.cells(axis) / options.block[axis];
    options.roots.periodic[axis] = model.boundaries[axis][0].kind == BoundaryKind::periodic;
  }
  if (blocks.where != nullptr)
    options.refine_where = read_diagnostic(*blocks.where, model, options);
  for (std::size_t i = 0; blocks.fields != nullptr && i < blocks.fields->size(); ++i) {
    options.refinement_fields.push_back(read_refinement_field(blocks.fields->at(i), options));
  }
  for (const int axis : active_axes(model.grid)) {
    if (blocks.levels > 0 && blocks.buffer > options.block[axis]) {
      (*blocks.refine)["buffer"].fail(
          fmt::format("can be at most the {} cells of a block", options.block[axis]));
    }
    const int cells = blocks.levels > 0 ? options.block[axis] : model.grid.cells(axis);
    for (const Value& stream : deck["output"].items()) {
      if (cells % stream["coarsen"].integer() == 0) continue;
      stream["coarsen"].fail(fmt::format("must divide the {} cells of {} along {}", cells,
                                         blocks.levels > 0 ? "a block" : "the mesh",
                                         axis_name(axis)));
    }
  }
}

void check_tally(const Value& entry, const Tally& tally, const Model& model, Options& options) {
  if (!tally.scores.empty()) {
    entry.fail("a gas is scored by formulas in its fields, such as score: density * velocity_x^2");
  }
  for (const auto& formula : tally.formulas) read_diagnostic(*formula.second, model, options);
}

}  // namespace

double adiabatic_index(const Value& section) {
  return section.has("gamma") ? section["gamma"].number() : 5.0 / 3;
}

Options read_options(const Value& deck, const Model& model) {
  check_model(deck, model);
  const Value& section = deck["mhd"];
  Options options{.inputs = fluid_inputs(),
                  .seed = static_cast<std::uint64_t>(section["seed"].long_integer())};
  read_gas(section, options.gas);
  read_states(section["initial"], model, options);
  read_method(section, options);
  read_cfl(deck, model, options);
  read_sources(section, model, options);
  options.is_driven_in_time = is_driven_in_time(options);
  read_blocks(deck, model, options);
  choose_boundary_rules(model, options);
  for (const Tally& tally : model.tallies)
    check_tally(deck["tallies"][tally.name], tally, model, options);
  return options;
}

}  // namespace quintet::mhd
