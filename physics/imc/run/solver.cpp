#include "physics/imc/run/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "core/interruption.hpp"
#include "core/machine.hpp"
#include "core/reductions.hpp"
#include "core/temporary.hpp"

// One time step of implicit Monte Carlo, and the solver's checkpoint. The census is the photons
// that are still in flight at the end of a step. Photon weights and tallies are counted in quanta,
// a unit of energy chosen for each step so that sums are exact (see PhotonBudget).
namespace quintet::imc {
namespace {

/// Random streams are keyed on the step's number, and the replicas count from this far apart.
constexpr std::int64_t steps_per_replica = std::int64_t{1} << 48;

/// Finds each cell's census energy. It is zero in the first step, because the initial radiation is
/// sampled as a source.
void find_census_energies(const RadiationTallies& radiation, bool is_first_step,
                          const Array1<double>& energies) {
  Kokkos::parallel_for(
      "imc::census_energies", Range(0, radiation.layout.cells), KOKKOS_LAMBDA(std::int64_t cell) {
        energies(cell) = is_first_step ? 0 : radiation.energy(cell);
      });
}

/// Finds each cell's gain of energy, in erg (docs/imc-methods.md, eq. 5).
void find_gains(const RadiationTallies& radiation, const Emitters& emitters,
                const Array1<double>& gains) {
  Kokkos::parallel_for(
      "imc::exchange", Range(0, radiation.layout.cells), KOKKOS_LAMBDA(std::int64_t cell) {
        gains(cell) = radiation.scores(radiation.layout.absorbed(cell)) -
                      emitters.quanta(cell) * emitters.budget.quantum +
                      emitters.coefficients(cell).heating;
      });
}

double total_of(const Array1<const double>& values) {
  return sum_of(
      "imc::material_energy", static_cast<std::int64_t>(values.size()),
      KOKKOS_LAMBDA(std::int64_t i) { return values(i); });
}

}  // namespace

Solver::Solver(const RunContext& run_context, const Options& options, const CellPieces& pieces)
    : model_(run_context.model),
      options_(options),
      ranks_(run_context.communicator),
      material_state_(model_, options, pieces),
      motion_(options.is_moving ? material_state_.cell_count() : 0, options.group_edges),
      linearisation_(options, material_state_.cell_count()),
      radiation_{TallyLayout(model_, options.groups(), options.is_moving)},
      sources_(model_),
      emission_(model_, options),
      population_control_(material_state_.cell_count(), /*has_signs=*/options.is_moving),
      accumulator_(radiation_.layout.size()),
      transport_(make_photon_transport(model_.grid, options.loop.tracking, options.is_moving)),
      exit_ages_(to_device("imc::exit_ages", ExitAges::tabulate())),
      gas_heating_("imc::gas_heating", options.is_moving ? material_state_.cell_count() : 0),
      cell_scratch_("imc::cell_scratch", material_state_.cell_count()) {
  context_ = {.cells = material_state_.view().cells,
              .opacity_table = linearisation_.opacity_table(),
              .boosts = motion_.boosts(),
              .energy = motion_.photon_energy(),
              .layout = radiation_.layout,
              .exit_ages = {{exit_ages_.data(), exit_ages_.extent_int(0)}},
              .tally_buffers = accumulator_.tally_buffers(),
              .cutoff_depth = -std::log(options.weight_cutoff),
              .max_segments = options.max_segments,
              .stalled_cell = stalled_cell_.data()};
  fill_array(stalled_cell_, -1);
  radiation_.scores = Array1<double>("imc::scores", radiation_.layout.size());
  if (options.is_moving) difference_.emplace(model_, options, radiation_, motion_, ranks_);
  const MaterialView& materials = material_state_.view();
  const Array1<double> gains(motion_.gains().data(), motion_.gains().size());
  for (const Array1<double>& array :
       {materials.temperature, materials.energy, radiation_.scores, gains,
        difference_ ? difference_->momenta() : Array1<double>()}) {
    start_.arrays.emplace_back(array, Array1<double>("imc::step_start", array.size()));
    if (!options.is_moving)
      held_.arrays.emplace_back(array, Array1<double>("imc::held_start", array.size()));
  }
  start_radiation();
  census_memory_ = memory_of_rank(ranks_).bytes;
}

void Solver::start_radiation() {
  initial_sites_ = initial_radiation(model_, options_, material_state_);
  radiation_.record(initial_sites_, linearisation_.groups());
  update_balance();
  balance_.initial_material_energy = balance_.material;
  balance_.initial_radiation_energy = balance_.radiation;
}

void Solver::start_in(const GasState& gas) {
  assert(options_.is_moving);
  motion_.import_gas(gas, model_.grid, material_state_, cell_scratch_);
  start_radiation();
}

void Solver::set_gas(const GasState& gas) {
  assert(options_.is_moving);
  motion_.import_gas(gas, model_.grid, material_state_, cell_scratch_);
  is_gas_heated_ = false;
  book_gas_energy();
}

void Solver::set_heated_gas(const GasState& gas, double dt) {
  assert(options_.is_moving);
  motion_.import_heating(gas, dt, material_state_, gas_heating_, cell_scratch_);
  is_gas_heated_ = true;
  book_gas_energy();
}

void Solver::book_gas_energy() {
  const double energy = total_of(material_state_.view().energy);
  balance_.carried += energy - std::exchange(balance_.material, energy);
}

void Solver::keep_step_start() {
  for (const auto& [array, copy] : start_.arrays) copy_array(copy, array);
  start_.quantum = quantum_;
  start_.balance = balance_;
  start_.census_count = counts_.census;
}

void Solver::undo() {
  for (const auto& [array, copy] : start_.arrays) copy_array(array, copy);
  initial_sites_ = std::move(start_.initial_sites);
  std::swap(census_, start_.census);
  quantum_ = start_.quantum;
  balance_ = start_.balance;
  counts_.census = start_.census_count;
}

StepSources Solver::step(const Clock& now, double dt, bool may_interrupt) {
  keep_step_start();
  StepSources step_sources = sources_.during(now.time, dt);
  black_bodies_ = step_sources.black_bodies;
  const Array1<const double> heating = heating_by_cell(step_sources.heating, dt);
  linearisation_.linearise(material_state_, now.time, dt, heating);
  plan_emission(now, dt, step_sources.radiation, heating);
  counts_.histories +=
      track_photons(now.steps + options_.replica * steps_per_replica, dt, may_interrupt);
  start_.initial_sites = std::exchange(initial_sites_, {});
  check_tracking();
  const GlobalTallies totals = accumulator_.collect_totals(ranks_);
  counts_.segments += totals.segments;
  // The tracker counts in estimators[0] the photons that reach the census.
  counts_.census = totals.estimators[0];
  counts_.largest_census = std::max(counts_.largest_census, counts_.census);

  radiation_.record(accumulator_.collect_values(ranks_), quantum_, dt);
  if (difference_) difference_->complete_tallies();
  update_material();
  balance_.supplied += step_sources.energy();
  if (is_gas_heated_) balance_.carried += dt * total_of(gas_heating_);
  balance_.leaked += radiation_.total_leaked();
  update_balance();
  return step_sources;
}

void Solver::plan_emission(const Clock& now, double dt, std::vector<SourceSite> external,
                           const Array1<const double>& heating) {
  emission_.prepare(material_state_.view(), linearisation_, dt);
  if (difference_) {
    const Array1<const double> temperatures = difference_->choose_reference(emission_, external);
    if (options_.groups() > 1)
      linearisation_.linearise(material_state_, now.time, dt, heating, temperatures);
    difference_->plan(now.steps, emission_, external, census_.particles(), quantum_, cell_scratch_);
    return;
  }
  std::vector<SourceSite> sites = initial_sites_;
  sites.insert(sites.end(), external.begin(), external.end());
  find_census_energies(radiation_, !initial_sites_.empty(), cell_scratch_);
  emission_.allocate(sites, cell_scratch_);
}

std::int64_t Solver::track_photons(std::int64_t step, double dt, bool may_interrupt) {
  const PhotonBudget& budget = emission_.emitters().budget;
  const std::int64_t photons = emission_.photons() + (difference_ ? difference_->photons() : 0) +
                               population_control_.apply(census_, quantum_, cell_scratch_,
                                                         emission_.emitters().importance.of_cell,
                                                         budget, ranks_, work_bank_);
  context_.dt = dt;
  context_.min_target_weight = std::max(budget.min_target_energy / budget.quantum, 1.0);
  // Population control has left the new census in work_bank_.
  std::swap(census_, work_bank_);
  std::swap(work_bank_, start_.census);
  // A gas or an earlier replica has taken its part of the step already, which cannot be undone.
  const bool can_give_up = may_interrupt && !options_.is_moving && options_.replica == 0;
  const Interruptible interruptible(can_give_up);
  for (std::int64_t first = 0; first < census_.size(); first += options_.loop.chunk) {
    transport_(context_, census_.particles().slice(first, options_.loop.chunk));
  }
  track_new_photons(emission_.photons(), [&](auto... range) { emission_.emit(step, range...); });
  if (difference_)
    track_new_photons(difference_->photons(), [&](auto... range) { difference_->emit(range...); });
  if (can_give_up && ranks_.any(is_interrupted())) {
    std::swap(census_, start_.census);
    accumulator_.discard();
    throw Interrupted();
  }
  quantum_ = budget.quantum;
  return photons;
}

/// Samples and tracks this rank's new photons, a chunk at a time. They are distributed round-robin,
/// so that every rank has its share of the costly ones.
template <class Emit>
void Solver::track_new_photons(std::int64_t count, const Emit& emit) {
  const int stride = ranks_.size();
  const std::int64_t own = (count - ranks_.rank() + stride - 1) / stride;
  const auto fits = [&] {
    const double kept =
        static_cast<double>(start_.census.size() + held_.census.size()) * sizeof(TransportParticle);
    return static_cast<double>(census_.size()) * bytes_per_census_photon + kept <= census_memory_;
  };
  for (std::int64_t done = 0; done < own && fits() && !is_interrupted();
       done += options_.loop.chunk) {
    work_bank_.resize(0);
    work_bank_.resize(std::min(options_.loop.chunk, own - done));
    emit(ranks_.rank() + done * stride, stride, work_bank_.particles());
    transport_(context_, work_bank_.particles());
    append_survivors(work_bank_.particles(), census_);
  }
  if (!ranks_.any(!fits())) return;
  throw SolveError(fmt::format(
      "so many photons outlive their step that they outgrow the {:.3g} GB available to a rank; use "
      "more nodes, or fewer imc.photons",
      census_memory_ / 1e9));
}

void Solver::check_tracking() const {
  const auto cell = static_cast<int>(ranks_.max(to_host(stalled_cell_)[0]));
  if (cell < 0) return;
  throw SolveError(fmt::format(
      "a photon in {} passed imc.max_segments; {}shorten time.step, or raise that limit",
      describe_cell(model_.grid, cell), options_.random_walk ? "" : "turn imc.acceleration on, "));
}

Array1<const double> Solver::heating_by_cell(const std::vector<SourceSite>& sites,
                                             double dt) const {
  if (sites.empty() && !is_gas_heated_) return {};
  const std::vector<double> temperatures = to_host(material_state_.view().temperature);
  std::vector<double> heating(temperatures.size());
  if (is_gas_heated_) {
    heating = to_host(gas_heating_);
    for (double& energy : heating) energy *= dt;
  }
  for (const SourceSite& site : sites) {
    heating[site.cell] += site.energy;
    if (temperatures[site.cell] > 0) continue;
    const Source& source = model_.sources[site.source];
    throw InputError(
        source.where,
        fmt::format(
            "the source '{}' heats {}, which has no specific heat; confine it with `material`",
            source.name, describe_cell(model_.grid, site.cell)));
  }
  return temporary_copy("imc::heating", heating);
}

void Solver::update_material() {
  find_gains(radiation_, emission_.emitters(), cell_scratch_);
  if (options_.is_moving) {
    motion_.return_losses(material_state_.view(), linearisation_.coefficients(), radiation_,
                          cell_scratch_);
    // record_gains() takes out the part that becomes kinetic energy, which leaves this balance.
    const double energy = total_of(cell_scratch_);
    motion_.record_gains(material_state_.view(), radiation_, cell_scratch_);
    balance_.carried += total_of(cell_scratch_) - energy;
  }
  material_state_.heat(cell_scratch_);
}

void Solver::update_balance() {
  balance_.material = total_of(material_state_.view().energy);
  balance_.radiation = radiation_.total_energy();
}

void Solver::save(CheckpointWriter& checkpoint, const std::string& prefix) const {
  material_state_.save(checkpoint, prefix);
  census_.save(prefix + "census", checkpoint, ranks_);
  checkpoint.write_real(prefix + "quantum", quantum_);
  checkpoint.write_list(prefix + "scores", to_host(radiation_.scores));
  checkpoint.write_real(prefix + "supplied", balance_.supplied);
  checkpoint.write_real(prefix + "leaked", balance_.leaked);
  if (difference_) {
    checkpoint.write_list(
        prefix + "initial_energies",
        std::array{balance_.initial_material_energy, balance_.initial_radiation_energy});
    checkpoint.write_real(prefix + "carried", balance_.carried);
    difference_->save(checkpoint, prefix);
  }
  checkpoint.write_integer(prefix + "segments", counts_.segments);
  checkpoint.write_integer(prefix + "histories", counts_.histories);
  checkpoint.write_integer(prefix + "living", counts_.census);
  checkpoint.write_integer(prefix + "largest_census", counts_.largest_census);
}

void Solver::restore(const CheckpointReader& checkpoint, const std::string& prefix) {
  material_state_.restore(checkpoint, prefix);
  census_.restore(prefix + "census", checkpoint, ranks_);
  quantum_ = checkpoint.read_real(prefix + "quantum");
  std::vector<double> scores = checkpoint.read_list(prefix + "scores");
  // A checkpoint may lack the noise, which no later step needs.
  if (std::ssize(scores) == radiation_.layout.noise(0)) scores.resize(radiation_.scores.size());
  copy_to_device(radiation_.scores, scores);
  balance_.supplied = checkpoint.read_real(prefix + "supplied");
  balance_.leaked = checkpoint.read_real(prefix + "leaked");
  if (difference_) {
    // A solver that is made anew for the checkpoint's subcells has not seen the initial gas.
    if (checkpoint.has(prefix + "initial_energies")) {
      const std::vector<double> energies = checkpoint.read_list(prefix + "initial_energies");
      balance_.initial_material_energy = energies.at(0);
      balance_.initial_radiation_energy = energies.at(1);
    }
    balance_.carried = checkpoint.read_real(prefix + "carried");
    difference_->restore(checkpoint, prefix);
  }
  initial_sites_ = {};
  counts_ = {.segments = checkpoint.read_integer(prefix + "segments"),
             .histories = checkpoint.read_integer(prefix + "histories"),
             .census = checkpoint.read_integer(prefix + "living"),
             .largest_census = checkpoint.read_integer(prefix + "largest_census")};
  update_balance();
}

}  // namespace quintet::imc
