#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytecode.hpp"
#include "core/error.hpp"
#include "core/units.hpp"

namespace quintet {

/// A compiled function of position and time, and in a formula also of named inputs, such as a
/// package's fields. Kernels evaluate it through core/evaluator.hpp.
class Expression {
 public:
  explicit Expression(double constant = 0) : code_{{Operation::constant, constant}} {}
  explicit Expression(std::vector<Instruction> code, std::vector<std::string> inputs = {})
      : code_(std::move(code)), inputs_(std::move(inputs)) {}

  /// The value on the host.
  [[nodiscard]] double operator()(const FieldPoint& point = {}) const;
  [[nodiscard]] bool is_constant() const {
    return code_.size() == 1 && code_[0].operation == Operation::constant;
  }
  [[nodiscard]] bool depends_on(Variable variable) const;
  [[nodiscard]] Expression times(double factor) const;
  [[nodiscard]] std::span<const Instruction> code() const { return code_; }

  [[nodiscard]] const std::vector<std::string>& inputs() const { return inputs_; }
  /// The same function with its inputs numbered as in `names`, which must hold them all.
  [[nodiscard]] Expression bound_to(const std::vector<std::string>& names) const;

  bool operator==(const Expression&) const = default;

 private:
  std::vector<Instruction> code_;
  std::vector<std::string> inputs_;
};

/// An entry of a deck's `define` section.
struct Definition {
  std::string text;
  Location where;
};
using Definitions = std::map<std::string, Definition, std::less<>>;

struct CompiledExpression {
  Expression expression;
  Dimension dimension;                   ///< none for a bare number, or if it has inputs
  std::vector<std::string> definitions;  ///< those that it uses
};

/// What a name is that is neither built in nor defined.
enum class UnknownNames : std::uint8_t { errors, inputs };

/// Compiles `text`, with its units converted to `units`. Throws InputError at `where`, or at the
/// definition that is at fault. Texts with different `stream` names get independent random().
[[nodiscard]] CompiledExpression compile_expression(std::string_view text, const Location& where,
                                                    const Definitions& definitions = {},
                                                    const UnitSystem& units = {},
                                                    std::string_view stream = {},
                                                    UnknownNames unknown = UnknownNames::errors);

/// A simple or compound unit, such as "g/cm3".
[[nodiscard]] Quantity parse_unit(std::string_view text);

/// The variables, constants and functions, which a definition may not be named after.
[[nodiscard]] std::vector<std::string> reserved_names();

}  // namespace quintet
