#pragma once

#include "physics/eigen/apply/m_scheme_force.hpp"
#include "physics/eigen/run/eigenproblem.hpp"
#include "physics/eigen/run/spectrum.hpp"
#include "physics/eigen/solvers/levels.hpp"

namespace quintet::eigen {

/// Finds the states of a nucleus by M-scheme configuration interaction, with a stage for each
/// target. The Lawson term lifts the spurious states, in which the centre of mass is excited, and a
/// J^2 penalty lifts those above the spin that is sought (docs/eigen-methods.md, eq. 10).
///
/// A target is the lowest states of one basis (M and parity), or the lowest with J = M. A stage is
/// solved again, as its next attempt, with stronger penalties if unwanted states are among those
/// found.
class NuclearProblem final : public Eigenproblem {
 public:
  NuclearProblem(std::shared_ptr<const NuclearInputs> inputs, const RunContext& run_context);

  [[nodiscard]] static Estimate estimate(const NuclearInputs& inputs, int ranks);

  [[nodiscard]] int stages() const override { return static_cast<int>(inputs_->targets.size()); }
  [[nodiscard]] Distribution distribution(int stage) const override;
  [[nodiscard]] SolveRequest set_up(int stage, int attempt) override;
  /// Keeps the states of the current stage, or returns false if it needs another attempt. Throws
  /// SolveError if even the strongest J^2 penalty leaves states of higher spin among them.
  bool accept(const VectorBlock& vectors, bool converged) override;
  [[nodiscard]] std::string why_unsolved() const override;
  [[nodiscard]] Results results() override;
  void write_states(const std::filesystem::path& path) override;

 private:
  [[nodiscard]] const Target& target() const { return inputs_->targets[stage_]; }
  /// Returns the current Lawson term, in MeV for each centre-of-mass quantum.
  [[nodiscard]] double center_of_mass_weight() const;
  /// Returns the current factor of J^2 in MeV, which is 0 unless the target has a fixed spin.
  [[nodiscard]] double spin_weight() const;
  /// Returns the Hamiltonian with its penalties in the M scheme, and sets `shift_`.
  [[nodiscard]] std::vector<MSchemeForce> uncoupled_hamiltonian();
  [[nodiscard]] Dense operator_matrix(const ScalarOperator& observable,
                                      const VectorBlock& vectors) const;
  [[nodiscard]] std::vector<Eigenstate> identify(const VectorBlock& vectors,
                                                 bool& has_other_spin) const;
  void warn_of_mixed_states() const;

  std::shared_ptr<const NuclearInputs> inputs_;
  Communicator world_;
  Log& log_;
  std::vector<Basis> bases_;  ///< as bases_in_use() gives them
  DeterminantTables tables_;
  bool is_stored_;  ///< whether the matrix is stored, or else applied on the fly (factorised)
  bool center_of_mass_can_move_;  ///< whether the space has spurious states
  int stage_ = 0;
  int attempt_ = 0;
  double shift_ = 0;  ///< the energy that was subtracted from the matrix's diagonal, in MeV
  std::unique_ptr<SymmetricOperator> matrix_;  ///< exists from set_up() to accept()
  std::int64_t stored_elements_ = 0;           ///< of the largest matrix
  std::int64_t stored_bytes_ = 0;
  /// The most entries of a vector of which this rank needed a copy for a factorised Hamiltonian.
  std::int64_t import_size_ = 0;
  double strongest_center_of_mass_ = 0;  ///< the largest accepted Lawson term, in MeV
  std::vector<Eigenstate> states_;       ///< of all the accepted stages
  LevelSpectrum spectrum_;               ///< set by results(), for write_states()
};

}  // namespace quintet::eigen
