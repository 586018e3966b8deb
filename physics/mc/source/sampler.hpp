#pragma once

#include <vector>

#include "core/communicator.hpp"
#include "core/temporary.hpp"
#include "physics/common/idle_input.hpp"
#include "physics/common/log.hpp"
#include "physics/common/monte_carlo/particle_bank.hpp"
#include "physics/mc/source/cadis.hpp"

namespace quintet::mc {

/// Samples the external source: particles from several source terms, each in proportion to its
/// emission (docs/mc-methods.md, Sources).
class SourceSampler {
 public:
  /// `highest_energy` cuts off a spectrum that has no end.
  SourceSampler(const Model& model, std::vector<SourceTerm> source_terms,
                const Navigator& navigator, double highest_energy, TableArena& arena);

  /// Builds the source bins for a time interval, and returns the number of neutrons emitted in it.
  /// That number is approximate if a strength varies; the particles' weights make up the
  /// difference. If start == end, it returns the rate, or for an initial flux the population.
  double prepare(double start, double end);

  /// Biases the source by CADIS; call it after prepare(). Returns the weight windows that are
  /// consistent with the biased source, which take their other settings from `plain`. See
  /// apply_cadis() for `exponent`.
  [[nodiscard]] WeightWindowOptions bias_by_importance(const ImportanceMap& map, double exponent,
                                                       const WeightWindowOptions& plain);

  /// Appends the `count` particles of a batch that are numbered from `first` on, with the mean
  /// weight `weight`. Returns their total weight. Call prepare() first.
  double emit(std::uint64_t seed, std::uint64_t batch, std::int64_t first, std::int64_t count,
              double weight, ParticleBank& bank);

  /// The kernel of the last emit(), which points to its particles.
  [[nodiscard]] const SampleSourceParticles& kernel() const { return kernel_; }

  /// Whether emit() has met an error, so that its particles must not be tracked. check() then says
  /// why.
  [[nodiscard]] bool has_failed() const;
  /// Collective. Throws InputError on all ranks if emit() has failed on any.
  void check(const Communicator& ranks) const;

  /// Returns each source that has been switched on, but was zero wherever it was evaluated.
  [[nodiscard]] std::vector<IdleInput> zero_sources() const;
  /// Warns of them, if their whole past is known.
  void warn_of_zero_sources(Log& log) const;

  void save(CheckpointWriter& checkpoint) const;
  /// If `have_changed`, the checkpoint does not tell which sources have emitted, so zero_sources()
  /// covers only the time since.
  void restore(const CheckpointReader& checkpoint, bool have_changed);

 private:
  const Model* model_;
  std::vector<SourceTerm> source_terms_;
  /// By source term, the most neutrons in any step; -1 until it has been on.
  std::vector<double> most_emitted_;
  bool knows_whole_past_ = true;
  Array1<SourceFault> fault_ = zeroed_temporary<SourceFault>("mc::source_fault", 1);
  SampleSourceParticles kernel_;
};

}  // namespace quintet::mc
