#pragma once

// The stack machine that evaluates a compiled deck expression (core/bytecode.hpp) at one point, on
// the host or in a kernel. Work that recurs in every cell and step goes through core/batch.hpp.

#include <cassert>
#include <cstdint>
#include <span>
#include <string>

#include "core/bytecode.hpp"
#include "core/expression.hpp"
#include "core/interpolant.hpp"
#include "core/kokkos.hpp"
#include "core/operations.hpp"

namespace quintet {
namespace detail {

/// The value of an operation that has no operands.
KOKKOS_INLINE_FUNCTION double load(const Instruction& instruction, const FieldPoint& point) {
  const Operation operation = instruction.operation;
  if (operation == Operation::constant) return instruction.value;
  if (operation == Operation::input) return point.inputs[static_cast<int>(instruction.value)];
  if (operation == Operation::x) return point.x;
  if (operation == Operation::y) return point.y;
  if (operation == Operation::z) return point.z;
  if (operation == Operation::t) return point.t;
  assert(operation == Operation::random);
  return keyed_random(point.cell, point.seed, instruction.value);
}

/// Replaces the first of the consecutive `operands` of an operation with its result.
struct ScalarMachine {
  double* operands;
  const Interpolant* table;

  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION void unary(Function function) const {
    operands[0] = function(operands[0]);
  }
  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION void binary(Function function) const {
    operands[0] = function(operands[0], operands[1]);
  }
  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION void ternary(Function function) const {
    operands[0] = function(operands[0], operands[1], operands[2]);
  }
  template <int arguments>
  KOKKOS_FUNCTION void interpolate() const {
    table->evaluate<arguments, double, 1>([&](int axis, int /*point*/) { return operands[axis]; },
                                          1, operands);
  }
};

}  // namespace detail

/// Evaluates bytecode that it does not own. `code` and its tables must be in memory that the caller
/// can read: host memory on the host, and device memory in a kernel.
struct Evaluator {
  const Instruction* code = nullptr;
  int size = 0;

  KOKKOS_INLINE_FUNCTION double operator()(const FieldPoint& point) const {
    Kokkos::Array<double, expression_stack_size> stack;  // clearing it would double the cost
    stack[0] = 0;
    int top = -1;
    for (int i = 0; i < size; ++i) {
      const int operands = operand_count(code[i].operation);
      top += 1 - operands;
      assert(top < expression_stack_size);
      if (operands == 0) {
        stack[top] = detail::load(code[i], point);
      } else {
        const detail::ScalarMachine machine{&stack[top], code[i].table};
        detail::dispatch<double>(code[i].operation, machine);
      }
    }
    return stack[0];
  }
};

/// A list of expressions in device memory, for a kernel to capture by value. The expressions, which
/// own their tables, must outlive it.
class DeviceExpressions {
 public:
  DeviceExpressions() = default;
  DeviceExpressions(const std::string& label, std::span<const Expression> expressions);

  /// The evaluator of one expression, for use inside a kernel.
  KOKKOS_INLINE_FUNCTION Evaluator operator[](std::int64_t index) const {
    return {code_.data() + offsets_(index), offsets_(index + 1) - offsets_(index)};
  }

 private:
  Array1<Instruction> code_;
  Array1<int> offsets_;  ///< where each expression begins in `code_`, then the end of the last
};

}  // namespace quintet
