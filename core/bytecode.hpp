#pragma once

// The bytecode of deck expressions. The parser (core/detail/parser.cpp) compiles a text to
// instructions in postfix order, and a stack machine (core/evaluator.hpp) runs them on the host or
// in a kernel. core/operations.hpp gives their meanings.

#include <cstdint>

namespace quintet {

struct Interpolant;

/// The built-in variables that an expression may depend on.
enum class Variable : std::uint8_t { x, y, z, t, random };

/// The position and time at which an expression is evaluated, in the deck's units.
struct FieldPoint {
  double x = 0;
  double y = 0;
  double z = 0;
  double t = 0;
  std::uint64_t cell = 0;  ///< the global cell number; with `seed`, the key of random()
  std::uint64_t seed = 0;
  /// The values of the expression's named inputs, if it has any, in the order of
  /// Expression::inputs().
  const double* inputs = nullptr;
};

/// The operations of the stack machine, in the order of their number of operands. `select` is
/// c ? a : b.
enum class Operation : std::uint8_t {
  // clang-format off
  constant, x, y, z, t, random, input,
  negate, logical_not, abs, sign, floor, ceil, round, sqrt, cbrt, exp, exp10, log, log10,
  sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, erf, erfc, table_1d,
  add, subtract, multiply, divide, power, modulo, atan2, min, max,
  less, less_equal, greater, greater_equal, equal, not_equal, logical_and, logical_or, table_2d,
  select, table_3d
  // clang-format on
};

constexpr int operand_count(Operation operation) {
  if (operation < Operation::add) return operation < Operation::negate ? 0 : 1;
  return operation < Operation::select ? 2 : 3;
}

/// The operation that loads a variable. The two enumerations list them in the same order.
constexpr Operation load_of(Variable variable) {
  return static_cast<Operation>(static_cast<int>(Operation::x) + static_cast<int>(variable));
}

struct Instruction {
  Operation operation = Operation::constant;
  double value = 0;  ///< the constant itself, the key of a call of random(), or an input's index
  const Interpolant* table = nullptr;  ///< the table that it calls, if any

  bool operator==(const Instruction&) const = default;
};

/// The most values that an expression of a deck may hold on the stack at once.
inline constexpr int max_pending_values = 32;
/// The evaluator's stack has room for more, since the code may wrap an expression in a conversion
/// of units or a derivative.
inline constexpr int expression_stack_size = max_pending_values + 8;

}  // namespace quintet
