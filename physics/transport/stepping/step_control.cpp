#include "physics/transport/stepping/step_control.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace quintet::transport {
namespace {

/// The most by which a step may exceed the one before.
constexpr double step_growth = 3;
/// A run has at least this many steps, so that its history can be plotted.
constexpr double fewest_steps = 50;

/// The integral of the magnitude over the mesh, summed over the groups.
double magnitude_integral(const Discretisation& space, const Array2<double>& values) {
  const Vector volumes = space.norm_weights;
  double sum = 0;
  Kokkos::parallel_reduce(
      "transport::magnitude_integral", Range(0, space.layout.cells()),
      KOKKOS_LAMBDA(std::int64_t cell, double& total) {
        for (int g = 0; g < values.extent_int(0); ++g)
          total += volumes(cell) * math::abs(values(g, cell));
      },
      sum);
  return space.communicator.sum(sum);
}

/// The shortest distance and the shortest time in which a neutron collides or crosses a cell.
std::pair<double, double> shortest_flight(const Solver& solver) {
  double path = solver.space.infinite ? unbounded : solver.space.min_cell_width;
  double inverse_speed = unbounded;
  for (const Material& material : solver.model.materials) {
    path = std::min(path, 1 / std::ranges::max(material.total));
    inverse_speed = std::min(inverse_speed, std::ranges::min(material.inverse_speed));
  }
  return {path, path * inverse_speed};
}

}  // namespace

bool StepControl::is_wanted(const Model& model) {
  return model.time && model.time->end && !model.time->step && !model.time->steps &&
         !model.time->cfl;
}

StepControl::StepControl(const Solver& solver)
    : solver_(&solver),
      forcing_(solver.model, solver.options),
      order_(solver.options.time_scheme == TimeScheme::backward_euler ? 1 : 2),
      derivative_("transport::derivative", solver.model.groups, solver.space.layout.stride()) {
  for (const Tally& tally : solver.model.tallies)
    bin_edges_.insert(bin_edges_.end(), tally.time_edges.begin(), tally.time_edges.end());
  std::ranges::sort(bin_edges_);
  if (solver.options.initial != InitialState::zero) return;
  // The leading tail of a pulse may rise by hundreds of decades, to no effect on what follows.
  const Discretisation& space = solver.space;
  const double path = std::min(shortest_flight(solver).first, space.mesh_width);
  for (const double time : forcing_.peak_times()) {
    const Array3<double> density = solver.sources.density({time, time, time});
    const double rate = space.integral(space.layout.scalar_flux(density)) +
                        space.inflow(solver.sources.incoming(time));
    // The rate times the path is about the flux of the first flights alone.
    rising_floor_ = std::max(rising_floor_, 1e-4 * rate * path);
  }
}

void StepControl::start_afresh(double now, const Array2<double>& flux) {
  times_.clear();
  remember(now, flux);
  last_jump_ = now;
  // The first estimate comes after steps of 1, 3 and 9 times this.
  step_ = std::max(0.01 * shortest_flight(*solver_).second, 1e3 * Forcing::resolution(now));
}

void StepControl::remember(double time, const Array2<double>& flux) {
  if (std::ssize(fluxes_) > order_) {
    std::rotate(fluxes_.begin(), fluxes_.end() - 1, fluxes_.end());
  } else {
    fluxes_.emplace_front("transport::earlier_flux", flux.extent(0), flux.extent(1));
  }
  copy_array(fluxes_.front(), flux);
  times_.insert(times_.begin(), time);
  times_.resize(std::min<std::size_t>(times_.size(), order_ + 1));
}

double StepControl::propose(double now, const Array2<double>& flux, double limit) {
  if (times_.empty() || forcing_.jumps_at(now)) start_afresh(now, flux);
  step_ = std::min({step_, limit, solver_->model.time.value().end.value() / fewest_steps});
  const double before = times_.size() > 1 ? times_[1] : now;
  step_ = std::min(step_, forcing_.next_departure(before, now, now + step_) - now);
  step_ = std::max(step_, Forcing::resolution(now));
  // A tally takes the flux to be level within a step, so steps land on the edges of its bins.
  const auto edge = std::ranges::upper_bound(bin_edges_, now + 1e-6 * step_);
  return edge == bin_edges_.end() ? step_ : std::min(step_, *edge - now);
}

void StepControl::record(double time, const Array2<double>& flux) {
  const double taken = time - times_.front();
  // Differences over a sliver of a step would magnify the solver's error, so it joins the last.
  if (taken < 0.05 * step_ && times_.size() > 1 && taken < 0.05 * (times_[0] - times_[1])) {
    times_.front() = time;
    copy_array(fluxes_.front(), flux);
    return;
  }
  step_ = std::max(step_, step_growth * taken);
  if (std::ssize(times_) > order_) {
    differentiate(time, flux);
    step_ = std::min(step_, step_for_field(flux));
    // A bin may hold only noise, such as the ripples ahead of a front, which no step would resolve.
    const double least = std::min(step_, time - last_jump_) / 50;
    step_ = std::min(step_, std::max(step_for_tallies(time, flux), least));
    step_ = std::max(step_, taken / 10);
  }
  remember(time, flux);
}

/// The derivative of order n is n! times the divided difference of n + 1 values.
void StepControl::differentiate(double time, const Array2<double>& flux) {
  std::vector<double> times{time};
  times.insert(times.end(), times_.begin(), times_.end());
  const Vector sum = as_vector(derivative_);
  for (std::size_t i = 0; i < times.size(); ++i) {
    double weight = order_ == 1 ? 2 : 6;
    for (std::size_t j = 0; j < times.size(); ++j) weight /= j == i ? 1 : times[i] - times[j];
    combine(sum, i == 0 ? 0 : 1, sum, weight, as_vector(i == 0 ? flux : fluxes_[i - 1]));
  }
}

double StepControl::step_for(double derivative) const {
  // The leading error of each TimeScheme is this times dt^(order + 1) times the derivative.
  constexpr std::array constants{0.0405, 1.0 / 12, 0.5};
  const Options& options = solver_->options;
  const double tolerance = std::max(options.time_tolerance, options.tolerance);
  const double constant = constants.at(static_cast<std::size_t>(options.time_scheme));
  return derivative > 0 ? std::pow(tolerance / (constant * derivative), 1.0 / (order_ + 1))
                        : unbounded;
}

double StepControl::step_for_field(const Array2<double>& flux) {
  const double amount = magnitude_integral(solver_->space, flux);
  // A flux that dies away is followed for thirty decades.
  const double floor = amount >= peak_flux_ ? rising_floor_ : 1e-30 * peak_flux_;
  peak_flux_ = std::max(peak_flux_, amount);
  return step_for(magnitude_integral(solver_->space, derivative_) /
                  (amount + floor + negligible_flux));
}

std::vector<double> StepControl::rates_of(const Array2<double>& flux) const {
  return solver_->scorer.rates(flux, solver_->interpolate(flux));
}

double StepControl::step_for_tallies(double time, const Array2<double>& flux) {
  const std::vector<double> rates = rates_of(flux);
  const std::vector<double> earlier = rates_of(fluxes_.front());
  const std::vector<double> derivatives = rates_of(derivative_);
  peak_rates_.resize(rates.size());
  double worst = 0;
  std::size_t i = 0;
  for (const Tally& tally : solver_->model.tallies) {
    const std::size_t last = i + tally.scores.size() * tally.size() / tally.time_bins();
    const auto edge = std::ranges::upper_bound(tally.time_edges, time + Forcing::resolution(time));
    const bool has_bins = edge != tally.time_edges.end();
    const double steps_left =
        ((has_bins ? *edge : solver_->model.time.value().end.value()) - time) / (time - times_[0]);
    for (; i < last; ++i) {
      peak_rates_[i] = std::max(peak_rates_[i], std::abs(rates[i]));
      if (!(rates[i] * earlier[i] > 0) || (!has_bins && !tally.time_edges.empty())) continue;
      // A rising rate counts against what it is heading for by the end of its bin. A falling one
      // counts against its peak, unless it has later bins to fill.
      const double rise = std::clamp(steps_left * std::log(rates[i] / earlier[i]), 0.0, 100.0);
      const double scale =
          std::abs(rates[i]) * std::exp(rise / 2) + (has_bins ? 1e-12 : 1e-2) * peak_rates_[i];
      worst = std::max(worst, std::abs(derivatives[i]) / scale);
    }
  }
  // The worst of many bins is held less tightly than the mean over the field.
  return step_for(worst / 5);
}

void StepControl::save_or_restore(CheckpointIo& io) {
  if (io.reading() && !io.has("step_times")) return;  // the steps so far were the deck's own
  io.list("step_times", times_);
  io.list("step_peaks", peak_rates_);
  io.numbers("step_control", {&step_, &last_jump_, &peak_flux_});
  for (std::size_t i = 0; i < times_.size(); ++i) {
    if (fluxes_.size() == i)
      fluxes_.emplace_back("transport::earlier_flux", derivative_.extent(0), derivative_.extent(1));
    solver_->space.checkpoint_rows(io, fmt::format("earlier_flux_{}", i), fluxes_[i]);
  }
  if (!io.reading()) return;
  const Continuation& continuation = solver_->continuation;
  if (continuation.has_changed("tallies")) peak_rates_.clear();
  for (const char* key :
       {"sources", "boundaries", "transport.reactivity", "transport.time_scheme"}) {
    if (continuation.has_changed(key)) times_.clear();
  }
}

}  // namespace quintet::transport
