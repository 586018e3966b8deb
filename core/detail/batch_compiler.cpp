#include "core/detail/batch_compiler.hpp"

#include <algorithm>

#include "core/detail/expression_graph.hpp"
#include "core/evaluator.hpp"

namespace quintet::detail {
namespace {

using GraphNode = ExpressionGraph::Node;

std::span<const int> operands_of(const GraphNode& node) {
  return std::span(node.operands).first(operand_count(node.instruction.operation));
}

/// The batch_argument that a node reads, or -1.
int argument_of(const GraphNode& node) {
  const Operation operation = node.instruction.operation;
  if (operation == Operation::input)
    return batch_argument::first_input + static_cast<int>(node.instruction.value);
  if (operation == Operation::random) return batch_argument::cell;
  const int axis = static_cast<int>(operation) - static_cast<int>(Operation::x);
  return axis >= 0 && axis < 3 ? batch_argument::position + axis : -1;
}

/// Flags the nodes that `roots` need. The search does not go below the nodes in `leaves`.
std::vector<bool> needed_by(const std::vector<GraphNode>& nodes, const std::vector<int>& roots,
                            const std::vector<int>& leaves = {}) {
  std::vector<bool> is_needed(nodes.size());
  for (const int root : roots) is_needed[root] = true;
  for (int node = static_cast<int>(nodes.size()) - 1; node >= 0; --node) {
    if (!is_needed[node] || std::ranges::count(leaves, node) > 0) continue;
    for (const int operand : operands_of(nodes[node])) is_needed[operand] = true;
  }
  return is_needed;
}

/// Chooses the costliest of the terms that depend only on the place, and that are results or
/// operands of something that varies in time.
std::vector<int> choose_kept_terms(const std::vector<GraphNode>& nodes,
                                   const std::vector<int>& results) {
  constexpr double least_cost = 12;  // below this, reading a term from memory takes longer
  constexpr std::size_t max_terms = 8;
  std::vector<int> terms = results;
  for (const GraphNode& node : nodes) {
    if (node.varies_in_time) std::ranges::copy(operands_of(node), std::back_inserter(terms));
  }
  std::erase_if(terms, [&](int term) {
    const GraphNode& node = nodes[term];
    return node.varies_in_time || !node.varies_in_space || node.cost < least_cost;
  });
  std::ranges::sort(terms, std::greater(),
                    [&](int term) { return std::pair(nodes[term].cost, term); });
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  terms.resize(std::min(terms.size(), max_terms));
  return terms;
}

/// Gives the nodes their registers or uniforms, and writes their instructions.
class RegisterAllocator {
 public:
  RegisterAllocator(const std::vector<GraphNode>& nodes, const BatchOptions& options)
      : nodes_(nodes), location_(nodes.size()), is_placed_(nodes.size()) {
    result_.counts.register_count = options.spare_registers;
    result_.register_of_argument.assign(batch_argument::first_input + options.inputs, -1);
  }

  BatchCode compile(const std::vector<int>& results, const std::vector<int>& kept) {
    place_uniforms_and_arguments(needed_by(nodes_, results));
    BatchProgram& counts = result_.counts;
    counts.first_kept = counts.register_count;
    counts.kept_count = static_cast<int>(kept.size());
    for (const int term : kept) location_[term] = counts.register_count++;
    emit(needed_by(nodes_, kept), kept, /*are_roots_placed=*/true);
    counts.first_recurring = static_cast<int>(result_.code.size());
    for (const int term : kept) is_placed_[term] = true;
    emit(needed_by(nodes_, results, kept), results, /*are_roots_placed=*/false);
    for (const int node : results) result_.register_of_result.push_back(in_register(node));
    counts.code_size = static_cast<int>(result_.code.size());
    return std::move(result_);
  }

 private:
  void place_uniforms_and_arguments(const std::vector<bool>& is_needed) {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const GraphNode& node = nodes_[i];
      if (!is_needed[i]) continue;
      if (!node.varies_in_space) {
        BatchInstruction step{node.instruction, static_cast<int>(result_.uniform_code.size())};
        std::ranges::transform(operands_of(node), step.operands.begin(),
                               [&](int operand) { return -1 - location_[operand]; });
        result_.uniform_code.push_back(step);
        location_[i] = -1 - step.result;
        is_placed_[i] = true;
      } else if (const int argument = argument_of(node); argument >= 0) {
        int& number = result_.register_of_argument.at(argument);
        if (number < 0) number = result_.counts.register_count++;
        location_[i] = number;
        is_placed_[i] = node.instruction.operation != Operation::random;
      }
    }
  }

  int take_register() {
    if (idle_.empty()) return result_.counts.register_count++;
    const int number = idle_.back();
    idle_.pop_back();
    return number;
  }

  /// Writes the instructions of the needed nodes. A register is reused after the last use of its
  /// value, unless that is one of the `roots`.
  void emit(const std::vector<bool>& is_needed, const std::vector<int>& roots,
            bool are_roots_placed) {
    std::vector<int> uses_left(nodes_.size());
    std::vector<int> order;
    for (int i = 0; i < std::ssize(nodes_); ++i) {
      if (!is_needed[i] || is_placed_[i]) continue;
      order.push_back(i);
      for (const int operand : operands_of(nodes_[i])) ++uses_left[operand];
    }
    for (const int root : roots) ++uses_left[root];
    for (const int i : order) {
      BatchInstruction step{nodes_[i].instruction};
      std::ranges::transform(operands_of(nodes_[i]), step.operands.begin(),
                             [&](int operand) { return location_[operand]; });
      for (const int operand : operands_of(nodes_[i])) {
        if (--uses_left[operand] == 0 && !is_placed_[operand]) idle_.push_back(location_[operand]);
      }
      if (!are_roots_placed || std::ranges::count(roots, i) == 0) location_[i] = take_register();
      step.result = location_[i];
      append(step, nodes_[i].table);
    }
  }

  /// A result that is a uniform is spread over a register, as the greater of it and itself.
  int in_register(int node) {
    const int location = location_[node];
    if (location >= 0) return location;
    append({{Operation::max}, take_register(), {location, location}}, nullptr);
    return result_.code.back().result;
  }

  void append(const BatchInstruction& step, const TabulatedFunction* table) {
    result_.code.push_back(step);
    result_.tables.push_back(table);
  }

  const std::vector<GraphNode>& nodes_;
  std::vector<int> location_;    ///< by node, as an operand of a BatchInstruction
  std::vector<bool> is_placed_;  ///< by node: whether its value is there with no instruction
  std::vector<int> idle_;        ///< the registers that may be reused
  BatchCode result_;
};

}  // namespace

std::vector<double> BatchCode::uniforms_at(double time) const {
  std::vector<double> uniforms(uniform_code.size() * pack_width);
  for (const auto& [instruction, result, operands] : uniform_code) {
    std::array<Instruction, 4> postfix{};
    const int count = operand_count(instruction.operation);
    for (int i = 0; i < count; ++i)
      postfix.at(i).value = uniforms[static_cast<std::size_t>(operands.at(i)) * pack_width];
    postfix.at(count) = instruction;
    std::fill_n(uniforms.begin() + std::ptrdiff_t{result} * pack_width, pack_width,
                Evaluator{postfix.data(), count + 1}({.t = time}));
  }
  return uniforms;
}

BatchCode compile_for_batches(std::span<const Expression> expressions,
                              const BatchOptions& options) {
  ExpressionGraph graph(options.inputs - options.fixed_inputs);
  std::vector<int> results;
  for (const Expression& expression : expressions) results.push_back(graph.add(expression));
  return RegisterAllocator(graph.nodes(), options)
      .compile(results, options.keeps_terms ? choose_kept_terms(graph.nodes(), results)
                                            : std::vector<int>());
}

}  // namespace quintet::detail
