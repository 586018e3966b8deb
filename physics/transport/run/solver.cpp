#include "physics/transport/run/solver.hpp"

namespace quintet::transport {

Solver::Solver(const Setting& setting, Options chosen, const CellPieces& pieces)
    : model(setting.model),
      log(setting.log),
      options(std::move(chosen)),
      space(model, setting.decomposition, setting.communicator, options, pieces),
      scorer(
          model, setting.decomposition.local(), pieces,
          options.mode == Mode::transient ? TallyScorer::Run::transient : TallyScorer::Run::steady,
          setting.communicator),
      interpolate(space, scorer.points()),
      sources(model, space),
      equation(space, options),
      iteration(equation, options, log) {}

void Solver::exchange(Archive& archive) {
  double residual = iteration.residual();
  double k = iteration.k();
  double fixup = iteration.fixup() ? 1 : 0;
  double converged = iteration.converged() ? 1 : 0;
  auto sweeps = static_cast<double>(equation.sweeps());
  archive.numbers("iteration", {&residual, &k, &fixup, &converged, &sweeps});
  archive.state(iteration.state());
  if (!archive.reading()) return;
  iteration.resume(residual, k, fixup != 0, converged != 0);
  equation.set_sweeps(static_cast<std::int64_t>(sweeps));
}

}  // namespace quintet::transport
