#pragma once

#include <optional>
#include <vector>

#include "physics/transport/run/solver.hpp"
#include "physics/transport/stepping/flight_times.hpp"

namespace quintet::transport {

/// A source of a transient, or its incoming flux, whose first flights are traced along rays. The
/// rays are traced once, for the shape that it has at its strongest. Methods are collective.
class TracedSource {
 public:
  /// `part` numbers Sources::spots(), and `footprint` is that part's at `peak_time`.
  TracedSource(const Solver& solver, std::size_t part, double peak_time, const Footprint& footprint,
               double rays);

  /// Records what the source emits in a step, and returns that per second, as `source` or `inflow`.
  /// Returns nothing if the source then has another shape, and so is left to the sweeps.
  std::optional<Balance> emit(const SourceTime& time);
  /// Adds the first `count` moments of the uncollided flux, as FlightTimes::add_arrivals() does.
  void add_flux(double start, double length, int count, const Array3<double>& moments) const;
  void add_leakage(double start, double length, const FaceValues& leakage) const;

  [[nodiscard]] std::size_t part() const { return part_; }
  [[nodiscard]] double longest_flight() const { return longest_flight_; }
  [[nodiscard]] const FaceValues& steady_leakage() const { return steady_.leakage; }
  [[nodiscard]] EmissionHistory& history() { return history_; }
  [[nodiscard]] const EmissionHistory& history() const { return history_; }
  /// Numbers that change with the source's place, shape or peak rate.
  [[nodiscard]] std::vector<double> signature() const;

 private:
  /// The source's density or incoming flux on this rank, and its particles per second on all ranks.
  /// The values make as many rows as there are rates: one for each group, or one if incoming.
  struct Emission {
    std::vector<double> values;
    std::vector<double> rates;
  };
  [[nodiscard]] bool is_incoming() const { return part_ == solver_->model.sources.size(); }
  [[nodiscard]] Emission emission(const SourceTime& time) const;
  /// The factor on each row of peak_ that gives `now`, or nothing if none does.
  [[nodiscard]] std::optional<std::vector<double>> factors_for(const Emission& now) const;

  const Solver* solver_;
  std::size_t part_;
  Emission peak_;
  UncollidedFlux steady_;  ///< of peak_
  FlightTimes to_cells_;
  std::array<FlightTimes, 6> to_faces_;
  double longest_flight_ = 0;
  double reach_;  ///< the distance to the furthest corner of the mesh
  EmissionHistory history_;
};

}  // namespace quintet::transport
