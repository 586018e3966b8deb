// The parts of Iteration that only an eigenvalue problem needs: its first guess, its scale, and the
// change to Davidson's method.

#include <algorithm>
#include <cassert>
#include <cmath>

#include "physics/transport/iteration.hpp"

namespace quintet::transport {
namespace {

[[noreturn]] void throw_zero_k() {
  throw SolveError(
      "no fission neutron causes another fission, so k is zero; check chi, the scattering matrices "
      "and nu_fission");
}

}  // namespace

void Iteration::guess_flat_flux() {
  const Discretisation& space = equation_->space();
  const std::vector<Material>& materials = space.medium.materials();
  // A group with no cross section in any material is unused, and starts with no flux.
  const auto used = [&](int /*material*/, int group) {
    return std::ranges::any_of(materials, [&](const Material& m) { return m.total[group] > 0; });
  };
  clear(state_);
  copy_array(layout_->scalar_flux(state_),
             space.medium.mix("transport::guess", layout_->groups(), used));
}

bool Iteration::start_davidson_if_needed() {
  constexpr int step_limit = 400;
  if (davidson_tried_) return false;
  const bool positive = is_positive_in_fuel(*equation_, state_, options_->flux_floor);
  const bool slow = anderson_steps_ >= step_limit && !fixup_;
  // Anderson acceleration is kept while the flux is positive, unless it has not converged within
  // the limit.
  if (positive && (!slow || residual_norm_ <= options_->tolerance)) return false;
  if (!positive) guess_flat_flux();
  davidson_tried_ = true;
  depth_.reset();
  need_ = FluxDepth::Need::results;
  minimiser_.reset();
  davidson_.emplace(*equation_, state_, 2 * options_->krylov_vectors);
  return true;
}

void Iteration::davidson_step() {
  assert(davidson_.has_value());
  inverse_k_ = 1 / davidson_->solve(state_, residual_);
  const double factor = production_ / equation_->production(layout_->scalar_flux(state_));
  if (!std::isfinite(factor * inverse_k_)) throw_zero_k();
  combine(state_, factor, state_, 0, state_);
  combine(residual_, factor, residual_, 0, residual_);
  fill_array(layout_->inverse_k(state_), inverse_k_);
  equation_->set_fission_scale(inverse_k_);
  const bool done = check_convergence();
  if (!done) precondition(residual_);
  if (done || !davidson_->extend(residual_)) end_davidson();
}

/// Ends Davidson's method. The next step confirms the residual by a sweep, with fix-up if that is
/// on.
void Iteration::end_davidson() {
  davidson_.reset();
  step_pending_ = false;
}

void Iteration::renormalise() {
  const double factor = production_ / equation_->production(layout_->scalar_flux(state_));
  const Vector inverse_k = layout_->inverse_k(state_);
  if (!std::isfinite(factor)) throw_zero_k();
  combine(state_, factor, state_, 0, state_);
  inverse_k_ = to_host(inverse_k).front();
}

}  // namespace quintet::transport
