#include "physics/transport/estimate/error_estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>

#include "core/machine.hpp"
#include "physics/common/results.hpp"
#include "physics/transport/estimate/mesh_tally_error.hpp"
#include "physics/transport/estimate/ray_errors.hpp"
#include "physics/transport/run/memory.hpp"

namespace quintet::transport {
namespace {

constexpr const char* checkpoint_prefix = "transport.estimate.";

/// With two or three axes, ray effects and cut cells make the error irregular from bin to bin, and
/// an estimate may pass through zero where the error does not. So no bin gets less than half of the
/// median relative error.
void raise_to_typical(std::span<const double> values, std::span<double> errors) {
  constexpr std::size_t fewest_bins = 8;
  std::vector<double> relative;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] != 0) relative.push_back(errors[i] / std::abs(values[i]));
  }
  if (relative.size() < fewest_bins) return;
  const auto middle = relative.begin() + std::ssize(relative) / 2;
  std::ranges::nth_element(relative, middle);
  for (std::size_t i = 0; i < values.size(); ++i)
    errors[i] = std::max(errors[i], 0.5 * *middle * std::abs(values[i]));
}

/// Throws SolveError unless every rank has this many bytes free. Collective.
void require_room(double bytes, const Communicator& ranks) {
  constexpr double negligible = 2e7;  // bytes
  if (bytes < negligible || bytes <= memory_of_rank(ranks).bytes) return;
  throw SolveError(
      fmt::format("it needs {:.0f} MB more on each rank; use more nodes", bytes / 1e6));
}

/// Whether any element holds more than one material. Collective.
bool has_mixed_elements(const Discretisation& space) {
  const auto is_mixed = [](const Mixture& mixture) { return mixture.size() > 1; };
  return space.nodal_mesh() != nullptr &&
         space.communicator.any(std::ranges::any_of(space.medium.mixtures().distinct, is_mixed));
}

}  // namespace

ErrorEstimate::ErrorEstimate(const Model& model, SteadyRun& run)
    : model_(&model),
      run_(&run),
      plan_(model, run.solver().options, has_mixed_elements(run.solver().space)),
      values_{values_of(run.results(/*solve_seconds=*/1))} {
  Solver& solver = run.solver();
  solver.iteration.free_vectors();
  if (plan_.omits_thin_regions) {
    solver.log.warn(
        "the estimate leaves out the error of regions that are only one cell across, and of curved "
        "shapes that are smeared over whole cells; give each at least three cells");
  }
  if (plan_.omits_mixing) {
    solver.log.warn(
        "the estimate leaves out the error of mixing the materials in the elements that a shape "
        "cuts; mesh the interfaces, or compare with a finer mesh");
  }
}

void ErrorEstimate::step() {
  assert(!is_done());
  if (!companion_) {
    start_companion();
  } else if (companion_->step()) {
    finish_companion();
  }
}

double ErrorEstimate::progress() const {
  return static_cast<double>(values_.size()) / static_cast<double>(plan_.solves.size());
}

/// What a companion leaves unconverged is counted in the difference of the next that starts from
/// it, which may be much smaller.
Precision ErrorEstimate::precision_of(int solve) const {
  constexpr double share_of_base = 0.05;
  constexpr double share_of_other = 0.15;
  // A run that converged in a few sweeps says little of the rate, so no faster one is assumed.
  constexpr double least_contraction = 0.3;
  // Without diffusion, the smooth modes leave an error about this much larger for one residual.
  constexpr double unaccelerated_factor = 10;
  const Solver& solver = run_->solver();
  const bool is_base = std::ranges::count(plan_.solves, solve, &Resolution::guess) > 0;
  const auto sweeps = static_cast<double>(solver.equation.sweeps());
  return {
      .share = (is_base ? share_of_base : share_of_other) /
               (solver.options.diffusion_acceleration ? 1 : unaccelerated_factor),
      .known_error = known_error_,
      .contraction = std::max(least_contraction, std::pow(solver.options.tolerance, 1 / sweeps))};
}

void ErrorEstimate::start_companion() {
  const Solver& solver = run_->solver();
  const auto index = static_cast<int>(values_.size());
  Options options = solver.options;
  // A companion has the run's equations, whatever the sign of its own flux.
  options.fixup = solver.iteration.fixup() ? Fixup::always : Fixup::never;
  options.max_sweeps = std::max(options.max_sweeps, 1000);
  std::pair<Model, Options> problem = plan_.problem(index, *model_, options);
  const Communicator& ranks = solver.space.communicator;
  require_room(even_share_of_bytes(problem.first, problem.second, ranks.size()), ranks);
  companion_ = std::make_unique<Companion>(std::move(problem), ranks);
  lend_rays(*run_, companion_->run(), plan_.rays_of(index));
  // The run's own flux also serves in place of one that a restart has not kept.
  const auto kept = guesses_.find(plan_.solves[index].guess);
  if (kept == guesses_.end()) {
    companion_->start(Guess(*run_), precision_of(index));
    return;
  }
  const Guess& guess = kept->second;
  if (guess.uncollided && plan_.solves[index].has_space_of(plan_.solves[kept->first]))
    companion_->run().set_uncollided(*guess.uncollided);
  companion_->start(guess, precision_of(index));
}

void ErrorEstimate::finish_companion() {
  const auto index = static_cast<int>(values_.size());
  SteadyRun& solved = companion_->run();
  Values values = values_of(solved.results(/*solve_seconds=*/1));
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    throw SolveError("its results are not finite");
  // Mesh tallies are compared on the coarser of two grids. Elements resolve bins within themselves.
  if (!model_->elements && plan_.solves[index].is_coarsened) {
    std::ranges::transform(values, change_by_averaging(*run_, values_.front(), solved.solver()),
                           values.begin(), std::minus{});
  } else if (!model_->elements &&
             plan_.solves[index].grid.edges != plan_.solves.front().grid.edges) {
    std::ranges::transform(values, change_by_averaging(solved, values, run_->solver()),
                           values.begin(), std::plus{});
  }
  values_.push_back(std::move(values));
  for (const Comparison& term : plan_.terms) {
    if (std::max(term.worse, term.better) != index) continue;
    known_error_ = std::max(known_error_, term.factor * companion_->difference());
  }
  if (std::ranges::count(plan_.solves, index, &Resolution::guess) > 0)
    guesses_.emplace(index, Guess(solved));
  companion_.reset();
  if (is_done()) guesses_.clear();
}

/// Terms may cancel, but their uncertainties add (docs/transport-errors.md, eq. 1).
Errors ErrorEstimate::errors() const {
  assert(is_done());
  const Values& own = values();
  Errors errors{Values(own.size()), Values(own.size()), ray_errors(*run_, own)};
  if (!model_->elements) errors.space = flat_flux_error(*run_);
  for (std::size_t i = 0; i < own.size(); ++i)
    errors.total[i] += extrapolated_uncertainty * std::abs(errors.space[i]);
  for (const Comparison& term : plan_.terms) {
    Values& part = term.part == Comparison::Part::space ? errors.space : errors.angle;
    for (std::size_t i = 0; i < own.size(); ++i) {
      const double error = term.factor * (values_[term.worse][i] - values_[term.better][i]);
      part[i] += error;
      errors.total[i] += term.uncertainty * std::abs(error);
    }
  }
  const double tolerance = run_->solver().options.tolerance;
  for (std::size_t i = 0; i < own.size(); ++i) {
    errors.total[i] = std::max(errors.total[i] + std::abs(errors.space[i] + errors.angle[i]),
                               tolerance * std::abs(own[i]));
  }
  if (model_->grid.dimensions() < 2) return errors;
  std::size_t at = 1;
  for (const Tally& tally : model_->tallies) {
    const auto size = static_cast<std::size_t>(tally.size());
    for (std::size_t score = 0; score < tally.scores.size(); ++score, at += size)
      raise_to_typical(std::span(own).subspan(at, size), std::span(errors.total).subspan(at, size));
  }
  return errors;
}

void ErrorEstimate::save(CheckpointWriter& checkpoint) {
  save_or_restore(CheckpointIo(checkpoint, checkpoint_prefix));
}

void ErrorEstimate::restore(const CheckpointReader& checkpoint) {
  if (checkpoint.has(std::string(checkpoint_prefix) + "progress"))
    save_or_restore(CheckpointIo(checkpoint, checkpoint_prefix));
}

void ErrorEstimate::save_or_restore(CheckpointIo io) {
  auto solved = static_cast<double>(values_.size());
  double is_solving = companion_ ? 1 : 0;
  io.numbers("progress", {&solved, &is_solving, &known_error_});
  values_.resize(static_cast<std::size_t>(solved));
  for (std::size_t solve = 1; solve < values_.size(); ++solve)
    io.list(fmt::format("values_{}", solve), values_[solve]);
  if (is_solving == 0) return;
  if (io.reading()) start_companion();
  Solver& solver = companion_->run().solver();
  io.numbers("tolerance", {&solver.options.tolerance});
  solver.save_or_restore(io);
}

}  // namespace quintet::transport
