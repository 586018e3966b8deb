#include "physics/imc/run/companions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace quintet::imc {
namespace {

std::string companion_prefix(const std::string& prefix, const Options& options) {
  return fmt::format("{}companion_{}.", prefix, options.replica);
}

}  // namespace

bool Companions::are_possible(const Options& options, std::int64_t cells) {
  // With fewer photons than these, the noise no longer falls as the root of their number.
  constexpr std::int64_t least_photons = 100;
  constexpr std::int64_t least_per_cell = 2;
  return options.has_companions &&
         options.photons / photon_ratio >= std::max(least_photons, least_per_cell * cells);
}

Companions::Companions(const RunContext& solver_context, const Options& options,
                       const CellPieces& pieces, const Model& model,
                       const std::vector<TallyPlan>& plans, const Subcells* subcells)
    : subcells_(subcells) {
  const CellPieces of_deck = compute_volume_fractions(model.geometry, model.grid, model.grid.all());
  for (int number = 1; number <= count; ++number) {
    Companion& companion = *companions_.emplace_back(
        std::make_unique<Companion>(Companion{options, nullptr, Tallies(model, plans, of_deck)}));
    companion.options.photons /= photon_ratio;
    companion.options.replica = number;
    companion.solver = std::make_unique<Solver>(solver_context, companion.options, pieces);
    record(companion, /*time=*/0, /*dt=*/0);
  }
}

void Companions::record(Companion& companion, double time, double dt) const {
  const CellQuantities own{companion.solver->material_state().view(),
                           companion.solver->radiation()};
  if (subcells_ != nullptr) subcells_->collect(own);
  companion.tallies.accumulate(subcells_ != nullptr ? subcells_->quantities() : own, time, dt);
}

void Companions::advance(const Clock& now, double dt, bool holds_start) {
  try {
    for (const auto& companion : companions_) {
      static_cast<void>(companion->solver->step(now, dt, /*may_interrupt=*/false));
      if (holds_start) {
        companion->solver->hold_step_start();
        companion->tallies.hold();
      }
      record(*companion, now.time + dt, dt);
    }
  } catch (const InputError&) {
    // Their noise has carried a formula out of its range, which says nothing against the run.
    companions_.clear();
  } catch (const SolveError&) {
    companions_.clear();
  }
}

void Companions::rewind() {
  for (const auto& companion : companions_) {
    companion->solver->rewind();
    companion->tallies.rewind();
  }
}

void Companions::add_sigmas(std::vector<TallyResult>& results, double time) const {
  if (companions_.empty()) return;
  for (TallyResult& result : results) result.sigma.assign(result.mean.size(), 0);
  for (const auto& companion : companions_) {
    const std::vector<TallyResult> own = companion->tallies.results(time);
    for (std::size_t tally = 0; tally < results.size(); ++tally) {
      for (std::size_t bin = 0; bin < own[tally].mean.size(); ++bin)
        results[tally].sigma[bin] += std::pow(own[tally].mean[bin] - results[tally].mean[bin], 2);
    }
  }
  // A difference has the variance of the run, and photon_ratio times that from the companion.
  for (TallyResult& result : results) {
    for (double& sigma : result.sigma) sigma = std::sqrt(sigma / (count * (photon_ratio + 1)));
  }
}

void Companions::save(CheckpointWriter& checkpoint, const std::string& prefix) const {
  for (const auto& companion : companions_) {
    const std::string own = companion_prefix(prefix, companion->options);
    companion->solver->save(checkpoint, own);
    companion->tallies.save(checkpoint, own);
  }
}

void Companions::restore(const CheckpointReader& checkpoint, const std::string& prefix,
                         const Continuation& continuation, double time) {
  // Companions cannot join a run that began without them.
  if (!checkpoint.has(companion_prefix(prefix, companions_.front()->options) + "quantum"))
    companions_.clear();
  for (const auto& companion : companions_) {
    const std::string own = companion_prefix(prefix, companion->options);
    companion->solver->restore(checkpoint, own);
    companion->tallies.restore(checkpoint, own, continuation);
    record(*companion, time, /*dt=*/0);
  }
}

}  // namespace quintet::imc
