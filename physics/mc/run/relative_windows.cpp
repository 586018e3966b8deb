#include "physics/mc/run/relative_windows.hpp"

#include "physics/mc/tracking/population.hpp"

namespace quintet::mc {

void scale_windows_to_source(Solver& solver) {
  ParticleBank bank;
  solver.sources.emit(/*seed=*/0, /*batch=*/0, /*first=*/0, /*count=*/1000, /*weight=*/1, bank);
  solver.sources.check(solver.ranks);
  // The sum of weight / survival weight, in which an infinite one leaves a particle out.
  const auto count = [&](double inside_ratio, double outside_survival) {
    WeightWindows windows = solver.context.windows;
    windows.survival_ratio = inside_ratio;
    windows.fallback.survival = outside_survival;
    return effective_count(bank, windows, Communicator(MPI_COMM_SELF));
  };
  WeightWindowOptions scaled = solver.options.windows;
  const double copies = count(scaled.survival_ratio, unbounded);
  const double inside =
      effective_count(bank, {.fallback = {.survival = 1}}, Communicator(MPI_COMM_SELF)) -
      count(unbounded, 1);
  if (!(copies > 0 && inside > 0)) return;
  for (double& bound : scaled.lower) bound *= copies / inside;
  solver.context.windows = make_weight_windows(scaled, solver.inputs->arena);
  solver.inputs->arena.sync_to_device();
}

}  // namespace quintet::mc
