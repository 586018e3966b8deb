#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "physics/common/monte_carlo/tally_accumulator.hpp"
#include "physics/common/package.hpp"
#include "physics/imc/difference/difference_formulation.hpp"
#include "physics/imc/material/material_motion.hpp"
#include "physics/imc/run/surroundings.hpp"
#include "physics/imc/source/emission.hpp"
#include "physics/imc/source/population_control.hpp"
#include "physics/imc/tracking/photon_transport.hpp"

namespace quintet::imc {

/// The global energy balance, in erg.
struct EnergyBalance {
  double initial_material_energy = 0;
  double initial_radiation_energy = 0;
  double supplied = 0;   ///< by external sources, since the start
  double leaked = 0;     ///< through vacuum boundaries, since the start
  double carried = 0;    ///< the internal energy that a moving gas has gained from its flow
  double material = 0;   ///< the internal energy now
  double radiation = 0;  ///< the energy of the photons now

  /// The imbalance, relative to the initial energy plus all that has been added.
  [[nodiscard]] double error() const {
    const double total = initial_material_energy + initial_radiation_energy + supplied;
    return total > 0 ? std::abs(material + radiation + leaked - carried - total) /
                           (total + std::abs(carried))
                     : 0;
  }
};

/// Counts since the start, on all ranks together. A segment is one flight or random walk, and a
/// history is one photon in one step. The census is the photons in flight at the end of a step.
struct RunCounts {
  std::int64_t segments = 0;
  std::int64_t histories = 0;
  std::int64_t census = 0;  ///< at the end of the last step
  std::int64_t largest_census = 0;
};

/// Advances the material and the radiation by implicit Monte Carlo (docs/imc-methods.md). The
/// domain is replicated: every rank has the whole mesh and a share of the photons.
class Solver {
 public:
  Solver(const RunContext& run_context, const Options& options, const CellPieces& pieces);

  /// Collective. Takes one time step: linearises the cells, controls the census population, tracks
  /// the census and the new photons, sums the tallies, and updates the material. Returns what the
  /// external sources supplied. `now.steps` selects the random streams. It throws Interrupted only
  /// if `may_interrupt`, and the solver is then as it was.
  StepSources step(const Clock& now, double dt, bool may_interrupt);
  /// Returns to the start of the last step.
  void undo();
  /// Sets the start of the last step aside, so that rewind() can return to it after more steps.
  /// The material must be at rest.
  void hold_step_start() { std::swap(start_, held_); }
  /// Returns to the start that was last held.
  void rewind() {
    std::swap(start_, held_);
    undo();
  }
  /// Forgets the work of steps that have been given up.
  void set_counts(const RunCounts& counts) { counts_ = counts; }
  /// The energy that the external sources would supply in a step, in erg.
  [[nodiscard]] double source_energy(double time, double dt) {
    return sources_.during(time, dt).energy();
  }

  /// These three are for a moving material only; see RunInGas.
  void start_in(const GasState& gas);
  void set_gas(const GasState& gas);
  void set_heated_gas(const GasState& gas, double dt);
  /// Whether the gas has heating of its own in this step.
  [[nodiscard]] bool is_gas_heated() const { return is_gas_heated_; }

  [[nodiscard]] const MaterialMotion& motion() const { return motion_; }
  [[nodiscard]] const MaterialState& material_state() const { return material_state_; }
  [[nodiscard]] const RadiationTallies& radiation() const { return radiation_; }
  [[nodiscard]] const Emitters& emitters() const { return emission_.emitters(); }
  [[nodiscard]] Surroundings surroundings() const {
    return {emitters(), radiation_, black_bodies_, lit_faces_};
  }
  [[nodiscard]] const ExternalSources& sources() const { return sources_; }
  [[nodiscard]] const EnergyBalance& balance() const { return balance_; }
  [[nodiscard]] const RunCounts& counts() const { return counts_; }

  void save(CheckpointWriter& checkpoint, const std::string& prefix) const;
  void restore(const CheckpointReader& checkpoint, const std::string& prefix);

 private:
  /// The state at the start of the last step, for undo().
  struct StepStart {
    std::vector<std::pair<Array1<double>, Array1<double>>> arrays;  ///< each with its copy
    std::vector<SourceSite> initial_sites;
    ParticleBank census;
    double quantum = 1;
    EnergyBalance balance;
    std::int64_t census_count = 0;
  };

  void start_radiation();
  void keep_step_start();
  /// Leaves the census energy of each cell in `cell_scratch_`.
  void plan_emission(const Clock& now, double dt, std::vector<SourceSite> external,
                     const Array1<const double>& heating);
  /// Controls the census population, and tracks the census and the new photons. Returns how many.
  std::int64_t track_photons(std::int64_t step, double dt, bool may_interrupt);
  template <class Emit>
  void track_new_photons(std::int64_t count, const Emit& emit);
  void check_tracking() const;
  /// The energy of the sites and of the gas's own heating in each cell, in erg; empty if there is
  /// neither.
  [[nodiscard]] Array1<const double> heating_by_cell(const std::vector<SourceSite>& sites,
                                                     double dt) const;
  /// Counts the change in the material's energy that the gas has brought about as carried.
  void book_gas_energy();
  void update_material();
  void update_balance();

  const Model& model_;
  const Options& options_;
  Communicator ranks_;

  MaterialState material_state_;
  MaterialMotion motion_;
  Linearisation linearisation_;
  RadiationTallies radiation_;
  ExternalSources sources_;
  Array1<std::uint8_t> lit_faces_ = to_device("imc::lit_faces", sources_.lit_faces());
  std::array<double, 6> black_bodies_{};  ///< StepSources::black_bodies of the last step
  PhotonEmitter emission_;
  std::optional<DifferenceFormulation> difference_;  ///< if the material moves
  PopulationControl population_control_;
  TallyAccumulator accumulator_;
  PhotonTransport transport_;
  TrackingContext context_;

  /// The initial radiation, until the first step samples it.
  std::vector<SourceSite> initial_sites_;
  ParticleBank census_;     ///< entries of zero weight are photons that have ended
  ParticleBank work_bank_;  ///< the output of population control, then each chunk of new photons
  StepStart start_;
  StepStart held_;            ///< see hold_step_start()
  double quantum_ = 1;        ///< erg per unit of weight in the census
  double census_memory_ = 0;  ///< the bytes left to this rank once the cells have theirs
  EnergyBalance balance_;
  RunCounts counts_;

  /// The table of ExitAges, for random walks.
  Array1<double> exit_ages_;
  /// -1, or the cell of a photon that has passed Options::max_segments.
  Array1<int> stalled_cell_{"imc::stalled_cell", 1};
  Array1<double> gas_heating_;  ///< erg/s by cell, if `is_gas_heated_`
  bool is_gas_heated_ = false;
  Array1<double> cell_scratch_;  ///< work space of one value per cell
};

}  // namespace quintet::imc
