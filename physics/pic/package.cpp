#include "physics/pic/package.hpp"

#include <fmt/format.h>

#include "physics/pic/diagnostics/quantities.hpp"
#include "physics/pic/plasma_scales.hpp"
#include "physics/pic/profile_scan.hpp"
#include "physics/pic/read/sections.hpp"
#include "physics/pic/run/output.hpp"
#include "physics/pic/run/run.hpp"

namespace quintet::pic {
namespace {

/// Shortens the step if the plasma needs it. The step is the solver's unit of time, so the deck is
/// then read again.
void limit_step(const deck::Value& deck, const PlasmaScales& scales, Options& options) {
  const double asked = options.frame.time_step;
  const double step = scales.stable_step(options);
  if (step >= asked) return;
  const TimeOptions& time = options.model->time.value();
  options = read_options(deck, *options.model, step);
  if (!time.step && !time.cfl) return;
  options.warn(deck["time"][time.step ? "step" : "cfl"],
               fmt::format("the step is shortened from {:.5g} s to {:.5g} s, since the plasma "
                           "lowers the limit of stability below the Courant limit of a vacuum",
                           asked, step));
}

Plan plan(const deck::Value& deck, const Model& model) {
  Options options = read_options(deck, model);
  const PlasmaScales scales(options);
  limit_step(deck, scales, options);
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
  for (const std::string& warning : scales.warnings(options)) result.warnings.push_back(warning);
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
