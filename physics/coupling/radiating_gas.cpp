#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/grid_axes.hpp"
#include "physics/common/idle_input.hpp"
#include "physics/common/step_count.hpp"
#include "physics/coupling/coupled_run.hpp"
#include "physics/coupling/couplings.hpp"
#include "physics/coupling/package_deck.hpp"
#include "physics/imc/in_gas.hpp"
#include "physics/mhd/package.hpp"

// Radiation hydrodynamics, `physics: [mhd, imc]`: an MHD gas coupled to implicit Monte Carlo by
// operator splitting (docs/coupling-methods.md, eqs. 5 to 8). This file holds the step, and derives
// each package's deck from the shared one.
namespace quintet::coupling {
namespace {

using deck::Node;

/// The fields of physics/imc that a coupled run writes.
constexpr std::array radiation_fields{"temperature", "radiation_temperature", "radiation_energy",
                                      "group_energy"};

/// The gas's units, with keV for temperatures.
UnitSystem with_temperatures(UnitSystem units) {
  constexpr int temperature = 4;  // its index among the base units
  units.base[temperature] = UnitSystem::thermal().base[temperature];
  units.is_thermal = true;
  return units;
}

struct RadiatingGasInputs {
  std::shared_ptr<const PackageDeck> gas;
  std::shared_ptr<const PackageDeck> radiation;
  Plan gas_plan;
  Plan radiation_plan;
  UnitSystem units;        ///< the gas's code units
  double gamma = 0;        ///< the gas's ratio of specific heats
  bool is_heated = false;  ///< whether the deck has mhd.heating
  Continuation gas_continuation;
  Continuation radiation_continuation;

  /// Returns the gas's code unit of a dimension, in cgs.
  [[nodiscard]] double unit(const Dimension& dimension) const {
    return UnitSystem::cgs().convert({1, dimension}) / units.convert({1, dimension});
  }
};

Array2<double> scaled_copy(const Array2<const double>& values, double factor) {
  const Array2<double> result("coupling::field", values.extent(0), values.extent(1));
  Kokkos::parallel_for(
      "coupling::convert_field", Range(0, static_cast<std::int64_t>(values.size())),
      KOKKOS_LAMBDA(std::int64_t i) { result.data()[i] = factor * values.data()[i]; });
  return result;
}

/// Returns the warnings about the radiation's sources and tallies that start between the times
/// `end` and `until`, which are in the gas's units.
std::vector<std::string> late_radiation_warnings(const RadiatingGasInputs& inputs, double end,
                                                 double until) {
  const double seconds = inputs.unit(dimensions::time);
  return late_input_warnings(inputs.radiation->model,
                             {end * seconds, until * seconds, {.name = "", .size = seconds}});
}

/// Each step first advances the gas, and then transports the photons through it with its state
/// frozen, and gives it the energy and momentum that they deposit.
class RadiatingGasRun final : public OperatorSplitRun {
 public:
  RadiatingGasRun(const RunContext& run_context, const RadiatingGasInputs& inputs,
                  std::unique_ptr<Package> gas_run)
      : OperatorSplitRun(
            std::move(gas_run), "imc",
            inputs.radiation_plan.make({inputs.radiation->model, run_context.decomposition,
                                        run_context.communicator, run_context.log,
                                        inputs.radiation_continuation})),
        inputs_(inputs),
        grid_(run_context.model.grid) {
    radiation().start_in(gas_state());
    initial_energy_ = total_energy();
  }

  /// The gas's step, shortened to what the heating by the radiation allows.
  double propose_step(const Clock& now) override {
    const double seconds = inputs_.unit(dimensions::time);
    const Clock in_seconds{now.steps, now.time * seconds};
    const double step = std::min(gas_step(now), radiation().propose_step(in_seconds) / seconds);
    const double left = inputs_.gas->model.time.value().end.value_or(unbounded) - now.time;
    const double trial = std::min(step, left) * seconds;
    if (!radiation().needs_trial(in_seconds, trial)) return step;
    radiation().set_gas(gas_state());
    radiation().try_steps(in_seconds, trial);
    return std::min(step, radiation().propose_step(in_seconds) / seconds);
  }

  void advance(const Clock& now, double dt) override {
    // The gas is in code units and the radiation in cgs; this is the code unit of time, in s.
    const double seconds = inputs_.unit(dimensions::time);
    if (inputs_.is_heated) {
      // Radiation may carry the heat off as fast as it comes, so the flow must not feel it first.
      gas().update_flow(dt);
      radiation().set_gas(gas_state());
      gas().heat_and_cool(now.time, dt);
      radiation().set_heated_gas(gas_state(), dt * seconds);
    } else {
      gas().update(dt);
      radiation().set_gas(gas_state());
    }
    advance_other({now.steps, now.time * seconds}, dt * seconds);
    time_ = now.time + dt;
    gas().add_sources({radiation().gains(),
                       1 / inputs_.unit(dimensions::density * dimensions::speed),
                       1 / inputs_.unit(dimensions::pressure)});
    gas().finish_step(now, dt);
  }

  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override {
    std::vector<HistoryColumn> columns = OperatorSplitRun::history_columns();
    columns.push_back({"coupling.total_energy"});
    return columns;
  }

  std::vector<double> history_row() override {
    std::vector<double> row = OperatorSplitRun::history_row();
    row.push_back(total_energy());
    return row;
  }

  std::vector<Field> fields() override {
    std::vector<Field> all = gas().fields();
    for (Field& field : other().fields()) {
      if (std::ranges::count(radiation_fields, field.name) == 0) continue;
      if (field.dimension == dimensions::pressure) {
        field.values = scaled_copy(field.values, 1 / inputs_.unit(dimensions::pressure));
        field.unit.clear();
      }
      all.push_back(std::move(field));
    }
    return all;
  }

  Results results(double solve_seconds) override {
    Results all = OperatorSplitRun::results(solve_seconds);
    const double change = total_energy() / initial_energy_ - 1;
    all.values["coupling"] = {{"total_energy", total_energy()}, {"energy_change", change}};
    all.headlines.push_back({"Total energy change", fmt::format("{:.2g}", change)});
    std::ranges::move(
        late_radiation_warnings(inputs_, time_, latest_end(inputs_.gas->model.time.value())),
        std::back_inserter(all.idle_warnings));
    return all;
  }

 private:
  [[nodiscard]] imc::RunInGas& radiation() const { return dynamic_cast<imc::RunInGas&>(other()); }

  /// Unless the deck fixes the step, the Courant limit includes the sound speed that radiation
  /// pressure adds.
  [[nodiscard]] double gas_step(const Clock& now) {
    const double step = gas().propose_step(now);
    const TimeOptions& time = inputs_.gas->model.time.value();
    if (time.step && !time.cfl && time.step->growth == 1) return step;
    const double speed = radiation().radiation_sound_speed() / inputs_.unit(dimensions::speed);
    return std::min(step, gas().step_with_added_sound_speed(speed));
  }

  [[nodiscard]] imc::GasState gas_state() const {
    const std::vector<Field> whole = gas().whole_fields();
    const auto values = [&](const char* name) {
      return std::ranges::find(whole, name, &Field::name)->values;
    };
    return {values("density"),
            values("pressure"),
            values("velocity"),
            inputs_.unit(dimensions::density),
            inputs_.unit(dimensions::pressure) / (inputs_.gamma - 1),
            inputs_.unit(dimensions::speed)};
  }

  /// The energy of the gas and the radiation together, in the gas's units.
  [[nodiscard]] double total_energy() const {
    const Dimension integral = dimensions::pressure * dimensions::length.power(grid_.dimensions());
    return gas().total_energy() + radiation().radiation_energy() / inputs_.unit(integral);
  }

  const RadiatingGasInputs& inputs_;
  const StructuredGrid& grid_;
  double initial_energy_ = 0;
  double time_ = 0;  ///< the end of the last step, in the gas's units
};

/// Returns the sections of the deck, as `written`, in which temperatures are in keV and everything
/// else is in the gas's units.
deck::SharedUnits prepare_radiating_gas(Node& written, const UnitSystem& units) {
  require_gas_units(written, units, "photons have the speed of light");
  return {.sections = {"materials", "sources", "imc"}, .written = with_temperatures(units)};
}

/// Rejects the keys that conflict with a material whose state comes from the gas.
void check_deck(const deck::Value& deck) {
  const auto refuse = [](const deck::Value& map, const char* key, const std::string& why) {
    if (map.has(key)) map[key].fail(why + "; remove it");
  };
  if (!deck.has("materials") || deck["materials"].size() != 1) {
    deck[deck.has("materials") ? "materials" : "physics"].fail(
        "the gas is one entry of `materials`, with its `specific_heat` and its opacities");
  }
  const deck::Value& material = deck["materials"].at(0);
  if (!material.has("specific_heat"))
    material.fail("needs a `specific_heat`, which gives the gas its temperature; add one");
  const std::string from_gas = "the gas has it, from mhd.initial";
  for (const char* key : {"density", "temperature"}) refuse(material, key, from_gas);
  refuse(deck["imc"], "initial_temperature", from_gas);
  if (deck["imc"]["density_factor"].field() != Expression(1))
    refuse(deck["imc"], "density_factor", from_gas);
  for (const char* key : {"regions", "parts"}) refuse(deck, key, "the gas fills the mesh");
  refuse(deck["mhd"], "sound_speed", "an isothermal gas cannot take up heat");
  if (deck.has("mesh")) refuse(deck["mesh"], "refine", "photons need a uniform mesh");
}

/// Whether a tally scores a quantity that only physics/imc has.
bool is_radiation_tally(const deck::Value& tally) {
  const auto is_own = [](const std::string& name) {
    return name.starts_with("radiation_") || name == "material_energy";
  };
  return tally.has("score") &&
         std::ranges::any_of(tally["score"].items(), [&](const deck::Value& score) {
           return score.is_text() || std::ranges::any_of(score.field().inputs(), is_own);
         });
}

/// Returns a restart as the radiation sees it, or the gas: with only its own tallies, and with
/// times multiplied by `time_unit`.
Continuation continuation_of(Continuation whole, bool radiation, double time_unit) {
  std::erase_if(whole.earlier_tallies, [&](const std::string& name) {
    return is_radiation_tally(whole.earlier_deck["tallies"][name]) != radiation;
  });
  for (DeckChange& change : whole.changes) change.time *= time_unit;
  return whole;
}

/// The output field `temperature` is in keV, so a user may expect that of a tally too.
void warn_of_gas_temperatures(const Model& gas, std::vector<std::string>& warnings) {
  for (const Tally& tally : gas.tallies) {
    for (const auto& [name, formula] : tally.formulas) {
      if (std::ranges::count(formula->field().inputs(), "temperature") == 0) continue;
      warnings.push_back(fmt::format(
          "{}: {}: in a tally of the gas alone, `temperature` is pressure over density and not in "
          "keV; write pressure / density if that is meant, or else score radiation_temperature too",
          formula->where().text(), formula->path()));
    }
  }
}

/// Returns the shared deck with only the radiation's tallies, or only the gas's.
Node with_tallies_of(const CoupledDeck& coupled, bool radiation) {
  Node excerpt = coupled.written;
  if (Node* tallies = excerpt.find("tallies")) {
    std::erase_if(tallies->items, [&](const Node& tally) {
      return is_radiation_tally(coupled.checked["tallies"][tally.key]) != radiation;
    });
  }
  return excerpt;
}

/// Derives the deck of physics/imc. Every face that gas can cross becomes a vacuum boundary. The
/// material's density and temperature are placeholders that the gas's values replace.
std::shared_ptr<const PackageDeck> read_radiation(const CoupledDeck& coupled, const Model& gas) {
  Node excerpt = with_tallies_of(coupled, /*radiation=*/true);
  erase(excerpt, {"mhd", "output"});
  set(excerpt, "boundaries", "{}");
  for (const int axis : active_axes(gas.grid)) {
    for (const int side : {0, 1}) {
      // In the order of BoundaryKind: vacuum (outflow), reflect, periodic and incoming (inflow).
      constexpr std::array kinds{"vacuum", "reflect", "periodic", "vacuum"};
      set(*excerpt.find("boundaries"), axis_name(axis) + (side == 0 ? "_low" : "_high"),
          kinds.at(static_cast<std::size_t>(gas.boundaries[axis][side].kind)));
    }
  }
  set(excerpt.find("materials")->items.front(), "density", "1 g/cm3");
  set(set_default(excerpt, "imc", "{}"), "initial_temperature", "1e-9 keV");
  erase(*excerpt.find("time"), {"cfl"});
  return read_package_deck(coupled, "imc", excerpt, UnitSystem::thermal(),
                           {.sections = {"mesh", "materials", "sources", "tallies", "time"},
                            .written = with_temperatures(coupled.units),
                            .inputs = {{"density", dimensions::density}}});
}

CoupledPlan plan_radiating_gas(const CoupledDeck& coupled) {
  check_deck(coupled.checked);
  const auto inputs =
      std::make_shared<RadiatingGasInputs>(RadiatingGasInputs{.units = coupled.units});
  Node excerpt = with_tallies_of(coupled, /*radiation=*/false);
  erase(excerpt, {"imc", "materials", "sources"});
  const PackageDeck& gas =
      *(inputs->gas = read_package_deck(coupled, "mhd", excerpt, coupled.units));
  inputs->gas_plan = mhd::package_type().plan(gas.deck, gas.model);
  inputs->gamma = mhd::adiabatic_index(gas.deck["mhd"]);
  inputs->is_heated = gas.deck["mhd"].has("heating");
  if (!gas.model.time) gas.deck["mhd"].fail("needs a `time` section, such as time: {end: 1}");
  const PackageDeck& radiation = *(inputs->radiation = read_radiation(coupled, gas.model));
  inputs->radiation_plan = imc::plan_in_gas(radiation.deck, radiation.model);

  Plan plan = inputs->gas_plan;
  plan.split = inputs->radiation_plan.split;
  warn_of_gas_temperatures(gas.model, plan.warnings);
  // The radiation's temperature, in keV, replaces the gas's pressure over density.
  std::erase_if(plan.fields, [](const FieldDeclaration& field) { return !field.is_default; });
  for (const FieldDeclaration& field : inputs->radiation_plan.fields) {
    const std::string& name = field.name;
    if (std::ranges::count(radiation_fields, name) == 0) continue;
    if (std::ranges::count(plan.fields, name, &FieldDeclaration::name) > 0)
      gas.deck["mhd"]["initial"]["scalars"][name].fail("is a field of the radiation; rename it");
    plan.fields.push_back(field);
  }
  plan.warnings.insert(plan.warnings.end(), radiation.model.warnings.begin(),
                       radiation.model.warnings.end());
  std::ranges::move(late_radiation_warnings(*inputs, latest_end(*gas.model.time), unbounded),
                    std::back_inserter(plan.warnings));
  plan.estimate = [inputs](const Decomposition& decomposition) {
    return combine_estimates(inputs->gas_plan.estimate(decomposition),
                             inputs->radiation_plan.estimate(decomposition));
  };
  plan.make = [inputs](const RunContext& run_context) {
    const auto& [model, decomposition, ranks, log, whole] = run_context;
    inputs->gas_continuation = continuation_of(whole, /*radiation=*/false, /*time_unit=*/1);
    inputs->radiation_continuation =
        continuation_of(whole, /*radiation=*/true, inputs->unit(dimensions::time));
    return std::make_unique<RadiatingGasRun>(
        run_context, *inputs,
        inputs->gas_plan.make({model, decomposition, ranks, log, inputs->gas_continuation}));
  };
  return {plan, gas.model, with_temperatures(coupled.units)};
}

}  // namespace

Coupling radiating_gas() {
  return {.members = {"mhd", "imc"}, .prepare = prepare_radiating_gas, .plan = plan_radiating_gas};
}

}  // namespace quintet::coupling
