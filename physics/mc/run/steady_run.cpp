#include "physics/mc/run/steady_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/constants.hpp"
#include "core/on_root.hpp"
#include "core/temporary.hpp"
#include "physics/mc/mgxs/constants.hpp"
#include "physics/mc/mgxs/delayed.hpp"
#include "physics/mc/mgxs/scoring.hpp"
#include "physics/mc/openmc/summary_file.hpp"
#include "physics/mc/run/fields.hpp"
#include "physics/mc/run/library_check.hpp"
#include "physics/mc/run/saved_tallies.hpp"
#include "physics/mc/run/summary.hpp"
#include "physics/mc/tallies/cell_blocks.hpp"

namespace quintet::mc {
namespace {

/// What an eigenvalue run's tallies are for: one source neutron, or the fission energy of a second.
double normalisation(const Options& options) {
  return options.power ? *options.power / (fission_energy_unit * si::elementary_charge) : 1;
}

std::vector<openmc::MaterialContents> material_contents(const Inputs& inputs) {
  std::vector<openmc::MaterialContents> all;
  if (!inputs.data) return all;
  for (const MaterialRecord& material : inputs.data->materials) {
    openmc::MaterialContents& contents = all.emplace_back();
    for (const MaterialRecord::Entry& entry : material.entries) {
      contents.nuclides.push_back(entry.nuclide);
      contents.densities.push_back(entry.density);
      if (!entry.thermal.empty() && std::ranges::count(contents.thermal_tables, entry.thermal) == 0)
        contents.thermal_tables.push_back(entry.thermal);
    }
  }
  return all;
}

}  // namespace

SteadyRun::SteadyRun(const RunContext& run_context, std::shared_ptr<Inputs> inputs)
    : solver_(run_context, std::move(inputs)),
      tallies_(solver_.inputs->layout.size),
      monitor_(solver_) {
  if (!solver_.options.has_fission_neutrons) solver_.rules.yield_factor = 0;
  if (solver_.options.mode != Mode::eigenvalue) return;
  families_.emplace(solver_.context.tally_buffers, solver_.context.families, solver_.ranks,
                    /*is_per_energy=*/solver_.options.power.has_value());
}

void SteadyRun::require_loss() const {
  // A low limit on the segments ends the batch as soon, and its message names a place.
  constexpr std::int64_t quick_segments = 100'000;
  if (batches_done() > 0 || solver_.options.max_segments <= quick_segments ||
      !traps_neutrons(solver_.model, solver_.options.mode))
    return;
  throw SolveError(
      "no neutron would ever be absorbed or leak, so there is no steady state. In a closed "
      "system, something must absorb them");
}

const Tally* SteadyRun::monitored_tally() const {
  if (solver_.options.target.tally != nullptr) return solver_.options.target.tally;
  if (solver_.options.cadis_tally != nullptr) return solver_.options.cadis_tally;
  const std::vector<Tally>& tallies = solver_.model.tallies;
  // With no tally named by `mc.target` (the errors to stop at) or by CADIS, a fixed-source run
  // monitors the deck's first, if it is small enough to evaluate after every batch.
  const bool is_cheap = !tallies.empty() && tallies.front().size() <= 1000;
  return is_cheap && solver_.options.mode == Mode::fixed_source ? tallies.data() : nullptr;
}

void SteadyRun::update_error() {
  if (const deck::Value* targets = solver_.options.target.tallies;
      targets != nullptr && is_target_tested())
    meets_tally_targets_ = !solver_.ranks.any(!meets_targets(tally_results(), *targets));
  if (monitored_tally() == nullptr) return;
  correlate(monitored_tally());
  monitor_.update(*monitored_tally(), tallies_, solver_.options.target.tally != nullptr);
}

void SteadyRun::correlate(const Tally* tally) {
  if (!families_) return;
  // The scores that share their bins' memory are taken together, with the first of them.
  const std::vector<TallyScore>& scores = solver_.inputs->layout.scores;
  for (std::size_t i = 0; i < scores.size(); i += scores[i].stride) {
    const TallyScore& lead = scores[i];
    if (lead.tally != tally) continue;
    families_->find_sigmas(lead.first_value, lead.tally->size() * lead.stride,
                           tallies_.batches_of(lead.first_value), normalisation(solver_.options),
                           tallies_.least_sigmas() + lead.first_value);
  }
}

void SteadyRun::score_batch(const GlobalTallies& totals, double weight, double scale,
                            std::span<const double> family_sizes, double batch_weight) {
  const double* values = solver_.accumulator.collect_values(solver_.ranks).data();
  tallies_.add(values, scale, batch_weight);
  solver_.near_field.add(values, scale);
  if (families_) families_->add(values, family_sizes, batch_weight);
  has_new_batch_ = true;
  library_.clear();
  leakage_.push_back(batch_weight * totals.leakage);
  // The floor keeps the leakage fraction finite.
  weight_.push_back(batch_weight * std::max(weight, 1e-300));
  update_error();
}

bool SteadyRun::is_target_tested() const {
  const PrecisionTarget& target = solver_.options.target;
  const int beyond = active_done() - target.least_batches;
  return (beyond >= 0 && beyond % target.interval == 0) || active_done() >= solver_.options.active;
}

std::optional<std::string> SteadyRun::shortfall() const {
  const PrecisionTarget& target = solver_.options.target;
  if (!target.is_set()) return std::nullopt;
  if (const int least = std::max(target.least_batches, 2); tallies_.fewest_batches() < least)
    return fmt::format("a sigma needs {} batches", least);
  if (target.tally != nullptr && !monitor_.doubt().empty()) return monitor_.doubt();
  if (!is_target_tested() || !meets_tally_targets_ ||
      (target.k_sigma && k().sigma > *target.k_sigma) ||
      (target.k_relative_error && k().sigma > *target.k_relative_error * k().value) ||
      (target.tally != nullptr && monitor_.worst() > target.relative_error))
    return "";
  return std::nullopt;
}

Status SteadyRun::status() const {
  const Options& options = solver_.options;
  const bool is_met = !shortfall();
  const bool is_last = active_done() >= options.active || (options.target.is_set() && is_met);
  if (!obstacle(is_last).empty() || (is_last && !is_met && !options.has_fixed_batches))
    return Status::not_converged;
  return is_last ? Status::converged : Status::running;
}

Progress SteadyRun::progress() const {
  const Options& options = solver_.options;
  std::vector<std::string> parts;
  if (monitored_tally() != nullptr && active_done() > 1) {
    parts.push_back(fmt::format("worst error of '{}' {:.3g}%", monitored_tally()->name,
                                100 * monitor_.worst()));
  }
  const bool has_failed = status() == Status::not_converged;
  const std::string reason = shortfall().value_or("");
  if (const std::string cause = obstacle(has_failed); !cause.empty()) {
    parts.push_back(cause);
  } else {
    if (!reason.empty() && (has_failed || active_done() >= options.target.least_batches))
      parts.push_back(reason);
    if (has_failed) {
      parts.push_back(fmt::format(
          "short of mc.target; raise mc.batches.active and add --restart{}",
          monitor_.doubt().empty() ? ""
                                   : ", add weight windows, or leave that bin out of the tally"));
    }
  }
  return {batches_done() / (1.0 * solver_.inactive_batches + options.active),
          fmt::format("{}", fmt::join(parts, ", "))};
}

std::vector<Field> SteadyRun::fields() {
  const Inputs& inputs = *solver_.inputs;
  std::vector<double> block_sigmas;
  if (families_ && !inputs.field_tallies.empty()) {
    const std::int64_t first = inputs.first_field_value;
    const std::int64_t blocks = CellBlocks::of(solver_.model.grid).size();
    const auto sigmas = temporary<double>("mc::block_sigmas", blocks);
    families_->find_sigmas(first, blocks, tallies_.batches_of(first),
                           normalisation(solver_.options), sigmas.data());
    if (tallies_.batches_of(first) > 1) block_sigmas = to_host(sigmas);
  }
  return make_fields(solver_.model, inputs, tallies_, /*first_value=*/0, solver_.cells,
                     block_sigmas);
}

Mean SteadyRun::leakage() const {
  Mean mean = ratio_of(leakage_, weight_);
  FamilySums::Combination only_leakage{};
  only_leakage[Families::leakage] = 1;
  if (families_) mean.sigma = std::max(mean.sigma, families_->sigma(only_leakage, active_done()));
  return mean;
}

std::vector<TallyResult> SteadyRun::tally_results() {
  for (const Tally& tally : solver_.model.tallies) correlate(&tally);
  return solver_.ranks.is_root() ? results_of_tallies(solver_, tallies_)
                                 : std::vector<TallyResult>();
}

void SteadyRun::add_results(double solve_seconds, Results& results) {
  results.values["active_batches"] = active_done();
  for (const Tally& tally : solver_.model.tallies) correlate(&tally);
  solve_seconds_ = solve_seconds;
  if (solver_.options.has_fixed_batches && active_done() >= solver_.options.active && shortfall())
    solver_.log.warn_for_now(
        "the run is short of mc.target; raise mc.batches.active and add --restart");
  summarise(solver_, tallies_, leakage(), solve_seconds, results);
  withhold_undefined(active_done(), results);
  mark_late_sums(results);
  warn_of_idle_changes();
}

void SteadyRun::mark_late_sums(Results& results) {
  // Notes the batches that the sums from `first_value` on have seen, and returns the first of them.
  const auto note_first_batch = [&](const std::string& what, std::int64_t first_value) {
    const std::int64_t first = active_done() - tallies_.batches_of(first_value) + 1;
    if (first > 1) {
      solver_.log.note(
          fmt::format("{} is scored only over the active batches {} to {}, since a restart", what,
                      first, active_done()));
    }
    return first;
  };
  const Inputs& inputs = *solver_.inputs;
  for (const TallyScore& tally_score : inputs.layout.scores) {
    const Tally& tally = *tally_score.tally;
    if (tally_score.first_value >= inputs.first_field_value) {
      note_first_batch(tally.by_energy ? "the field group_flux" : "each field",
                       tally_score.first_value);
      continue;
    }
    const std::int64_t first =
        note_first_batch(fmt::format("the tally '{}'", tally.name), tally_score.first_value);
    for (TallyResult& result : results.tallies) {
      if (first == 1 || result.tally != tally.name) continue;
      result.scored_batches = {first, active_done()};
      if (first >= active_done()) result.sigma.clear();
    }
  }
  if (inputs.mgxs_layout.bins > 0) note_first_batch("mgxs.h5", inputs.mgxs_layout.first);
}

void SteadyRun::warn_of_idle_changes() {
  if (has_new_batch_ || status() == Status::running) return;
  for (const char* key :
       {"mc.particles", "mc.seed", "mc.implicit_capture", "mc.roulette", "mc.weight_windows"}) {
    if (!solver_.continuation.has_changed(key)) continue;
    solver_.log.warn_for_now(
        fmt::format("the checkpoint is already at the end of the run, so no batch has the new {}; "
                    "raise mc.batches.active, or tighten any mc.target",
                    key));
  }
}

void SteadyRun::require_batches_ahead() const {
  const int active = solver_.options.active;
  if (active_done() > active) {
    throw InputError(fmt::format(
        "mc.batches.active is {}, but the checkpoint is already after {} active batches; "
        "raise it, name an earlier checkpoint with --restart-from, or start a new run without "
        "restarting",
        active, active_done()));
  }
  if (active_done() == active && tallies_.fewest_batches() == 0) {
    throw InputError(
        fmt::format("the checkpoint is already after all {} active batches, so the new or changed "
                    "tallies or fields would see none; raise mc.batches.active",
                    active));
  }
}

const std::vector<GroupConstants>& SteadyRun::library() {
  MgxsLayout layout = solver_.inputs->mgxs_layout;
  if (!library_.empty() || layout.bins == 0 || tallies_.batches_of(layout.first) == 0)
    return library_;
  const NuclearData& data = solver_.inputs->data.value();
  const std::vector<double>& edges = solver_.options.multigroup.edges;
  auto [sums, sigmas] = tallies_.estimates(layout.first, layout.size(), /*stride=*/1);
  // `sums` holds only the multigroup sums, so they now start at 0.
  layout.first = 0;
  const std::vector<int> gaps =
      fill_sparse_groups(sums, sigmas, infinite_medium_sums(data.physics, layout, edges), layout);
  for (int i = 0; i < layout.materials; ++i) {
    const MaterialRecord& record = data.materials[i];
    Material& material = library_.emplace_back(collapse(sums, layout, edges, i)).material;
    material.name = record.name;
    material.temperature = record.entries.front().temperature.kelvin;
    add_delayed_families(material, data.physics, i, library_.back().births);
    if (gaps[i] == 0) continue;
    solver_.log.note(
        fmt::format("nothing collided in {} of the {} groups of '{}', so mgxs.h5 has the constants "
                    "of an infinite medium there",
                    gaps[i], layout.bins, record.name));
  }
  return library_;
}

void SteadyRun::write_statepoint(const std::filesystem::path& folder) {
  const Inputs& inputs = *solver_.inputs;
  const double seconds = solve_seconds_.value_or(since_start_.seconds());
  openmc::RunRecord record{.batches = batches_done(),
                           .inactive = solver_.inactive_batches,
                           .planned = solver_.inactive_batches + solver_.options.active,
                           .seconds = seconds,
                           .active_seconds = seconds,
                           .leakage = leakage(),
                           .tallies = tally_results()};
  add_generations(record);
  on_root(solver_.ranks, [&] {
    for (std::string& warning : openmc::write_statepoint(folder, inputs.whole_deck(), record))
      solver_.log.warn_for_now(std::move(warning));
    if (has_written_summary_) return;
    if (const auto warning = openmc::write_summary_file(folder, inputs.whole_deck(), solver_.model,
                                                        material_contents(inputs)))
      solver_.log.warn_for_now(*warning);
  });
  has_written_summary_ = true;
}

void SteadyRun::write_due_files(const std::filesystem::path& folder) {
  if (openmc::is_statepoint_due(solver_.inputs->whole_deck(), batches_done()))
    write_statepoint(folder);
}

void SteadyRun::write_own_files(const std::filesystem::path& folder) {
  if (solver_.inputs->whole_deck()["mc"].has("statepoint") && active_done() > 0)
    write_statepoint(folder);
  if (library().empty()) return;
  write_library(folder / "mgxs.h5", with_current_weighting(solver_, library_, current_share_),
                solver_.ranks);
}

void SteadyRun::save(CheckpointWriter& checkpoint) {
  solver_.save(checkpoint);
  tallies_.save("mc.tallies", checkpoint);
  solver_.near_field.save(checkpoint);
  if (leakage_.empty()) return;
  if (families_) families_->save(checkpoint);
  checkpoint.write_list("mc.leakage", leakage_);
  checkpoint.write_list("mc.weight", weight_);
}

void SteadyRun::restore(const CheckpointReader& checkpoint) {
  solver_.restore(checkpoint);
  if (has_undivided_groups(solver_, "mc.tallies", checkpoint)) {
    solver_.use_undivided_groups();
    tallies_ = BatchMoments(solver_.inputs->layout.size);
  }
  tallies_.restore("mc.tallies", checkpoint, steady_layouts(solver_, "mc.tallies", checkpoint),
                   solver_.continuation);
  solver_.near_field.restore(checkpoint, solver_.continuation);
  if (families_) families_->restore(checkpoint, family_layouts(solver_), solver_.continuation);
  if (!checkpoint.has("mc.leakage")) return;
  leakage_ = checkpoint.read_list("mc.leakage");
  weight_ = checkpoint.read_list("mc.weight");
  require_batches_ahead();
  // Every batch counts alike in the means, so the earlier ones are scaled to the present size.
  const double ratio = solver_.particle_ratio();
  for (double& leaked : leakage_) leaked *= ratio;
  for (double& weight : weight_) weight *= ratio;
  update_error();
}

}  // namespace quintet::mc
