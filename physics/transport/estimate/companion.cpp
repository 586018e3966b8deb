#include "physics/transport/estimate/companion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "physics/common/results.hpp"
#include "physics/transport/estimate/companion_grids.hpp"
#include "physics/transport/grid/lagged_faces.hpp"
#include "physics/transport/package.hpp"

namespace quintet::transport {
namespace {

/// Gives the faces whose inflow is taken from the previous sweep the flux of the cells behind them.
void guess_lagged_faces(const GridSpace& space, const Vector& state) {
  for (const LaggedFace& face : space.lagged.faces()) {
    LaggedFlux(space, state, face)
        .add_isotropic(0, space.layout.groups(),
                       to_device("transport::ones", std::vector(face.cells, 1.0)),
                       space.layout.scalar_flux(state));
  }
}

/// The rates in the bins of the tallies; of an eigenvector, for each fission neutron.
std::vector<double> tally_rates_of(const Solver& solver) {
  const Array2<double> flux = solver.scalar_flux();
  std::vector<double> rates = solver.scorer.rates(flux, solver.interpolate(flux));
  if (solver.options.mode != Mode::eigenvalue) return rates;
  const double scale = solver.iteration.k() / solver.equation.production(flux);
  for (double& rate : rates) rate *= scale;
  return rates;
}

double relative_difference(double first, double second) {
  return first == second ? 0
                         : std::abs(first - second) / std::max(std::abs(first), std::abs(second));
}

/// The median of the relative differences, among the values that are not zero; infinite if all are.
double median_difference(const std::vector<double>& first, const std::vector<double>& second) {
  std::vector<double> changes;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i] != 0 || second[i] != 0)
      changes.push_back(relative_difference(first[i], second[i]));
  }
  if (changes.empty()) return unbounded;
  const auto middle = changes.begin() + std::ssize(changes) / 2;
  std::ranges::nth_element(changes, middle);
  return *middle;
}

}  // namespace

Values values_of(const Results& results) {
  Values values{results.values.value("k_eff", results.values.value("response", 0.0))};
  for (const TallyResult& tally : results.tallies)
    values.insert(values.end(), tally.mean.begin(), tally.mean.end());
  return values;
}

Guess::Guess(SteadyRun& run)
    : moments(run.solver().space,
              to_host(run.solver().space.layout.moments(run.solver().iteration.state()))),
      k(run.solver().iteration.k()),
      grid(grid_of(run.solver().model)),
      tally_rates(tally_rates_of(run.solver())),
      uncollided(run.uncollided()) {}

bool Guess::fits(SteadyRun& run) const {
  return !run.solver().model.elements || grid_of(run.solver().model).edges == grid.edges;
}

void Guess::start(SteadyRun& run) const {
  const Discretisation& space = run.solver().space;
  const Vector& state = run.solver().iteration.state();
  if (fits(run)) copy_to_device(space.layout.moments(state), moments.on(space));
  if (const auto* cells = dynamic_cast<const GridSpace*>(&space)) guess_lagged_faces(*cells, state);
  run.start_from_state(k);
}

Companion::Companion(std::pair<Model, Options> problem, const Communicator& ranks)
    : model_(std::move(problem.first)),
      decomposition_(model_.grid, split_for(model_), ranks.size(), ranks.rank()),
      run_({model_, decomposition_, ranks, silent_log_}, problem.second),
      tolerance_(problem.second.tolerance) {}

void Companion::start(const Guess& guess, const Precision& precision) {
  precision_ = precision;
  first_k_ = last_k_ = guess.k;
  guess.start(run_);
  Solver& solver = run_.solver();
  if (solver.options.mode != Mode::eigenvalue) solver.iteration.start({.confirm = false});
  first_rates_ = last_rates_ = guess.fits(run_) ? tally_rates_of(solver) : guess.tally_rates;
  if (guess.fits(run_)) return;
  // Without the guess's flux, the early differences are mostly the error of the iteration, so the
  // solve must converge further.
  loosest_tolerance_ /= 10;
  precision_.share /= 3;
}

void Companion::measure() {
  // The iteration's error in k is below its residual, but that in a tally can be ten times as
  // great. So a difference in k counts ten times.
  constexpr double weight_of_k = 10;
  const Solver& solver = run_.solver();
  std::vector<double> rates = tally_rates_of(solver);
  const double in_tallies = median_difference(first_rates_, rates);
  if (solver.options.mode != Mode::eigenvalue) {
    differences_.push_back(std::isinf(in_tallies) ? 0 : in_tallies);
    return;
  }
  const double k = solver.iteration.k();
  const double in_k = weight_of_k * relative_difference(first_k_, k);
  differences_.push_back(std::min(in_tallies, in_k));
  const double least = std::max(precision_.known_error, tolerance_);
  double change = weight_of_k * relative_difference(last_k_, k) / std::max(in_k, least);
  for (std::size_t i = 0; i < rates.size(); ++i) {
    const double scale =
        std::max({relative_difference(first_rates_[i], rates[i]), in_tallies, least});
    change = std::max(change, relative_difference(last_rates_[i], rates[i]) / scale);
  }
  changes_.push_back(change);
  last_k_ = k;
  last_rates_ = std::move(rates);
}

/// The changes to come are taken to form a geometric series. One step may be short by chance, so
/// the one before it counts too.
bool Companion::stands_still() const {
  if (changes_.size() < 2) return false;
  const double ratio = precision_.contraction;
  const double change = std::max(changes_.back(), 0.5 * ratio * changes_[changes_.size() - 2]);
  return change * ratio <= precision_.share * (1 - ratio);
}

bool Companion::has_settled(double scale) const {
  constexpr std::size_t fewest_steps = 24;
  if (differences_.size() < fewest_steps) return false;
  const auto [least, most] =
      std::ranges::minmax(std::span(differences_).last(differences_.size() / 2));
  return most - least <= 0.05 * scale;
}

bool Companion::step() {
  Solver& solver = run_.solver();
  run_.advance({}, 0);
  if (run_.status() == Status::not_converged) {
    throw SolveError(fmt::format("its residual is still {:.1e} after {} sweeps",
                                 solver.iteration.residual(), solver.equation.sweeps()));
  }
  measure();
  if (run_.status() == Status::converged || stands_still()) {
    run_.accept_state();
    return true;
  }
  const double scale = std::max(difference(), precision_.known_error);
  // The residual can linger in grazing directions that carry next to nothing.
  const double wanted = has_settled(scale) ? loosest_tolerance_ : 0.5 * precision_.share * scale;
  solver.options.tolerance = std::max(tolerance_, std::min(wanted, loosest_tolerance_));
  return false;
}

}  // namespace quintet::transport
