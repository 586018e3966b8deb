// A fixed-source or k-eigenvalue run: its set-up, the checks on its solution, its normalisation
// and its results. In an adjoint run, the response is the tally that serves as the source.

#include "physics/transport/run/steady_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/constants.hpp"
#include "physics/common/results.hpp"
#include "physics/transport/run/auxiliary_solves.hpp"
#include "physics/transport/run/fields.hpp"
#include "physics/transport/run/first_collision_plan.hpp"
#include "physics/transport/run/summary.hpp"

namespace quintet::transport {
namespace {}  // namespace

SteadyRun::SteadyRun(const RunContext& run_context, const Options& options)
    : solver_(run_context, options) {
  if (eigenvalue()) {
    if (solver_.model.has_external_source())
      solver_.log.warn("an eigenvalue run ignores sources and incoming flux");
    solver_.iteration.guess_flat_flux();
    begin();
  } else {
    const Sources& sources = solver_.sources;
    solver_.equation.set_external(options.response
                                      ? sources.response_density(solver_.scorer, *options.response)
                                      : sources.density({}));
    if (!options.response) solver_.equation.set_incoming(sources.incoming(0));
    ray_counts_ = plan_first_collision(solver_);
  }
  if (!ray_counts_.empty() || !solver_.scorer.points().empty())
    rays_ = solver_.sources.rays(solver_.scorer, options.response);
}

void SteadyRun::set_rays(const SteadyRun& other, double share) {
  ray_counts_ = other.ray_counts_;
  for (double& count : ray_counts_) count *= share;
}

UncollidedFlux SteadyRun::trace_uncollided(double share) const {
  std::vector<double> counts = ray_counts_;
  for (double& count : counts) count *= share;
  UncollidedFlux result = rays_->uncollided_flux(counts);
  result.balance.source +=
      solver_.space.integral(solver_.space.layout.scalar_flux(result.swept_source));
  return result;
}

void SteadyRun::begin() {
  if (std::exchange(begun_, true)) return;
  Equation& equation = solver_.equation;
  if (solver_.options.first_collision) {
    if (!uncollided_) uncollided_ = trace_uncollided(/*share=*/1);
    const Array3<double> source = equation.collision_source(uncollided_->moments);
    const Array2<double> swept = solver_.space.layout.scalar_flux(uncollided_->swept_source);
    const Vector isotropic = as_vector(solver_.space.layout.scalar_flux(source));
    combine(isotropic, 1, isotropic, 1, as_vector(swept));
    equation.set_external(source);
    if (ray_counts_.back() > 0) equation.set_incoming({});
  }
  solver_.iteration.start({.eigenvalue = eigenvalue()});
}

void SteadyRun::start_from_state(double k) {
  begin();
  Iteration& iteration = solver_.iteration;
  iteration.start({.eigenvalue = eigenvalue()});
  iteration.resume(/*residual=*/1, k, iteration.fixup(), /*converged=*/false);
  known_subcritical_ = has_solution_ = true;
}

void SteadyRun::accept_state() {
  Iteration& iteration = solver_.iteration;
  iteration.resume(/*residual=*/0, iteration.k(), iteration.fixup(), /*converged=*/true);
  needs_leakage_ = solver_.options.response.has_value();
}

void SteadyRun::advance(const Clock& /*now*/, double /*dt*/) {
  begin();
  // A solve that takes this long, or turns to negative-flux fix-up, may be of a supercritical
  // system.
  constexpr int slow_sweeps = 300;
  Iteration& iteration = solver_.iteration;
  const bool had_fixup = iteration.fixup();
  try {
    iteration.step(solver_.equation.sweeps() + 1 >= solver_.options.max_sweeps);
  } catch (const SolveError&) {
    // If the system is supercritical, that is the better message.
    check_multiplication(/*doubtful=*/true);
    throw;
  }
  if (iteration.converged() && !has_solution_) check_balance();
  check_multiplication(iteration.fixup() != had_fixup || solver_.equation.sweeps() >= slow_sweeps);
  if (iteration.converged() && traces_points()) traced_points_ = trace_points();
}

/// A solution that is positive in all the fuel proves the system subcritical.
void SteadyRun::check_multiplication(bool doubtful) {
  if (eigenvalue() || known_subcritical_ || !is_fissile(solver_.model)) return;
  const Iteration& iteration = solver_.iteration;
  if (!doubtful &&
      (!iteration.converged() ||
       is_positive_in_fuel(solver_.equation, iteration.state(), solver_.options.flux_floor))) {
    return;
  }
  require_subcritical(solver_);
  known_subcritical_ = true;
}

void SteadyRun::check_balance() const {
  const double error = balance(flux()).error();
  if (error <= std::max(max_balance_error, 10 * solver_.options.tolerance)) return;
  throw SolveError(fmt::format(
      "the particles do not balance (the error is {:.2g}), so there is no solution: some are never "
      "absorbed or lost{}",
      error, eigenvalue() ? ", or no fission neutron causes another fission" : ""));
}

Status SteadyRun::status() const {
  if (solver_.iteration.converged()) return Status::converged;
  return solver_.equation.sweeps() < solver_.options.max_sweeps ? Status::running
                                                                : Status::not_converged;
}

Progress SteadyRun::progress() const {
  const double residual = solver_.iteration.residual();
  // Progress is the greater of two fractions: of the digits gained, and of the sweeps allowed.
  const double converged =
      std::log(std::max(residual, 1e-99)) / std::log(solver_.options.tolerance);
  const double spent = static_cast<double>(solver_.equation.sweeps()) / solver_.options.max_sweeps;
  return {std::clamp(std::max(converged, spent), 0.0, 1.0),
          (eigenvalue() ? fmt::format("k {:.6f}, ", solver_.iteration.k()) : "") +
              fmt::format("residual {:.1e}", residual)};
}

std::vector<HistoryColumn> SteadyRun::history_columns() const {
  std::vector<HistoryColumn> columns{{.name = "residual", .logarithmic = true}};
  if (eigenvalue()) columns.push_back({"k_eff"});
  return columns;
}

std::vector<double> SteadyRun::history_row() {
  std::vector<double> values{solver_.iteration.residual()};
  if (eigenvalue()) values.push_back(solver_.iteration.k());
  return values;
}

/// An eigenvector is scaled to the deck's power or else to a fission source, over k, of one neutron
/// per second.
double SteadyRun::normalisation() const {
  if (!eigenvalue()) return 1;
  if (!solver_.options.power) {
    return solver_.iteration.k() / solver_.equation.production(solver_.scalar_flux());
  }
  // kappa_fission is in eV/cm, and the power in W.
  const ReactionRates heating(solver_.space.medium, /*reactions=*/1,
                              [](const Material& material, int, int group) {
                                return material.kappa_fission.empty()
                                           ? 0
                                           : si::elementary_charge * material.kappa_fission[group];
                              });
  return *solver_.options.power / solver_.space.integral(heating(solver_.scalar_flux()));
}

Array2<double> SteadyRun::flux() const {
  const Array2<double> swept = solver_.scalar_flux();
  const Array2<double> result("transport::flux", swept.extent(0), swept.extent(1));
  combine(as_vector(result), normalisation(), as_vector(swept), uncollided_ ? 1 : 0,
          as_vector(uncollided_ ? solver_.space.layout.scalar_flux(uncollided_->moments) : swept));
  return result;
}

std::vector<Field> SteadyRun::fields() {
  return make_fields(solver_.model, solver_.space, flux());
}

std::vector<Field> SteadyRun::fields_among(const std::vector<std::string>& names) {
  std::vector<Field> all = fields();
  if (std::ranges::count(names, "group_current") == 0) return all;
  std::vector<Array3<double>> parts{solver_.space.layout.moments(solver_.iteration.state())};
  if (uncollided_) parts.push_back(uncollided_->moments);
  all.push_back(make_current(solver_.model, solver_.space, parts, normalisation()));
  return all;
}

Balance SteadyRun::balance(const Array2<double>& flux) const {
  Balance result = solver_.equation.balance(flux);
  const double scale = normalisation();
  for (double& leakage : result.leakage) leakage *= scale;
  if (uncollided_) {
    result.source = 0;  // the swept flux's source is the first collisions, which are no gain
    result.add(uncollided_->balance, 1);
  }
  return result;
}

/// The detector response by reciprocity: the deck's sources and incoming flux, weighted by the
/// importance. The adjoint flux is stored for the opposite direction, so the importance of entering
/// particles is what the sweep records as leakage.
double SteadyRun::response(const Array2<double>& importance) {
  const Discretisation& space = solver_.space;
  const Array3<double> source = solver_.sources.density({});
  const FaceValues incoming = solver_.sources.incoming(0);
  double sum = space.product_integral(space.layout.scalar_flux(source), importance);
  const auto add_boundaries = [&](const FaceValues& leakage) {
    for (const double part : space.outflow(leakage, &incoming)) sum += part;
  };
  add_boundaries(solver_.equation.sweeper().leakage());
  if (uncollided_) add_boundaries(uncollided_->leakage);
  return sum;
}

bool SteadyRun::traces_points() const {
  return !solver_.scorer.points().empty() && rays_;
}

TracedPoints SteadyRun::trace_points() {
  TracedPoints points = transport::trace_points(
      solver_, *rays_, uncollided_ ? uncollided_->moments : Array3<double>(),
      /*only_rough=*/!point_offsets_.empty());
  const double scale = normalisation();
  for (std::vector<double>* values : {&points.flux, &points.rough, &points.change}) {
    for (double& value : *values) value *= scale;
  }
  for (std::size_t i = 0; i < point_offsets_.size(); ++i) points.flux[i] += point_offsets_[i];
  return points;
}

Results SteadyRun::results(double solve_seconds) {
  begin();
  if (solver_.iteration.converged() && traces_points() && traced_points_.flux.empty()) {
    traced_points_ = trace_points();  // a restart does not restore them
  }
  if (needs_leakage_ && !solver_.iteration.state_is_swept()) solver_.iteration.update_by_sweep();
  const Array2<double> whole = flux();
  RunResults outcome{balance(whole)};
  if (eigenvalue()) outcome.k = solver_.iteration.k();
  if (solver_.options.response) outcome.response = response(whole);
  solver_.scorer.score(
      whole, traced_points_.flux.empty() ? solver_.interpolate(whole) : traced_points_.flux);
  if (solver_.iteration.converged()) solver_.warn_if_unbalanced(outcome.balance);
  return summarise(solver_, outcome, solve_seconds);
}

void SteadyRun::save(CheckpointWriter& checkpoint) {
  CheckpointIo io(checkpoint);
  solver_.save_or_restore(io);
}

void SteadyRun::restore(const CheckpointReader& checkpoint) {
  begin();
  CheckpointIo io(checkpoint);
  solver_.save_or_restore(io);
  if (solver_.continuation.has_changed("transport.max_sweeps") &&
      solver_.equation.sweeps() > solver_.options.max_sweeps) {
    throw InputError(
        fmt::format("transport.max_sweeps is {}, but the checkpoint is already after {} sweeps; "
                    "raise it, or start a new run without restarting",
                    solver_.options.max_sweeps, solver_.equation.sweeps()));
  }
}

}  // namespace quintet::transport
