#include "physics/pic/run/energy_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/error.hpp"

namespace quintet::pic {
namespace {

/// An energy of this many times what is available has exploded.
constexpr double explosion_factor = 10;
/// The kinetic energy lags the fields', so their sum may swing by this factor in a plasma period.
constexpr double energy_swing = 3;
/// However much has left, this share of the supply counts as available, for what a PML gives back.
constexpr double least_share = 0.01;
/// Less energy than this in each cell, in the solver's units, is rounding: kicks of 1e-8 m c.
constexpr double rounding_energy = 1e-16;

/// The sum over this rank's cells, PML included, of the products of the first `variables` of two
/// arrays.
double sum_of_products(const BlockMesh& mesh, const PaddedArray& a, const PaddedArray& b,
                       int variables) {
  return reduce_rows<Kokkos::Sum<double>>(
      "pic::sum_of_products", mesh.block_count(), {{}, mesh.cells()},
      KOKKOS_LAMBDA(int block, const Index3& cell, int count) {
        double sum = 0;
        for (int which = 0; which < variables; ++which) {
          const double* first = &a(block, which, cell);
          const double* second = &b(block, which, cell);
          for (int i = 0; i < count; ++i) sum += first[i] * second[i];
        }
        return sum;
      });
}

/// An upper estimate of the energy that the lasers have injected by `time`, in the solver's units.
double injected_light(const Options& options, double time) {
  const SolverFrame& frame = options.frame;
  const double gaussian_width = std::sqrt(std::numbers::pi / 2);  // the integral of exp(-2 x^2)
  double total = 0;
  for (const Laser& laser : options.lasers) {
    const GaussianBeam& beam = laser.beam;
    double energy = (dot(beam.major, beam.major) + dot(beam.minor, beam.minor)) / 2;
    for (int axis = 0; axis < frame.dimensions; ++axis) {
      const double cell = frame.cell_size[axis];
      energy *= axis == laser.axis
                    ? std::min(gaussian_width * beam.duration, si::light_speed * time + cell) / cell
                    : 1 / std::max(1.0 / options.grid.cells(axis),
                                   cell * beam.inverse_waist / gaussian_width);
    }
    total += energy;
  }
  return total;
}

/// Returns a time in s by which the lasers, and the light that is in a PML at `time`, have entered.
double time_to_settle(const Options& options, double time) {
  constexpr double pulse_lengths = 5;  // where the intensity has fallen to exp(-50)
  const SolverFrame& frame = options.frame;
  const Vector3 low = frame.position({}, {});
  const Vector3 diagonal = frame.position(frame.domain.end, {}) - low;
  double path = si::light_speed * time;
  for (const Laser& laser : options.lasers) {
    const Vector3 away = laser.beam.focus - low;
    path = std::max(path, laser.beam.focus_time + pulse_lengths * laser.beam.duration +
                              std::sqrt(dot(away, away)));
  }
  return (path + std::sqrt(dot(diagonal, diagonal))) / si::light_speed;
}

bool has_external_electric_field(const Options& options) {
  const std::vector<Expression>& parts = options.external.values;
  return !parts.empty() && std::any_of(parts.begin(), parts.begin() + variable::magnetic,
                                       [](const Expression& part) { return part != Expression(); });
}

}  // namespace

EnergyWatch::EnergyWatch(const Plasma& plasma, const EnergyBudget& budget, double time)
    : internal_(budget.internal), settled_time_(time_to_settle(plasma.options(), time)) {
  const double fields = plasma.ranks().sum(
      sum_of_products(plasma.mesh(), plasma.fields, plasma.fields, variable::count) / 2);
  const double rounding = rounding_energy * static_cast<double>(plasma.frame.domain.size());
  available_ = supplied_ = budget.kinetic + plasma.frame.energy_unit() * (fields + rounding);
}

void EnergyWatch::check(const Plasma& plasma, const EnergyBudget& budget, double time,
                        double injected) {
  const Options& options = plasma.options();
  // Particles that make no fields can take any energy from them.
  if (!options.has_self_fields) return;
  const double unit = plasma.frame.energy_unit();
  const bool is_driven = has_external_electric_field(options);
  if (is_driven)
    injected += std::abs(sum_of_products(plasma.mesh(), plasma.current, plasma.external, 3));
  if (is_driven || options.window) injected = plasma.ranks().sum(injected);
  const double lasers = unit * injected_light(options, time);
  const double entered = unit * injected + lasers - std::exchange(lasers_, lasers);

  const double energy = budget.electric + budget.magnetic + budget.kinetic;
  if (time > settled_time_)
    available_ = std::min(available_, std::max(energy_swing * energy, least_share * supplied_));
  supplied_ += entered;
  available_ += entered;
  internal_ = std::max(internal_, budget.internal);
  if (energy <= explosion_factor * available_ + internal_) return;
  throw SolveError(fmt::format(
      "the energy of the fields and particles has grown to {:.3g} times what they have been given, "
      "so the run is numerically unstable; if the plasma has become denser or slower use a lower "
      "time.cfl or time.step, and if its Debye length is under-resolved use finer cells, "
      "pic.shape=3 or pic.smoothing",
      energy / available_));
}

}  // namespace quintet::pic
