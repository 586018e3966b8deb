#include "core/expression.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include "core/evaluator.hpp"
#include "core/temporary.hpp"

namespace quintet {

Expression Expression::apply(Operation operation, std::initializer_list<Expression> operands) {
  assert(std::ssize(operands) == operand_count(operation));
  Expression result(std::vector<Instruction>{});
  for (const Expression& operand : operands) result.append(operand);
  result.code_.push_back({operation});
  return result;
}

void Expression::append(const Expression& other) {
  code_.insert(code_.end(), other.code_.begin(), other.code_.end());
  if (inputs_.empty()) inputs_ = other.inputs_;
  for (const auto& table : other.tables_) {
    if (std::ranges::count(tables_, table) == 0) tables_.push_back(table);
  }
}

double Expression::operator()(const FieldPoint& point) const {
  return Evaluator{code_.data(), static_cast<int>(code_.size())}(point);
}

bool Expression::depends_on(Variable variable) const {
  return std::ranges::find(code_, load_of(variable), &Instruction::operation) != code_.end();
}

Expression Expression::times(double factor) const {
  if (is_constant()) return Expression(factor * code_[0].value);
  return apply(Operation::multiply, {*this, Expression(factor)});
}

Expression Expression::substituted(const Expression& variable,
                                   const Expression& replacement) const {
  assert(variable.code_.size() == 1);
  Expression result({}, inputs_, tables_);
  for (const Instruction& instruction : code_) {
    if (instruction == variable.code_[0]) {
      result.append(replacement);
    } else {
      result.code_.push_back(instruction);
    }
  }
  return result;
}

const TabulatedFunction& Expression::table_of(const Instruction& call) const {
  return **std::ranges::find(tables_, call.table, &TabulatedFunction::on_host);
}

std::vector<Instruction> Expression::device_code() const {
  std::vector<Instruction> code = code_;
  for (Instruction& instruction : code) {
    if (instruction.table != nullptr) instruction.table = table_of(instruction).on_device();
  }
  return code;
}

Expression Expression::bound_to(const std::vector<std::string>& names) const {
  std::vector<Instruction> code = code_;
  for (Instruction& instruction : code) {
    if (instruction.operation != Operation::input) continue;
    const std::string& name = inputs_.at(static_cast<std::size_t>(instruction.value));
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) throw Error("a formula has no value for '" + name + "'");
    instruction.value = static_cast<double>(found - names.begin());
  }
  return Expression(std::move(code), names, tables_);
}

bool Expression::operator==(const Expression& other) const {
  const auto is_same = [&](const Instruction& own, const Instruction& others) {
    return own.operation == others.operation && own.value == others.value &&
           (own.table == others.table || table_of(own) == other.table_of(others));
  };
  return inputs_ == other.inputs_ && std::ranges::equal(code_, other.code_, is_same);
}

bool any_depends_on(std::span<const Expression> expressions, Variable variable) {
  return std::ranges::any_of(expressions,
                             [&](const Expression& each) { return each.depends_on(variable); });
}

DeviceExpressions::DeviceExpressions(const std::string& label,
                                     std::span<const Expression> expressions) {
  std::vector<Instruction> code;
  std::vector<int> offsets{0};
  for (const Expression& expression : expressions) {
    std::ranges::copy(expression.device_code(), std::back_inserter(code));
    offsets.push_back(static_cast<int>(code.size()));
  }
  code_ = temporary_copy(label + "::code", code);
  offsets_ = temporary_copy(label + "::offsets", offsets);
}

}  // namespace quintet
