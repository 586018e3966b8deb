#include "physics/pic/plasma_scales.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "physics/pic/pointwise/gather_deposit.hpp"
#include "physics/pic/profile_sampler.hpp"

namespace quintet::pic {
namespace {

/// The omega_p dt at which the leapfrog's plasma frequency is 1% high.
constexpr double resolved_angle = 0.5;
/// The angle of gyration in a step at which the pushers' gyrofrequency is 1% low.
constexpr double resolved_gyration = 0.35;

/// Returns omega_p^2 / n in SI for a species at rest. Atoms count as fully ionized.
double squared_frequency(const Species& species) {
  const double charge = species.atom ? species.atom->protons : species.charge;
  const double freed = charge - species.charge;
  return (freed + (species.is_mobile ? charge * charge / species.mass : 0)) *
         std::pow(si::elementary_charge, 2) / (si::permittivity * si::electron_mass);
}

/// Returns the largest omega_p^2 that the deck's single particles give to a cell.
double listed_squared_frequency(const Options& options) {
  std::map<Index3, double> by_cell;
  double largest = 0;
  for (const Species& species : options.species) {
    if (!options.is_source(species)) continue;
    const double unit = options.frame.density_unit() * squared_frequency(species);
    for (const particles::Particle& one : species.listed) {
      by_cell[one.cell] += unit * one.weight / lorentz_factor(one.momentum);
      largest = std::max(largest, by_cell[one.cell]);
    }
  }
  return largest;
}

/// Enough points to find a foil one cell thick, or a target of about a hundred cells.
int scan_size(const IndexBox& cells) {
  constexpr double per_layer = 8;
  constexpr double cells_per_point = 32;
  constexpr double least = 1 << 12;
  constexpr double most = 1 << 20;
  const Vector3 extent{1.0 * cells.extent(0), 1.0 * cells.extent(1), 1.0 * cells.extent(2)};
  return static_cast<int>(std::clamp(std::max(per_layer * std::ranges::max(extent),
                                              extent[0] * extent[1] * extent[2] / cells_per_point),
                                     least, most));
}

/// Returns where and when the Loader evaluates a profile for a point on a moving window's path.
FieldPoint as_loaded(const Options& options, const Profile& profile, FieldPoint point) {
  if (!options.window) return point;
  const SolverFrame& frame = options.frame;
  const int axis = frame.window_axis;
  double& place = *std::array{&point.x, &point.y, &point.z}.at(frame.deck_axis(axis));
  const double ahead = place - frame.coordinate(axis, frame.domain.end[axis], 0);
  if (ahead <= 0) return point;
  // The plasma that starts at this place meets the front at this time.
  const MovingWindow& window = *options.window;
  const double closing_speed = window.speed - profile.inflow_speed;
  if (closing_speed > 0)
    point.t = std::min(options.duration(), (ahead + window.speed * window.start) / closing_speed);
  return point;
}

/// The cells ahead of the mesh whose plasma a moving window meets, by moving or as it streams in.
int cells_ahead(const Options& options) {
  constexpr double most = 1e9;  // fits an int
  double inflow = 0;
  for (const Species& species : options.species)
    inflow = std::max(inflow, -species.profile.inflow_speed);
  const double streamed =
      inflow * options.duration() / options.frame.cell_size[options.frame.window_axis];
  return static_cast<int>(std::min(most, options.window_travel() + streamed));
}

/// The magnitude in T of the initial and external B together.
double given_magnetic_field(const Options& options, const FieldPoint& point) {
  Vector3 field{};
  for (const Expressions* given : {&options.initial, &options.external}) {
    for (int axis = 0; axis < 3 && !given->is_empty(); ++axis)
      field[axis] += given->values[variable::magnetic + axis](point);
  }
  return std::sqrt(dot(field, field));
}

/// Returns the highest gyrofrequency in rad/s in the deck's magnetic fields, where particles start.
double largest_gyrofrequency(const Options& options, const SolverFrame& path) {
  if (options.initial.is_empty() && options.external.is_empty()) return 0;
  double largest = 0;
  const auto note = [&](const Species& species, FieldPoint point, double gamma, double time) {
    point.t = time;
    // An atom frees electrons, which gyrate faster than it does.
    const double charge_to_mass =
        species.atom ? 1 : (species.is_mobile ? std::abs(species.charge) / species.mass : 0);
    const double frequency = charge_to_mass * si::elementary_charge *
                             given_magnetic_field(options, point) / (gamma * si::electron_mass);
    if (std::isfinite(frequency)) largest = std::max(largest, frequency);
  };
  constexpr int times = 8;  // at which an external field is sampled
  const auto time = [&](int n) { return options.duration() * (n % times) / (times - 1); };
  for (const Species& species : options.species) {
    for (const particles::Particle& one : species.listed) {
      for (int n = 0; n < times; ++n)
        note(species, path.point(one.cell, one.offset, 0), lorentz_factor(one.momentum), time(n));
    }
    const std::vector<Expression>& profile = species.profile.expressions.values;
    for (int n = 0; species.profile.per_cell > 0 && n < scan_size(path.domain); ++n) {
      const FieldPoint point = scan_point(path, n, /*at_cell_centre=*/false);
      if (!(profile[Profile::density](point) > 0)) continue;
      const Expression* u = &profile[Profile::momentum];
      const double theta = si::boltzmann * profile[Profile::temperature](point) /
                           (species.mass * si::electron_rest_energy);
      const double gamma = lorentz_factor(Vector3{u[0](point), u[1](point), u[2](point)});
      note(species, point, gamma * std::max(1.0, 3 * theta), time(n));
    }
  }
  return largest;
}

}  // namespace

PlasmaScales::PlasmaScales(const Options& options) {
  SolverFrame path = options.frame;
  path.domain.end[path.window_axis] += cells_ahead(options);
  gyrofrequency_ = largest_gyrofrequency(options, path);
  double largest = 0;
  for (int n = 0, points = scan_size(path.domain); n < points; ++n) {
    const FieldPoint point = scan_point(path, n, /*at_cell_centre=*/false);
    double squared = 0;
    for (const Species& species : options.species) {
      if (options.is_source(species) && species.profile.per_cell > 0)
        squared += sample(options, species, as_loaded(options, species.profile, point));
    }
    largest = std::max(largest, squared);
  }
  // What overflows is left to the run, which names the value at fault.
  largest += listed_squared_frequency(options);
  if (std::isfinite(largest)) frequency_ = std::sqrt(largest);
}

double PlasmaScales::sample(const Options& options, const Species& species,
                            const FieldPoint& point) {
  const std::vector<Expression>& profile = species.profile.expressions.values;
  const double density = profile[Profile::density](point);
  if (!(density > 0)) return 0;
  Vector3 drift{};
  for (int axis = 0; axis < 3 && species.is_mobile; ++axis)
    drift[axis] = profile[Profile::momentum + options.frame.deck_axis(axis)](point);
  const double cold = density * squared_frequency(species) / lorentz_factor(drift);
  if (!std::isfinite(cold)) return 0;
  if (!species.is_mobile) return cold;

  const double theta = si::boltzmann * profile[Profile::temperature](point) /
                       (species.mass * si::electron_rest_energy);
  const double debye = si::light_speed * std::sqrt(theta / cold);
  // Only species about as light as electrons count.
  if (species.mass < 2 && debye > 0 && debye < debye_length_) {
    debye_length_ = debye;
    coldest_ = species.name;
  }
  // Heat multiplies omega_p^2 by <v^2> / (3 theta c^2), which is below 1 and below 1 / (3 theta).
  const double squared = cold / std::max(1.0, species.atom ? 0 : 3 * theta);
  // Beyond this momentum along an axis of the mesh, the plasma outruns the grid's shortest waves.
  constexpr double relativistic = 2;
  const bool streams = std::any_of(drift.begin(), drift.begin() + options.frame.dimensions,
                                   [](double u) { return std::abs(u) > relativistic; });
  if (streams && squared > stream_frequency_ * stream_frequency_) {
    stream_frequency_ = std::sqrt(squared);
    stream_ = species.name;
  }
  return squared;
}

double PlasmaScales::stable_step(const Options& options) const {
  const SolverFrame& frame = options.frame;
  const TimeOptions& time = options.model->time.value();
  // The limit if the plasma is compressed by a factor.
  const auto limit = [&](double compression) {
    return 1 / std::hypot(1 / frame.courant_limit(), std::sqrt(compression) * frequency_ / 2);
  };
  // A plasma so thin that it lowers the limit by less than this share needs 1e4 steps and more to
  // grow an e-fold, and leaves the step alone.
  constexpr double negligible = 1e-9;
  constexpr double allowed_compression = 2;
  const double safe = limit(allowed_compression);
  if (!time.step && !time.cfl)
    return std::min(
        {frame.time_step, safe, resolved_angle / frequency_, resolved_gyration / gyrofrequency_});
  return frame.time_step <= (1 + negligible) * (time.step ? limit(1) : safe) ? frame.time_step
                                                                             : safe;
}

std::vector<std::string> PlasmaScales::warnings(const Options& options) const {
  const SolverFrame& frame = options.frame;
  const double widest =
      *std::max_element(frame.cell_size.begin(), frame.cell_size.begin() + frame.dimensions);
  std::vector<std::string> all;
  if (widest > std::numbers::pi * debye_length_) {
    all.push_back(fmt::format(
        "the Debye length of '{}', {:.3g} m, is under-resolved by cells of {:.3g} m, so the plasma "
        "may heat numerically; watch total_energy, and if it grows use finer cells, pic.shape=3 or "
        "pic.smoothing",
        coldest_, debye_length_, widest));
  }
  if (widest * frequency_ > 0.5 * si::light_speed) {
    all.push_back(
        fmt::format("the skin depth c / omega_p, {:.3g} m, is under-resolved by cells of {:.3g} m; "
                    "use cells of half of it or less",
                    si::light_speed / frequency_, widest));
  }
  if (frame.time_step > resolved_angle / frequency_) {
    all.push_back(fmt::format(
        "the plasma period is under-resolved: omega_p dt is {:.3g}; use a step below {:.3g} s",
        frequency_ * frame.time_step, resolved_angle / frequency_));
  }
  // The instability grows at about a tenth of the stream's plasma frequency.
  constexpr double noticeable_angle = 20;
  if (frame.dimensions > 1 && stream_frequency_ * options.duration() > noticeable_angle) {
    all.push_back(fmt::format(
        "'{}' drifts through the mesh at nearly the speed of light, so numerical Cherenkov "
        "radiation may grow; watch magnetic_energy, and if it grows use finer cells or more "
        "pic.smoothing",
        stream_));
  }
  return all;
}

}  // namespace quintet::pic
