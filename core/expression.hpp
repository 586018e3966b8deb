#pragma once

// Deck expressions, such as `exp(-x / 2 cm)`, and their compiler. docs/deck.md gives the grammar.

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytecode.hpp"
#include "core/error.hpp"
#include "core/tabulated_function.hpp"
#include "core/units.hpp"

namespace quintet {

using SharedTable = std::shared_ptr<const TabulatedFunction>;

/// A compiled function of position and time. A formula is an expression that also has named inputs,
/// such as a package's fields. Kernels evaluate expressions through core/evaluator.hpp and
/// core/batch.hpp.
class Expression {
 public:
  explicit Expression(double constant = 0) : code_{{Operation::constant, constant}} {}
  /// `tables` keeps alive those that the code calls.
  explicit Expression(std::vector<Instruction> code, std::vector<std::string> inputs = {},
                      std::vector<SharedTable> tables = {})
      : code_(std::move(code)), inputs_(std::move(inputs)), tables_(std::move(tables)) {}

  /// The expression that is x, y, z or t alone.
  [[nodiscard]] static Expression variable(Variable variable) {
    return Expression(std::vector{Instruction{load_of(variable)}});
  }
  /// The formula that is the input with this index alone.
  [[nodiscard]] static Expression input(int index) {
    return Expression(std::vector{Instruction{Operation::input, static_cast<double>(index)}});
  }
  /// Applies an operation other than a table. Operands that have inputs must number them alike.
  [[nodiscard]] static Expression apply(Operation operation,
                                        std::initializer_list<Expression> operands);

  /// Evaluates the expression on the host.
  [[nodiscard]] double operator()(const FieldPoint& point = {}) const;
  [[nodiscard]] bool is_constant() const {
    return code_.size() == 1 && code_[0].operation == Operation::constant;
  }
  [[nodiscard]] bool depends_on(Variable variable) const;
  [[nodiscard]] bool calls_table() const { return !tables_.empty(); }
  [[nodiscard]] Expression times(double factor) const;
  /// The expression with `replacement` for each use of a variable() or an input().
  [[nodiscard]] Expression substituted(const Expression& variable,
                                       const Expression& replacement) const;

  [[nodiscard]] std::span<const Instruction> code() const { return code_; }
  /// The code with its tables in device memory.
  [[nodiscard]] std::vector<Instruction> device_code() const;
  /// The table that an instruction of code() calls.
  [[nodiscard]] const TabulatedFunction& table_of(const Instruction& call) const;

  [[nodiscard]] const std::vector<std::string>& inputs() const { return inputs_; }
  /// The same function with its inputs renumbered as in `names`, which must include all of them.
  [[nodiscard]] Expression bound_to(const std::vector<std::string>& names) const;

  /// Tables are compared by their contents.
  [[nodiscard]] bool operator==(const Expression& other) const;

 private:
  void append(const Expression& other);

  std::vector<Instruction> code_;
  std::vector<std::string> inputs_;
  std::vector<SharedTable> tables_;
};

[[nodiscard]] bool any_depends_on(std::span<const Expression> expressions, Variable variable);

/// An entry of a deck's `define` or `tables` section.
struct Definition {
  std::string text;  ///< empty for a table
  Location where;
  SharedTable table;
  /// For each argument of a table and then for its value, the quantity of which its numbers are
  /// multiples, such as "1 um". It is empty where they are bare.
  std::vector<std::string> units;
};
using Definitions = std::map<std::string, Definition, std::less<>>;

/// A name to which a package gives values in formulas.
struct FormulaInput {
  std::string name;
  std::optional<Dimension> dimension;  ///< none if it is not known, as for a passive scalar
};

/// What the compiler knows of the place of an expression in a deck.
struct ExpressionContext {
  UnitSystem units;         ///< those to which its quantities are converted
  std::string_view stream;  ///< texts with different streams get independent values of random()
  /// Whether a name that is neither built in nor defined is an input, and not an error.
  bool is_formula = false;
  /// The inputs whose dimensions are known. What depends on any other is not checked.
  std::span<const FormulaInput> inputs;
  /// The dimension that a formula should have, if any.
  Dimension wanted;
};

struct CompiledExpression {
  Expression expression;
  /// The dimension that its units give it; none if it has no unit, or has the dimension of inputs.
  Dimension dimension;
  /// The dimension of a formula, if those of its inputs settle it; else none.
  Dimension formula_dimension;
  std::vector<std::string> definitions;  ///< the entries of `define` and `tables` that it uses
  /// Dimensions in a formula that disagree, unless its bare numbers make up for that.
  std::vector<std::string> doubts;
};

/// Compiles `text`. Throws InputError at `where`, or at the definition that is at fault.
[[nodiscard]] CompiledExpression compile_expression(std::string_view text, const Location& where,
                                                    const Definitions& definitions = {},
                                                    const ExpressionContext& context = {});

/// Parses a simple or compound unit, such as "g/cm3".
[[nodiscard]] Quantity parse_unit(std::string_view text);

/// The names of the built-in variables, constants and functions, which a definition may not take.
[[nodiscard]] std::vector<std::string> reserved_names();

}  // namespace quintet
