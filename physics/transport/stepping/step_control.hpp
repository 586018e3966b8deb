#pragma once

#include <deque>
#include <vector>

#include "physics/transport/run/solver.hpp"
#include "physics/transport/stepping/forcing.hpp"

namespace quintet::transport {

/// Chooses the steps of a transient from an estimate of their error (docs/transport-methods.md,
/// "The length of a step"). A step overwrites the only copy of the angular flux, and so cannot be
/// taken again. Instead, steps end where the forcing does something new, and start very short after
/// a jump. All methods are collective.
class StepControl {
 public:
  /// The earlier scalar fluxes that it keeps, and one more for their difference.
  static constexpr int flux_copies = 4;

  /// Whether the deck leaves the steps to the solver.
  [[nodiscard]] static bool is_wanted(const Model& model);

  /// `solver` must outlive the object.
  explicit StepControl(const Solver& solver);

  /// The step to take from `now`, at which time the scalar flux is `flux`; at most `limit`.
  [[nodiscard]] double propose(double now, const Array2<double>& flux, double limit);
  /// Takes the flux at the end of a step, which may have been shorter than proposed.
  void record(double time, const Array2<double>& flux);
  void save_or_restore(CheckpointIo& io);

 private:
  /// Forgets the past, which says nothing of the flux after a jump.
  void start_afresh(double now, const Array2<double>& flux);
  void remember(double time, const Array2<double>& flux);
  /// The step whose error is the tolerance, given a derivative relative to the flux.
  [[nodiscard]] double step_for(double derivative) const;
  /// Sets derivative_ from the remembered fluxes and a new one.
  void differentiate(double time, const Array2<double>& flux);
  [[nodiscard]] double step_for_field(const Array2<double>& flux);
  [[nodiscard]] double step_for_tallies(double time, const Array2<double>& flux);
  [[nodiscard]] std::vector<double> rates_of(const Array2<double>& flux) const;

  const Solver* solver_;
  Forcing forcing_;
  int order_;                      ///< of the time scheme
  std::vector<double> bin_edges_;  ///< of all tallies, in order
  /// While the flux first rises from nothing, its integral counts as at least this.
  double rising_floor_ = 0;

  /// The ends of the last order_ + 1 steps since a jump, the newest first, and the fluxes there.
  std::vector<double> times_;
  std::deque<Array2<double>> fluxes_;
  Array2<double> derivative_;  ///< of the flux in time, of order order_ + 1
  double step_ = 0;            ///< the step that the error allows
  double last_jump_ = 0;
  double peak_flux_ = 0;            ///< the greatest integral of the flux so far
  std::vector<double> peak_rates_;  ///< the same for each tally bin
};

}  // namespace quintet::transport
