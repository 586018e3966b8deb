#include "physics/common/formula.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/suggest.hpp"

namespace quintet {

std::vector<std::string> names_of_inputs(std::span<const FormulaInput> inputs) {
  std::vector<std::string> names(inputs.size());
  std::ranges::transform(inputs, names.begin(), &FormulaInput::name);
  return names;
}

CompiledExpression bind_formula_in(const UnitSystem& units, const deck::Value& formula,
                                   std::span<const FormulaInput> inputs,
                                   std::vector<std::string>& warnings) {
  const std::vector<std::string> names = names_of_inputs(inputs);
  for (const std::string& name : formula.field().inputs()) {
    if (std::ranges::count(names, name) > 0) continue;
    formula.fail(fmt::format("unknown name '{}'{}", name, suggestion(name, names)));
  }
  CompiledExpression compiled = formula.compile_formula(units, inputs);
  for (const std::string& name : compiled.definitions) {
    if (std::ranges::count(names, name) == 0 || formula.definitions().at(name).table) continue;
    formula.fail(fmt::format("'{}' is both a field and an entry of `define`; rename that", name));
  }
  for (const std::string& doubt : compiled.doubts)
    warnings.push_back(fmt::format("{}: {}: {}", formula.where().text(), formula.path(), doubt));
  compiled.expression = compiled.expression.bound_to(names);
  return compiled;
}

Expression bind_formula(const deck::Value& formula, std::span<const FormulaInput> inputs,
                        std::vector<std::string>& warnings) {
  // The value's own expression is returned, since a coupled deck may have converted its units.
  return formula.field().bound_to(
      bind_formula_in(formula.units(), formula, inputs, warnings).expression.inputs());
}

}  // namespace quintet
