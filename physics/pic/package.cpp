#include "physics/pic/package.hpp"

#include "physics/pic/diagnostics/quantities.hpp"
#include "physics/pic/profile_scan.hpp"
#include "physics/pic/read/sections.hpp"
#include "physics/pic/run/output.hpp"
#include "physics/pic/run/run.hpp"

namespace quintet::pic {
namespace {

Plan plan(const deck::Value& deck, const Model& model) {
  Options options = read_options(deck, model);
  options.warn_of_late_histograms(model.time.value().end.value_or(options.duration()));
  const ProfileScan scan(options);
  Plan result{.time_dependent = true,
              .never_shorten_step = true,
              .fields = declare_fields(options),
              .particle_values = quantity::formula_inputs(),
              .ed_pic_attributes = ed_pic_attributes(options),
              .warnings = options.warnings,
              .estimate =
                  [options, scan](const Decomposition& cut) {
                    const auto [nx, ny, nz] = cut.ranks();
                    Estimate estimate =
                        scan.estimate(options, nx * ny * nz, /*is_only_loaded=*/false);
                    estimate.sizes.push_back({"steps", options.step_count()});
                    return estimate;
                  },
              .make =
                  [&deck, options](const RunContext& run_context) {
                    sections::warn_of_missed_lasers(deck, options, run_context.continuation,
                                                    run_context.log);
                    return make_run(run_context, options);
                  }};
  for (const Species& species : options.species) result.species.push_back(species.name);
  for (const std::string& warning : scan.warnings(options)) result.warnings.push_back(warning);
  return result;
}

}  // namespace

PackageType package_type() {
  return {
      .name = "pic",
      .description =
          "Relativistic electromagnetic particle-in-cell plasmas, with lasers and atomic physics.",
      .section = options_schema(),
      .model = model_support(),
      .units = UnitSystem::si(),
      .length_unit = "m",
      .diagnostic_keys = {"histograms"},
      .plan = plan};
}

}  // namespace quintet::pic
