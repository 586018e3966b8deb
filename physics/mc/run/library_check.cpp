#include "physics/mc/run/library_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/interruption.hpp"
#include "physics/mc/mgxs/windows.hpp"
#include "physics/mc/run/eigenvalue_run.hpp"
#include "physics/mc/run/summary.hpp"

namespace quintet::mc {
namespace {

/// A difference in k is corrected, or warned of, if it exceeds so many of its sigmas.
constexpr double sigmas_to_correct = 2;
constexpr double sigmas_to_warn = 3;

Mean change_in_k(const Mean& from, const Mean& to) {
  return {to.value - from.value, std::hypot(from.sigma, to.sigma)};
}

bool exceeds_sigmas(const Mean& change, double sigmas) {
  return std::abs(change.value) > sigmas * change.sigma;
}

Model model_in_groups(Model model, const std::vector<GroupConstants>& library) {
  model.groups = library.front().material.groups();
  model.group_edges = library.front().material.group_edges;
  model.materials.clear();
  for (const GroupConstants& set : library) model.materials.push_back(set.material);
  model.materials.push_back(empty_material("void", model.groups));
  model.sources.clear();
  model.tallies.clear();
  return model;
}

Mean solve_in_groups(const Solver& solver, const Model& model, int active_batches) {
  const auto inputs = std::make_shared<Inputs>(*solver.inputs, model);
  inputs->options.active = active_batches;
  const Decomposition whole(model.grid, Split::none, solver.ranks.size(), solver.ranks.rank());
  Log silent;
  EigenvalueRun run({model, whole, solver.ranks, silent}, inputs);
  for (std::int64_t step = 0; !solver.ranks.any(run.status() != Status::running); ++step) {
    if (const Interruptible listening; solver.ranks.any(is_interrupted())) throw Interrupted{};
    run.advance({.steps = step}, /*dt=*/0);
  }
  if (solver.ranks.any(run.status() != Status::converged)) throw SolveError(run.progress().text);
  return run.k();
}

}  // namespace

std::vector<GroupConstants> with_current_weighting(const Solver& solver,
                                                   std::vector<GroupConstants> library,
                                                   double share) {
  for (int i = 0; i < std::ssize(library); ++i)
    weight_by_current(library[i].material, i, share, solver.model, solver.inputs->data.value());
  return library;
}

double check_library(const Solver& solver, const std::vector<GroupConstants>& library,
                     int active_batches, const Mean& own_k, Results& results) {
  const auto k_with = [&](double share) {
    return solve_in_groups(
        solver, model_in_groups(solver.model, with_current_weighting(solver, library, share)),
        active_batches);
  };
  double share = 1;
  Mean k;
  try {
    k = k_with(share);
    if (exceeds_sigmas(change_in_k(own_k, k), sigmas_to_correct)) {
      const Mean effect = change_in_k(k, k_with(0));
      if (exceeds_sigmas(effect, sigmas_to_correct))
        share = 1 - std::clamp((own_k.value - k.value) / effect.value, 0.0, 1.0);
      if (share < 1) k = k_with(share);
    }
  } catch (const Interrupted&) {
    return share;
  } catch (const Error& error) {
    solver.log.add({.text = fmt::format("k was not found with mgxs.h5: {}", error.what()),
                    .is_lasting = false});
    return share;
  }
  report(results, "library_k_eff", "k with mgxs.h5", k);
  results.values["library_current_share"] = share;
  if (const Mean change = change_in_k(own_k, k); exceeds_sigmas(change, sigmas_to_warn)) {
    solver.log.warn_for_now(fmt::format(
        "the groups of mgxs.h5 change k by {}; if that matters, give finer mc.multigroup.groups",
        with_error(change)));
  }
  return share;
}

}  // namespace quintet::mc
