#pragma once

#include <optional>
#include <vector>

#include "physics/transport/stepping/traced_source.hpp"

namespace quintet::transport {

/// The first-collision source of a transient (docs/transport-methods.md, "Rays in a transient"):
/// the uncollided flux of the sources that are too small for the quadrature. The sweeps solve for
/// the rest of the flux. Methods are collective.
class FirstFlights {
 public:
  /// Chooses the sources and traces them. `solver` must outlive the object.
  explicit FirstFlights(Solver& solver);

  /// Whether no source is traced. Only save_or_restore() and the const methods may then be called.
  [[nodiscard]] bool empty() const { return sources_.empty(); }

  /// Records the emission of a step, which replaces that of any attempt at it; a step of no length
  /// is a steady state. Sets the equation's incoming flux, and returns the density of the sources,
  /// both without what is traced.
  [[nodiscard]] Array3<double> emit(const SourceTime& time);
  /// Adds the step's first collisions to the equation's external source.
  void add_first_collisions();
  /// The mean scalar flux of the step: its uncollided flux plus `swept`.
  [[nodiscard]] Array2<double> mean_flux(const Array2<double>& swept) const;
  /// The neutrons per second that the step's first collisions emit.
  [[nodiscard]] double first_collisions() const { return first_collisions_; }
  /// Ends the step, and returns the gains and the leakage per second of what is traced.
  [[nodiscard]] Balance commit();
  /// Adds the uncollided flux at the end of the last step to `flux`.
  void add_present_flux(const Array2<double>& flux);

  /// The neutrons in flight by their balance, less those that the present flux shows. They differ
  /// as the times of flight are resolved only to a cell.
  [[nodiscard]] double unseen_population() const { return in_flight_ - seen_; }
  /// The longest step from `now` that follows a change of a source across the mesh. It is at
  /// least `crossing`, the time in which a neutron crosses a cell.
  [[nodiscard]] double step_limit(double now, double crossing) const;
  void save_or_restore(CheckpointIo& io);

 private:
  /// Sets flux_ as TracedSource::add_flux() does.
  void set_flux(double start, double length, int count);
  [[nodiscard]] std::vector<double> mean_leakage();

  Solver* solver_;
  std::vector<TracedSource> sources_;
  Array3<double> flux_;        ///< the uncollided moments
  Array3<double> external_;    ///< the source of the swept flux
  Array2<double> whole_flux_;  ///< the result of mean_flux()
  FaceValues leakage_;
  std::optional<ReactionRates> collisions_;
  std::optional<ReactionRates> density_;

  SourceTime step_;
  Balance gains_;  ///< per second in the step, of what is traced
  double first_collisions_ = 0;
  double in_flight_ = 0;  ///< the uncollided neutrons, by their balance
  double seen_ = 0;       ///< the uncollided neutrons, by the integral of flux / speed
};

}  // namespace quintet::transport
