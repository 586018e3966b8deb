#pragma once

#include <optional>

#include "physics/transport/run/point_tracing.hpp"
#include "physics/transport/run/solver.hpp"

namespace quintet::transport {

/// A fixed-source or k-eigenvalue problem, forward or adjoint, as the run loop sees it. A step is
/// one sweep.
class SteadyRun final : public Package {
 public:
  SteadyRun(const RunContext& run_context, const Options& options);

  void advance(const Clock& now, double dt) override;
  [[nodiscard]] Status status() const override;
  [[nodiscard]] Progress progress() const override;
  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override;
  [[nodiscard]] std::vector<double> history_row() override;
  [[nodiscard]] std::vector<Field> fields() override;
  /// With P1 scattering or higher, `names` may also hold "group_current", which is by axis and then
  /// group. The adjoint flux is stored for the opposite direction, so its current points away from
  /// the regions of high importance.
  [[nodiscard]] std::vector<Field> fields_among(const std::vector<std::string>& names) override;
  [[nodiscard]] const NodalMesh* nodal_mesh() const override { return solver_.space.nodal_mesh(); }
  [[nodiscard]] Results results(double solve_seconds) override;
  void save(CheckpointWriter& checkpoint) override;
  void restore(const CheckpointReader& checkpoint) override;

  // The rest of the interface serves the estimate of the error, which compares several runs.
  [[nodiscard]] Solver& solver() { return solver_; }
  /// Takes what the caller has put in the iteration's state, and `k`, as the first guess. It must
  /// come from a solution of the same problem, which shows that this one has a solution too.
  void start_from_state(double k);
  /// Ends the solve where it stands. results() then makes no sweep for the sake of the balance.
  void accept_state();
  /// The normalised scalar flux, collided plus uncollided, by (group, cell).
  [[nodiscard]] Array2<double> flux() const;
  [[nodiscard]] const TracedPoints& traced_points() const { return traced_points_; }
  /// Has the points traced with few rays, and `offsets` added to their flux.
  void trace_points_roughly(std::vector<double> offsets) { point_offsets_ = std::move(offsets); }
  [[nodiscard]] const std::optional<UncollidedFlux>& uncollided() const { return uncollided_; }
  /// Gives a first-collision source, before the first step, the flux that it would have traced.
  void set_uncollided(UncollidedFlux flux) { uncollided_ = std::move(flux); }
  /// Gives it, before the first step, this `share` of the rays of `other`, with the same sources.
  void set_rays(const SteadyRun& other, double share);
  /// Traces the uncollided flux with this `share` of the run's rays.
  [[nodiscard]] UncollidedFlux trace_uncollided(double share) const;

 private:
  [[nodiscard]] bool eigenvalue() const { return solver_.options.mode == Mode::eigenvalue; }
  /// Starts the iteration, once. Tracing the first-collision source is done here, so that it is
  /// timed as part of the solve.
  void begin();
  /// The factor from the state to the reported flux.
  [[nodiscard]] double normalisation() const;
  [[nodiscard]] Balance balance(const Array2<double>& flux) const;
  /// The value of the tally Options::response under the deck's sources, from the adjoint flux.
  [[nodiscard]] double response(const Array2<double>& importance);
  /// Throws SolveError if the system is supercritical. k is computed only if the solve is
  /// `doubtful`, or has converged to a flux that is not positive in all the fuel.
  void check_multiplication(bool doubtful);
  /// Throws SolveError if the particles do not balance: a flux that grows or decays without end can
  /// pass the relative convergence test.
  void check_balance() const;
  [[nodiscard]] bool traces_points() const;
  /// The flux at the points of the tallies, traced along rays.
  [[nodiscard]] TracedPoints trace_points();

  Solver solver_;
  bool begun_ = false;
  bool known_subcritical_ = false;
  bool needs_leakage_ = true;
  bool has_solution_ = false;          ///< whether another run has shown that the problem has one
  std::vector<double> point_offsets_;  ///< empty unless the points are traced roughly
  TracedPoints traced_points_;         ///< from trace_points(); empty until convergence
  std::vector<double> ray_counts_;     ///< from plan_first_collision()
  std::unique_ptr<RayTracer> rays_;    ///< null if none are needed
  std::optional<UncollidedFlux> uncollided_;  ///< set by begin() for a first-collision source
};

}  // namespace quintet::transport
