#pragma once

#include <optional>
#include <vector>

#include "physics/transport/run/solver.hpp"
#include "physics/transport/stepping/flight_times.hpp"

namespace quintet::transport {

/// What a part of Sources::spots() emits at one time. The constructor and factors_for() are
/// collective.
struct SourceShape {
  SourceShape(const Solver& solver, std::size_t source_part, const SourceTime& time);

  /// The factor on each group that gives `other`, or nothing if none does.
  [[nodiscard]] std::optional<std::vector<double>> factors_for(const SourceShape& other,
                                                               const Communicator& ranks) const;

  std::size_t part;
  double instant;
  std::vector<std::vector<double>> values;  ///< by group, this rank's emission or incoming flux
  std::vector<double> sums;                 ///< by group, of the values on all ranks
  double rate = 0;                          ///< the particles per second on all ranks
};

/// One shape of a transient's source, or of its incoming flux, whose first flights are traced along
/// rays. The rays are traced once. Methods are collective.
class TracedSource {
 public:
  TracedSource(const Solver& solver, SourceShape shape, const Footprint& footprint, double rays);

  /// Records that a step emits the shape times `factors`, by group, or else nothing.
  void emit(const SourceTime& time, const std::optional<std::vector<double>>& factors);
  /// Adds the first `count` moments of the uncollided flux, as FlightTimes::add_arrivals() does.
  void add_flux(double start, double length, int count, const Array3<double>& moments) const;
  void add_leakage(double start, double length, const FaceValues& leakage) const;

  [[nodiscard]] const SourceShape& shape() const { return shape_; }
  [[nodiscard]] double longest_flight() const { return longest_flight_; }
  [[nodiscard]] const FaceValues& steady_leakage() const { return steady_.leakage; }
  [[nodiscard]] EmissionHistory& history() { return history_; }
  [[nodiscard]] const EmissionHistory& history() const { return history_; }
  /// Numbers that change with the source's place or shape, but not with its rate.
  [[nodiscard]] std::vector<double> signature() const;

 private:
  const Solver* solver_;
  SourceShape shape_;
  UncollidedFlux steady_;  ///< of shape_
  FlightTimes to_cells_;
  std::array<FlightTimes, 6> to_faces_;
  double longest_flight_ = 0;
  double reach_;  ///< the distance to the furthest corner of the mesh
  EmissionHistory history_;
};

}  // namespace quintet::transport
