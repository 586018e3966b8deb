#include <utility>

#include "physics/coupling/coupled_run.hpp"
#include "physics/coupling/couplings.hpp"
#include "physics/coupling/package_deck.hpp"
#include "physics/mhd/package.hpp"
#include "physics/pic/test_particles/run.hpp"

// Test particles in MHD, `physics: [mhd, pic]`: charged particles move in the gas's magnetic field
// B and its electric field -v x B, and do not act back on it (docs/coupling-methods.md, eq. 12).
namespace quintet::coupling {
namespace {

/// Each step first advances the gas, and then pushes the particles through its fields, interpolated
/// in time between the start and the end of the step. The mesh may be regridded only after that.
class TestParticleRun final : public OperatorSplitRun {
 public:
  TestParticleRun(const RunContext& run_context, const Plan& gas, const Plan& particles)
      : TestParticleRun(run_context, gas.make(run_context), particles) {}

  double propose_step(const Clock& now) override { return gas().propose_step(now); }

  void advance(const Clock& now, double dt) override {
    gas().update(dt);
    gas().sample_velocity_and_field(after_);
    tracers().set_fluid_fields(before_, after_);
    advance_other(now, dt);
    std::swap(before_, after_);
    // finish_step() returns whether it has regridded.
    if (gas().finish_step(now, dt)) adopt_gas_mesh();
  }

  std::vector<Field> fields() override { return gas().fields(); }
  std::vector<Field> fields_among(const std::vector<std::string>& names) override {
    return gas().fields_among(names);
  }
  std::vector<ParticleSet> particles(const ParticleSelection& wanted) override {
    return other().particles(wanted);
  }

  void restore(const CheckpointReader& checkpoint) override {
    OperatorSplitRun::restore(checkpoint);
    adopt_gas_mesh();
  }

 private:
  TestParticleRun(const RunContext& run_context, std::unique_ptr<Package> gas,
                  const Plan& particles)
      : OperatorSplitRun(std::move(gas), "pic", particles.make(run_context)) {
    adopt_gas_mesh();
  }

  [[nodiscard]] pic::TestParticlePackage& tracers() const {
    return dynamic_cast<pic::TestParticlePackage&>(other());
  }

  /// Reallocates the field arrays on the gas's current mesh, and moves the particles to its blocks.
  void adopt_gas_mesh() {
    // The old arrays are freed before the new ones are allocated.
    before_ = after_ = {};
    constexpr GhostDepth one_layer{.low = 1, .high = 1};
    constexpr int variables = 6;  // the components of v and then those of B
    before_ = {"coupling::motion", gas().mesh(), one_layer, variables};
    after_ = {"coupling::motion", gas().mesh(), one_layer, variables};
    gas().sample_velocity_and_field(before_);
    tracers().set_mesh(gas().mesh());
  }

  PaddedArray before_;  ///< the gas's velocity and magnetic field at the start of a step
  PaddedArray after_;   ///< the same six variables at its end
};

deck::SharedUnits prepare_test_particles(deck::Node& written, const UnitSystem& units) {
  require_gas_units(written, units, "pic is in SI");
  deck::Node& section = set_default(written, "pic", "{}");
  set_default(section, "self_fields", "false");
  // Of the three pushers, only Higuera-Cary both gives the exact E x B drift and conserves energy
  // exactly in a magnetic field.
  set_default(section, "pusher", "higuera_cary");
  return {.sections = {"pic"}, .written = UnitSystem::si()};
}

/// Derives the deck of physics/pic. It serves to load the particles on the root grid, for which the
/// boundary conditions and the time step do not matter.
std::shared_ptr<const PackageDeck> read_plasma(const CoupledDeck& coupled) {
  deck::Node excerpt = coupled.written;
  erase(excerpt, {"mhd", "tallies", "output"});
  set(excerpt, "boundaries", "{x: periodic, y: periodic, z: periodic}");
  erase(*excerpt.find("mesh"), {"block", "refine"});
  if (deck::Node* time = excerpt.find("time")) erase(*time, {"step", "cfl"});
  return read_package_deck(coupled, "pic", excerpt, UnitSystem::si(),
                           {.sections = {"mesh", "time"}, .written = coupled.units});
}

CoupledPlan plan_test_particles(const CoupledDeck& coupled) {
  deck::Node excerpt = coupled.written;
  erase(excerpt, {"pic"});
  const std::shared_ptr<const PackageDeck> gas =
      read_package_deck(coupled, "mhd", excerpt, coupled.units);
  const Plan gas_plan = mhd::package_type().plan(gas->deck, gas->model);
  if (std::ranges::count(gas_plan.fields, "magnetic_field", &FieldDeclaration::name) == 0)
    gas->deck["mhd"]["initial"].fail("has no field to move the particles; add `magnetic_field`");
  for (const deck::Value& stream : coupled.checked["output"].items()) {
    if (gas->model.blocks.levels > 0 && stream.has("species") && stream.has("fields"))
      stream["fields"].fail("on a refined mesh, particles need a stream of their own; add another");
  }

  const std::shared_ptr<const PackageDeck> plasma = read_plasma(coupled);
  const deck::Value& section = coupled.checked["coupling"];
  const Plan particle_plan = pic::plan_test_particle_run(
      plasma->deck, plasma->model, coupled.units,
      {section["gyro_angle"].number(), section["cell_fraction"].number(),
       section["max_pushes"].number()});
  // A gas tally must not have the name of a particle histogram. Without `histograms` in the deck,
  // those names are <species>_spectrum.
  const deck::Value* histograms = plasma->deck["pic"].find("histograms");
  for (const Tally& tally : gas->model.tallies) {
    const auto is_its_spectrum = [&](const std::string& name) {
      return name + "_spectrum" == tally.name;
    };
    if (histograms != nullptr ? histograms->has(tally.name)
                              : std::ranges::any_of(particle_plan.species, is_its_spectrum))
      gas->deck["tallies"][tally.name].fail("is also the name of a histogram; rename it");
  }
  Plan plan = gas_plan;
  plan.species = particle_plan.species;
  plan.particle_values = particle_plan.particle_values;
  plan.warnings.insert(plan.warnings.end(), particle_plan.warnings.begin(),
                       particle_plan.warnings.end());
  plan.estimate = [=](const Decomposition& decomposition) {
    Estimate estimate = gas_plan.estimate(decomposition);
    // A rough allowance for the copies of the gas's v and B at the start and the end of a step.
    estimate.bytes_per_rank *= 1.6;
    return combine_estimates(estimate, particle_plan.estimate(decomposition));
  };
  plan.make = [gas, plasma, gas_plan, particle_plan](const RunContext& run_context) {
    return std::make_unique<TestParticleRun>(run_context, gas_plan, particle_plan);
  };
  return {plan, gas->model, coupled.units};
}

}  // namespace

Coupling test_particles() {
  using schema::defaulted, schema::number;
  return {.members = {"mhd", "pic"},
          .keys = schema::changeable(
              {defaulted(
                   "gyro_angle", number().above(0).at_most(1), "0.1",
                   "The largest angle, in radians, through which a particle gyrates in one push."),
               defaulted("cell_fraction", number().above(0).at_most(1), "0.25",
                         "The largest fraction of a cell that a particle crosses in one push."),
               defaulted("max_pushes", number().at_least(1).at_most(1e12), "1e6",
                         "The limit on the pushes of one particle in one step of the gas. A "
                         "particle that needs more stops the run.")},
              {"gyro_angle", "cell_fraction", "max_pushes"}),
          .prepare = prepare_test_particles,
          .plan = plan_test_particles};
}

}  // namespace quintet::coupling
