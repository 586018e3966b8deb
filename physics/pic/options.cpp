#include "physics/pic/options.hpp"

#include <fmt/format.h>

#include "io/grid_axes.hpp"
#include "physics/common/idle_input.hpp"
#include "physics/common/read/values.hpp"
#include "physics/common/step_count.hpp"
#include "physics/pic/read/sections.hpp"

// The schema and the reader of the deck's `pic` section. Its larger parts are in read/.

namespace quintet::pic {
namespace {

using deck::Value;
namespace is = dimensions;

/// Reads E and then B, along the solver's axes. A field that is left out is zero, and the result is
/// empty if both are left out.
Expressions read_fields(const Value* entry, const Options& options) {
  Expressions fields;
  if (entry == nullptr || entry->size() == 0) return fields;
  for (const char* key : {"electric_field", "magnetic_field"}) {
    for (int axis = 0; axis < 3; ++axis) {
      const Value* origin =
          entry->has(key) ? &(*entry)[key].at(options.frame.deck_axis(axis)) : nullptr;
      fields.origins.push_back(origin);
      fields.values.push_back(origin != nullptr ? read::field(*origin, *options.model)
                                                : Expression());
    }
  }
  return fields;
}

void read_window(const Value& entry, Options& options) {
  SolverFrame& frame = options.frame;
  const int of_deck =
      entry.has("axis") ? entry["axis"].text()[0] - 'x' : active_axes(options.model->grid).front();
  frame.window_axis = frame.solver_axis(of_deck);
  if (options.faces[frame.window_axis][0].fields == FaceBoundary::Fields::periodic) {
    entry.fail(
        fmt::format("cannot move along {0}, which is periodic or not in the mesh; set "
                    "boundaries.{0}=absorb, or choose another `axis`",
                    axis_name(of_deck)));
  }
  for (const FaceBoundary& face : options.faces[frame.window_axis]) {
    if (face.particles == FaceBoundary::Particles::reflect)
      entry.fail("the faces that it moves must absorb particles; change `boundaries`");
  }
  const double speed = entry["speed"].number();
  if (speed > si::light_speed) entry["speed"].fail("must be at most that of light");
  if (speed <= 1) entry["speed"].fail("is in m/s; for a share of light speed write, say, 0.99 * c");
  const bool is_auto = !entry["start"].is_number();
  options.window = {is_auto ? 0 : entry["start"].number(), speed, is_auto};
  if (!is_auto) {
    options.warn_if_late(entry["start"], "the window starts", options.window->start,
                         "it never moves");
  }
}

Collision read_collision(const Value& entry, const Options& options) {
  const std::vector<Value>& names = entry["species"].items();
  Collision collision{{sections::find_species(names.front(), options),
                       sections::find_species(names.back(), options)},
                      entry.has("coulomb_log") ? entry["coulomb_log"].number() : 0,
                      entry["every_steps"].integer()};
  for (const Collision& other : options.collisions) {
    if (std::ranges::is_permutation(other.species, collision.species))
      entry.fail("this pair is listed already, and would collide twice as often; remove it");
  }
  return collision;
}

void warn_of_species_without_particles(const Value& section, Options& options) {
  for (int i = 0; i < std::ssize(options.species); ++i) {
    const Species& species = options.species[i];
    if (species.profile.per_cell > 0 || !species.listed.empty() || options.receives_electrons(i))
      continue;
    options.warn(section["species"].at(i),
                 "has no particles, and ionization gives it none; add `number_density` or "
                 "`particles`");
  }
}

}  // namespace

double Options::step_count() const {
  return count_steps(model->time.value(), {.first = frame.time_step});
}

double Options::window_travel() const {
  if (!window) return 0;
  return std::clamp(
      (duration() - window->start) * window->speed / frame.cell_size[frame.window_axis], 0.0, 1e9);
}

bool Options::receives_electrons(int index) const {
  return std::ranges::any_of(
      species, [&](const Species& ions) { return ions.atom && ions.electrons == index; });
}

bool Options::expects_particles(int index) const {
  const Profile& profile = species[index].profile;
  if (profile.per_cell == 0) return false;
  // A plain zero may be meant for a species that has its particles from elsewhere.
  const Expression& density = profile.expressions.values[Profile::density];
  return !density.is_constant() || density() > 0 ||
         (species[index].listed.empty() && !receives_electrons(index));
}

std::string Options::empty_species_warning(int index, const std::string& when) const {
  const Value& density = *species[index].profile.expressions.origins[Profile::density];
  return fmt::format(
      "{}: {}: is zero everywhere in the mesh{}, so it gives no particles; check the lengths in "
      "it, "
      "since a bare number is in m",
      density.where().text(), density.path(), when);
}

bool Options::warn_if_late(const Value& value, const std::string& what, double time,
                           const std::string& outcome) {
  const UnreachedTimes unreached{.end = duration(), .unit = {"s"}};
  if (!unreached.contains(time)) return false;
  warn(value, unreached.warning(what, time, outcome));
  return true;
}

void Options::warn_of_late_histograms(double end) {
  const UnreachedTimes unreached{.end = end, .unit = {"s"}};
  for (const Histogram& histogram : histograms) {
    if (!histogram.every || *histogram.every <= (1 + 1e-9) * end) continue;
    warn((*histogram.entry)["every"],
         unreached.warning("first falls due", *histogram.every,
                           "it adds no snapshot between the start and the end"));
  }
}

schema::Schema options_schema() {
  using schema::boolean, schema::choice, schema::defaulted, schema::field, schema::integer;
  using schema::list, schema::map, schema::named, schema::number, schema::optional;
  const Dimension electric = is::magnetic_field * is::speed;
  const schema::Schema fields =
      map({optional("electric_field", list(field(electric)).size(3),
                    "The x, y and z components of the electric field E."),
           optional("magnetic_field", list(field(is::magnetic_field)).size(3),
                    "The x, y and z components of the magnetic field B.")});
  const schema::Schema window = map(
      {defaulted("start", schema::either({choice({"auto"}), number(is::time).at_least(0)}), "auto",
                 "The time at which the window starts to move. `auto` is 0, unless that "
                 "would leave a laser behind; then it is when the pulse nears the front."),
       optional(
           "axis", choice({"x", "y", "z"}),
           "The window moves in the positive direction of this axis; by default the mesh's first."),
       defaulted("speed", number(is::speed).above(0), "c",
                 "The window's speed, at most that of light.")});
  const schema::Schema collision = map(
      {schema::required("species", schema::one_or_list(schema::text()).size(1, 2),
                        "Two species, or one that collides with itself."),
       optional("coulomb_log", number().above(0),
                "The Coulomb logarithm. By default it is computed for each pair of particles, from "
                "the Debye length in their cell."),
       defaulted(
           "every_steps", integer().at_least(1), "1",
           "The steps between collisions. Each application covers the time of all those steps.")});
  const std::vector<schema::Key> keys{
      optional("species", named(sections::species_schema()), "The particle species, by name."),
      optional("lasers", schema::one_or_list(sections::laser_schema()), "Gaussian laser pulses."),
      optional("window", window,
               "A moving window, which shifts the mesh along an axis and injects new plasma at its "
               "front."),
      optional("initial", fields, "The fields at t = 0, besides those of the charges."),
      optional("external", fields,
               "Prescribed fields that act on the particles in addition to the solved ones. They "
               "may depend on t."),
      optional("collisions", list(collision), "Binary Coulomb collisions."),
      optional("histograms", named(sections::histogram_schema()),
               "Particle histograms, by name. If left out, each species gets an energy spectrum "
               "and a phase space."),
      defaulted("precision", choice({"double", "single"}), "double",
                "The floating-point precision of the particles and their push. Fields are always "
                "double."),
      defaulted(
          "shape", integer().at_least(1).at_most(3), "2",
          "The order of the particle shape: 1 is linear (CIC), 2 quadratic (TSC) and 3 cubic."),
      defaulted("pusher", choice({"boris", "vay", "higuera_cary"}), "boris",
                "The particle pusher of every species that does not choose its own."),
      defaulted("gather", choice({"energy_conserving", "trilinear"}), "energy_conserving",
                "How the fields are interpolated to particles."),
      defaulted(
          "smoothing", integer().at_least(0).at_most(16), "0",
          "The passes of the binomial filter (1, 2, 1) / 4 over the current, along each axis."),
      defaulted("self_fields", boolean(), "true",
                "If false, no species deposits current, so particles do not act on the fields."),
      defaulted("pml_cells", integer().at_least(2).at_most(1000), "10",
                "The thickness in cells of the perfectly matched layer (PML) outside each "
                "absorbing face."),
      defaulted("gauss_every_steps", integer().at_least(1), "100",
                "The steps between checks of Gauss's law (`gauss_error`). The last step is always "
                "checked."),
      defaulted("balance_every_steps", integer().at_least(1), "50",
                "The steps between attempts to balance the load of the ranks."),
      defaulted("seed", integer().at_least(0).at_most(1e15), "1",
                "The seed of all random numbers."),
  };
  return map(
      schema::changeable(keys, {"lasers", "external", "collisions", "histograms", "pusher",
                                "gather", "gauss_every_steps", "balance_every_steps", "seed"}));
}

Options read_options(const Value& deck, const Model& model, double longest_step) {
  const Value& section = deck["pic"];
  const bool is_linear = section["gather"].text() == "trilinear";
  Options options{
      .model = &model,
      .pml_thickness = section["pml_cells"].integer(),
      .precision = section["precision"].choice<particles::Precision>({"double", "single"}),
      .shape = section["shape"].integer(),
      // The trilinear gather uses the stencil of order 2.
      .gather = {is_linear ? 2 : section["shape"].integer(), is_linear},
      .smoothing = section["smoothing"].integer(),
      .has_self_fields = section["self_fields"].boolean(),
      .gauss_interval = section["gauss_every_steps"].integer(),
      .balance_interval = section["balance_every_steps"].integer()};
  options.frame.seed = section["seed"].long_integer();
  sections::read_grid(deck, options);
  options.frame.time_step = std::min(options.frame.time_step, longest_step);
  if (section.has("window")) read_window(section["window"], options);
  options.initial = read_fields(section.find("initial"), options);
  options.external = read_fields(section.find("external"), options);
  sections::read_species(section, options);
  warn_of_species_without_particles(section, options);
  if (section.has("lasers")) {
    for (const Value& entry : section["lasers"].items())
      options.lasers.push_back(sections::read_laser(entry, options));
    if (options.window) sections::fit_window_to_lasers(section, options);
  }
  if (section.has("collisions")) {
    for (const Value& entry : section["collisions"].items())
      options.collisions.push_back(read_collision(entry, options));
  }
  options.histograms = sections::read_histograms(section, options);
  if (options.species.empty() && options.lasers.empty() && options.initial.is_empty()) {
    section.fail("has nothing to follow; give `species`, `lasers` or `initial`");
  }
  return options;
}

}  // namespace quintet::pic
