#include "physics/pic/test_particles/run.hpp"

#include <fmt/format.h>

#include "physics/common/results.hpp"
#include "physics/pic/diagnostics/quantities.hpp"
#include "physics/pic/loader.hpp"
#include "physics/pic/profile_scan.hpp"
#include "physics/pic/run/histograms.hpp"
#include "physics/pic/test_particles/test_species.hpp"

// Plans and runs test particles in an MHD gas, for the coupling of `mhd` with `pic`.

namespace quintet::pic {
namespace {

double mean_electron_volts(const TestSpecies::Totals& totals) {
  return totals.weight > 0 ? totals.energy / totals.weight / si::elementary_charge : 0;
}

/// Loads the species as a PIC plasma, and then advances them as test particles with the gas.
class OrbitRun final : public TestParticlePackage {
 public:
  OrbitRun(const RunContext& run_context, Options options, const UnitSystem& units,
           const SubCycling& cycling)
      : options_(std::move(options)),
        cycling_(cycling),
        seconds_(units.base[2]),
        orbits_(run_context.model, cycling),
        histograms_(options_, run_context.continuation) {
    Loader loader(options_);
    Plasma plasma(options_, run_context.communicator, /*loads=*/{});
    loader.load_initial(plasma);
    loader.warn_of_empty_species(run_context.communicator, run_context.log);
    all_species_.reserve(plasma.species_count());
    for (int i = 0; i < plasma.species_count(); ++i) all_species_.emplace_back(plasma, i, units);
    histograms_.record(*TestSpecies::make_counter(all_species_, 0), 0);
  }

  void set_mesh(const BlockMesh& mesh) override {
    orbits_.set_mesh(mesh);
    // A step of zero only sends the particles to the ranks that now own their blocks.
    for (TestSpecies& test_species : all_species_) test_species.advance(orbits_, 0);
  }

  void set_fluid_fields(const PaddedArray& before, const PaddedArray& after) override {
    orbits_.set_fluid_fields(before, after);
  }

  void advance(const Clock& now, double dt) override {
    for (TestSpecies& test_species : all_species_) test_species.advance(orbits_, dt);
    time_ = (now.time + dt) * seconds_;
    histograms_.record(*TestSpecies::make_counter(all_species_, time_), time_);
  }

  [[nodiscard]] Status status() const override { return Status::running; }
  [[nodiscard]] Progress progress() const override { return {}; }

  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override {
    std::vector<HistoryColumn> columns{{"particles"}, {"kinetic_energy"}};
    for (const Species& species : options_.species) {
      columns.push_back({species.name + ".mean_energy", /*logarithmic=*/true});
      columns.push_back({species.name + ".max_energy", /*logarithmic=*/true});
    }
    return columns;
  }

  std::vector<double> history_row() override {
    std::vector<double> row(2);  // the particles and the kinetic energy of all species
    for (const TestSpecies& test_species : all_species_) {
      const TestSpecies::Totals totals = test_species.totals();
      row[0] += static_cast<double>(totals.particles);
      row[1] += totals.energy;
      row.insert(row.end(),
                 {mean_electron_volts(totals), totals.max_energy / si::elementary_charge});
    }
    return row;
  }

  std::vector<Field> fields() override { return {}; }

  std::vector<ParticleSet> particles(const ParticleSelection& wanted) override {
    std::vector<ParticleSet> sets;
    for (const TestSpecies& test_species : all_species_) {
      if (std::ranges::count(wanted.species, test_species.species().name) > 0)
        sets.push_back(test_species.output(wanted, time_ / seconds_));
    }
    return sets;
  }

  Results results(double solve_seconds) override {
    Results results{
        .method = fmt::format("test particles, pushed at most {:g} rad and {:g} cells at a time",
                              cycling_.gyro_angle, cycling_.cell_fraction)};
    ResultTable table{"Species", {"", "In the mesh", "Escaped", "Mean [eV]", "Highest [eV]"}};
    std::int64_t particles = 0;
    std::int64_t pushes = 0;
    for (const TestSpecies& test_species : all_species_) {
      const TestSpecies::Totals totals = test_species.totals();
      const double highest = totals.max_energy / si::elementary_charge;
      particles += totals.particles;
      pushes += test_species.pushes();
      results.values["species"][test_species.species().name] = {
          {"particles", totals.particles},
          {"escaped", test_species.escaped()},
          {"real_particles", totals.weight},
          {"kinetic_energy", totals.energy},
          {"mean_energy", mean_electron_volts(totals)},
          {"max_energy", highest}};
      table.rows.push_back({test_species.species().name, std::to_string(totals.particles),
                            std::to_string(test_species.escaped()),
                            fmt::format("{:.4g}", mean_electron_volts(totals)),
                            fmt::format("{:.4g}", highest)});
    }
    results.values["particles"] = particles;
    results.values["pushes"] = pushes;
    results.headlines = {{"Particles", std::to_string(particles)}};
    results.tables = {table};
    if (solve_seconds > 0)
      results.performance["pushes_per_second"] = static_cast<double>(pushes) / solve_seconds;
    histograms_.report(*TestSpecies::make_counter(all_species_, time_), time_, results);
    return results;
  }

  void save(CheckpointWriter& checkpoint) override {
    checkpoint.write_real("pic.time", time_);
    for (const TestSpecies& test_species : all_species_) test_species.save(checkpoint);
    histograms_.save(checkpoint);
  }

  void restore(const CheckpointReader& checkpoint) override {
    time_ = checkpoint.read_real("pic.time");
    for (TestSpecies& test_species : all_species_) test_species.restore(checkpoint);
    histograms_.restore(checkpoint);
    histograms_.record(*TestSpecies::make_counter(all_species_, time_), time_);
  }

 private:
  Options options_;
  SubCycling cycling_;
  double seconds_;  ///< the gas's unit of time, in s
  OrbitIntegrator orbits_;
  Histograms histograms_;
  std::vector<TestSpecies> all_species_;
  double time_ = 0;  ///< in s
};

void refuse_plasma_keys(const deck::Value& section) {
  for (const char* key : {"lasers", "window", "initial", "external", "collisions"}) {
    if (section.has(key))
      section[key].fail("test particles feel the gas's fields alone; remove it");
  }
  if (section["self_fields"].boolean())
    section["self_fields"].fail("test particles do not act on the gas; remove it");
  if (section["precision"].text() != "double")
    section["precision"].fail("test particles are in double precision; remove it");
  if (!section.has("species") || section["species"].size() == 0)
    section.fail("has no particles to follow; add `species`");
  for (const deck::Value& species : section["species"].items()) {
    if (!species["mobile"].boolean()) species["mobile"].fail("test particles move; remove it");
    if (species.has("neutralised"))
      species["neutralised"].fail("test particles make no fields; remove it");
    for (const char* key : {"field_ionization", "kinetics"}) {
      if (species[key].is_map() || species[key].boolean())
        species[key].fail("test particles keep their charge; remove it");
    }
  }
}

}  // namespace

Plan plan_test_particle_run(const deck::Value& deck, const Model& model, const UnitSystem& units,
                            const SubCycling& cycling) {
  refuse_plasma_keys(deck["pic"]);
  Options options = read_options(deck, model);
  options.warn_of_late_histograms(model.time.value().end.value_or(unbounded));
  // Of the default histograms, only the energy spectra are kept, with logarithmic bins.
  if (!deck["pic"].has("histograms")) {
    std::erase_if(options.histograms, [](const Histogram& each) { return each.axes.size() > 1; });
    for (Histogram& spectrum : options.histograms) spectrum.axes[0].is_logarithmic = true;
  }
  Plan plan{.time_dependent = true,
            .particle_values = quantity::formula_inputs(),
            .warnings = options.warnings,
            .estimate =
                [options, scan = ProfileScan(options)](const Decomposition& cut) {
                  // During loading, the PIC plasma is in memory beside two copies of the test
                  // particles, one of which has a quarter to spare.
                  const int ranks = cut.ranks()[0] * cut.ranks()[1] * cut.ranks()[2];
                  Estimate estimate = scan.estimate(options, ranks, /*is_only_loaded=*/true);
                  std::erase_if(estimate.sizes,
                                [](const auto& size) { return size.name != "particles"; });
                  estimate.bytes_per_rank +=
                      2.25 * sizeof(TestParticle) * estimate.sizes.at(0).count / ranks;
                  return estimate;
                },
            .make =
                [=](const RunContext& run_context) {
                  return std::make_unique<OrbitRun>(run_context, options, units, cycling);
                }};
  for (const Species& species : options.species) plan.species.push_back(species.name);
  return plan;
}

}  // namespace quintet::pic
