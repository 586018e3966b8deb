#pragma once

#include <optional>

#include "physics/transport/rays/first_collision.hpp"
#include "physics/transport/run/solver.hpp"

namespace quintet::transport {

/// A fixed-source or eigenvalue problem, forward or adjoint. A step is one sweep.
class SteadyRun final : public Package {
 public:
  SteadyRun(const Setting& setting, const Options& options);

  void advance(const Clock& now, double dt) override;
  [[nodiscard]] Status status() const override;
  [[nodiscard]] Progress progress() const override;
  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override;
  [[nodiscard]] std::vector<double> history_row() override;
  [[nodiscard]] std::vector<Field> fields() override;
  [[nodiscard]] Results results(double solve_seconds) override;
  void save(CheckpointWriter& checkpoint) override;
  void restore(const CheckpointReader& checkpoint) override;

 private:
  [[nodiscard]] bool eigenvalue() const { return solver_.options.mode == Mode::eigenvalue; }
  /// Sets up the sources, once. Tracing them is part of the solve, and is timed with it.
  void begin();
  /// The factor from the state to the reported flux.
  [[nodiscard]] double normalisation() const;
  /// (group, cell): normalised, and with the uncollided part.
  [[nodiscard]] Array2<double> flux() const;
  [[nodiscard]] Balance balance(const Array2<double>& flux) const;
  [[nodiscard]] double response(const Array2<double>& importance) const;
  [[nodiscard]] std::vector<double> flux_at_points(const Array2<double>& flux);
  /// The part of the swept flux that has not collided, at the points.
  [[nodiscard]] std::vector<double> swept_uncollided_at_points();

  Solver solver_;
  bool begun_ = false;
  std::vector<Emission> emissions_;
  FaceValues incoming_;
  std::optional<UncollidedFlux> uncollided_;
};

}  // namespace quintet::transport
