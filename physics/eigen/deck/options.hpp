#pragma once

// The `eigen` section of a deck as typed, checked inputs.

#include "io/deck/schema.hpp"
#include "physics/eigen/deck/hamiltonian_input.hpp"
#include "physics/eigen/files/matrix_market.hpp"
#include "physics/eigen/matrix/penalty_rows.hpp"
#include "physics/eigen/observables/electromagnetic.hpp"
#include "physics/eigen/solvers/solver.hpp"

namespace quintet::eigen {

[[nodiscard]] schema::Schema options_schema();

struct SolverOptions {
  SolverMethod method = SolverMethod::lanczos;
  double tolerance = 0;    ///< on the residual norm; in MeV for a nucleus
  int max_iterations = 0;  ///< of each solve
  bool writes_vectors = true;
};

/// A deck that names a matrix, with the file read and checked.
struct MatrixInputs {
  explicit MatrixInputs(const deck::Value& section);

  MatrixFile matrix;
  int count = 0;  ///< the eigenpairs to find
  std::optional<PenaltyRows> penalty_rows;
  double scale = 1;  ///< the largest row sum, without any penalties
  SolverOptions solver;
  bool may_tighten = false;  ///< whether the tolerance may be lowered, as the deck gave none
  std::vector<std::string> warnings;
};

/// What one solve is to find: the lowest `count` states of a basis or, with `has_fixed_spin`, the
/// lowest with J = M.
struct Target {
  Basis basis;
  int count = 0;
  bool has_fixed_spin = false;
};

/// Whether the Hamiltonian is stored as a sparse matrix or applied on the fly (factorised). The
/// order is that of the deck's choices.
enum class Apply : std::uint8_t { automatic, stored, factorised };

/// A deck that names a nucleus, with its files read and checked and its bases counted.
struct NuclearInputs {
  explicit NuclearInputs(const deck::Value& section);

  std::vector<std::string> warnings;
  HamiltonianInput forces;
  SectorTable sector_table;
  std::vector<Target> targets;  ///< at least one; all have a fixed spin, or none has
  int count = 0;                ///< the states to report, which are the lowest of all targets
  double center_of_mass = 0;    ///< the Lawson term: MeV for each centre-of-mass quantum
  /// Whether that term may be strengthened if spurious states remain, as the deck gave none.
  bool may_raise_center_of_mass = false;
  ElectromagneticCouplings couplings;
  std::vector<Multipole> transitions;
  bool writes_densities = false;
  bool writes_hamiltonian = false;
  Apply apply = Apply::automatic;
  SolverOptions solver;

  [[nodiscard]] const Target& largest_target() const;
};

/// Adds a warning to `inputs` for each key of the section that cannot act on this nucleus.
void warn_of_idle_options(const deck::Value& section, NuclearInputs& inputs);

/// Reads the solves that the keys `states`, `two_m` and `parity` ask for.
[[nodiscard]] std::vector<Target> read_targets(const deck::Value& section,
                                               const SectorTable& sector_table, int default_parity);

}  // namespace quintet::eigen
