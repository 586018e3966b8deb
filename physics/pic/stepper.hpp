#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "physics/common/formula_watch.hpp"
#include "physics/pic/atomic/field_ionization.hpp"
#include "physics/pic/atomic/kinetics.hpp"
#include "physics/pic/fields/maxwell.hpp"
#include "physics/pic/fields/moving_window.hpp"
#include "physics/pic/fields/prescribed.hpp"
#include "physics/pic/fields/sum_and_filter.hpp"
#include "physics/pic/fields/window_front.hpp"
#include "physics/pic/loader.hpp"

namespace quintet::pic {

/// Turns the particle count of each block into its load, in units of one particle's cost.
[[nodiscard]] std::vector<double> loads_of(const Options& options, std::vector<double> particles);

/// The PIC loop: atomic physics, gather, push and deposit, the field solve, the moving window and
/// migration (docs/pic-methods.md, "The step"). Every method is collective.
class Stepper {
 public:
  /// The energies that a step reports for this rank, in the solver's units.
  struct StepEnergies {
    std::vector<double> kinetic;  ///< by species, halfway through the step
    double radiated = 0;
    double injected = 0;  ///< the energy of the plasma and the fields that a window has let in
  };

  /// The plasma, the loader and the log must outlive the stepper.
  Stepper(Plasma& plasma, Loader& loader, Log& log);

  /// Gives an empty plasma the deck's fields and particles.
  void start();
  /// Adds the fields of the particles that start() has loaded.
  void start_self_fields();
  /// Takes step number `step`, from `time` to `time + dt`. The momenta are at `time - lag`. All
  /// three times are in s.
  StepEnergies advance(std::int64_t step, double time, double dt, double lag);
  /// Redistributes the blocks if that would even out the ranks' loads. Returns whether it did.
  bool balance();
  /// Returns the external fields that have stayed zero. Not collective.
  [[nodiscard]] std::vector<IdleInput> idle_inputs() const;

 private:
  /// The solvers hold ghost exchanges, so they are rebuilt when the blocks are redistributed.
  struct Solvers {
    explicit Solvers(Plasma& plasma);

    MaxwellSolver maxwell;
    SumAndFilter sum_and_filter;
    std::optional<MovingWindowShift> shift;
    std::optional<WindowFront> front;          ///< made in the first step
    std::optional<PrescribedFields> external;  ///< made when first needed
  };

  void update_external(double time);
  void watch_external();
  void prepare_front(double time, double dt);
  void migrate(const Index3& drift, double time);
  [[nodiscard]] bool is_shift_due(double time) const;

  Plasma& plasma_;
  Loader& loader_;
  Log& log_;
  std::unique_ptr<Solvers> solvers_;
  std::vector<FieldIonization> ionizations_;
  std::vector<Kinetics> kinetics_;
  bool has_current_ = false;  ///< whether any species deposits current
  bool has_started_ = false;  ///< whether start() was called, as it is not after a restart
  /// The moving window's shift when the external fields were last evaluated; unset before that.
  std::optional<int> external_shift_;
  std::vector<FormulaWatch> external_watches_;  ///< of E and B, once they have been evaluated
};

}  // namespace quintet::pic
