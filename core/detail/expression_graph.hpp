#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "core/expression.hpp"

namespace quintet::detail {

/// Several expressions as one graph, in which each distinct subexpression is a single node. A node
/// comes after its operands. Powers with constant exponents become cheaper operations.
class ExpressionGraph {
 public:
  struct Node {
    Instruction instruction;
    std::array<int, 3> operands{};
    const TabulatedFunction* table = nullptr;
    bool varies_in_space = false;
    bool varies_in_time = false;
    /// The time to evaluate it and those of its operands that vary in space, in additions.
    double cost = 0;
  };

  /// The inputs from `first_fixed_input` on depend only on the place. The others vary in time too.
  explicit ExpressionGraph(int first_fixed_input) : first_fixed_input_(first_fixed_input) {}

  /// Returns the node of the whole expression.
  int add(const Expression& expression);
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }

 private:
  int insert(Node node);
  int simplified(const Node& node);
  int apply(Operation operation, int a, int b = 0);
  int constant(double value);
  int constant_power(int base, double exponent);
  [[nodiscard]] bool is_constant(int node, double value) const;

  int first_fixed_input_;
  std::vector<Node> nodes_;
  std::map<std::tuple<Operation, std::uint64_t, const Interpolant*, std::array<int, 3>>, int>
      known_;
};

}  // namespace quintet::detail
