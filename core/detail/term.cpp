#include "core/detail/term.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "core/expression.hpp"

namespace quintet::detail {

Term combine(const Instruction& instruction, std::vector<Term> operands,
             const TermDimension& kind) {
  constexpr std::size_t max_instructions = 65'536;
  assert(std::ssize(operands) == operand_count(instruction.operation));
  const bool is_constant = std::ranges::all_of(operands, &Term::is_constant);
  // The first operand is moved, so that a long sum is compiled in linear time.
  Term result = std::move(operands.front());
  result.kind = kind;
  for (int held = 1; held < std::ssize(operands); ++held) {
    // The earlier operands wait on the stack while this one is evaluated.
    const Term& operand = operands[held];
    result.code.insert(result.code.end(), operand.code.begin(), operand.code.end());
    result.stack_depth = std::max(result.stack_depth, held + operand.stack_depth);
  }
  result.code.push_back(instruction);
  if (result.code.size() > max_instructions || result.stack_depth > max_pending_values) {
    throw ExpressionError(fmt::format(
        "the expression is too large (the limits are {} operations and {} pending values, with "
        "definitions written out); simplify it, or put its data in `tables`",
        max_instructions, max_pending_values));
  }
  if (is_constant) return {{{Operation::constant, Expression(std::move(result.code))()}}, kind};
  return result;
}

}  // namespace quintet::detail
