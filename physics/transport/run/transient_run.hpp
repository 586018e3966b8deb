#pragma once

#include "physics/transport/precursors.hpp"
#include "physics/transport/run/solver.hpp"
#include "physics/transport/stepping/first_flights.hpp"
#include "physics/transport/stepping/step_control.hpp"

namespace quintet::transport {

/// A time-dependent problem, as the run loop sees it. Every time scheme is a sequence of theta
/// steps (docs/transport-methods.md, eq. 10). Each is solved like a fixed-source problem, and then
/// replaces the one stored copy of the angular flux.
class TransientRun final : public Package {
 public:
  TransientRun(const RunContext& run_context, const Options& options);

  [[nodiscard]] double propose_step(const Clock& now) override;
  void advance(const Clock& now, double dt) override;
  [[nodiscard]] Status status() const override { return Status::running; }
  [[nodiscard]] Progress progress() const override;
  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override;
  [[nodiscard]] std::vector<double> history_row() override;
  [[nodiscard]] std::vector<Field> fields() override;
  [[nodiscard]] const NodalMesh* nodal_mesh() const override { return solver_.space.nodal_mesh(); }
  [[nodiscard]] Results results(double solve_seconds) override;
  void save(CheckpointWriter& checkpoint) override;
  void restore(const CheckpointReader& checkpoint) override;

 private:
  /// Sets the state at t = 0, once, unless it has been restored.
  void begin();
  void begin_from_steady_state(bool critical);
  void begin_from_given_flux();
  /// A step that is solved implicitly at start + theta length, and extrapolated from there to its
  /// end. Times are in seconds.
  struct ThetaStep {
    double start;
    double length;
    double theta;
  };
  /// Finds the implicit solution of a step, and returns the particles per second from the external
  /// sources.
  double solve(const ThetaStep& step);
  /// Takes the state to the end of the step that has just been solved.
  void commit(const ThetaStep& step, double source_rate);
  void take(const ThetaStep& step) { commit(step, solve(step)); }
  /// Sets the equation's incoming flux, and returns the density of the sources that are swept.
  [[nodiscard]] Array3<double> swept_sources(const SourceTime& time);
  /// Sets flux_ from swept_flux_.
  void add_traced_flux();
  void take_sdirk2(double start, double dt);
  /// The factor on the fission source: 1 / (initial k (1 - reactivity)).
  [[nodiscard]] double fission_scale(double time) const;
  [[nodiscard]] double population() const;
  void save_or_restore(CheckpointIo& io);

  Solver solver_;
  Precursors precursors_;
  FirstFlights first_flights_;
  std::optional<StepControl> control_;  ///< empty if the deck sets the steps
  ReactionRates density_;               ///< the neutron density: the flux over the speed
  ReactionRates births_;                ///< the production rate of fission neutrons
  Array2<double> flux_;                 ///< the scalar flux at the current time, by (group, cell)
  Array2<double> swept_flux_;  ///< flux_ without its traced part; the same array if there is none
  Array3<double> constant_source_;  ///< empty if any source depends on time
  Array3<double> with_delayed_;     ///< the external source plus the delayed neutrons
  double duration_ = 0;             ///< the length of the whole run, or an estimate of it
  bool begun_ = false;
  double initial_k_ = 1;  ///< 1 unless the run starts from a critical state
  Balance balance_;       ///< summed since t = 0
};

}  // namespace quintet::transport
