#include "physics/imc/package.hpp"

#include <algorithm>
#include <cmath>

#include "physics/common/monte_carlo/tally_accumulator.hpp"
#include "physics/common/tally_memory.hpp"
#include "physics/imc/difference/difference_formulation.hpp"
#include "physics/imc/in_gas.hpp"
#include "physics/imc/run/companions.hpp"
#include "physics/imc/run/fields.hpp"
#include "physics/imc/run/replicas.hpp"
#include "physics/imc/source/population_control.hpp"
#include "physics/imc/subcells/grading.hpp"
#include "physics/imc/tracking/photon_transport.hpp"

namespace quintet::imc {
namespace {

/// Estimates the memory of one rank, most of which is replicated on all ranks.
Estimate estimate(const Model& model, const Inputs& inputs, int ranks) {
  const Options& options = inputs.options;
  const auto cells = static_cast<double>(model.grid.all().size());
  const double groups = options.groups();
  // The factors are rough counts of array entries. A cell's own arrays are allowed 200 bytes, and
  // the first step holds three copies of a SourceSite for each cell.
  double bytes = cells * (200 + 3 * sizeof(SourceSite) + groups * sizeof(Opacity));
  if (groups > 1) bytes += cells * groups * (sizeof(GroupBand) + 5 * sizeof(double));
  const std::int64_t scores = TallyLayout(model, options.groups(), options.is_moving).size();
  // A moving gas adds its velocity, its gains of momentum and energy, its heating, and a copy of
  // its state.
  if (options.is_moving) bytes += cells * (sizeof(Boost) + 19 * sizeof(double));
  if (options.is_moving)
    bytes += DifferenceFormulation::bytes(model.grid.all().size(), options.groups());
  // Each score has the accumulator's copies, and five more are allowed for its sums and to undo
  // a step.
  bytes += static_cast<double>(scores) * (TallyAccumulator::copies_of(scores) + 5) * sizeof(double);
  // Which cells are cut into subcells is known only once the run has evaluated the opacities.
  const bool may_cut = options.subcells && model.grid.dimensions() > 0;
  constexpr double most_per_axis = 48;  // in a cell that has an interface on either side
  const double subcells = std::min(max_subcells(cells, options),
                                   cells * std::pow(most_per_axis, model.grid.dimensions()));
  double subcell_bytes = may_cut ? bytes / cells * subcells : 0;
  double held_bytes = 0;  // of the integrals that a divided step keeps, so as to be undone
  for (const TallyPlan& plan : inputs.tallies) {
    const Tally& tally = plan.tally;
    // Each score has an integral and a result in every bin, and a step sums it three times over the
    // bins of space and energy. A TallyWeight takes 24 bytes.
    const double each_time = sizeof(double) *
                             static_cast<double>(tally.scores.size() + tally.formulas.size()) *
                             tally.place_bins * tally.energy_bins;
    bytes += (2.0 * tally.time_bins() + 3) * each_time;
    held_bytes += tally.time_bins() * each_time;
    bytes += 24 * tally_weight_count(model, tally, cells, /*share=*/1);
  }
  if (Companions::are_possible(options, model.grid.all().size())) {
    bytes *= 1 + Companions::count;
    subcell_bytes *= 1 + Companions::count;
  }
  bytes += tally_output_bytes(model);
  const double replicated = bytes;
  // This allows for 1.5 times the photons asked for, and one more from each cell.
  const double photons = (1.5 * static_cast<double>(options.photons) + cells) / ranks;
  // Where radiation comes to dominate a gas, min_photons_per_cell adds more.
  const double added =
      options.is_moving ? std::max(1.5 * options.min_photons_per_cell * cells / ranks - photons, 0.)
                        : 0;
  bytes += photons * bytes_per_census_photon;
  // Photons that end within their step are only ever held a chunk at a time, in one bank while
  // they are tracked and with room for their survivors in another.
  const double chunk = std::min(photons, static_cast<double>(options.loop.chunk));
  const double unused = photons * bytes_per_census_photon - 2 * chunk * sizeof(TransportParticle);
  if (options.loop.tracking == Tracking::event)
    bytes +=
        std::min(photons, static_cast<double>(std::min(options.loop.chunk, max_event_tracks()))) *
        bytes_per_track();
  return {.sizes = {{"groups", groups}, {"photons", static_cast<double>(options.photons)}},
          .bytes_per_rank = options.replicas * bytes,
          .replicated_bytes = options.replicas * replicated,
          .unused_bytes = options.replicas * unused,
          // The census of a step's start is kept until the step is over, and so is that of each
          // part of a divided step.
          .growth_bytes =
              options.replicas * (2.5 * (photons + added) * sizeof(TransportParticle) +
                                  added * bytes_per_census_photon + subcell_bytes + held_bytes)};
}

Plan plan_run(const deck::Value& deck, const Model& model, bool is_moving) {
  const auto inputs = std::make_shared<Inputs>(Inputs{read_options(deck, model, is_moving)});
  std::vector<std::string> warnings;
  inputs->tallies = plan_tallies(deck, model, inputs->options, warnings);
  return {
      .time_dependent = true,
      .has_adaptive_steps = !model.time.value().step,
      .split = Split::none,
      .fields = declare_fields(inputs->options),
      .warnings = warnings,
      .estimate =
          [&model, inputs](const Decomposition& decomposition) {
            // With Split::none, all the ranks are counted along z.
            return estimate(model, *inputs, decomposition.ranks()[2]);
          },
      .make =
          [inputs](const RunContext& run_context) { return make_replicas(run_context, inputs); }};
}

Plan plan(const deck::Value& deck, const Model& model) {
  return plan_run(deck, model, /*is_moving=*/false);
}

}  // namespace

Plan plan_in_gas(const deck::Value& deck, const Model& model) {
  return plan_run(deck, model, /*is_moving=*/true);
}

PackageType package_type() {
  return {.name = "imc",
          .description = "Thermal radiation by implicit Monte Carlo, gray or in groups.",
          .section = options_schema(),
          .model = model_support(),
          .units = UnitSystem::thermal(),
          .plan = plan};
}

}  // namespace quintet::imc
