#pragma once

#include "physics/imc/run/solver.hpp"
#include "physics/imc/subcells/subcells.hpp"

namespace quintet::imc {

/// What a step has done to the temperatures, which are in keV.
struct StepHeating {
  double hottest = 0;  ///< the highest temperature of the material after the step
  double bound = 0;    ///< the highest temperature that the maximum principle allows
  /// The factor by which the step was too long for the maximum principle; zero if it was not.
  double excess = 0;
  bool is_noisy = false;  ///< whether noise has carried a cell past the bound
};

/// Checks the maximum principle: no cell can become hotter than everything that heats it. Implicit
/// Monte Carlo violates it if a step is too long (Larsen and Mercier, J. Comput. Phys. 71, 50,
/// 1987), and so does its noise.
class Overheating {
 public:
  /// The fraction by which a temperature may exceed the bound.
  static constexpr double allowance = 0.05;

  /// `subcells` is null unless the solver has them. Noise matters only in the deck's own cells.
  Overheating(const Solver& solver, const Subcells* subcells);

  /// Examines the step that the solver has just taken.
  [[nodiscard]] StepHeating examine(const Solver& solver, const StepSources& step_sources) const;
  /// Records a step that is kept, and warns if it is the first to overheat a cell.
  void accept(const StepHeating& heating, const Solver& solver, const RunContext& run_context,
              const Clock& before);

  [[nodiscard]] double bound() const { return bound_; }
  /// The number of kept steps that have overheated a cell.
  [[nodiscard]] std::int64_t steps() const { return steps_; }

  void save(CheckpointWriter& checkpoint, const std::string& prefix) const;
  void restore(const CheckpointReader& checkpoint, const std::string& prefix);

 private:
  const Subcells* subcells_;
  double hottest_;  ///< the highest temperature of the material now, in keV
  double bound_;    ///< the highest temperature that the maximum principle allows, in keV
  std::int64_t steps_ = 0;
};

/// The highest temperature of any cell, in keV.
[[nodiscard]] double hottest_material(const MaterialView& materials);

/// The largest rise in the last step of a cell ahead of a heat front, as a fraction of the bound.
/// Cells whose rise is mostly noise are left out.
[[nodiscard]] double largest_front_rise(const Solver& solver, double bound);

}  // namespace quintet::imc
