// The keys of the deck's `mhd` section with their help texts, and the units that they are read in.

#include <fmt/format.h>

#include <cmath>

#include "io/deck/file_name.hpp"
#include "physics/common/read/sections.hpp"
#include "physics/mhd/options.hpp"

namespace quintet::mhd {
namespace {

/// The keys that give the primitive state of a gas. `remark` ends the help text of each.
std::vector<schema::Key> gas_keys(const std::string& remark) {
  using schema::field, schema::list, schema::optional;
  return {
      optional("density", field(dimensions::density).above(0), "The mass density. " + remark),
      optional("pressure", field(dimensions::pressure).above(0), "The thermal pressure. " + remark),
      optional("velocity", list(field(dimensions::speed)).size(3),
               "The velocity, as its x, y and z components. " + remark),
      optional("magnetic_field", list(field(dimensions::magnetic_field)).size(3),
               "The magnetic field, as its x, y and z components, in units in which the magnetic "
               "pressure is B^2/2. " +
                   remark),
      optional(
          "scalars", schema::named(field()),
          "Passive scalars that the gas carries, by name, each an amount per unit mass. " + remark),
  };
}

using schema::boolean, schema::choice, schema::field, schema::integer, schema::number;
using schema::defaulted, schema::either, schema::list, schema::map, schema::optional;
using schema::required;
namespace is = dimensions;

schema::Schema units_schema() {
  return map(
      {required("length", number().in("m").above(0), "The code unit of length, such as 1 km."),
       required("time", number().in("s").above(0), "The code unit of time, such as 1 ms."),
       required("density", number().in("kg/m3").above(0),
                "The code unit of density, such as 1 g/cm3.")});
}

schema::Schema initial_schema() {
  std::vector<schema::Key> keys = gas_keys("This is the value at t = 0.");
  keys.push_back(optional("vector_potential", list(field(is::magnetic_field * is::length)).size(3),
                          "A magnetic vector potential, whose curl is added to `magnetic_field`."));
  keys.push_back(defaulted("samples", integer().at_least(1).at_most(32), "1",
                           "Each cell starts as the mean over this many points along each axis."));
  return map(keys);
}

}  // namespace

schema::Schema options_schema() {
  const Dimension power_density = is::pressure / is::time;
  const std::vector<schema::Key> keys{
      optional("gamma", number().above(1), "The ratio of specific heats; 5/3 if left out."),
      optional("sound_speed", number(is::speed).above(0),
               "Makes the gas isothermal, with this sound speed."),
      required("initial", initial_schema(),
               "The initial condition. It needs a density and, unless isothermal, a pressure."),
      defaulted(
          "reconstruction", choice({"weno5z", "ppm", "plm"}), "weno5z",
          "How the primitive variables are reconstructed at the faces of a cell: by fifth-order "
          "WENO-Z, the piecewise parabolic method or the piecewise linear method."),
      defaulted("riemann", choice({"hlld", "hllc", "hll"}), "hlld",
                "The approximate Riemann solver, with five, three or two waves. Without a magnetic "
                "field, hlld is the same as hllc."),
      defaulted(
          "integrator", choice({"rk2", "rk3"}), "rk3",
          "The time integrator: strong-stability-preserving Runge-Kutta of second or third order."),
      defaulted(
          "flattening", either({choice({"auto"}), boolean()}), "auto",
          "Whether the reconstruction is flattened in strong shocks, which damps the oscillations "
          "behind them. `auto` is true except for plm."),
      defaulted(
          "cleaning_damping", number().at_least(0), "0.2",
          "The damping alpha of Dedner's GLM divergence cleaning. The waves that carry div B away "
          "are damped by exp(-alpha) in the time that they take to cross a cell."),
      optional(
          "gravity",
          either({list(field(is::speed / is::time)).size(3),
                  map({required(
                      "potential", field(is::speed.power(2)),
                      "The gravitational potential; the acceleration is minus its gradient.")})}),
          "An external gravitational acceleration along x, y and z, or its potential."),
      optional("heating", schema::formula(power_density),
               "The energy that the gas gains per volume and time; it may depend on the fields."),
      optional("cooling", schema::formula(power_density),
               "The energy that the gas loses per volume and time; it may depend on the fields."),
      defaulted(
          "floors",
          map({optional("density", number(is::density).above(0),
                        "The density floor; by default 1e-8 of the least initial density."),
               optional("pressure", number(is::pressure).above(0),
                        "The pressure floor; by default 1e-12 of the least initial pressure.")}),
          "{}",
          "The least density and pressure that a cell may keep. A cell that is still below them "
          "after first-order flux correction is raised to them."),
      defaulted("seed", integer().at_least(0).at_most(1e15), "1",
                "The seed of random() in expressions."),
      optional("units", units_schema(),
               "Ties code units to physical ones, so that values in the deck may have units."),
  };
  return map(schema::changeable(
      keys, {"reconstruction", "riemann", "integrator", "flattening", "cleaning_damping", "gravity",
             "heating", "cooling", "floors", "seed"}));
}

UnitSystem units_of_deck(const deck::Node& deck) {
  const deck::Node* section = deck.find("mhd");
  const deck::Node* units = section != nullptr ? section->find("units") : nullptr;
  if (units == nullptr || units->kind != deck::Node::Kind::map) return UnitSystem::code();
  const auto in_si = [&](const char* key, const Dimension& dimension) {
    // The schema reports anything else that is wrong with the key.
    const deck::Node* node = units->find(key);
    if (node == nullptr || node->kind != deck::Node::Kind::scalar) return 1.0;
    const CompiledExpression value =
        compile_expression(node->text, node->where, deck::definitions_of(deck));
    if (value.dimension != dimension) {
      throw InputError(node->where, fmt::format("mhd.units.{0}: must be a {0} with its unit, as in "
                                                "{{length: 1 km, time: 1 ms, density: 1 g/cm3}}",
                                                key));
    }
    const double number = value.expression();
    return std::isfinite(number) && number > 0 ? number : 1.0;
  };
  const double length = in_si("length", is::length);
  const double time = in_si("time", is::time);
  const double mass = in_si("density", is::density) * length * length * length;
  // The unit of current makes mu_0 one, so that the magnetic pressure is B^2/2.
  const double current = std::sqrt(mass * length / find_constant("mu_0").value().value) / time;
  // The last base unit is that of temperature, 1 K.
  return {.base = {length, mass, time, current, 1}};
}

ModelSupport model_support() {
  constexpr auto cartesian = read::Coordinates::cartesian;
  const std::vector<schema::Key> conditions{
      read::boundary_type_key(
          {"incoming", "inflow"},
          "The boundary condition. outflow (also called vacuum or absorb) repeats the last cell, "
          "reflect is a wall, and inflow (also called incoming) prescribes the gas outside."),
      schema::changeable(schema::optional(
          "magnetic", schema::choice({"tangential", "normal", "tied"}),
          "The magnetic condition at a reflecting wall: the field lies in the wall (tangential), "
          "crosses it at right angles (normal), or is line-tied to a conductor that holds the gas "
          "still (tied). By default the initial field decides.")),
      schema::changeable(optional(
          "hydrostatic", boolean(),
          "Whether the gas beyond an outflow face continues in hydrostatic balance with gravity. "
          "By default it does if the initial gas at the face bears more than half its weight.")),
      schema::changeable(
          optional("backflow", boolean(),
                   "Whether gas may enter through an outflow face; true if left out.")),
      schema::changeable(optional("where", field(),
                                  "The part of the face that has its type, as a condition on x, y "
                                  "and z, such as abs(y) < 0.1.")),
      schema::changeable(optional("elsewhere", choice({"reflect", "outflow"}),
                                  "The boundary condition on the rest of a face with `where`."))};
  const std::vector<schema::Key> inflow = schema::changeable(
      gas_keys("This is the value at an inflow face; by default as in `mhd.initial`."),
      {"density", "pressure", "velocity", "magnetic_field", "scalars"});
  const schema::Key score =
      read::formula_score_key({},
                              "The quantities to tally, as formulas in the fields of the gas. A "
                              "map, such as {mass: density}, names them.");
  return {.sections = {read::mesh_key(cartesian,
                                      {schema::changeable(read::block_key()), read::refine_key()}),
                       read::boundaries_key(cartesian, schema::joined({conditions, inflow})),
                       read::tallies_key({score}), read::time_key()}};
}

}  // namespace quintet::mhd
