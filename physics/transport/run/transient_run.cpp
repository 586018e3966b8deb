// Time stepping: the initial state, the choice of steps, and the schemes made of theta steps
// (docs/transport-methods.md, "Time"). A theta step {start, length, theta} is solved implicitly at
// start + theta length, and extrapolated from there to its end.

#include "physics/transport/run/transient_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "physics/common/fail_on_all_ranks.hpp"
#include "physics/common/read/values.hpp"
#include "physics/common/results.hpp"
#include "physics/common/tally_restart.hpp"
#include "physics/transport/overshoot.hpp"
#include "physics/transport/run/fields.hpp"
#include "physics/transport/run/summary.hpp"

namespace quintet::transport {
namespace {

/// The least 1/speed, in s/cm, of any group in any material.
double least_inverse_speed(const Model& model) {
  double least = unbounded;
  for (const Material& material : model.materials)
    least = std::min(least, std::ranges::min(material.inverse_speed));
  return least;
}

/// The attenuation across the mesh, and over the distance flown by `time`, in the thickest group.
double least_transmission(const Solver& solver, double time) {
  double thickness = 0;
  for (const Material& material : solver.model.materials) {
    for (int g = 0; g < material.groups(); ++g) {
      const double path = 2 * solver.space.mesh_width + time / material.inverse_speed[g];
      thickness = std::max(thickness, material.total[g] * path);
    }
  }
  return std::exp(-thickness);
}

/// The flux may ripple about zero beside a front. That matters if it outweighs what a bin has
/// scored, and is not negligible in the tally.
void warn_of_negative_bins(const Solver& solver, const std::vector<TallyResult>& results) {
  for (const TallyResult& result : results) {
    const auto [least, most] = std::ranges::minmax(result.mean);
    if (result.score == "response" || least >= -0.01 * most) continue;
    solver.log.warn(
        fmt::format("the tally '{}' is negative in places, as the mesh does not resolve a front "
                    "there; refine it",
                    result.tally));
  }
}

}  // namespace

TransientRun::TransientRun(const RunContext& run_context, const Options& options)
    : solver_(run_context, options),
      precursors_(solver_.space),
      first_flights_(solver_),
      density_(
          solver_.space.medium, /*reactions=*/1,
          [](const Material& material, int, int group) { return material.inverse_speed[group]; }),
      births_(solver_.space.medium, /*reactions=*/1,
              [](const Material& material, int, int group) { return material.nu_fission[group]; }),
      flux_("transport::flux", solver_.model.groups, solver_.space.layout.stride()),
      swept_flux_(first_flights_.empty()
                      ? flux_
                      : Array2<double>("transport::swept_flux", flux_.extent(0), flux_.extent(1))) {
  if (StepControl::is_wanted(solver_.model)) control_.emplace(solver_);
  balance_.leakage.resize(solver_.space.boundary_names.size());
  if (first_flights_.empty() &&
      std::ranges::none_of(solver_.model.sources, &Source::depends_on_time)) {
    constant_source_ = solver_.sources.density({});
  }
}

void TransientRun::begin() {
  if (std::exchange(begun_, true)) return;
  const InitialState initial = solver_.options.initial;
  if (initial == InitialState::given) {
    begin_from_given_flux();
  } else if (initial != InitialState::zero) {
    begin_from_steady_state(initial == InitialState::critical);
  }
  balance_.initial_population = population();
}

void TransientRun::begin_from_given_flux() {
  std::vector<double> values(flux_.size());
  fail_on_all_ranks(solver_.space.communicator, [&] {
    for (int g = 0; g < solver_.model.groups; ++g) {
      for (std::int64_t n = 0; n < solver_.space.layout.cells(); ++n) {
        const FieldPoint centre = solver_.space.point_of(n);
        const double value = values[g * flux_.extent(1) + n] =
            solver_.options.initial_flux[g](centre);
        if (!std::isfinite(value) || value < 0) {
          throw InputError(solver_.options.initial_location,
                           fmt::format("transport.initial.flux is {} at ({}, {}, {}) in group {}; "
                                       "it must be finite and not negative",
                                       value, centre.x, centre.y, centre.z, g));
        }
      }
    }
  });
  copy_to_device(flux_, values);
  // A formula is averaged over each cell as a source is, so that a narrow peak keeps its neutrons.
  const std::vector<Expression>& formulas = solver_.options.initial_flux;
  if (std::ranges::any_of(formulas, read::varies_in_space) &&
      !any_depends_on(formulas, Variable::random)) {
    const Source profile{.name = "transport.initial.flux",
                         .where = solver_.options.initial_location,
                         .strength = formulas};
    copy_array(flux_, solver_.space.layout.scalar_flux(solver_.sources.density_of(profile)));
  }
  copy_array(solver_.scalar_flux(), flux_);
  if (!first_flights_.empty()) copy_array(swept_flux_, flux_);
  solver_.equation.sweeper().set_isotropic(flux_);
}

void TransientRun::begin_from_steady_state(bool critical) {
  Equation& equation = solver_.equation;
  Iteration& iteration = solver_.iteration;
  if (critical) {
    iteration.guess_flat_flux();
  } else {
    equation.set_external(swept_sources({}));
    if (!first_flights_.empty()) first_flights_.add_first_collisions();
  }
  iteration.start({.eigenvalue = critical, .confirm = false});
  iteration.solve();
  if (critical) {
    initial_k_ = iteration.k();
    // Scale to a fission source, over k, of one neutron per second.
    const double scale = initial_k_ / equation.production(solver_.scalar_flux());
    combine(iteration.state(), scale, iteration.state(), 0, iteration.state());
  }
  iteration.update_by_sweep(/*commit=*/true);
  copy_array(swept_flux_, solver_.scalar_flux());
  add_traced_flux();
  precursors_.equilibrate(flux_, 1 / initial_k_);
}

Array3<double> TransientRun::swept_sources(const SourceTime& time) {
  if (!first_flights_.empty()) return first_flights_.emit(time);
  solver_.equation.set_incoming(solver_.sources.incoming(time.instant));
  return constant_source_.size() > 0 ? constant_source_ : solver_.sources.density(time);
}

void TransientRun::add_traced_flux() {
  if (first_flights_.empty()) return;
  copy_array(flux_, swept_flux_);
  first_flights_.add_present_flux(flux_);
}

double TransientRun::propose_step(const Clock& now) {
  if (control_) {
    begin();
    const double crossing = solver_.space.min_cell_width * least_inverse_speed(solver_.model);
    return control_->propose(now.time, swept_flux_, first_flights_.step_limit(now.time, crossing));
  }
  const TimeOptions& time = *solver_.model.time;
  double step = time.end.value_or(0) / static_cast<double>(time.steps.value_or(1));
  if (time.cfl) {
    step = *time.cfl * (solver_.space.min_cell_width * least_inverse_speed(solver_.model));
  }
  if (time.step) {
    step = time.step->length(now.steps);
  } else if (!time.cfl) {
    // If a step was cut short, the later ones are lengthened, so that the last lands on the end.
    const std::int64_t left = time.steps.value_or(1) - now.steps;
    const double even =
        (*time.end - now.time) / static_cast<double>(std::max<std::int64_t>(left, 1));
    if (even > (1 + 1e-9) * step) step = even;
  }
  // Steps land where a source switches on or off, since a switch within a step would lower the
  // order of the scheme.
  const double margin = 1e-6 * step;
  for (const Source& source : solver_.model.sources) {
    for (const double gap : {source.start - now.time, source.end - now.time}) {
      if (gap > margin && gap < step - margin) step = gap;
    }
  }
  return step;
}

void TransientRun::advance(const Clock& now, double dt) {
  begin();
  const TimeOptions& time = *solver_.model.time;
  duration_ = time.end ? *time.end : dt * static_cast<double>(*time.steps);
  if (solver_.options.time_scheme == TimeScheme::sdirk2) {
    take_sdirk2(now.time, dt);
  } else {
    take({now.time, dt, solver_.options.time_scheme == TimeScheme::diamond ? 0.5 : 1});
  }
  // The state holds the implicit solution. That is the flux at the end of the step only if the last
  // theta was 1.
  if (solver_.options.time_scheme == TimeScheme::diamond) {
    solver_.equation.sweeper().integrate_directions(swept_flux_);
  } else {
    copy_array(swept_flux_, solver_.scalar_flux());
  }
  add_traced_flux();
  if (control_) control_->record(now.time + dt, swept_flux_);
}

/// Alexander's two-stage, L-stable SDIRK method, in which both stages are implicit over gamma dt. A
/// flux that falls by more than a factor of 11 in a step would turn negative, as in any method of
/// second order; the step is then made of three backward Euler steps instead.
void TransientRun::take_sdirk2(double start, double dt) {
  constexpr double gamma = 1 - std::numbers::sqrt2 / 2;
  const ThetaStep first{start, (1 - gamma) * dt, gamma / (1 - gamma)};
  const double source_rate = solve(first);
  if (!overshoots(solver_.space, swept_flux_, solver_.scalar_flux(), first.theta,
                  solver_.options.flux_floor)) {
    commit(first, source_rate);
    take({start + first.length, gamma * dt, 1});
    return;
  }
  solver_.log.note(
      "the flux falls too fast for some steps, which are of first order to keep it positive");
  take({start, gamma * dt, 1});
  take({start + gamma * dt, first.length / 2, 1});
  take({start + gamma * dt + first.length / 2, first.length / 2, 1});
}

double TransientRun::fission_scale(double time) const {
  const double reactivity = solver_.options.reactivity({.t = time});
  if (!(reactivity < 1)) {
    throw InputError(
        solver_.options.reactivity_location,
        fmt::format("transport.reactivity is {} at t = {}; it must be below 1", reactivity, time));
  }
  return 1 / (initial_k_ * (1 - reactivity));
}

double TransientRun::solve(const ThetaStep& step) {
  const auto [start, length, theta] = step;
  const Discretisation& space = solver_.space;
  Equation& equation = solver_.equation;
  // Sources are evaluated just before the implicit time, so that one that switches at the end of a
  // step does so in the next step.
  const double implicit = theta * length;
  const double instant =
      start + implicit -
      std::max(1e-9 * implicit, std::min(Forcing::resolution(start), implicit / 2));
  Array3<double> source = swept_sources({start, start + length, instant});
  const double source_rate = space.integral(space.layout.scalar_flux(source));
  if (precursors_.density().size() > 0) {
    if (with_delayed_.size() == 0)
      with_delayed_ = space.layout.make_moments("transport::external", 1);
    copy_array(with_delayed_, source);
    precursors_.add_source(space.layout.scalar_flux(with_delayed_), theta * length);
    source = with_delayed_;
  }
  equation.set_external(source);
  equation.set_time_step(length, theta, fission_scale(instant));
  if (!first_flights_.empty()) first_flights_.add_first_collisions();

  // The population over the length of the run counts as a source in the convergence test, which
  // keeps the balance error, summed over all steps, within the tolerance.
  const double now = population();
  solver_.iteration.start({.confirm = false,
                           .extra_source_rate = std::abs(now) / duration_,
                           .expect_positive = now >= 0 && is_fissile(solver_.model),
                           .least_transmission = least_transmission(solver_, instant)});
  solver_.iteration.solve();
  return source_rate;
}

void TransientRun::commit(const ThetaStep& step, double source_rate) {
  solver_.iteration.update_by_sweep(/*commit=*/true);
  const Array2<double> flux = first_flights_.mean_flux(solver_.scalar_flux());
  Balance rates = solver_.equation.balance(flux);
  rates.source -= first_flights_.first_collisions();
  // The equation's external source includes the delayed neutrons, which the balance counts as
  // fission.
  rates.fission += std::exchange(rates.source, source_rate) - source_rate;
  if (!first_flights_.empty()) rates.add(first_flights_.commit(), 1);
  balance_.add(rates, step.length);
  precursors_.advance(flux, solver_.equation.collisions().fission_scale, step.length, step.theta);
  solver_.scorer.accumulate(flux, solver_.interpolate(flux), step.start, step.start + step.length);
}

double TransientRun::population() const {
  return solver_.space.integral(density_(flux_));
}

Progress TransientRun::progress() const {
  return {0, fmt::format("{} sweeps", solver_.equation.sweeps())};
}

std::vector<HistoryColumn> TransientRun::history_columns() const {
  return {{"population"},
          {"fission_source"},
          {.name = "residual", .logarithmic = true, .describes_step = true},
          {"sweeps"}};
}

std::vector<double> TransientRun::history_row() {
  begin();
  const Discretisation& space = solver_.space;
  return {population(), space.integral(births_(flux_)) / initial_k_, solver_.iteration.residual(),
          static_cast<double>(solver_.equation.sweeps())};
}

std::vector<Field> TransientRun::fields() {
  begin();
  return make_fields(solver_.model, solver_.space, flux_);
}

Results TransientRun::results(double solve_seconds) {
  RunResults outcome{balance_};
  outcome.balance.population = population() + first_flights_.unseen_population();
  if (solver_.options.initial == InitialState::critical) outcome.k = initial_k_;
  Results results = summarise(solver_, outcome, solve_seconds);
  warn_of_negative_bins(solver_, results.tallies);
  mark_late_tallies(results.tallies, solver_.continuation, solver_.log);
  return results;
}

void TransientRun::save_or_restore(CheckpointIo& io) {
  double directions = solver_.space.direction_count;
  if (!io.reading() || io.has("directions")) io.numbers("directions", {&directions});
  if (directions != solver_.space.direction_count) {
    throw InputError(
        "the new sources would change the default quadrature, which a transient keeps; leave the "
        "smallest source in its place, with a rate of 0 if need be, or start a new run");
  }
  solver_.save_or_restore(io);
  solver_.equation.sweeper().checkpoint_angular_flux(io);
  solver_.space.checkpoint_rows(io, "flux", flux_);
  first_flights_.save_or_restore(io);
  if (!first_flights_.empty())
    solver_.space.checkpoint_rows(io, io.reading() && !io.has("swept_flux") ? "flux" : "swept_flux",
                                  swept_flux_);
  if (precursors_.density().size() > 0) {
    solver_.space.checkpoint_rows(io, "precursors", precursors_.density());
  }
  std::vector<double*> numbers{&initial_k_,          &balance_.source,
                               &balance_.inflow,     &balance_.fission,
                               &balance_.absorption, &balance_.initial_population};
  for (double& leakage : balance_.leakage) numbers.push_back(&leakage);
  io.numbers("totals", numbers);
  if (control_) control_->save_or_restore(io);
  std::vector<double> tallies = solver_.scorer.state();
  io.list("tallies", tallies);
  if (io.reading()) solver_.scorer.restore(tallies, solver_.continuation);
}

void TransientRun::save(CheckpointWriter& checkpoint) {
  begin();
  CheckpointIo io(checkpoint);
  save_or_restore(io);
}

void TransientRun::restore(const CheckpointReader& checkpoint) {
  begun_ = true;
  CheckpointIo io(checkpoint);
  save_or_restore(io);
}

}  // namespace quintet::transport
