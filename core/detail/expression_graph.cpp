#include "core/detail/expression_graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace quintet::detail {
namespace {

/// The rough time of an operation on a SIMD pack, in additions.
double operation_cost(Operation operation) {
  using enum Operation;
  if (operation == sqrt || operation == divide) return 3;
  const bool is_function = operation >= cbrt && operation <= table_1d;
  for (const Operation other : {random, power, atan2, table_2d, table_3d}) {
    if (is_function || operation == other) return 12;
  }
  return operand_count(operation) > 0 ? 1 : 0;
}

}  // namespace

int ExpressionGraph::add(const Expression& expression) {
  std::vector<int> stack;
  for (const Instruction& instruction : expression.code()) {
    Node node{instruction};
    if (instruction.table != nullptr) node.table = &expression.table_of(instruction);
    for (int i = operand_count(instruction.operation) - 1; i >= 0; --i) {
      node.operands.at(i) = stack.back();
      stack.pop_back();
    }
    stack.push_back(simplified(node));
  }
  return stack.back();
}

int ExpressionGraph::insert(Node node) {
  const auto [operation, value, table] = node.instruction;
  if ((operation == Operation::add || operation == Operation::multiply) &&
      node.operands[0] > node.operands[1]) {
    std::swap(node.operands[0], node.operands[1]);
  }
  const auto [entry, is_new] =
      known_.try_emplace({operation, std::bit_cast<std::uint64_t>(value), table, node.operands},
                         static_cast<int>(nodes_.size()));
  if (!is_new) return entry->second;
  node.varies_in_space = operand_count(operation) == 0 && operation != Operation::constant &&
                         operation != Operation::t;
  node.varies_in_time =
      operation == Operation::t || (operation == Operation::input && value < first_fixed_input_);
  node.cost = operation_cost(operation);
  for (int i = 0; i < operand_count(operation); ++i) {
    const Node& operand = nodes_[node.operands.at(i)];
    node.varies_in_space = node.varies_in_space || operand.varies_in_space;
    node.varies_in_time = node.varies_in_time || operand.varies_in_time;
    if (operand.varies_in_space) node.cost += operand.cost;
  }
  nodes_.push_back(node);
  return entry->second;
}

int ExpressionGraph::apply(Operation operation, int a, int b) {
  return insert({{operation}, {a, b}});
}

int ExpressionGraph::constant(double value) {
  return insert({{Operation::constant, value}});
}

bool ExpressionGraph::is_constant(int node, double value) const {
  return nodes_[node].instruction == Instruction{Operation::constant, value};
}

int ExpressionGraph::simplified(const Node& node) {
  const Operation operation = node.instruction.operation;
  const int a = node.operands[0];
  const int b = node.operands[1];
  if (operation == Operation::add || operation == Operation::multiply) {
    const double identity = operation == Operation::add ? 0 : 1;
    if (is_constant(a, identity)) return b;
    if (is_constant(b, identity)) return a;
  }
  if (operation == Operation::subtract && is_constant(b, 0)) return a;
  if (operation == Operation::power) {
    const Instruction exponent = nodes_[b].instruction;
    if (exponent.operation == Operation::constant) return constant_power(a, exponent.value);
    if (is_constant(a, 10)) return apply(Operation::exp10, b);
  }
  return insert(node);
}

/// A small multiple of 1/2 needs only products and a square root. Any other fraction goes through
/// the logarithm, which is three times as fast as pow(), and loses |log(result)| units in the last
/// place.
int ExpressionGraph::constant_power(int base, double exponent) {
  constexpr double max_by_products = 16;
  const double size = std::abs(exponent);
  if (size == 0 || !(size <= max_by_products))
    return apply(Operation::power, base, constant(exponent));
  if (2 * size != std::round(2 * size)) {
    return apply(Operation::exp,
                 apply(Operation::multiply, constant(exponent), apply(Operation::log, base)));
  }
  if (exponent < 0) return apply(Operation::divide, constant(1), constant_power(base, size));
  if (size == 0.5) return apply(Operation::sqrt, base);
  if (size == 1) return base;
  const double part = std::max(std::floor(size / 2), 1.0);
  return apply(Operation::multiply, constant_power(base, part), constant_power(base, size - part));
}

}  // namespace quintet::detail
