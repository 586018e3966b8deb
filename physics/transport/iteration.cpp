#include "physics/transport/iteration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace quintet::transport {

Iteration::Iteration(Equation& equation, const Options& options, Log& log)
    : equation_(&equation),
      options_(&options),
      log_(&log),
      layout_(&equation.space().layout),
      state_("transport::state", layout_->size()),
      residual_("transport::residual", layout_->size()),
      fixup_(options.fixup == Fixup::always) {
  if (!options.source_iteration) {
    minimiser_.emplace(equation.space().communicator, layout_->size(), options.krylov_vectors);
  }
}

void Iteration::guess_flat_flux() {
  const Discretisation& space = equation_->space();
  const std::vector<Material>& materials = space.medium.materials();
  const auto used = [&](int /*material*/, int group) {
    return std::ranges::any_of(materials, [&](const Material& m) { return m.total[group] > 0; });
  };
  Kokkos::deep_copy(layout_->scalar_flux(state_),
                    space.medium.mix("transport::guess", layout_->groups(), used));
}

void Iteration::start(const Task& task) {
  task_ = task;
  converged_ = settled_ = residual_known_ = step_pending_ = false;
  if (minimiser_) minimiser_->clear();
  const Balance drive = equation_->drive();
  supply_ = drive.source + drive.inflow + task.other_supply;
  if (!task.eigenvalue) return;
  production_ = equation_->production(layout_->scalar_flux(state_));
  if (!(production_ > 0)) {
    throw InputError("no fissile material lies in the mesh, so there is no eigenvalue");
  }
  Kokkos::deep_copy(layout_->inverse_k(state_), inverse_k_);
}

void Iteration::resume(double residual, double k, bool fixup, bool converged) {
  residual_size_ = residual;
  inverse_k_ = 1 / k;
  fixup_ = fixup;
  converged_ = converged && residual <= options_->tolerance;
  if (!task_.eigenvalue) return;
  Kokkos::deep_copy(layout_->inverse_k(state_), inverse_k_);
  equation_->set_fission_scale(inverse_k_);
}

void Iteration::step(bool last) {
  settled_ = false;
  if (residual_known_ && !last) {
    krylov_step();
    return;
  }
  residual_known_ = false;
  evaluate();
  const bool done = measure();
  if (done || last || !minimiser_) {
    combine(state_, 1, state_, 1, residual_);
    settled_ = done || last || !task_.eigenvalue;
    if (!settled_) renormalise();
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
                      residual_size_, options_->max_sweeps));
    }
    step();
  }
}

void Iteration::settle(bool commit) {
  if (task_.eigenvalue) equation_->set_fission_scale(inverse_k_);
  equation_->apply(state_, residual_, {.fixup = fixup_, .commit = commit});
  std::swap(state_, residual_);
  residual_known_ = false;
  settled_ = true;
}

void Iteration::evaluate() {
  if (task_.eigenvalue) equation_->set_fission_scale(inverse_k_);
  equation_->apply(state_, residual_, {.fixup = fixup_});
  combine(residual_, 1, residual_, -1, state_);
}

bool Iteration::measure() {
  sizes_.emplace(equation_->space(), state_, residual_, options_->flux_floor);
  const double production =
      task_.eigenvalue ? production_ : equation_->production(layout_->scalar_flux(state_));
  residual_size_ =
      sizes_->relative(supply_ + equation_->collisions().fission_scale * std::abs(production));
  return residual_size_ <= options_->tolerance;
}

void Iteration::krylov_step() {
  const Vector step = minimiser_->step();
  const Vector change = minimiser_->change();
  combine(step, 1, residual_, 0, residual_);
  equation_->precondition(step);
  equation_->apply(step, change, {.driven = false});
  combine(change, 1, change, -1, step);
  const bool progressed = minimiser_->accept();
  if (progressed) {
    minimiser_->minimise(state_, residual_);
  } else {
    combine(state_, 1, state_, 1, residual_);  // a plain iteration leaves the dead end
  }
  const bool done = progressed && measure();
  residual_known_ = progressed && !done;
  if (done && !task_.confirm) finish();
}

/// The residual that is minimised is not the preconditioned one, so the diffusion solves may be
/// inexact.
void Iteration::anderson_step() {
  static const int mode = getenv("AA") ? atoi(getenv("AA")) : 0;
  if (step_pending_) {
    combine(minimiser_->step(), 1, state_, -1, minimiser_->step());
    combine(minimiser_->change(), 1, residual_, -1, minimiser_->change());
    minimiser_->accept();
    minimiser_->minimise(state_, residual_);
  }
  // Old steps describe the map where it no longer is.
  if (mode == 0 && minimiser_->full()) minimiser_->clear();
  combine(minimiser_->step(), 1, state_, 0, state_);
  combine(minimiser_->change(), 1, residual_, 0, residual_);
  step_pending_ = true;
  equation_->precondition(residual_);
  combine(state_, 1, state_, 1, residual_);
  if (task_.eigenvalue) renormalise();
}

void Iteration::renormalise() {
  const double factor = production_ / equation_->production(layout_->scalar_flux(state_));
  const Vector inverse_k = layout_->inverse_k(state_);
  if (!std::isfinite(factor)) {
    throw SolveError(
        "no fission neutron causes another fission, so k is zero; check chi, the "
        "scattering matrices and nu_fission");
  }
  combine(state_, factor, state_, 0, state_);
  inverse_k_ = to_host(inverse_k).front();
}

void Iteration::finish() {
  if (sizes_->collision_rate < 0) {
    throw SolveError(
        "the only steady solution is negative: the system is supercritical; solve for "
        "its eigenvalue, or follow it in time with shorter steps");
  }
  const double noise = options_->tolerance * options_->flux_floor * sizes_->highest;
  converged_ = true;
  if (sizes_->lowest >= -10 * noise) return;
  const double depth = -sizes_->lowest / sizes_->highest;
  if (fixup_ || options_->fixup == Fixup::never) {
    log_->warn(fixup_ ? "the scalar flux is negative in places, as the Legendre expansion makes "
                        "the scattering source negative"
                      : "the scalar flux is negative in places; refine the mesh or allow fix-up");
    return;
  }
  log_->note(
      fmt::format("the linear solution has a negative scalar flux, down to {:.1e} of the "
                  "peak; continuing with fix-up",
                  depth));
  fixup_ = true;
  start(task_);
}

}  // namespace quintet::transport
