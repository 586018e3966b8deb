// The outer solver: GMRES, Anderson acceleration, Davidson's method and source iteration, and the
// rules for changing between them (docs/transport-methods.md, "Iteration"). They solve x = T(x),
// where the state x holds the flux and 1/k, and T is one sweep. The "minimiser" holds the past
// steps of GMRES or Anderson acceleration. DSA is diffusion-synthetic acceleration, and fix-up
// removes negative fluxes in the sweep. combine(r, a, x, b, y) sets r = a x + b y.

#include "physics/transport/iteration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>

namespace quintet::transport {

Iteration::Iteration(Equation& equation, const Options& options, Log& log)
    : equation_(&equation),
      options_(&options),
      log_(&log),
      layout_(&equation.space().layout),
      state_(uninitialised<Vector>("transport::state", layout_->size())),
      residual_(uninitialised<Vector>("transport::residual", layout_->size())),
      depth_(equation.space(), options),
      fixup_(options.fixup == Fixup::always) {
  clear(state_);
  clear(residual_);
}

void Iteration::make_minimiser() {
  minimiser_.emplace(equation_->space().communicator, layout_->size(), options_->krylov_vectors,
                     residual_weights(equation_->space()));
}

/// A solve that has taken three times as many steps as the minimiser holds gets up to four times as
/// many. Each step takes a pair of state vectors.
void Iteration::enlarge_subspace_if_slow() {
  constexpr double spare_bytes = 256e6;  // for all the pairs, on one rank
  constexpr int most = 200;
  const int depth = minimiser_->depth();
  if (!minimiser_->full() || monitor_.steps() < 3 * depth) return;
  const double pair_bytes =
      equation_->space().communicator.max(2.0 * sizeof(double) * layout_->size());
  const int wanted = std::min({4 * depth, most, static_cast<int>(spare_bytes / pair_bytes)});
  if (wanted > depth) minimiser_->deepen(wanted);
}

void Iteration::release() {
  minimiser_.reset();
  state_is_swept_ = residual_known_ = step_pending_ = false;
}

void Iteration::start(const Problem& problem) {
  problem_ = problem;
  converged_ = state_is_swept_ = residual_known_ = step_pending_ = stalled_ = false;
  if (minimiser_) minimiser_->clear();
  const Balance gains = equation_->external_gains();
  source_rate_ = gains.source + gains.inflow + problem.extra_source_rate;
  monitor_ = {};
  fixup_steps_ = 0;
  depth_.reset(problem.least_transmission);
  need_ = FluxDepth::Need::results;
  if (!problem.eigenvalue) return;
  accelerating_ = options_->diffusion_acceleration;
  production_ = equation_->production(layout_->scalar_flux(state_));
  if (!(production_ > 0)) {
    throw InputError(
        "no fissile material lies in the mesh, so there is no eigenvalue; check that a region "
        "holds it, and that later ones do not cover it");
  }
  fill_array(layout_->inverse_k(state_), inverse_k_);
}

void Iteration::resume(double residual, double k, bool fixup, bool converged) {
  residual_norm_ = residual;
  inverse_k_ = 1 / k;
  fixup_ = fixup;
  converged_ = converged && residual <= options_->tolerance;
  if (!problem_.eigenvalue) return;
  fill_array(layout_->inverse_k(state_), inverse_k_);
  equation_->set_fission_scale(inverse_k_);
}

void Iteration::step(bool last) {
  abandon_fixup_if_slow();
  state_is_swept_ = false;
  if (!minimiser_ && !davidson_ && !options_->source_iteration) make_minimiser();
  if (davidson_ && !last) {
    davidson_step();
    return;
  }
  if (residual_known_ && !last) {
    krylov_step();
    return;
  }
  residual_known_ = false;
  evaluate();
  const bool done = check_all_depths(last) && !davidson_;
  // Anderson acceleration may be heading for a higher mode, so that is tested now and then.
  constexpr int steps_between_checks = 8;
  const bool check_mode =
      done || (depth_.is_first_stage() && (anderson_steps_ + 1) % steps_between_checks == 0);
  if (problem_.eigenvalue && minimiser_ && check_mode && start_davidson_if_needed()) return;
  // Three ways on: take x = T(x), to finish or as source iteration; start GMRES from this residual;
  // or make an Anderson step.
  if (done || last || !minimiser_) {
    combine(state_, 1, state_, 1, residual_);
    state_is_swept_ = done || last || !problem_.eigenvalue;
    if (!state_is_swept_) renormalise();
    if (done) finish();
  } else if (is_linear()) {
    residual_known_ = true;
  } else {
    anderson_step();
  }
}

void Iteration::solve() {
  const std::int64_t limit = equation_->sweeps() + options_->max_sweeps;
  while (!converged_) {
    if (equation_->sweeps() >= limit) {
      throw SolveError(
          fmt::format("the residual is still {:.2e} after {} sweeps; raise "
                      "transport.max_sweeps or transport.tolerance",
                      residual_norm_, options_->max_sweeps));
    }
    step();
  }
}

void Iteration::update_by_sweep(bool commit) {
  if (problem_.eigenvalue) equation_->set_fission_scale(inverse_k_);
  equation_->apply(state_, residual_, {.fixup = fixup_, .commit = commit});
  std::swap(state_, residual_);
  residual_known_ = false;
  state_is_swept_ = true;
}

void Iteration::evaluate() {
  if (problem_.eigenvalue) equation_->set_fission_scale(inverse_k_);
  equation_->apply(state_, residual_, {.fixup = fixup_});
  combine(residual_, 1, residual_, -1, state_);
  depth_.drop_converged(state_, residual_);
}

bool Iteration::check_convergence() {
  norms_.emplace(equation_->space(), state_, residual_, depth_.floor());
  residual_norm_ = norms_->relative(problem_.eigenvalue ? inverse_k_ * production_ : source_rate_,
                                    options_->tolerance);
  if (problem_.eigenvalue && residual_norm_ <= options_->tolerance) {
    // If k is small, the fission source over k can exceed the collision rate, so the change in
    // fission production is tested too.
    const double change = equation_->production(layout_->scalar_flux(residual_)) / production_;
    residual_norm_ = std::max(
        residual_norm_, norms_->residual_rate / (inverse_k_ * production_) + std::abs(change));
  }
  monitor_.record(norms_->residual_rate);
  // Where fix-up acts in very thick cells, the error does not obey diffusion, and DSA can stall.
  constexpr int step_limit = 100;
  stalled_ = stalled_ || (fixup_ && monitor_.steps_without_progress() > step_limit);
  if (monitor_.slow()) accelerating_ = options_->diffusion_acceleration && !(fixup_ && stalled_);
  return residual_norm_ <= options_->tolerance;
}

FluxDepth::Need Iteration::deeper_need() const {
  assert(norms_.has_value());
  return depth_.need(state_, residual_, norms_->highest);
}

bool Iteration::check_all_depths(bool last) {
  while (check_convergence()) {
    const FluxDepth::Need need = davidson_ ? FluxDepth::Need::nothing : deeper_need();
    if (need == FluxDepth::Need::nothing) return true;
    need_ = need;
    settled_residual_ = residual_norm_;
    settled_floor_ = norms_->floor;
    depth_.descend(norms_->highest);
    depth_.drop_converged(state_, residual_);
    if (minimiser_) minimiser_->clear();
    step_pending_ = false;
  }
  constexpr int step_limit = 200;
  if (need_ != FluxDepth::Need::field || !(last || monitor_.steps_without_progress() > step_limit))
    return false;
  log_->warn(fmt::format("the flux below {:.0e} has not converged; no tally depends on it",
                         settled_floor_));
  residual_norm_ = settled_residual_;
  norms_->floor = settled_floor_;
  return true;
}

void Iteration::precondition(const Vector& residual) {
  if (accelerating_) equation_->precondition(residual);
}

void Iteration::krylov_step() {
  assert(minimiser_.has_value());
  enlarge_subspace_if_slow();
  const Vector step = minimiser_->step();
  const Vector change = minimiser_->change();
  combine(step, 1, residual_, 0, residual_);
  precondition(step);
  equation_->apply(step, change, {.inhomogeneous = false});
  combine(change, 1, change, -1, step);
  const bool progressed = minimiser_->accept();
  if (progressed) {
    minimiser_->minimise_along_last(state_, residual_);
  } else {
    combine(state_, 1, state_, 1, residual_);  // one source iteration gets GMRES past its breakdown
  }
  const bool done = progressed && check_convergence();
  // GMRES would repeat for ever a step that does not lower the residual. Anderson acceleration
  // always moves, so it takes over.
  // A stall is no progress for 16 steps more than twice the length of the history.
  stalled_ = monitor_.steps_without_progress() > 2 * minimiser_->depth() + 16;
  if (stalled_) minimiser_->clear();
  residual_known_ = progressed && !done && !stalled_;
  if (done && !problem_.confirm && deeper_need() == FluxDepth::Need::nothing) finish();
}

/// One step of Anderson acceleration. It minimises the residual before preconditioning, so the
/// diffusion solves may be inexact.
void Iteration::anderson_step() {
  assert(minimiser_.has_value());
  if (depth_.is_first_stage()) ++anderson_steps_;
  if (step_pending_) {
    combine(minimiser_->step(), 1, state_, -1, minimiser_->step());
    combine(minimiser_->change(), 1, residual_, -1, minimiser_->change());
    minimiser_->accept();
    minimiser_->minimise(state_, residual_);
  }
  enlarge_subspace_if_slow();
  // Restart when the history is full: T is nonlinear, so differences from early iterates no longer
  // describe it near the current one.
  if (minimiser_->full()) minimiser_->clear();
  combine(minimiser_->step(), 1, state_, 0, state_);
  combine(minimiser_->change(), 1, residual_, 0, residual_);
  step_pending_ = true;
  precondition(residual_);
  combine(state_, 1, state_, 1, residual_);
  if (problem_.eigenvalue) renormalise();
}

}  // namespace quintet::transport
