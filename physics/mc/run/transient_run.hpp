#pragma once

#include <memory>
#include <vector>

#include "physics/mc/run/solver.hpp"
#include "physics/mc/tallies/statistics.hpp"

namespace quintet::mc {

/// A time-dependent run, with a census and population control at the end of each step. Each batch
/// is an independent population that lasts the whole run, so the errors are valid even for tallies
/// that span many steps.
class TransientRun final : public Package {
 public:
  /// Without `time.step`, no step is longer than the run over this number.
  static constexpr int fewest_steps = 20;

  TransientRun(const RunContext& run_context, std::shared_ptr<Inputs> inputs);

  [[nodiscard]] double propose_step(const Clock& now) override;
  void advance(const Clock& now, double dt) override;
  [[nodiscard]] Status status() const override { return Status::running; }
  [[nodiscard]] Progress progress() const override;
  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override;
  [[nodiscard]] std::vector<double> history_row() override;
  [[nodiscard]] std::vector<Field> fields() override;
  [[nodiscard]] Results results(double solve_seconds) override;
  void save(CheckpointWriter& checkpoint) override;
  void restore(const CheckpointReader& checkpoint) override;

 private:
  /// A source, and the number of neutrons that it emits in this step.
  struct StepSource {
    SourceSampler* sources = nullptr;
    double neutrons = 0;
  };
  /// The deck's sources, and the initial flux.
  using Inflows = std::array<StepSource, 2>;

  /// The numbers of neutrons, each with one entry for each batch.
  struct Counts {
    explicit Counts(std::size_t batches)
        : unit(batches),
          population(batches),
          emitted(batches),
          leaked(batches),
          fission_rate(batches),
          leakage_rate(batches) {}

    std::vector<double> unit;  ///< the neutrons that a weight of 1 stands for
    /// Those in flight now, and those emitted by sources and leaked since the start.
    std::vector<double> population;
    std::vector<double> emitted;
    std::vector<double> leaked;
    std::vector<double> fission_rate;  ///< fission neutrons per second, over the last step
    std::vector<double> leakage_rate;  ///< neutrons per second, over the last step
    /// CollisionRules::forced_delayed for the next batch, from the fissions of the last.
    double forced_delayed = 0.05;
    /// What one particle would add to the mean population, in the last batch that had any.
    double resolution = 0;
  };

  /// A time that no particle of the census at `time` has reached, whichever way it was rounded.
  [[nodiscard]] static double just_after(double time) { return time * (1 + 1e-12); }

  [[nodiscard]] Mean population() const;
  void sample_initial_population();
  [[nodiscard]] bool chooses_steps() const;
  /// Follows a small, unscored copy of the first batch through ever longer slices of time. Returns
  /// how long, up to `longest`, it neither grows nor falls too far; 0 if it does in the first
  /// slice.
  double try_step(const Clock& now, double first_slice, double longest);
  [[nodiscard]] Inflows prepare_inflows(const Clock& now, double dt);
  /// Sets the factors on the fission yield for a step.
  void follow_reactivity(double start, double dt);
  /// Advances all the batches. If the step is interrupted, it puts them back as they were.
  void advance_or_undo(const Clock& now, double dt, const Inflows& inflows);
  /// Brings a census, in which a weight of 1 stands for `census_unit` neutrons, to the size of
  /// `particles`, and puts the result in `starting_`. Returns the number of neutrons that a weight
  /// of 1 now stands for; 0 if there are none.
  double start_from_census(const ParticleBank& census, double census_unit, std::int64_t particles,
                           double time, double dt, double inflow);
  /// Adds source particles to `starting_`, and returns their number on all ranks. If `emitted` is
  /// given they score at the point detectors, and their neutrons are added to it.
  std::int64_t emit(const Inflows& inflows, double unit, std::uint64_t seed, std::int64_t stream,
                    double* emitted);
  void advance_batch(int batch, const Clock& now, double dt, const Inflows& inflows);

  Solver solver_;
  SourceSampler initial_;   ///< samples the initial flux
  ParticleBank starting_;   ///< the particles with which a batch starts this step
  Array2<double> tallies_;  ///< by batch, summed over the steps
  BatchMoments fields_;     ///< over the last step
  /// By batch: the particles in flight at the end of the last step, and the delayed neutrons not
  /// yet born.
  std::vector<ParticleBank> census_;
  ParticleBank trial_census_;  ///< that of try_step()
  Counts counts_;
  Array1<double> yield_factors_;  ///< by slice of the step, if the reactivity changes

  /// The same at the start of the step. Without the memory for a second census these are empty, and
  /// a step cannot be given up.
  std::vector<ParticleBank> earlier_census_;
  Array2<double> earlier_tallies_;
  BatchMoments earlier_fields_;
};

}  // namespace quintet::mc
