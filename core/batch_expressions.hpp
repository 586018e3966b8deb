#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/batch.hpp"
#include "core/detail/batch_compiler.hpp"
#include "core/expression.hpp"
#include "core/kokkos.hpp"

namespace quintet {
namespace detail {

/// Gives each thread of a team its Batch, and reduces for the largest value that `visit` returns.
template <class Visit>
struct VisitBatches {
  BatchProgram program;
  Visit visit;
  int register_stride;
  int scratch_level;

  static constexpr int alignment = 64;  ///< in bytes, that of the widest pack

  [[nodiscard]] KOKKOS_FUNCTION std::size_t scratch_bytes() const {
    return sizeof(double) * program.register_count * register_stride;
  }

  KOKKOS_FUNCTION void operator()(const Team& team, double& largest) const {
    auto* registers = static_cast<double*>(
        team.team_scratch(scratch_level).get_shmem_aligned(scratch_bytes(), alignment));
    const std::int64_t number =
        std::int64_t{team.league_rank()} * team.team_size() + team.team_rank();
    if (number >= program.batch_count) return;
    Batch batch(program, number, registers + team.team_rank(), register_stride);
    largest = math::max(largest, visit(number, batch));
  }
};

}  // namespace detail

/// A list of expressions that kernels evaluate together, in batches of points (core/batch.hpp).
/// Whatever depends only on time is computed once in a launch, and the costliest terms that depend
/// only on the place may be kept from one launch to the next.
class BatchExpressions {
 public:
  BatchExpressions(std::string label, std::span<const Expression> expressions,
                   const BatchOptions& options, std::uint64_t seed);

  /// The most points in a batch: a multiple of the pack width.
  [[nodiscard]] int batch_size() const { return program_.batch_size; }
  /// Must be called when the points of the batches change, if terms are kept.
  void forget_kept_terms() { program_.has_kept_terms = false; }

  /// Calls `visit(number, batch)` in a kernel for each of `count` batches, with t = `time`. Returns
  /// the largest value that it returns on this rank, or zero if that is more.
  template <class Visit>
  double for_each_batch(std::int64_t count, double time, const Visit& visit) {
    if (count == 0) return 0;
    prepare(count, time);
    const int team_size = teams(1, team_points_).team_size();
    // A CPU staggers its registers by a pack, to spread them over the sets of its cache.
    detail::VisitBatches<Visit> kernel{program_, visit,
                                       gpu_loops ? team_size : team_points_ + pack_width};
    const std::size_t bytes = kernel.scratch_bytes() + kernel.alignment;
    kernel.scratch_level = bytes <= register_bytes ? 0 : 1;
    Teams policy = teams((count + team_size - 1) / team_size, team_points_);
    policy.set_scratch_size(kernel.scratch_level, Kokkos::PerTeam(static_cast<int>(bytes)));
    double largest = 0;
    Kokkos::parallel_reduce(label_, policy, kernel, Kokkos::Max<double>(largest));
    program_.has_kept_terms = true;
    return std::max(largest, 0.0);
  }

 private:
  /// The registers of a team should fit in this much of a CPU's first cache, or of a GPU's shared
  /// memory.
  static constexpr std::size_t register_bytes = 30'000;

  void prepare(std::int64_t count, double time);

  std::string label_;
  std::vector<Expression> expressions_;  ///< they own the tables
  detail::BatchCode code_;
  BatchProgram program_;
  int team_points_ = 0;         ///< the points of a batch on a CPU, or of a team on a GPU
  std::optional<double> time_;  ///< that of the uniforms on the device
  bool depends_on_time_;
  Array1<BatchInstruction> instructions_;
  Array1<int> register_of_argument_;
  Array1<int> register_of_result_;
  Array1<double> uniforms_;
  Array1<double> kept_;
};

/// The doubles for each point that BatchExpressions would keep, for an estimate of memory.
[[nodiscard]] int count_kept_terms(std::span<const Expression> expressions,
                                   const BatchOptions& options);

}  // namespace quintet
