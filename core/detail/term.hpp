#pragma once

#include <cstdint>
#include <stdexcept>
#include <vector>

#include "core/bytecode.hpp"
#include "core/units.hpp"

namespace quintet::detail {

/// An error in an expression. The parser turns it into an InputError with its place in the deck.
class ExpressionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// How a term's dimension depends on the inputs of a formula, in the order of rising doubt.
enum class InputDependence : std::uint8_t {
  none,
  exact,    ///< on inputs of known dimension
  scaled,   ///< on such inputs times a bare number, which may stand for a conversion of units
  unknown,  ///< on an input of unknown dimension
};

/// What dimensional analysis (core/detail/dimensional_analysis.hpp) knows of a term.
struct TermDimension {
  Dimension dimension;
  bool has_unit = false;  ///< whether its dimension comes from a unit that the user wrote
  InputDependence inputs = InputDependence::none;
  /// Whether an input that is no temperature has been divided by one, and nothing since has made up
  /// for it.
  bool is_false_temperature = false;
};

/// A compiled subexpression.
struct Term {
  std::vector<Instruction> code;
  TermDimension kind;
  int stack_depth = 1;  ///< the stack entries needed to evaluate it

  [[nodiscard]] bool is_constant() const {
    return code.size() == 1 && code[0].operation == Operation::constant;
  }
};

/// Applies an instruction to its operands, and folds constants. Throws ExpressionError if the
/// result is too large.
[[nodiscard]] Term combine(const Instruction& instruction, std::vector<Term> operands,
                           const TermDimension& kind);

}  // namespace quintet::detail
