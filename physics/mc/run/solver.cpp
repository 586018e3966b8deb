#include "physics/mc/run/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "core/interruption.hpp"
#include "physics/mc/mgxs/scoring.hpp"
#include "physics/mc/neutron/multigroup.hpp"
#include "physics/mc/run/relative_windows.hpp"
#include "physics/mc/tallies/family_sums.hpp"
#include "physics/mc/tallies/filtered_setup.hpp"
#include "physics/mc/tallies/point_setup.hpp"
#include "physics/mc/tallies/tally_setup.hpp"

namespace quintet::mc {
namespace {

TrackingContext make_tracking_context(const Model& model, Inputs& inputs,
                                      const TallyAccumulator& accumulator) {
  const Options& options = inputs.options;
  return {.navigator = make_navigator(model, options.on_mesh, inputs.arena),
          .windows = make_weight_windows(options.windows, inputs.arena),
          .tally_buffers = accumulator.tally_buffers(),
          .families = inputs.families(),
          .banks_fission_sites = options.mode == Mode::eigenvalue,
          .tracks_time = options.tracks_time,
          .energy_cutoff = options.energy_cutoff,
          .max_segments = options.max_segments};
}

}  // namespace

Solver::Solver(const RunContext& run_context, std::shared_ptr<Inputs> shared)
    : model(run_context.model),
      cells(run_context.decomposition.local()),
      ranks(run_context.communicator),
      log(run_context.log),
      continuation(run_context.continuation),
      inputs(std::move(shared)),
      options(inputs->options),
      rules{.implicit_capture = options.implicit_capture,
            .unit_weights = options.mode == Mode::eigenvalue},
      accumulator(
          std::max(inputs->layout.size + inputs->near_field_values, inputs->families().first_sum),
          sum_count(inputs->families())),
      context(make_tracking_context(model, *inputs, accumulator)),
      sources(model, inputs->source_terms, context.navigator,
              inputs->data ? inputs->data->physics.highest_energy : unbounded, inputs->arena),
      near_field(model, inputs->layout.size),
      secondary_loop_(options.loop.chunk, model, LostParticles::max_count(options.max_segments)) {
  if (inputs->mgxs_layout.bins > 0) {
    make_mgxs_tracker();
  } else if (inputs->data) {
    track_chunk_ = make_chunk_tracker(inputs->data->physics, rules, options.loop.tracking);
  } else {
    std::vector<std::string> remarks;
    const Multigroup physics =
        make_multigroup(model, inputs->is_signed, inputs->layout.scores, inputs->arena, remarks);
    track_chunk_ = make_chunk_tracker(physics, rules, options.loop.tracking);
    score_births_ = make_birth_scorer(physics);
    for (std::string& remark : remarks) log.warn(std::move(remark));
  }
  if (inputs->data) score_births_ = make_birth_scorer(inputs->data->physics);
  add_filtered_tallies(model, inputs->layout, inputs->data ? &*inputs->data : nullptr,
                       inputs->arena, context);
  make_tallies(options.has_cell_means);
}

void Solver::make_mgxs_tracker() {
  track_chunk_ =
      make_mgxs_chunk_tracker(inputs->data.value().physics, rules, options.loop.tracking,
                              inputs->mgxs_layout, inputs->arena.keep(options.multigroup.edges));
}

void Solver::use_undivided_groups() {
  inputs->set_groups(inputs->undivided_edges);
  make_mgxs_tracker();
  inputs->arena.sync_to_device();
  log.note(
      fmt::format("mgxs.h5 keeps its {} groups, as in the checkpoint", inputs->mgxs_layout.bins));
}

void Solver::make_tallies(bool has_cell_means) {
  TableArena& arena = inputs->arena;
  has_cell_means_ = has_cell_means;
  context.tallies = make_track_length_tallies(model, inputs->layout, inputs->first_field_value,
                                              has_cell_means, arena);
  context.points = has_cell_means ? PointDetectors{}
                                  : make_point_detectors(model, inputs->layout, near_field, arena);
  context.points.tracks_time = options.tracks_time;
  volume_divisors_.clear();
  for (const Tally& tally : model.tallies) {
    volume_divisors_.push_back(tally.place == TallyPlace::points && !has_cell_means
                                   ? std::vector<double>(tally.place_bins, 1)
                                   : volume_divisors(model, tally, inputs->volume_calculator));
  }
  arena.sync_to_device();
}

void Solver::score_births(const SourceSampler& sampler, std::int64_t count) const {
  score_births_(context, sampler.kernel(), count);
}

void Solver::track(const ParticleBank& particles, ParticleBank& deferred_bank, bool is_scored,
                   double census_time) {
  assert(&particles != &deferred_bank);
  is_mid_batch = true;
  TrackingContext pass = context;
  pass.census_time = census_time;
  pass.is_scored = is_scored;
  if (!is_scored) pass.drop_tallies();
  secondary_loop_.run(pass, track_chunk_, particles.particles(), deferred_bank);
}

bool Solver::try_tracking(const ParticleBank& particles, ParticleBank& deferred_bank,
                          double census_time) {
  track(particles, deferred_bank, /*is_scored=*/false, census_time);
  const bool has_failed = ranks.any(secondary_loop_.has_failed());
  // Collecting the totals clears them.
  static_cast<void>(accumulator.collect_totals(ranks));
  secondary_loop_.discard();
  is_mid_batch = false;
  return !has_failed;
}

GlobalTallies Solver::end_batch(std::int64_t particles) {
  if (ranks.any(is_interrupted())) {
    accumulator.discard();
    secondary_loop_.discard();
    is_mid_batch = false;
    throw Interrupted();
  }
  const GlobalTallies totals = accumulator.collect_totals(ranks);
  histories += particles;
  segments += totals.segments;
  std::string loss;
  const std::int64_t before = lost;
  secondary_loop_.end_batch(ranks, lost, loss);
  if (lost > 0 && before == 0) log.warn("particles were lost, which biases the results; " + loss);
  is_mid_batch = false;
  return totals;
}

double Solver::prepare_steady_sources() {
  // An interval of no length asks for the rate, in neutrons per second.
  const double rate = sources.prepare(0, 0);
  sources.warn_of_zero_sources(log);
  if (!(rate > 0 && rate < unbounded)) {
    throw InputError(inputs->source_terms.front().source.where,
                     "the sources emit nothing, or no finite number; check their rates");
  }
  if (options.has_relative_windows) scale_windows_to_source(*this);
  return rate;
}

std::pair<std::int64_t, std::int64_t> Solver::share_of(std::int64_t total) const {
  assert(total >= 0);
  const std::int64_t first = first_share(total, ranks.rank(), ranks.size());
  return {first, first_share(total, ranks.rank() + 1, ranks.size()) - first};
}

Estimates Solver::estimates(const TallyScore& tally_score, const BatchMoments& moments) const {
  assert(tally_score.first_value < inputs->first_field_value || tally_score.tally->size() == 0);
  const Tally& tally = *tally_score.tally;
  Estimates result = moments.estimates(tally_score.first_value, tally.size(), tally_score.stride);
  near_field.raise(tally_score, moments.batches_of(tally_score.first_value), result.sigma);
  const std::vector<int> bins = scoring_bins(model, tally);
  const std::vector<double>& divisor = volume_divisors_[&tally - model.tallies.data()];
  // `each` is the number of energy and time bins in one spatial bin. Points of a tally that lie in
  // one mesh cell are scored in the bin of the first, which `bins` gives.
  const std::int64_t each = tally.size() / tally.place_bins;
  // A point shares only the bin of an earlier point, so going backwards reads each value before it
  // changes.
  for (std::int64_t i = tally.size() - 1; i >= 0; --i) {
    const std::int64_t scored = has_cell_means_ ? bins[i / each] * each + i % each : i;
    result.mean[i] = result.mean[scored] / divisor[i / each];
    result.sigma[i] = result.sigma[scored] / divisor[i / each];
  }
  return result;
}

double Solver::particle_ratio() const {
  return static_cast<double>(options.particles) /
         continuation.earlier_deck["mc"]["particles"].number();
}

void Solver::save(CheckpointWriter& checkpoint) const {
  checkpoint.write_integer("mc.histories", histories);
  checkpoint.write_integer("mc.segments", segments);
  checkpoint.write_integer("mc.lost", lost);
  if (!has_cell_means_) checkpoint.write_real("mc.probes_until", context.points.end_time);
}

void Solver::restore(const CheckpointReader& checkpoint) {
  histories = checkpoint.read_integer("mc.histories");
  segments = checkpoint.read_integer("mc.segments");
  lost = checkpoint.read_integer("mc.lost");
  if (checkpoint.has("mc.probes_until")) {
    context.points.end_time = checkpoint.read_real("mc.probes_until");
  } else if (std::ranges::any_of(model.tallies, [&](const Tally& tally) {
               return tally.place == TallyPlace::points && saved_position(tally, continuation);
             })) {
    if (!has_cell_means_) log.note("`points` stay means over mesh cells, as in the checkpoint");
    make_tallies(/*has_cell_means=*/true);
  }
}

}  // namespace quintet::mc
