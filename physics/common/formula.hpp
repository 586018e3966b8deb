#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/expression.hpp"
#include "io/deck/value.hpp"

// A formula is an expression of the deck in a package's named fields, such as `density * 2`.
namespace quintet {

/// A formula that chooses among things, with its entry in the deck, for messages.
struct Condition {
  Expression formula;
  const deck::Value* origin = nullptr;
};

[[nodiscard]] std::vector<std::string> names_of_inputs(std::span<const FormulaInput> inputs);

/// Checks that a formula uses only `inputs`, and that its units suit their dimensions. Returns it
/// with its inputs numbered as they are there. Throws InputError, or adds to `warnings` where the
/// formula's bare numbers may make up for its units.
[[nodiscard]] Expression bind_formula(const deck::Value& formula,
                                      std::span<const FormulaInput> inputs,
                                      std::vector<std::string>& warnings);

/// As bind_formula(), for inputs that are in other `units` than the formula's place in the deck.
/// The result is in those units too.
[[nodiscard]] CompiledExpression bind_formula_in(const UnitSystem& units,
                                                 const deck::Value& formula,
                                                 std::span<const FormulaInput> inputs,
                                                 std::vector<std::string>& warnings);

}  // namespace quintet
