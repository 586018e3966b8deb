#pragma once

#include <memory>
#include <vector>

#include "physics/mc/run/solver.hpp"

namespace quintet::mc {

/// A time-dependent run, with a census and population control at the end of each step. Each batch
/// is an independent population that lasts the whole run, so the errors are valid even for tallies
/// that span many steps.
class TransientRun final : public Package {
 public:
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

  void sample_initial_population();
  /// Applies population control to a batch's census, and puts the result in `starting_`. Returns
  /// the number of neutrons that a weight of 1 now stands for; 0 if there are none.
  double start_from_census(int batch, const Clock& now, double dt, double inflow);
  void advance_batch(int batch, const Clock& now, double dt,
                     const std::array<StepSource, 2>& inflows);

  Solver solver_;
  SourceSampler initial_;   ///< samples the initial flux
  ParticleBank starting_;   ///< the particles with which a batch starts this step
  Array2<double> tallies_;  ///< by batch, summed over the steps
  BatchMoments fields_;     ///< over the last step

  // Each of the following has one entry for each batch.
  /// The particles in flight at the end of the last step, and the delayed neutrons not yet born.
  std::vector<ParticleBank> census_;
  std::vector<double> unit_;  ///< the neutrons that a weight of 1 stands for
  /// Neutrons: those in flight now, and those emitted by sources and leaked since the start.
  std::vector<double> population_;
  std::vector<double> emitted_;
  std::vector<double> leaked_;
  std::vector<double> fission_rate_;  ///< fission neutrons per second, over the last step
  std::vector<double> leakage_rate_;  ///< neutrons per second, over the last step
};

}  // namespace quintet::mc
