#pragma once

#include <memory>
#include <vector>

#include "physics/imc/run/solver.hpp"
#include "physics/imc/run/tallies.hpp"
#include "physics/imc/subcells/subcells.hpp"

namespace quintet::imc {

/// Gives the tallies error bars from a few runs with far fewer photons, which take the same steps
/// on the same subcells as the run itself (docs/imc-methods.md, "Error bars").
class Companions {
 public:
  static constexpr int count = 4;
  /// The run has this many times the photons of a companion.
  static constexpr std::int64_t photon_ratio = 160;

  /// Whether a run on this many cells has photons enough for its companions.
  [[nodiscard]] static bool are_possible(const Options& options, std::int64_t cells);

  /// `solver_context`, `options` and `pieces` are those of the run's solver, and `model` is the
  /// deck's. `subcells` is null unless cells are cut. All but `pieces` must outlive this.
  Companions(const RunContext& solver_context, const Options& options, const CellPieces& pieces,
             const Model& model, const std::vector<TallyPlan>& plans, const Subcells* subcells);

  /// Collective. Takes the step that the run has kept. This and restore() overwrite
  /// Subcells::quantities().
  /// If `holds_start`, rewind() can return to the start of this step.
  void advance(const Clock& now, double dt, bool holds_start);
  void rewind();
  /// Sets the `sigma` of the run's results at `time`, unless a companion has failed.
  void add_sigmas(std::vector<TallyResult>& results, double time) const;

  void save(CheckpointWriter& checkpoint, const std::string& prefix) const;
  void restore(const CheckpointReader& checkpoint, const std::string& prefix,
               const Continuation& continuation, double time);

 private:
  struct Companion {
    Options options;
    std::unique_ptr<Solver> solver;
    Tallies tallies;
  };

  void record(Companion& companion, double time, double dt) const;

  const Subcells* subcells_;
  std::vector<std::unique_ptr<Companion>> companions_;
};

}  // namespace quintet::imc
