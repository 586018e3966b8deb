#include "physics/transport/stepping/first_flights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "physics/common/read/values.hpp"
#include "physics/transport/run/first_collision_plan.hpp"
#include "physics/transport/stepping/forcing.hpp"

namespace quintet::transport {
namespace {

/// A part of Sources::spots() at its strongest.
struct PeakEmission {
  double time = 0;
  double rate = 0;
  SourceSpots spots;
};

/// The times, in ascending order, at which some source may be at its strongest.
std::vector<double> times_of_peaks(const Solver& solver) {
  std::vector<double> times = Forcing(solver.model, solver.options).peak_times();
  const double end = solver.model.time.value().end.value_or(unbounded);
  for (const Source& source : solver.model.sources) {
    if (0 < source.start && source.start < end) times.push_back(source.start);
  }
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  return times;
}

std::vector<PeakEmission> peak_emissions(const Solver& solver, const std::vector<double>& times) {
  std::vector<PeakEmission> peaks(solver.model.sources.size() + 1);
  for (const double time : times) {
    std::vector<SourceSpots> parts;
    try {
      parts = solver.sources.spots_at(time);
    } catch (const InputError&) {
      continue;  // the step that meets a bad value reports it, and the outputs so far are kept
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const std::vector<double>& rates = parts[i].group_rates;
      const double rate = solver.space.communicator.sum(std::reduce(rates.begin(), rates.end()));
      // The margin keeps round-off from choosing between equal rates.
      if (rate > (1 + 1e-9) * peaks[i].rate) peaks[i] = {time, rate, std::move(parts[i])};
    }
  }
  return peaks;
}

bool needs_rays(const Solver& solver, const SourceSpots& spots, const Footprint& footprint) {
  if (!leaves_ray_effects(spots, footprint, solver.space)) return false;
  // In a plane only the azimuths make streaks, and the sweeps time the arrivals better.
  const int azimuths = solver.options.quadrature.azimuthal;
  // The quadrature was chosen for the source's shape, which its cells may not quite match.
  constexpr double margin = 0.9;
  return solver.space.dimensions != 2 ||
         footprint.least_angle(unbounded) <= margin * resolved_angle(azimuths * azimuths);
}

std::optional<SourceShape> shape_at(const Solver& solver, std::size_t part, double time) {
  try {
    return SourceShape(solver, part, {time, time, time});
  } catch (const InputError&) {
    return std::nullopt;  // as in peak_emissions()
  }
}

/// Whether a source has this shape for a while, before or after its instant. One that moves has
/// not.
bool is_held(const Solver& solver, const SourceShape& shape, double end) {
  constexpr double share_of_run = 0.01;
  return std::ranges::any_of(std::array{-1, 1}, [&](int sign) {
    const double time = shape.instant + sign * share_of_run * end;
    if (time < 0 || time > end) return false;
    const std::optional<SourceShape> other = shape_at(solver, shape.part, time);
    return other && shape.factors_for(*other, solver.space.communicator);
  });
}

/// The distinct shapes that a part holds at and between `times`, the strongest first. Groups or
/// patches that are pulsed in turn have one each.
std::vector<SourceShape> held_shapes(const Solver& solver, std::size_t part, double peak_time,
                                     const std::vector<double>& times) {
  constexpr std::size_t most_shapes = 8;
  const Model& model = solver.model;
  if (part < model.sources.size() && !any_depends_on(model.sources[part].strength, Variable::t))
    return {SourceShape(solver, part, {peak_time, peak_time, peak_time})};
  std::vector<std::pair<double, double>> samples;  // minus the rate, and the time
  for (std::size_t i = 0; i + 1 < 2 * times.size(); ++i) {
    const double time = std::midpoint(times[i / 2], times[(i + 1) / 2]);
    // Single precision keeps round-off from choosing between equal rates.
    if (const auto shape = shape_at(solver, part, time); shape && shape->rate > 0)
      samples.emplace_back(-static_cast<float>(shape->rate), time);
  }
  std::ranges::sort(samples);
  std::vector<SourceShape> shapes;
  for (const auto& sample : samples) {
    SourceShape shape(solver, part, {sample.second, sample.second, sample.second});
    const auto gives_it = [&](const SourceShape& known) {
      return known.factors_for(shape, solver.space.communicator).has_value();
    };
    if (std::ranges::none_of(shapes, gives_it) &&
        is_held(solver, shape, model.time.value().end.value_or(times.back())))
      shapes.push_back(std::move(shape));
    if (shapes.size() == most_shapes) break;
  }
  return shapes;
}

void warn_of_changing_shape(const Solver& solver, std::size_t part) {
  if (!solver.options.automatic_quadrature) return;
  const std::vector<Source>& sources = solver.model.sources;
  solver.log.warn(
      (part == sources.size() ? "the incoming flux" : "the source '" + sources[part].name + "'") +
      " is small and moves or changes its shape, so it may leave ray effects; write it as several "
      "sources that each keep their shape, or give a transport.quadrature that resolves it");
}

}  // namespace

FirstFlights::FirstFlights(Solver& solver) : solver_(&solver) {
  Options& options = solver.options;
  if (!options.automatic_first_collision || !solver.model.has_external_source()) return;
  const Discretisation& space = solver.space;
  const std::vector<double> times = times_of_peaks(solver);
  const std::vector<PeakEmission> peaks = peak_emissions(solver, times);
  for (std::size_t part = 0; part < peaks.size(); ++part) {
    const PeakEmission& peak = peaks[part];
    const auto footprint_of = [&](const SourceSpots& spots) {
      return Footprint(solver.model, spots.spots, space.communicator);
    };
    if (peak.rate == 0 || !needs_rays(solver, peak.spots, footprint_of(peak.spots))) continue;
    std::vector<SourceShape> shapes = held_shapes(solver, part, peak.time, times);
    if (shapes.empty()) warn_of_changing_shape(solver, part);
    for (SourceShape& shape : shapes) {
      const Footprint footprint = footprint_of(
          shape.instant == peak.time ? peak.spots : solver.sources.spots_at(shape.instant)[part]);
      sources_.emplace_back(
          solver, std::move(shape), footprint,
          options.rays ? static_cast<double>(*options.rays) : rays_to_reach(footprint, solver));
    }
  }
  if (empty()) return;
  options.first_collision = true;
  flux_ = space.layout.make_moments("transport::uncollided", space.harmonics.count());
  external_ = space.layout.make_moments("transport::external", space.harmonics.count());
  whole_flux_ = Array2<double>("transport::mean_flux", solver.model.groups, space.layout.stride());
  for (int face = 0; face < 6; ++face) {
    const Array2<double>& like = sources_.front().steady_leakage()[face];
    leakage_[face] =
        Array2<double>("transport::uncollided_leakage", like.extent(0), like.extent(1));
  }
  collisions_.emplace(space.medium, /*reactions=*/1,
                      [](const Material& material, int, int g) { return material.total[g]; });
  density_.emplace(space.medium, /*reactions=*/1,
                   [](const Material& material, int, int g) { return material.inverse_speed[g]; });
}

Array3<double> FirstFlights::emit(const SourceTime& time) {
  step_ = time;
  gains_ = {};
  const std::size_t incoming = solver_->model.sources.size();
  std::vector<std::size_t> swept(incoming + 1);
  std::iota(swept.begin(), swept.end(), 0);
  // The shapes of a part are next to each other, and the first that fits emits.
  for (auto source = sources_.begin(); source != sources_.end();) {
    const SourceShape now(*solver_, source->shape().part, time);
    constexpr double negligible = 0.01;  // of the peak rate
    const bool matters = now.rate > negligible * source->shape().rate;
    bool is_traced = false;
    for (; source != sources_.end() && source->shape().part == now.part; ++source) {
      const auto factors =
          is_traced ? std::nullopt : source->shape().factors_for(now, solver_->space.communicator);
      source->emit(time, factors);
      is_traced = is_traced || factors;
    }
    if (is_traced) {
      (now.part == incoming ? gains_.inflow : gains_.source) += now.rate;
      std::erase(swept, now.part);
    } else if (matters) {
      warn_of_changing_shape(*solver_, now.part);
    }
  }
  solver_->equation.set_incoming(
      std::erase(swept, incoming) > 0 ? solver_->sources.incoming(time.instant) : FaceValues());
  return solver_->sources.density_of_some(swept, time);
}

void FirstFlights::set_flux(double start, double length, int count) {
  fill_array(flux_, 0.0);
  for (const TracedSource& source : sources_) source.add_flux(start, length, count, flux_);
}

void FirstFlights::add_first_collisions() {
  Equation& equation = solver_->equation;
  set_flux(step_.start, step_.end - step_.start, flux_.extent_int(0));
  const double before = equation.external_gains().source;
  equation.add_collisions_to_external(flux_, external_);
  first_collisions_ = equation.external_gains().source - before;
}

Array2<double> FirstFlights::mean_flux(const Array2<double>& swept) const {
  if (empty()) return swept;
  combine(as_vector(whole_flux_), 1, as_vector(swept), 1,
          as_vector(solver_->space.layout.scalar_flux(flux_)));
  return whole_flux_;
}

std::vector<double> FirstFlights::mean_leakage() {
  for (int face = 0; face < 6; ++face) fill_array(leakage_[face], 0.0);
  for (const TracedSource& source : sources_)
    source.add_leakage(step_.start, step_.end - step_.start, leakage_);
  return solver_->space.outflow(leakage_, nullptr);
}

Balance FirstFlights::commit() {
  const Discretisation& space = solver_->space;
  gains_.leakage = mean_leakage();
  const double collisions = space.integral((*collisions_)(space.layout.scalar_flux(flux_)));
  in_flight_ += (step_.end - step_.start) * (gains_.gains() - gains_.total_leakage() - collisions);
  for (TracedSource& source : sources_)
    source.history().forget_before(step_.start - source.longest_flight());
  return gains_;
}

void FirstFlights::add_present_flux(const Array2<double>& flux) {
  set_flux(step_.end, /*length=*/0, /*count=*/1);
  const Array2<double> uncollided = solver_->space.layout.scalar_flux(flux_);
  combine(as_vector(flux), 1, as_vector(flux), 1, as_vector(uncollided));
  seen_ = solver_->space.integral((*density_)(uncollided));
  if (step_.end == step_.start) in_flight_ = seen_;
}

double FirstFlights::step_limit(double now, double crossing) const {
  // A step may be this share of the time since the change, or so many times the change's own step.
  constexpr double share_of_flight = 0.05;
  constexpr double steps_of_change = 3;
  double limit = unbounded;
  for (const TracedSource& source : sources_) {
    const auto [change, length] = source.history().last_change(now);
    if (now - change > source.longest_flight()) continue;
    limit = std::min(
        limit, std::max({share_of_flight * (now - change), steps_of_change * length, crossing}));
  }
  return limit;
}

void FirstFlights::save_or_restore(CheckpointIo& io) {
  // A signature and the rate are kept for each source that has neutrons in flight.
  for (std::size_t n = 0, saved = 0; !io.reading() && n < sources_.size(); ++n) {
    if (!sources_[n].history().has_emitted()) continue;
    std::vector<double> signature = sources_[n].signature();
    signature.push_back(sources_[n].shape().rate);
    io.list(fmt::format("traced_source_{}", saved), signature);
    sources_[n].history().save_or_restore(io, fmt::format("emission_{}", saved++));
  }
  for (int n = 0; io.reading() && io.has(fmt::format("traced_source_{}", n)); ++n) {
    std::vector<double> signature;
    io.list(fmt::format("traced_source_{}", n), signature);
    const double rate = signature.back();
    signature.pop_back();
    const auto same = std::ranges::find_if(sources_, [&](const TracedSource& source) {
      const auto is_close = [](double a, double b) {
        return std::abs(a - b) <= 1e-6 * std::abs(a);
      };
      return source.history().steps() == 0 &&
             std::ranges::equal(signature, source.signature(), is_close);
    });
    if (same == sources_.end()) {
      throw InputError(
          "the neutrons of a small source are still in flight, so it must keep its place and its "
          "spectrum; end it with its `time` and add another, or start a new run");
    }
    same->history().save_or_restore(io, fmt::format("emission_{}", n));
    same->history().scale(rate / same->shape().rate);
  }
  if (io.reading() ? io.has("in_flight") : !empty()) io.numbers("in_flight", {&in_flight_, &seen_});
}

}  // namespace quintet::transport
