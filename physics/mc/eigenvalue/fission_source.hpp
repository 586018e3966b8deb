#pragma once

#include <optional>
#include <string>
#include <vector>

#include "physics/mc/eigenvalue/source_convergence.hpp"
#include "physics/mc/run/solver.hpp"

namespace quintet::mc {

/// The source of an eigenvalue run from generation to generation: its particles, their families,
/// and the decision when scoring may begin. All that changes it is collective.
class FissionSource {
 public:
  explicit FissionSource(Solver& solver);

  /// Fills the first bank, from the deck's sources or else uniformly over the fissile regions.
  void start_from_guess();
  /// Samples the next generation from the fission bank `sites`, which has `site_count` particles on
  /// all ranks. `sites` is then used as work space. `growth` is the factor by which the generation
  /// would have grown without population control.
  void renew(ParticleBank& sites, std::int64_t site_count, double growth);

  [[nodiscard]] ParticleBank& bank() { return bank_; }
  /// The particles of each family in the bank.
  [[nodiscard]] const std::vector<double>& family_sizes() const { return family_sizes_; }

  /// Whether the bank is to be scored.
  [[nodiscard]] bool is_active() const { return inactive_ >= 0; }
  /// The generations before the first that is scored; a guess while that lies ahead.
  [[nodiscard]] int inactive() const;
  [[nodiscard]] const SourceConvergence& convergence() const { return convergence_; }
  /// Why the source cannot converge, and what to give; empty while it can.
  [[nodiscard]] std::string obstacle() const;
  /// Says that the source has moved during the scoring, and what to give; empty if it has not.
  [[nodiscard]] std::string drift() const;
  /// The weight of the bank in the means, which undoes the bias of population control.
  [[nodiscard]] double weight() const { return weight_; }

  void save(CheckpointWriter& checkpoint) const;
  /// `generations` have been tracked. `work` is a spare bank.
  void restore(const CheckpointReader& checkpoint, int generations, ParticleBank& work);

 private:
  void choose_mesh(std::int64_t particles);
  [[nodiscard]] SourceConvergence::Generation count_generation() const;
  void open_interval();
  void found_families();
  void follow_families();
  void converge(ParticleBank& work);
  void begin_scoring_if_ready(const SourceConvergence::Generation& generation);
  [[nodiscard]] bool is_ready(const SourceConvergence::Generation& generation);
  [[nodiscard]] bool has_too_few_particles() const;
  /// The generations after which scoring begins even if the shape of the source has not settled;
  /// none if a result depends on that shape.
  [[nodiscard]] std::optional<int> enough_for_k() const;
  void update_weight();

  Solver& solver_;
  ParticleBank bank_;
  int generations_ = 0;  ///< those that have been tracked
  int inactive_ = -1;    ///< negative until scoring begins

  std::int64_t mesh_particles_ = 0;  ///< the batch size for which `mesh_` was chosen
  TrackingGrid mesh_;                ///< the coarse cells of the fission matrix
  SourceConvergence convergence_;
  bool has_drifted_ = false;

  std::vector<double> family_sizes_;
  int family_age_ = 0;             ///< the generations since the families were founded
  double offspring_variance_ = 1;  ///< of the number of a particle's children; a running mean

  std::vector<double> log_growth_;  ///< summed up to each generation, from 0 before the first
  double weight_ = 1;
};

/// A uniform mesh over `bounds`, which leaves out the axes along which those have no width.
[[nodiscard]] StructuredGrid uniform_mesh(const Box& bounds, const Index3& cells);

/// A uniform mesh over `bounds` with at most `cells` nearly cubic cells, but at least two and at
/// most 32 along each axis that has a width.
[[nodiscard]] StructuredGrid fission_matrix_mesh(const Box& bounds, int cells);

}  // namespace quintet::mc
