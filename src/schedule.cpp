// Reads the deck's `output` and `checkpoint` sections. A *stream* is one entry of `output`: a file,
// or a series of files, of chosen fields and particles. A *cadence* says how often one is written.
// The Plan is the package's description of the run, with the fields and species that it offers.

#include "src/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cctype>
#include <cmath>
#include <limits>

#include "core/suggest.hpp"
#include "physics/common/formula.hpp"

namespace quintet {
namespace {

schema::Schema stream_schema() {
  return schema::map({
      schema::defaulted(
          "name", schema::text(), "fields",
          "The stem of this stream's file names, as in fields.h5 or fields_000120.h5."),
      schema::optional("every", schema::number(dimensions::time).above(0),
                       "Write a snapshot at each multiple of this simulated time. Time steps are "
                       "shortened to land on it, unless the package keeps one step throughout."),
      schema::optional("every_steps", schema::integer().at_least(1),
                       "Write a snapshot at each multiple of this many steps or iterations."),
      schema::optional("fields", schema::one_or_list(schema::text()).not_empty(),
                       "The fields to write; `quintet check` lists them. By default all are "
                       "written except the `temperature` of a gas, or none if `species` is given."),
      schema::optional(
          "derived", schema::named(schema::formula()).not_empty(),
          "Formulas in the run's fields, by name, which are written as further fields. "
          "A component is spelt as velocity_x or group_flux_g0."),
      schema::defaulted(
          "coarsen", schema::integer().at_least(1), "1",
          "Coarsens the output by averaging this many cells along each axis into one."),
      schema::optional("species", schema::one_or_list(schema::text()).not_empty(),
                       "The particle species to write."),
      schema::optional("where", schema::formula(),
                       "Write only the particles for which this condition is true."),
      schema::optional("fraction", schema::number().above(0).at_most(1),
                       "Write only this fraction of the particles. The same ones are chosen each "
                       "time, and their weights are raised to compensate."),
  });
}

schema::Schema checkpoint_schema() {
  return schema::map({
      schema::defaulted(
          "wall_interval", schema::number(dimensions::time).in("s").above(0), "30 min",
          "Write a checkpoint whenever this much wall-clock time has passed since the last."),
      schema::optional("every", schema::number(dimensions::time).above(0),
                       "Also write a checkpoint at the first step that reaches each multiple of "
                       "this simulated time."),
      schema::optional(
          "every_steps", schema::integer().at_least(1),
          "Also write a checkpoint at each multiple of this many steps or iterations."),
      schema::defaulted("keep", schema::integer().at_least(1), "2",
                        "The number of checkpoints to keep; older ones are deleted."),
      schema::defaulted(
          "at_end", schema::boolean(), "true",
          "Whether to write a checkpoint when the run ends, so that it can be extended later."),
  });
}

Cadence read_cadence(const deck::Value& section, const Plan& plan) {
  Cadence cadence;
  if (const deck::Value* every = section.find("every")) {
    if (!plan.time_dependent) every->fail("a steady run has no time; use every_steps");
    cadence.time = every->number();
  }
  if (const deck::Value* steps = section.find("every_steps")) cadence.steps = steps->long_integer();
  return cadence;
}

std::string read_stream_name(const deck::Value& value, const std::vector<std::string>& own_files) {
  const std::string& name = value.text();
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  if (name.empty() || name.size() > 100 || !std::ranges::all_of(name, is_plain)) {
    value.fail("this names files, so use up to 100 letters, digits, '_' and '-'");
  }
  if (name == "tallies" || std::ranges::count(own_files, name + ".h5") > 0 ||
      name.starts_with("checkpoint")) {
    value.fail(fmt::format("other files of the run are called '{}'; choose another name", name));
  }
  return name;
}

std::vector<std::string> read_field_names(const deck::Value& stream, const Plan& plan) {
  std::vector<std::string> names;
  if (!stream.has("fields")) {
    for (const FieldDeclaration& field : plan.fields) {
      if (field.is_default && !stream.has("species")) names.push_back(field.name);
    }
    return names;
  }
  std::vector<std::string> known = names_of_fields(plan.fields);
  if (const deck::Value* derived = stream.find("derived"))
    std::ranges::transform(derived->items(), std::back_inserter(known), &deck::Value::key);
  for (const deck::Value& field : stream["fields"].items()) {
    const std::string name = lower_case(field.text());
    const auto found = std::ranges::find(known, name, lower_case);
    if (found == known.end()) {
      field.fail(fmt::format("this run has no field '{}'{}", name, suggestion(name, known)));
    }
    names.push_back(*found);
  }
  return names;
}

ParticleSelection read_selection(const deck::Value& stream, const Plan& plan,
                                 std::vector<std::string>& warnings) {
  ParticleSelection selection;
  if (!stream.has("species")) {
    for (const char* key : {"where", "fraction"}) {
      if (stream.has(key)) stream[key].fail("chooses among particles; add `species`");
    }
    return selection;
  }
  for (const deck::Value& species : stream["species"].items()) {
    const std::string& name = species.text();
    if (plan.species.empty()) species.fail("this run has no particles to write; remove `species`");
    if (std::ranges::count(plan.species, name) == 0) {
      species.fail(
          fmt::format("this run has no species '{}'{}", name, suggestion(name, plan.species)));
    }
    if (std::ranges::count(selection.species, name) == 0) selection.species.push_back(name);
  }
  if (const deck::Value* where = stream.find("where"))
    selection.where = {bind_formula(*where, plan.particle_values, warnings), where};
  if (stream.has("fraction")) selection.fraction = stream["fraction"].number();
  return selection;
}

}  // namespace

double Cadence::next_time(double now) const {
  if (!time) return std::numeric_limits<double>::infinity();
  const double next = std::floor(now / *time) + 1;
  // has_reached() allows for round-off: a clock just short of a multiple counts as on it, and the
  // multiple after that is the next.
  return (has_reached(now, next * *time) ? next + 1 : next) * *time;
}

bool Cadence::is_due(const Clock& before, const Clock& after) const {
  assert(!steps || *steps > 0);
  return (steps && after.steps % *steps == 0) || has_reached(after.time, next_time(before.time));
}

std::vector<schema::Key> schedule_keys() {
  return {
      schema::changeable(schema::defaulted(
          "output", schema::one_or_list(stream_schema()), "{}",
          "The files of fields and particles: one output stream, a list of named streams, or [] "
          "for none. Each stream is written at the end of the run. With `every` or `every_steps` "
          "it is a series of snapshots, which in a time-dependent run starts at t = 0.")),
      schema::changeable(
          schema::defaulted("checkpoint", checkpoint_schema(), "{}",
                            "When to save the run's state for a restart. A run that a signal or "
                            "--walltime stops always saves it."))};
}

std::vector<StreamOptions> read_streams(const deck::Value& deck, const Plan& plan,
                                        const std::vector<std::string>& own_files,
                                        const UnitSystem& field_units, Model& model) {
  std::vector<StreamOptions> streams;
  for (const deck::Value& stream : deck["output"].items()) {
    const std::string name = read_stream_name(stream["name"], own_files);
    if (std::ranges::count(streams, name, &StreamOptions::name) > 0) {
      stream.fail(fmt::format("another stream is also called '{}'; give each its own name", name));
    }
    streams.push_back({name, read_cadence(stream, plan), read_field_names(stream, plan),
                       stream["coarsen"].integer(), read_selection(stream, plan, model.warnings)});
    if (const deck::Value* derived = stream.find("derived"))
      streams.back().derived = read_derived_fields(*derived, plan, model, field_units);
  }
  // `output` defaults to one stream, which would write an empty file for a run with no fields. The
  // streams are dropped only now, so that mistakes in them are still reported.
  if (plan.fields.empty()) streams.clear();
  return streams;
}

CheckpointOptions read_checkpoint_options(const deck::Value& deck, const Plan& plan) {
  const deck::Value& section = deck["checkpoint"];
  return {read_cadence(section, plan), section["wall_interval"].number(), section["keep"].integer(),
          section["at_end"].boolean()};
}

}  // namespace quintet
