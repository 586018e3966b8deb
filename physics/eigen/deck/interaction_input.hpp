#pragma once

#include "io/deck/value.hpp"
#include "physics/eigen/files/formats.hpp"

namespace quintet::eigen {

/// The J-coupled Hamiltonian (docs/eigen-methods.md, eq. 4).
struct Hamiltonian {
  ScalarOperator up_to_two_body;
  std::vector<CoupledForce> three_body;
};

/// Returns the numbers of protons and neutrons of a value such as `Si28`.
[[nodiscard]] BySpecies<int> read_nuclide(const deck::Value& value);

/// One item of the deck's `interaction` list: a built-in force or a file, read and checked. The
/// deck must outlive it.
class InteractionInput {
 public:
  /// Reads everything that does not depend on the model space.
  InteractionInput(const deck::Value& item, int mass);

  [[nodiscard]] const deck::Value& item() const { return *item_; }
  /// Returns null unless the force is given as TBMEs between orbits.
  [[nodiscard]] const Interaction* table() const { return table_ ? &*table_ : nullptr; }
  /// Returns the hbar omega of this item, or else that which the file records, in MeV.
  [[nodiscard]] std::optional<double> hbar_omega() const;
  /// Returns the name of the built-in force or of the file.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool is_three_body() const { return format_ == Format::me3j; }

  /// Refuses a force that does not suit the basis, and reads a three-body file, of which only the
  /// part within the model space is kept.
  void check_against(const TwoBodyBasis& basis, double hbar_omega,
                     std::vector<std::string>& warnings);
  /// Warns if an .int file, which may leave out elements that are 0, has none for the highest
  /// pairs.
  void warn_of_missing_pairs(const TwoBodyBasis& basis, std::vector<std::string>& warnings) const;
  /// Returns the constant that this force adds to every energy, in MeV.
  [[nodiscard]] double zero_body() const;
  void add_to(Hamiltonian& hamiltonian, double hbar_omega) const;

 private:
  void refuse_stray_keys() const;
  void read_nushell();
  void apply_table_keys();
  void check_oscillator(double hbar_omega, std::vector<std::string>& warnings) const;
  void warn_of_other_oscillator(double hbar_omega, std::vector<std::string>& warnings) const;
  void check_kinetic_energy(int mass, double hbar_omega) const;
  void read_three_body(const ModelSpace& space, std::vector<std::string>& warnings);

  const deck::Value* item_;
  std::optional<Format> format_;  ///< empty for a built-in force
  std::optional<Interaction> table_;
  std::optional<RelativeFile> relative_;
  std::optional<ThreeBodyForce> three_body_;
};

}  // namespace quintet::eigen
