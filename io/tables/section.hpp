#pragma once

#include <functional>

#include "core/expression.hpp"
#include "io/deck/schema.hpp"
#include "io/deck/value.hpp"

// The deck's `tables` section.
namespace quintet::tables {

[[nodiscard]] schema::Key section_key();

/// Compiles an expression of the deck, with its definitions and in its units.
using Compile = std::function<CompiledExpression(const std::string& text, const Location& where)>;

/// Reads one entry of the section. A file that is already in memory is not read again. Throws
/// InputError.
[[nodiscard]] Definition read_table(const deck::Value& entry, const Compile& compile);

}  // namespace quintet::tables
