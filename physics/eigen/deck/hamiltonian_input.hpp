#pragma once

#include <memory>

#include "physics/eigen/deck/interaction_input.hpp"

namespace quintet::eigen {

/// The model space and the Hamiltonian that a deck describes. The deck must outlive it.
class HamiltonianInput {
 public:
  HamiltonianInput(const deck::Value& section, std::vector<std::string>& warnings);

  [[nodiscard]] const TwoBodyBasis& two_body_basis() const { return *two_body_basis_; }
  [[nodiscard]] const ModelSpace& space() const { return two_body_basis_->space(); }
  /// Whether the space is a no-core one, truncated by `nmax`.
  [[nodiscard]] bool is_no_core() const { return is_no_core_; }
  /// In MeV.
  [[nodiscard]] double hbar_omega() const { return hbar_omega_; }
  /// Returns the parity, +1 or -1, that is sought if the deck names none.
  [[nodiscard]] int default_parity() const { return default_parity_; }
  /// Returns the values of the first file that has a `!namelist` line of this name, or none.
  [[nodiscard]] std::vector<double> file_default(const std::string& name) const;
  /// Returns the particle rank of each part of the Hamiltonian, the lowest first.
  [[nodiscard]] std::vector<int> particle_ranks() const;
  /// Returns a description such as "minnesota + Coulomb".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] const std::vector<InteractionInput>& items() const { return forces_; }

  /// Returns the constant of every energy that the files give, in MeV. hamiltonian() leaves it out.
  [[nodiscard]] double zero_body() const;
  [[nodiscard]] Hamiltonian hamiltonian() const;

 private:
  [[nodiscard]] ModelSpace read_space(const deck::Value& section, BySpecies<int> nucleons) const;
  [[nodiscard]] double read_hbar_omega(const deck::Value& section) const;

  std::vector<InteractionInput> forces_;
  bool is_no_core_ = false;
  std::unique_ptr<TwoBodyBasis> two_body_basis_;
  double hbar_omega_ = 0;
  int default_parity_ = 1;
};

}  // namespace quintet::eigen
