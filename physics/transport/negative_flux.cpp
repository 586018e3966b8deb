// The parts of Iteration that judge the sign of a converged flux, and turn fix-up on and off.

#include <fmt/format.h>

#include <cassert>

#include "physics/transport/iteration.hpp"

namespace quintet::transport {

/// The linear solution of the nodal scheme is as accurate, so only its sign is at stake.
void Iteration::abandon_fixup_if_slow() {
  constexpr int step_limit = 300;
  if (!fixup_ || options_->fixup != Fixup::if_negative || options_->source_iteration ||
      equation_->space().scheme != "nodal" || ++fixup_steps_ <= step_limit) {
    return;
  }
  fixup_ = false;
  fixup_abandoned_ = true;
  start(problem_);
}

void Iteration::finish() {
  assert(norms_.has_value());
  // A flux that is negative by less than ten times the error that the convergence test allows
  // counts as zero.
  const double noise = options_->tolerance * norms_->floor;
  if (problem_.expect_positive && norms_->collision_rate < 0 && norms_->lowest < -10 * noise) {
    throw SolveError(
        "the only solution is negative: the system is supercritical, or never loses a particle; "
        "solve for its eigenvalue, or follow it in time with shorter steps");
  }
  converged_ = true;
  if (norms_->lowest >= -10 * noise) {
    if (norms_->lowest < 0) zero_negatives(equation_->space(), state_);
    return;
  }
  // The nodal scheme may have a steep enough slope to be negative in a part of a cell.
  const double lowest = lowest_on_deck_mesh(equation_->space(), state_);
  if (lowest >= -10 * noise) return;
  // Fix-up of the ripples ahead of a front would move neutrons forwards at every step, and so raise
  // the flux deep in a shield. Without it, the integral over time is the steady solution.
  const bool stays_linear =
      equation_->space().nodal_mesh() != nullptr ||
      (options_->fixup == Fixup::if_negative && !fixup_ && options_->scheme != Scheme::diamond);
  if (options_->mode == Mode::transient && stays_linear) {
    log_->note(
        "the flux has negative ripples at times, as beside a front that is sharper than a cell");
    return;
  }
  const double depth = lowest / norms_->highest;
  if (equation_->space().nodal_mesh() != nullptr) {
    // Elements have no fix-up, and a dip of less than 0.1% of the peak passes without a warning.
    if (depth > -1e-3) return;
    log_->warn(fmt::format(
        "the scalar flux is negative at some nodes, by up to {:.2g}% of its peak; refine the mesh "
        "where the field `flux` shows this, or use first_collision for a small source",
        -100 * depth));
    return;
  }
  if (fixup_abandoned_) {
    log_->warn(
        fmt::format("the scalar flux is negative in places, down to {:.1e} of the peak, and fix-up "
                    "does not converge in such thick cells; refine the mesh there",
                    depth));
    return;
  }
  if (fixup_ || options_->fixup == Fixup::never) {
    log_->warn(fixup_ ? "the scalar flux is negative in places, as the collision source is; a "
                        "Legendre expansion or an earlier time step can make it so"
                      : "the scalar flux is negative in places; refine the mesh or allow fix-up");
    return;
  }
  log_->note(
      fmt::format("the linear solution has a negative scalar flux, down to {:.1e} of the "
                  "peak; continuing with fix-up",
                  depth));
  fixup_ = true;
  start(problem_);
}

}  // namespace quintet::transport
