#pragma once

#include <cstdint>

namespace quintet {

/// What an expression may depend on.
enum class Variable : std::uint8_t { x, y, z, t, random };

/// Where and when an expression is evaluated.
struct FieldPoint {
  double x = 0;
  double y = 0;
  double z = 0;
  double t = 0;
  std::uint64_t cell = 0;  ///< the global cell number; with `seed`, the key of random()
  std::uint64_t seed = 0;
  const double* inputs = nullptr;  ///< of a formula, in the order of Expression::inputs()
};

/// The operations of a stack machine, in order of their number of operands.
enum class Operation : std::uint8_t {
  // clang-format off
  constant, x, y, z, t, random, input,
  negate, logical_not, abs, sign, floor, ceil, round, sqrt, cbrt, exp, log, log10,
  sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, erf, erfc,
  add, subtract, multiply, divide, power, modulo, atan2, min, max,
  less, less_equal, greater, greater_equal, equal, not_equal, logical_and, logical_or,
  select
  // clang-format on
};

struct Instruction {
  Operation operation = Operation::constant;
  double value = 0;  ///< a constant, which call of random() this is, or which input

  bool operator==(const Instruction&) const = default;
};

/// The most values that a program holds at once.
inline constexpr int expression_stack_size = 32;

}  // namespace quintet
