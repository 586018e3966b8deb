// The schema and the reader of the deck's `time`: the end of a run and the length of its steps.

#include "physics/common/read/sections.hpp"

namespace quintet::read {
namespace {

using deck::Value;

StepSchedule read_schedule(const Value& step) {
  if (step.is_number()) return {.first = step.number()};
  StepSchedule schedule{.first = step["first"].number(), .growth = step["growth"].number()};
  if (const Value* max = step.find("max")) {
    schedule.max = max->number();
    if (schedule.max < schedule.first) max->fail("is shorter than `first`; raise it");
  }
  return schedule;
}

}  // namespace

schema::Key time_key() {
  using schema::number, schema::optional, schema::required;
  using schema::Schema, schema::defaulted, schema::either, schema::integer, schema::map;
  const Schema duration = number(dimensions::time).above(0);
  const Schema schedule =
      map({required("first", duration, "The length of the first time step."),
           defaulted("growth", number().at_least(1), "1",
                     "The factor by which each step is longer than the one before it."),
           optional("max", duration, "The longest that a step may grow.")});
  return optional(
      "time",
      map({schema::changeable(
               optional("end", duration, "The simulated time at which the run stops.")),
           schema::changeable(optional(
               "steps", integer().at_least(1).at_most(1e15),
               "The number of time steps after which the run stops. With `end` too, it stops "
               "at whichever comes first.")),
           schema::changeable(optional(
               "step", either({duration, schedule}),
               "The time step: a fixed length, or a map for a step that grows geometrically.")),
           schema::changeable(
               optional("cfl", number().above(0),
                        "The Courant (CFL) number, for a package whose time step it limits."))}),
      "The duration and the time steps of a time-dependent run, which starts at t = 0.");
}

void time(const Value& deck, Model& model) {
  const Value* section = deck.find("time");
  if (section == nullptr) return;
  TimeOptions options{.where = section->where()};
  if (const Value* end = section->find("end")) options.end = end->number();
  if (const Value* steps = section->find("steps")) options.steps = steps->long_integer();
  if (const Value* step = section->find("step")) options.step = read_schedule(*step);
  if (const Value* cfl = section->find("cfl")) options.cfl = cfl->number();
  if (!options.end && !options.steps)
    section->fail("the run would never stop; give `end` or `steps`");
  model.time = options;
}

}  // namespace quintet::read
