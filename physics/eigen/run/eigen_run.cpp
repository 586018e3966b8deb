// A problem has stages, each one eigensolve. If it rejects a stage's vectors, the stage is solved
// afresh as its next attempt, with stronger penalties or a tighter tolerance.

#include "physics/eigen/run/eigen_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "physics/common/results.hpp"

namespace quintet::eigen {

void EigenRun::TimedOperator::apply(const VectorBlock& x, const VectorBlock& y) {
  const Kokkos::Timer timer;
  matrix->apply(x, y);
  Kokkos::fence();
  seconds += timer.seconds();
  vectors += vector_count(x);
}

EigenRun::EigenRun(std::unique_ptr<Eigenproblem> problem, const SolverOptions& options,
                   const RunContext& run_context)
    : problem_(std::move(problem)),
      options_(options),
      world_(run_context.communicator),
      stages_(problem_->stages()),
      tolerance_(options.tolerance) {
  for (int stage = 0; stage < problem_->stages() && world_.size() > 1; ++stage) {
    if (problem_->distribution(stage).length <= std::numeric_limits<int>::max()) continue;
    throw InputError(
        "a rank's part of a vector has more than 2^31 entries, which is too many for MPI; use more "
        "ranks");
  }
}

void EigenRun::begin_solve() {
  SolveRequest request = problem_->set_up(stage_, stages_[stage_].attempt);
  // The solver reaches the matrix through the timer.
  timed_.matrix = std::exchange(request.matrix, &timed_);
  tolerance_ = request.tolerance;
  solver_ = make_solver(options_.method, request);
}

void EigenRun::end_solve() {
  Stage& stage = stages_[stage_];
  has_given_up_ = !solver_->converged();
  stage.vectors = solver_->take_vectors();
  solver_.reset();
  if (!problem_->accept(stage.vectors, !has_given_up_)) {
    stage = {stage.attempt + 1};
  } else if (!has_given_up_) {
    if (const std::string fault = problem_->why_unsolved(); !fault.empty()) throw SolveError(fault);
    ++stage_;
  }
}

void EigenRun::advance(const Clock& /*now*/, double /*dt*/) {
  if (!solver_) {
    begin_solve();
    solver_->start(std::exchange(stages_[stage_].vectors, {}));
    iterations_ = 0;
    highest_residual_ = 0;
  }
  if (!solver_->converged()) solver_->iterate();
  residual_ = solver_->residual();
  highest_residual_ = std::max(highest_residual_, residual_);
  longest_solve_ = std::max(longest_solve_, ++iterations_);
  if (iterations_ >= options_.max_iterations || solver_->converged()) end_solve();
}

Status EigenRun::status() const {
  if (has_given_up_) return Status::not_converged;
  return stage_ == problem_->stages() ? Status::converged : Status::running;
}

Progress EigenRun::progress() const {
  // Progress is the fall of the residual on a logarithmic scale. It counts for 0.9 of a stage,
  // since a solver may still have to look for missed states.
  const double done = residual_ <= tolerance_ ? 1
                                              : std::log(highest_residual_ / residual_) /
                                                    std::log(highest_residual_ / tolerance_);
  const int stages = problem_->stages();
  std::string text = fmt::format("residual {:.1e}", residual_);
  if ((solver_ || has_given_up_) && done == 1) text += ", looking for missed states";
  if (stages > 1)
    text = fmt::format("basis {} of {}, {}", std::min(stage_ + 1, stages), stages, text);
  return {(stage_ + (solver_ ? 0.9 * done : 0)) / stages, text};
}

Results EigenRun::results(double /*solve_seconds*/) {
  Results results = problem_->results();
  results.method +=
      options_.method == SolverMethod::lanczos ? "; thick-restart Lanczos" : "; LOBPCG";
  results.performance["applies"] = static_cast<std::int64_t>(timed_.vectors);
  results.performance["seconds_per_apply"] =
      world_.max(timed_.seconds) / std::max(timed_.vectors, 1.0);
  return results;
}

void EigenRun::save(CheckpointWriter& checkpoint) {
  checkpoint.write_real("eigen.tolerance", options_.tolerance);
  checkpoint.write_integer("eigen.stage", stage_);
  checkpoint.write_integer("eigen.iterations", solver_ ? iterations_ : 0);
  checkpoint.write_integer("eigen.longest_solve", longest_solve_);
  checkpoint.write_list("eigen.progress", std::array{residual_, highest_residual_, timed_.vectors,
                                                     world_.max(timed_.seconds)});
  for (int i = 0; i < problem_->stages(); ++i) {
    checkpoint.write_integer(fmt::format("eigen.attempt.{}", i), stages_[i].attempt);
    save_block(checkpoint, fmt::format("eigen.vectors.{}", i), stages_[i].vectors,
               problem_->distribution(i), world_);
  }
  if (solver_) solver_->save(checkpoint);
}

void EigenRun::restore(const CheckpointReader& checkpoint) {
  longest_solve_ = static_cast<int>(checkpoint.read_integer(
      checkpoint.has("eigen.longest_solve") ? "eigen.longest_solve" : "eigen.iterations"));
  if (options_.max_iterations < longest_solve_) {
    throw InputError(fmt::format(
        "eigen.max_iterations is {}, but a solve in the checkpoint has already taken {} "
        "iterations; raise it, or start a new run without restarting",
        options_.max_iterations, longest_solve_));
  }
  for (int i = 0; i < problem_->stages(); ++i) {
    stages_[i] = {static_cast<int>(checkpoint.read_integer(fmt::format("eigen.attempt.{}", i))),
                  restore_block(checkpoint, fmt::format("eigen.vectors.{}", i),
                                problem_->distribution(i), world_)};
  }
  const std::vector<double> progress = checkpoint.read_list("eigen.progress");
  residual_ = progress.at(0);
  highest_residual_ = progress.at(1);
  timed_.vectors = progress.at(2);
  timed_.seconds = progress.at(3);
  // With a tighter tolerance, the finished stages are solved again, starting from their vectors.
  const std::int64_t finished = checkpoint.read_integer("eigen.stage");
  if (finished > 0 && options_.tolerance < checkpoint.read_real("eigen.tolerance")) return;
  // The finished stages' results are rebuilt from their vectors, which must not be rejected now.
  for (; stage_ < finished; ++stage_) {
    static_cast<void>(problem_->set_up(stage_, stages_[stage_].attempt));
    problem_->accept(stages_[stage_].vectors, /*converged=*/false);
    if (const std::string fault = problem_->why_unsolved(); !fault.empty()) {
      throw InputError(fmt::format(
          "the checkpoint's states do not solve this problem, so start a new run without "
          "restarting ({})",
          fault));
    }
  }
  iterations_ = static_cast<int>(checkpoint.read_integer("eigen.iterations"));
  // One method cannot use the other's search space, so after a change the solve begins again.
  const bool is_lanczos = options_.method == SolverMethod::lanczos;
  if (iterations_ == 0 || checkpoint.has("lanczos.size") != is_lanczos) return;
  begin_solve();
  solver_->restore(checkpoint);
}

}  // namespace quintet::eigen
