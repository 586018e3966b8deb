#include "physics/mc/eigenvalue/fission_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "physics/mc/eigenvalue/ancestry.hpp"
#include "physics/mc/tallies/family_sums.hpp"
#include "physics/mc/tracking/population.hpp"

namespace quintet::mc {
namespace {

/// The most inactive generations, unless the deck asks for more.
constexpr int max_inactive = 3000;
/// A source is not judged too slow to converge before this many generations.
constexpr int least_inactive_to_give_up = 200;
/// Families show the noise of the generations since they were founded. That is most of the noise
/// of a source once they are this many correlation times old.
constexpr double mature_family_times = 1.5;

}  // namespace

StructuredGrid uniform_mesh(const Box& bounds, const Index3& cells) {
  StructuredGrid grid;
  for (int axis = 0; axis < 3; ++axis) {
    grid.active[axis] = bounds.width(axis) > 0;
    if (!grid.active[axis]) continue;
    grid.edges[axis].clear();
    for (int i = 0; i <= cells[axis]; ++i)
      grid.edges[axis].push_back(
          std::lerp(bounds.low[axis], bounds.high[axis], 1.0 * i / cells[axis]));
  }
  return grid;
}

StructuredGrid fission_matrix_mesh(const Box& bounds, int cells) {
  constexpr int max_along_axis = 32;
  Index3 counts{1, 1, 1};
  for (int axis = 0; axis < 3; ++axis) counts[axis] = bounds.width(axis) > 0 ? 2 : 1;
  while (true) {
    const auto width = [&](int axis) { return bounds.width(axis) / counts[axis]; };
    const int widest = std::ranges::max({0, 1, 2}, {}, width);
    const int grown = counts[0] * counts[1] * counts[2] / counts[widest] * (counts[widest] + 1);
    if (width(widest) == 0 || counts[widest] == max_along_axis || grown > cells) break;
    ++counts[widest];
  }
  return uniform_mesh(bounds, counts);
}

FissionSource::FissionSource(Solver& solver) : solver_(solver), log_growth_{0} {
  solver.rules.inherited_key_bits = ancestry_bits;
  choose_mesh(solver.options.particles);
  if (solver.options.has_fixed_batches) convergence_.forbid_acceleration();
  // With no inactive batches the deck asks that its first guess be scored.
  if (solver.options.inactive == 0) inactive_ = 0;
}

void FissionSource::choose_mesh(std::int64_t particles) {
  constexpr std::int64_t particles_per_cell = 100;
  mesh_particles_ = particles;
  const auto cells =
      static_cast<int>(std::min<std::int64_t>(particles / particles_per_cell, max_ancestor_cells));
  Inputs& inputs = *solver_.inputs;
  mesh_ = make_tracking_grid(fission_matrix_mesh(inputs.fissile_bounds, cells), inputs.arena);
  inputs.arena.sync_to_device();
}

void FissionSource::start_from_guess() {
  const auto [first, count] = solver_.share_of(solver_.options.particles);
  bank_.resize(0);
  solver_.sources.emit(solver_.options.seed, /*batch=*/0, first, count, /*weight=*/1, bank_);
  solver_.sources.check(solver_.ranks);
  found_families();
  open_interval();
}

SourceConvergence::Generation FissionSource::count_generation() const {
  return {count_by_ancestor(bank_, mesh_, solver_.ranks), offspring_variance_};
}

void FissionSource::open_interval() {
  mark_ancestors(bank_, mesh_);
  convergence_.open_interval(descendants_by_cell(count_generation().counts));
}

void FissionSource::found_families() {
  mc::found_families(bank_);
  family_sizes_ = count_by_family(bank_, solver_.ranks);
  family_age_ = 0;
}

void FissionSource::renew(ParticleBank& sites, std::int64_t site_count, double growth) {
  const Options& options = solver_.options;
  resample(sites, static_cast<double>(options.particles) / static_cast<double>(site_count), bank_);
  ++generations_;
  log_growth_.push_back(log_growth_.back() + std::log(growth));
  if (solver_.ranks.sum(bank_.size()) == 0) return;
  follow_families();
  if (!is_active()) {
    converge(sites);
  } else if (inactive_ > 0 &&
             (options.target.is_set() || generations_ - inactive_ >= options.active)) {
    has_drifted_ = convergence_.has_drifted(count_generation());
  }
  update_weight();
}

/// Families die out one by one, so they are founded anew when few are left. That loses the
/// correlation across the moment, which is little if they have lasted many correlation times.
void FissionSource::follow_families() {
  const std::vector<double> before =
      std::exchange(family_sizes_, count_by_family(bank_, solver_.ranks));
  const double particles = std::accumulate(before.begin(), before.end(), 0.0);
  double squares = 0;
  for (int family = 0; family < Families::count; ++family)
    squares += std::pow(family_sizes_[family] - before[family], 2);
  const double variance = squares / particles / std::max(1 - concentration(before), 0.1);
  offspring_variance_ += (variance - offspring_variance_) / std::min(generations_, 20);

  ++family_age_;
  const double time = convergence_.correlation_time();
  const double effective = 1 / concentration(family_sizes_);
  const bool has_time_to_mature =
      convergence_.is_resolved() && !is_active() &&
      solver_.options.inactive - generations_ >= mature_family_times * time + 5;
  if (has_time_to_mature || effective < 2.5 || (effective < 16 && family_age_ > 12 * time))
    found_families();
}

void FissionSource::converge(ParticleBank& work) {
  const SourceConvergence::Generation generation = count_generation();
  if (const auto factors = convergence_.add(generation)) {
    if (!factors->empty()) {
      resample(bank_, mesh_, *factors, work);
      std::swap(bank_, work);
      family_sizes_ = count_by_family(bank_, solver_.ranks);
      // Families that are old by now would have died out before the source has settled.
      if (family_age_ > mature_family_times * convergence_.correlation_time()) found_families();
      open_interval();
    } else {
      mark_ancestors(bank_, mesh_);
      convergence_.open_interval(descendants_by_cell(generation.counts));
    }
  }
  begin_scoring_if_ready(generation);
}

/// A mode that lasts G generations has an eigenvalue within about k / G of the fundamental's, so
/// what is left of it after G changes k by less. G is chosen to make that about one sigma.
std::optional<int> FissionSource::enough_for_k() const {
  const auto is_a_total = [](const Tally& tally) {
    return tally.place == TallyPlace::shape && tally.shape.kind == ShapeKind::box &&
           std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
             return tally.shape.bounds.low[axis] == -unbounded &&
                    tally.shape.bounds.high[axis] == unbounded;
           });
  };
  if (!solver_.inputs->field_tallies.empty() ||
      !std::ranges::all_of(solver_.model.tallies, is_a_total))
    return std::nullopt;
  const double histories = static_cast<double>(solver_.options.particles) * solver_.options.active;
  const double generations = std::max(std::sqrt(histories), 1.0 * least_inactive_to_give_up);
  if (generations > max_inactive) return std::nullopt;
  return static_cast<int>(generations);
}

void FissionSource::begin_scoring_if_ready(const SourceConvergence::Generation& generation) {
  if (generations_ < solver_.options.inactive) return;
  if (!solver_.options.has_fixed_batches) {
    if (!is_ready(generation)) return;
  } else if (!convergence_.has_converged(generation)) {
    solver_.log.warn(
        fmt::format("the fission source may not have converged in the {} inactive batches; raise "
                    "mc.batches.inactive, or let the run decide with mc.batches.fixed=false",
                    generations_));
  }
  inactive_ = generations_;
  has_drifted_ = false;
  open_interval();
}

bool FissionSource::is_ready(const SourceConvergence::Generation& generation) {
  if (!convergence_.has_converged(generation) || family_age_ < convergence_.correlation_time() ||
      has_too_few_particles()) {
    if (const std::optional<int> enough = enough_for_k(); !enough || generations_ < *enough)
      return false;
    solver_.log.note(
        "the shape of the fission source does not settle, but k has, and no tally or field is "
        "resolved in space");
  }
  // A source that the deck has put in one cell may still be spreading, unseen, within it.
  constexpr int spreading_generations = 200;
  const std::vector<double> source = descendants_by_cell(generation.counts);
  return solver_.model.sources.empty() || source.size() <= 1 || concentration(source) <= 0.8 ||
         generations_ >= spreading_generations;
}

int FissionSource::inactive() const {
  return is_active() ? inactive_ : std::max(solver_.options.inactive, generations_ + 1);
}

bool FissionSource::has_too_few_particles() const {
  return convergence_.particles_needed(offspring_variance_) >
         static_cast<double>(solver_.options.particles);
}

std::string FissionSource::obstacle() const {
  if (is_active() || solver_.options.has_fixed_batches || enough_for_k()) return {};
  // One interval gives only a rough time, and a source that is far from converged can seem slow.
  if (has_too_few_particles() && convergence_.intervals() >= 3 &&
      generations_ >= least_inactive_to_give_up) {
    const double needed = convergence_.particles_needed(offspring_variance_);
    if (convergence_.correlation_time() > max_inactive) {
      return "the shape of the fission source does not settle; solve parts that exchange no "
             "neutrons apart, or a smaller part of a lattice, or remove the fields and the tallies "
             "that are resolved in space";
    }
    return fmt::format(
        "the fission source keeps its shape for so many generations that {} particles cannot hold "
        "it; set mc.particles to {:.0f} or more, or solve parts that exchange no neutrons apart",
        solver_.options.particles, 1000 * std::ceil(4 * needed / 1000));
  }
  if (generations_ < std::max(max_inactive, 2 * solver_.options.inactive)) return {};
  return fmt::format(
      "the fission source has not converged; set mc.batches.inactive to {} and add --restart, or "
      "solve parts that exchange no neutrons apart",
      2 * generations_);
}

std::string FissionSource::drift() const {
  if (!has_drifted_) return {};
  return fmt::format(
      "the fission source went on changing after scoring began; set mc.batches.inactive to {} and "
      "add --restart",
      2 * generations_);
}

/// The weight is the growth that population control has removed over the last few correlation
/// times (docs/mc-methods.md, eq. 14d), relative to the mean growth before scoring began. That
/// product leaves out the first half of the inactive batches, and is so short that the weights vary
/// by less than about a half.
void FissionSource::update_weight() {
  weight_ = 1;
  if (!is_active()) return;
  // Each generation adds offspring_variance_ / particles to the variance of the logarithm.
  const double longest = 0.25 * static_cast<double>(mesh_particles_) / offspring_variance_;
  const auto length =
      static_cast<int>(std::min(std::ceil(3 * convergence_.correlation_time()), longest));
  const int earliest = inactive_ - std::min(length, inactive_ / 2);
  if (earliest == inactive_) return;
  const double usual = (log_growth_[inactive_] - log_growth_[earliest]) / (inactive_ - earliest);
  const int first = std::max(generations_ - length, earliest);
  weight_ =
      std::exp(log_growth_[generations_] - log_growth_[first] - (generations_ - first) * usual);
}

void FissionSource::save(CheckpointWriter& checkpoint) const {
  bank_.save("mc.source", checkpoint, solver_.ranks);
  convergence_.save(checkpoint);
  checkpoint.write_integer("mc.inactive", inactive_);
  checkpoint.write_integer("mc.mesh_particles", mesh_particles_);
  checkpoint.write_integer("mc.has_drifted", has_drifted_ ? 1 : 0);
  checkpoint.write_integer("mc.family_age", family_age_);
  checkpoint.write_real("mc.offspring_variance", offspring_variance_);
  checkpoint.write_list("mc.log_growth", log_growth_);
}

void FissionSource::restore(const CheckpointReader& checkpoint, int generations,
                            ParticleBank& work) {
  const Options& options = solver_.options;
  const Continuation& continuation = solver_.continuation;
  generations_ = generations;
  bank_.restore("mc.source", checkpoint, solver_.ranks);
  if (continuation.has_changed("mc.particles")) {
    resample(bank_, solver_.particle_ratio(), work);
    std::swap(bank_, work);
  }
  if (checkpoint.has("mc.inactive")) {
    choose_mesh(checkpoint.read_integer("mc.mesh_particles"));
    convergence_.restore(checkpoint);
    inactive_ = static_cast<int>(checkpoint.read_integer("mc.inactive"));
    has_drifted_ = checkpoint.read_integer("mc.has_drifted") != 0;
    family_age_ = static_cast<int>(checkpoint.read_integer("mc.family_age"));
    offspring_variance_ = checkpoint.read_real("mc.offspring_variance");
    log_growth_ = checkpoint.read_list("mc.log_growth");
    family_sizes_ = count_by_family(bank_, solver_.ranks);
  } else {
    inactive_ = generations > options.inactive ? options.inactive : -1;
    log_growth_.assign(generations + 1, 0);
    found_families();
    open_interval();
  }
  // More inactive batches discard those that have been scored.
  if (continuation.has_changed("mc.batches.inactive") && options.inactive >= generations) {
    inactive_ = -1;
    open_interval();
    begin_scoring_if_ready(count_generation());
  }
  update_weight();
}

}  // namespace quintet::mc
