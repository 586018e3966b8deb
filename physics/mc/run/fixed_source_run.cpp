#include "physics/mc/run/fixed_source_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/interruption.hpp"
#include "physics/common/results.hpp"
#include "physics/mc/run/pilot.hpp"
#include "physics/mc/tracking/population.hpp"

namespace quintet::mc {

FixedSourceRun::FixedSourceRun(const RunContext& run_context, std::shared_ptr<Inputs> inputs)
    : SteadyRun(run_context, std::move(inputs)), rate_(solver().prepare_steady_sources()) {
  if (!solver().options.windows.lower.empty()) check_windows();
}

std::vector<double> FixedSourceRun::use_importance(const ImportanceMap& map) {
  Solver& own = solver();
  // The weights of a biased source are a noisy estimate of its rate, so the exact rate is used if
  // it is known.
  knows_weight_ = true;
  for (const SourceTerm& source_term : own.inputs->source_terms) {
    for (const Expression& strength : source_term.source.strength)
      knows_weight_ = knows_weight_ && strength.is_constant();
  }
  return apply_importance(map, own);
}

/// Checks the scale of the user's weight windows on 1000 source particles. Windows on the wrong
/// scale would split every source particle without end, or kill them all.
void FixedSourceRun::check_windows() {
  Solver& own = solver();
  const double weight = own.sources.emit(own.options.seed, /*batch=*/0, /*first=*/0, /*count=*/1000,
                                         /*weight=*/1, bank_);
  // How many particles the windows would make of each source particle. More than 100 is an error,
  // and fewer than 0.01 earns a warning.
  const double copies =
      effective_count(bank_, own.context.windows, Communicator(MPI_COMM_SELF)) / weight;
  if (own.sources.has_failed() || !(copies > 100 || copies < 0.01)) return;
  const std::string message = fmt::format(
      "at the source, the windows want a weight of about {:.2g}, but a source particle has 1; "
      "multiply their bounds by {:.2g}",
      1 / copies, copies);
  if (copies > 1) throw InputError(own.options.windows_location, message);
  own.log.warn(message);
}

void FixedSourceRun::advance(const Clock& now, double /*dt*/) {
  Solver& own = solver();
  const Options& options = own.options;
  require_loss();
  const Interruptible interruptible;
  const auto [first, count] = own.share_of(options.particles);
  double weight = 0;
  // The source is sampled a chunk at a time, so that memory does not grow with the batch.
  for (std::int64_t done = 0; done < count && !is_interrupted(); done += options.loop.chunk) {
    bank_.resize(0);
    weight += own.sources.emit(options.seed, now.steps, first + done,
                               std::min(options.loop.chunk, count - done), /*weight=*/1, bank_);
    if (own.sources.has_failed()) break;
    own.score_births(own.sources, bank_.size());
    own.track(bank_, unused_, /*is_scored=*/true, options.time_cutoff);
    unused_.resize(0);
  }
  own.sources.check(own.ranks);
  const GlobalTallies totals = own.end_batch(options.particles);
  const auto particles = static_cast<double>(options.particles);
  score_batch(totals, knows_weight_ ? particles : own.ranks.sum(weight), rate_ / particles);
}

std::vector<HistoryColumn> FixedSourceRun::history_columns() const {
  return {{.name = "leakage"},
          {.name = "tally_error", .logarithmic = true, .plotted = monitored_tally() != nullptr}};
}

std::vector<double> FixedSourceRun::history_row() {
  return {last_leakage(), monitored_tally() != nullptr ? monitored_error() : 0};
}

Results FixedSourceRun::results(double solve_seconds) {
  Results results;
  const double scale = rate_ / static_cast<double>(solver().options.particles);
  results.values["source_rate"] = scale * batch_weight().value;
  results.values["source_rate_sigma"] = scale * batch_weight().sigma;
  add_results(solve_seconds, results);
  return results;
}

}  // namespace quintet::mc
