#include "physics/pic/stepper.hpp"

#include <fmt/format.h>

#include "core/reductions.hpp"
#include "mesh/blocks/balance.hpp"
#include "physics/common/particles/checkpoint.hpp"
#include "physics/pic/atomic/collisions.hpp"
#include "physics/pic/departures.hpp"
#include "physics/pic/fields/prescribed.hpp"
#include "physics/pic/fields/self_fields.hpp"
#include "physics/pic/push/push.hpp"

namespace quintet::pic {
namespace {

/// The cost of updating one cell's fields, relative to that of pushing one particle.
constexpr double cell_load = 0.5;
/// Blocks are redistributed only if that would speed up the slowest rank by this factor.
constexpr double worthwhile_gain = 1.1;

/// The largest magnitude of one component of the external fields in this rank's cells.
double largest_external(const Plasma& plasma, int component) {
  const PaddedArray array = plasma.external;
  const IndexBox box{{}, plasma.mesh().cells()};
  const std::int64_t cells = box.size();
  return largest_of(
      "pic::largest_external", cells * plasma.mesh().block_count(), KOKKOS_LAMBDA(std::int64_t i) {
        return math::abs(array(static_cast<int>(i / cells), component, box.cell(i % cells)));
      });
}

}  // namespace

std::vector<double> loads_of(const Options& options, std::vector<double> particles) {
  for (double& load : particles)
    load += cell_load * options.block[0] * options.block[1] * options.block[2];
  return particles;
}

Stepper::Solvers::Solvers(Plasma& plasma)
    : maxwell(plasma), sum_and_filter(plasma, /*variables=*/3, plasma.options().smoothing) {
  if (plasma.options().window) shift.emplace(plasma);
}

Stepper::Stepper(Plasma& plasma, Loader& loader, Log& log)
    : plasma_(plasma), loader_(loader), log_(log), solvers_(std::make_unique<Solvers>(plasma)) {
  const Options& options = plasma.options();
  for (int i = 0; i < plasma.species_count(); ++i) {
    const Species& species = options.species[i];
    if (species.field_ionization) ionizations_.emplace_back(options, i);
    if (species.kinetics) kinetics_.emplace_back(options, i);
    has_current_ = has_current_ || options.is_source(species);
  }
}

void Stepper::start() {
  solvers_->maxwell.start();
  update_external(0);
  loader_.load_initial(plasma_);
  has_started_ = true;
  // A moving window may meet its plasma at any time up to the last step.
  if (!plasma_.options().window) loader_.warn_of_empty_species(plasma_.ranks(), log_);
}

void Stepper::start_self_fields() {
  if (add_self_fields(plasma_)) solvers_->maxwell.fit_initial_fields();
}

/// Samples the external fields, unless neither time nor the moving window can have changed them.
void Stepper::update_external(double time) {
  const Expressions& external = plasma_.options().external;
  const auto is_constant = [](const Expression& field) { return field.is_constant(); };
  const bool has_moved = external_shift_ != plasma_.frame.window_shift &&
                         !std::ranges::all_of(external.values, is_constant);
  if (external.is_empty() ||
      (external_shift_ && !has_moved && !any_depends_on(external.values, Variable::t)))
    return;
  if (!solvers_->external) solvers_->external.emplace(external, plasma_);
  solvers_->external->write(time, plasma_.external);
  external_shift_ = plasma_.frame.window_shift;
  watch_external();
}

void Stepper::watch_external() {
  const std::span<const Expression> components = plasma_.options().external.values;
  for (std::size_t field = 0; field < 2; ++field) {
    if (field == external_watches_.size())
      external_watches_.emplace_back(components.subspan(3 * field, 3));
    external_watches_[field].update([&](std::size_t axis) {
      return plasma_.ranks().any(largest_external(plasma_, static_cast<int>(3 * field + axis)) > 0);
    });
  }
}

std::vector<IdleInput> Stepper::idle_inputs() const {
  constexpr std::array keys{"pic.external.electric_field", "pic.external.magnetic_field"};
  std::vector<IdleInput> found;
  for (std::size_t field = 0; field < external_watches_.size(); ++field) {
    if (!external_watches_[field].is_idle()) continue;
    found.push_back(FormulaWatch::finding(plasma_.options().external.origins[3 * field]->where(),
                                          keys.at(field)));
  }
  return found;
}

void Stepper::prepare_front(double time, double dt) {
  if (!solvers_->front) solvers_->maxwell.attach(solvers_->front.emplace(plasma_));
  solvers_->front->prepare(time, dt);
}

/// Whether the moving window has travelled one more whole cell by `time`, to within rounding.
bool Stepper::is_shift_due(double time) const {
  const std::optional<MovingWindow>& window = plasma_.options().window;
  const SolverFrame& frame = plasma_.frame;
  return window &&
         (time - window->start) * window->speed / frame.cell_size[frame.window_axis] + 1e-6 >=
             frame.window_shift + 1;
}

/// `drift` is the change of every particle's cell by the moving window, in the step up to `time`.
void Stepper::migrate(const Index3& drift, double time) {
  const std::optional<MovingWindow>& window = plasma_.options().window;
  const double window_speed = window && time > window->start ? window->speed / si::light_speed : 0;
  for (int i = 0; i < plasma_.species_count(); ++i) {
    // Immobile particles change cell only when the window shifts.
    if (drift == Index3{} && !plasma_.options().species[i].is_mobile) continue;
    take_departing(plasma_, i, plasma_.migration.run(plasma_.stores[i], drift), window_speed);
  }
}

Stepper::StepEnergies Stepper::advance(std::int64_t step, double time, double dt, double lag) {
  const double unit = plasma_.frame.time_step;
  StepEnergies energies;
  update_external(time);
  if (has_current_) fill_array(plasma_.current.values, 0.0);
  for (FieldIonization& ionization : ionizations_) ionization.run(plasma_, step, dt / unit);
  for (Kinetics& kinetics : kinetics_)
    energies.radiated += kinetics.run(plasma_, step, dt / unit, log_);
  collide(plasma_, step, dt / unit);

  // The momenta go from `time - lag` to the middle of the step. The lag is zero in the first step.
  energies.kinetic = push(plasma_, step, (lag + dt / 2) / unit, dt / unit);
  const bool shifts = is_shift_due(time + dt);
  const Index3 drift = moved({}, plasma_.frame.window_axis, shifts ? -1 : 0);
  advance_departing(plasma_, dt / unit, drift);
  if (has_current_) solvers_->sum_and_filter.run(plasma_.current);
  if (plasma_.options().window) prepare_front(time, dt);
  solvers_->maxwell.advance(time / unit, dt / unit);

  if (shifts) {
    energies.injected = solvers_->front.value().admit(time + dt);
    solvers_->shift.value().run();
  }
  solvers_->maxwell.fill_ghosts();
  migrate(drift, time + dt);
  if (!plasma_.options().window) return energies;
  energies.injected += loader_.inject_at_window_front(plasma_, time + dt, dt, shifts ? 1 : 0);
  if (has_started_ && static_cast<double>(step + 1) == plasma_.options().step_count()) {
    loader_.warn_of_empty_species(plasma_.ranks(), log_,
                                  fmt::format(" up to t = {:.4g} s", time + dt));
  }
  return energies;
}

bool Stepper::balance() {
  const BlockMesh& mesh = plasma_.mesh();
  const int ranks = mesh.ranks().size();
  if (ranks == 1) return false;
  std::vector<double> counts(mesh.tree().size());
  for (const particles::Store& store : plasma_.stores) {
    std::ranges::transform(counts, particles::count_by_leaf(store), counts.begin(), std::plus());
  }
  const std::vector<double> loads = loads_of(plasma_.options(), counts);
  std::vector<int> starts;
  for (int rank = 0; rank <= ranks; ++rank) starts.push_back(mesh.first_leaf(rank));
  if (imbalance(loads, starts) <
      worthwhile_gain * imbalance(loads, weighted_partition(loads, ranks)))
    return false;
  solvers_.reset();
  plasma_.redistribute(loads);
  solvers_ = std::make_unique<Solvers>(plasma_);
  return true;
}

}  // namespace quintet::pic
