#include "physics/coupling/cadis_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <optional>
#include <utility>

#include "physics/common/tally_restart.hpp"
#include "physics/coupling/adjoint_model.hpp"
#include "physics/coupling/coupled_run.hpp"
#include "physics/coupling/forward_weights.hpp"
#include "physics/coupling/solution_map.hpp"
#include "physics/coupling/streaming_importance.hpp"
#include "physics/coupling/undersampling.hpp"
#include "physics/transport/package.hpp"

// CADIS (consistent adjoint-driven importance sampling): an adjoint discrete-ordinates solve gives
// the importance from which Monte Carlo makes its weight windows. FW-CADIS (forward-weighted CADIS)
// first makes a forward solve, to weight the adjoint source. The `target` is the tally whose
// variance is to be reduced.
namespace quintet::coupling {
namespace {

/// The Legendre order of the cross sections that are collapsed from continuous-energy data.
constexpr int collapsed_legendre_order = 3;

/// The figure of merit 1 / (relative error^2 * seconds), for the scored bin with the largest
/// relative error. It is zero if no bin has an error estimate.
double figure_of_merit(const TallyResult& result, double seconds) {
  double worst = 0;
  for (std::size_t i = 0; i < result.mean.size(); ++i) {
    if (result.mean[i] != 0) worst = std::max(worst, result.sigma[i] / std::abs(result.mean[i]));
  }
  return worst > 0 ? 1 / (worst * worst * seconds) : 0;
}

/// Runs the forward solve, the adjoint solve and Monte Carlo in turn, each as a Package of its own.
class CadisRun final : public Package {
 public:
  CadisRun(const RunContext& run_context, const CadisInputs& inputs)
      : run_context_(run_context),
        inputs_(inputs),
        model_(inputs.model),
        mc_decomposition_(inputs.mc_input->model.grid, Split::none, run_context.communicator.size(),
                          run_context.communicator.rank()),
        map_{.mesh = model_.grid,
             .energy_edges = inputs.edges,
             .bins = model_.groups,
             .max_split = inputs.max_split,
             .has_pilot = true},
        target_weights_(map_),
        stage_(inputs.is_fw_cadis ? CadisPhase::forward : CadisPhase::adjoint) {}

  void advance(const Clock& /*now*/, double /*dt*/) override {
    const Kokkos::Timer timer;
    if (!run_) start_stage();
    run_->advance({.steps = steps_}, /*dt=*/0);
    ++steps_;
    const std::vector<double> row = run_->history_row();
    // A solve fills column 0 of the history, and Monte Carlo the columns after it.
    std::ranges::copy(row, history_row_.begin() + (stage_ == CadisPhase::monte_carlo ? 1 : 0));
    if (stage_ == CadisPhase::monte_carlo) return;
    ++sweeps_;
    if (run_context_.communicator.any(run_->status() != Status::running)) end_solve();
    transport_seconds_ += timer.seconds();
  }

  [[nodiscard]] Status status() const override {
    return stage_ == CadisPhase::monte_carlo ? run_->status() : Status::running;
  }

  [[nodiscard]] Progress progress() const override {
    if (stage_ == CadisPhase::monte_carlo) return run_->progress();
    return {.text = fmt::format("{} solve, residual {:.1e}", stage_name(), history_row_[0])};
  }

  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override {
    return {{.name = "transport.residual", .logarithmic = true},
            {.name = "mc.leakage"},
            {.name = "mc.tally_error", .logarithmic = true}};
  }
  std::vector<double> history_row() override { return history_row_; }

  std::vector<Field> fields() override {
    if (stage_ != CadisPhase::monte_carlo) return {};
    std::vector<Field> all = run_->fields();
    const auto importance = [&](int rows) {
      return importance_field(map_, importance_, run_context_.decomposition.local(), rows);
    };
    // The importance is listed after Monte Carlo's first two fields.
    all.insert(all.begin() + std::min<std::ptrdiff_t>(2, std::ssize(all)), importance(/*rows=*/1));
    if (map_.bins > 1) all.push_back(importance(map_.bins));
    return all;
  }

  /// `solve_seconds` is the time of all the stages together.
  Results results(double solve_seconds) override {
    const double transport_seconds = run_context_.communicator.max(transport_seconds_);
    Results all{.headlines = {{"Sweeps", std::to_string(sweeps_)}},
                .method = fmt::format("{} for the tally '{}', from {} group(s) on {} cells",
                                      inputs_.is_fw_cadis ? "FW-CADIS" : "CADIS",
                                      inputs_.target->name, map_.bins, map_.mesh.all().size())};
    all.values["transport"] = {{"sweeps", sweeps_}, {"residual", history_row_[0]}};
    if (response_ > 0) all.values["transport"]["response"] = response_;
    all.performance["transport_seconds"] = transport_seconds;
    if (stage_ != CadisPhase::monte_carlo) return all;
    all.values["transport"]["ducts"] = ducts_;
    Results own = run_->results(solve_seconds - transport_seconds);
    widen_undersampled_sigmas(inputs_, model_, target_weights_, own, run_context_.log);
    add_results("mc", std::move(own), all);
    const auto target = std::ranges::find(all.tallies, inputs_.target->name, &TallyResult::tally);
    if (target != all.tallies.end())
      all.performance["figure_of_merit"] = figure_of_merit(*target, solve_seconds);
    return all;
  }

  void write_own_files(const std::filesystem::path& folder) override {
    if (stage_ == CadisPhase::monte_carlo) run_->write_own_files(folder);
  }

  void save(CheckpointWriter& checkpoint) override {
    checkpoint.write_integer("coupling.stage", static_cast<int>(stage_));
    checkpoint.write_integer("coupling.steps", is_replicated_ ? 0 : steps_);
    checkpoint.write_integer("coupling.sweeps", sweeps_);
    checkpoint.write_real("coupling.seconds", run_context_.communicator.max(transport_seconds_));
    checkpoint.write_real("coupling.response", response_);
    checkpoint.write_list("coupling.row", history_row_);
    if (!bin_weights_.empty()) checkpoint.write_list("coupling.weights", bin_weights_);
    if (stage_ == CadisPhase::monte_carlo) {
      checkpoint.write_list("coupling.importance", map_.values);
      checkpoint.write_list("coupling.directions", map_.directions);
      if (map_.has_pilot) checkpoint.write_integer("coupling.streaming", 1);
    }
    if (steps_ > 0 && !is_replicated_) run_->save(checkpoint);
  }

  void restore(const CheckpointReader& checkpoint) override {
    stage_ = static_cast<CadisPhase>(checkpoint.read_integer("coupling.stage"));
    check_changes();
    steps_ = checkpoint.read_integer("coupling.steps");
    sweeps_ = checkpoint.read_integer("coupling.sweeps");
    transport_seconds_ = checkpoint.read_real("coupling.seconds");
    response_ = checkpoint.read_real("coupling.response");
    history_row_ = checkpoint.read_list("coupling.row");
    if (checkpoint.has("coupling.weights")) bin_weights_ = checkpoint.read_list("coupling.weights");
    if (stage_ == CadisPhase::monte_carlo) {
      map_.values = checkpoint.read_list("coupling.importance");
      map_.directions = checkpoint.read_list("coupling.directions");
      map_.has_pilot = checkpoint.has("coupling.streaming");
    }
    start_stage();
    if (is_replicated_) steps_ = 0;
    // A checkpoint lacks the Krylov vectors, and a solve that went on without them would give other
    // windows, and so other histories. One that has taken little time is repeated instead.
    constexpr double max_repeated_seconds = 30;
    if (stage_ != CadisPhase::monte_carlo && transport_seconds_ < max_repeated_seconds &&
        !run_context_.continuation.has_changed("transport")) {
      const auto goes_on = [&] {
        return !run_context_.communicator.any(run_->status() != Status::running);
      };
      for (std::int64_t step = 0; step < steps_ && goes_on(); ++step)
        run_->advance({.steps = step}, /*dt=*/0);
      // On other ranks it may have converged sooner.
      if (!goes_on()) end_solve();
    } else if (steps_ > 0) {
      run_->restore(checkpoint);
    }
  }

 private:
  enum class CadisPhase : std::uint8_t { forward, adjoint, monte_carlo };

  [[nodiscard]] const char* stage_name() const {
    return stage_ == CadisPhase::forward ? "forward" : "adjoint";
  }

  /// Refuses a restart that changes the tally for which the importance was found, and warns of one
  /// that changes a solve which is over.
  void check_changes() const {
    const Continuation& continuation = run_context_.continuation;
    const deck::Value& deck = continuation.earlier_deck;
    const deck::Value* named = target_name(deck);
    const std::string earlier = named != nullptr ? named->text() : deck["tallies"].at(0).key();
    if (earlier != inputs_.target->name || continuation.has_changed(tally_key(earlier))) {
      throw InputError(fmt::format(
          "the weight windows are made for tallies.{}, so a restart can neither change it "
          "nor choose another by coupling.tally or mc.target.tally; undo the change, or start a "
          "new run",
          earlier));
    }
    if (stage_ == CadisPhase::monte_carlo && continuation.has_changed("transport"))
      run_context_.log.warn(
          "the adjoint solve was over before the restart, so the change to `transport` has no "
          "effect");
  }

  /// Creates the Package of the current stage.
  void start_stage() {
    run_.reset();
    is_replicated_ = false;
    const Communicator& ranks = run_context_.communicator;
    const bool is_continuous_energy = !inputs_.edges.empty();
    if (is_continuous_energy && !is_collapsed_) {
      model_.materials = inputs_.monte_carlo.collapse(inputs_.edges, collapsed_legendre_order);
      std::ranges::for_each(model_.materials, drop_upscatter);
      is_collapsed_ = true;
    }
    if (stage_ == CadisPhase::monte_carlo) {
      mc::ImportanceMap guide = map_;
      // A run whose batches began with the adjoint solve's own map keeps to that.
      if (map_.has_pilot) add_streaming(model_, Solution::adjoint, guide);
      run_ = inputs_.monte_carlo.make({inputs_.mc_input->model, mc_decomposition_, ranks,
                                       run_context_.log, run_context_.continuation},
                                      guide, *inputs_.target, target_weights_.values);
      ducts_ = std::ssize(guide.ducts.ducts);
      importance_ = std::move(guide.values);
      return;
    }
    transport::Options options = inputs_.options;
    options.adjoint = stage_ == CadisPhase::adjoint;
    if (is_leakage_tally(*inputs_.target)) {
      set_leakage_adjoint_source(model_);
    } else if (options.adjoint) {
      options.response = 0;  // the adjoint source is tally 0, the target, which is the only one
      options.response_weights = bin_weights_;
    }
    const Plan plan = transport::plan_with(model_, options);
    is_replicated_ = ranks_in_solve(model_.grid, plan.split, ranks.size()) < ranks.size();
    const Communicator& solvers = is_replicated_ ? self_communicator_ : ranks;
    solve_decomposition_.emplace(model_.grid, plan.split, solvers.size(), solvers.rank());
    run_ =
        plan.make({model_, *solve_decomposition_, solvers, solve_log_, run_context_.continuation});
  }

  /// Takes the result of a finished solve, and starts the next stage. An unconverged solution costs
  /// efficiency but biases nothing, so the run continues with it.
  void end_solve() {
    if (run_->status() == Status::not_converged) {
      run_context_.log.note(
          fmt::format("the {} solve stopped at transport.max_sweeps with a residual of {:.1e}, so "
                      "the weight windows may be less efficient",
                      stage_name(), history_row_[0]));
    }
    const Results found = run_->results(/*solve_seconds=*/1);  // its speed is not used
    if (stage_ == CadisPhase::forward) {
      take_map();
      bin_weights_ =
          fw_cadis_weights(model_, map_, found.tallies.front().mean, inputs_.options.flux_floor);
      stage_ = CadisPhase::adjoint;
    } else {
      if (bin_weights_.empty()) response_ = found.values.value("response", 0.0);
      take_map();
      stage_ = CadisPhase::monte_carlo;
    }
    steps_ = 0;
    try {
      start_stage();
    } catch (const Error&) {
      stage_ = CadisPhase::adjoint;  // there is no Monte Carlo run to report on
      throw;
    }
  }

  void take_map() {
    assert(stage_ != CadisPhase::monte_carlo && run_ != nullptr);
    const Communicator& ranks = run_context_.communicator;
    gather_map(*run_, solve_decomposition_.value().local(), !is_replicated_ || ranks.is_root(),
               ranks, map_);
  }

  RunContext run_context_;
  const CadisInputs& inputs_;
  Model model_;
  /// Absorbs the solves' warnings about accuracy, which do not apply to the Monte Carlo result.
  Log solve_log_;
  Decomposition mc_decomposition_;
  std::optional<Decomposition> solve_decomposition_;
  Communicator self_communicator_{MPI_COMM_SELF};
  /// Whether every rank repeats the whole solve. Such a solve is small, so a restart begins it
  /// again.
  bool is_replicated_ = false;
  bool is_collapsed_ = false;  ///< whether `model_` has its group constants, with continuous energy
  mc::ImportanceMap map_;      ///< as the adjoint solve gave it
  mc::ImportanceMap target_weights_;  ///< the weight windows' targets, on the same mesh
  std::vector<double> importance_;    ///< the values of `map_`, with the streaming down ducts
  std::int64_t ducts_ = 0;  ///< those down which neutrons are aimed, with each sense counted
  std::vector<double> bin_weights_;  ///< FW-CADIS's weight for each bin of the tally

  CadisPhase stage_;
  std::unique_ptr<Package> run_;  ///< the Package of the current stage
  std::int64_t steps_ = 0;        ///< the steps taken in the current stage
  std::int64_t sweeps_ = 0;       ///< of the forward and the adjoint solve together
  double transport_seconds_ = 0;  ///< the time spent in the discrete-ordinates solves
  double response_ = 0;           ///< the adjoint estimate of the tally, for CADIS
  /// The latest values of history_columns(). Until its stage runs, the residual is 1, the leakage 0
  /// and the tally's relative error 1.
  std::vector<double> history_row_{1, 0, 1};
};

}  // namespace

int ranks_in_solve(const StructuredGrid& grid, Split split, int ranks) {
  // Decomposition's constructor throws if the grid cannot be cut into that many parts.
  try {
    static_cast<void>(Decomposition(grid, split, ranks, /*rank=*/0));
  } catch (const InputError&) {
    return 1;
  }
  return ranks;
}

const deck::Value* target_name(const deck::Value& deck) {
  const deck::Value* name = deck["coupling"].find("tally");
  if (name == nullptr && deck["mc"].has("target")) name = deck["mc"]["target"].find("tally");
  return name;
}

std::unique_ptr<Package> make_cadis_run(const RunContext& run_context, const CadisInputs& inputs) {
  return std::make_unique<CadisRun>(run_context, inputs);
}

}  // namespace quintet::coupling
