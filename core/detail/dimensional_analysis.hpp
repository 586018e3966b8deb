#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/detail/term.hpp"

namespace quintet::detail {

/// Finds and checks the dimensions of the terms of one expression.
///
/// Dimensions are checked only where the user wrote a unit: `exp(-x)` and `x + 1` are in the deck's
/// units, while `x / 20 um` is dimensionless and `x + 1 s` is an error. The inputs of a formula are
/// in the deck's units too, and users convert them with bare numbers, as in `7e5 * temperature`. A
/// mismatch that a bare number could explain is therefore a *doubt*, which becomes a warning. Any
/// other throws ExpressionError.
class DimensionalAnalysis {
 public:
  explicit DimensionalAnalysis(const UnitSystem& units);

  /// The dimension of the result of an operation other than a table.
  [[nodiscard]] TermDimension result(Operation operation, std::span<const Term> operands);
  /// Checks an argument of a table whose numbers are bare, and so in the deck's units.
  void check_bare_argument(const Term& argument);
  /// Checks an argument of a table whose numbers are multiples of `unit`.
  void check_argument(const Term& argument, const Term& unit);
  /// Checks a whole formula, which should have the dimension `wanted` unless that is none. Returns
  /// its dimension if that is certain, or else none.
  [[nodiscard]] Dimension check_formula(const TermDimension& formula, const Dimension& wanted);

  [[nodiscard]] const std::vector<std::string>& doubts() const { return doubts_; }

 private:
  [[nodiscard]] Dimension reduced(Dimension dimension) const;
  [[nodiscard]] Dimension apart_from_kelvin(const Dimension& dimension) const;
  [[nodiscard]] bool depends_on_deck_units(const TermDimension& term) const;
  [[nodiscard]] TermDimension common(const Term& a, const Term& b);
  [[nodiscard]] TermDimension power(const Term& base, const Term& exponent);
  void require_dimensionless(const TermDimension& term);
  void require_true_temperature(const TermDimension& term);
  /// Records a doubt about a term that depends so on inputs, or throws if it is certain.
  void refuse_or_doubt(InputDependence inputs, const std::string& complaint);

  bool is_mu_0_one_;  ///< as in MHD, where the square of a magnetic field is a pressure
  bool is_thermal_;
  std::vector<std::string> doubts_;
};

}  // namespace quintet::detail
