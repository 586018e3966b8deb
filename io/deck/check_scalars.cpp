// The part of the Checker that handles scalars: booleans, choices, file names, and expressions with
// their units and ranges.
//
// Every number in a deck is an *expression*, such as `2 * radius`. A *field* is an expression that
// may use x, y, z, t and random(). A *formula* is a field that may also use *inputs*: names to
// which a package gives values, such as the temperature T and the photon energy E in an opacity. A
// *definition* is an entry of the deck's `define` section. A *bare* number has no unit.

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "core/suggest.hpp"
#include "io/deck/checker.hpp"
#include "io/deck/describe.hpp"
#include "io/deck/file_name.hpp"

namespace quintet::deck {
namespace {

using schema::Kind;
using schema::Schema;

bool read_boolean(const Value& value) {
  const std::string word = lower_case(value.spelling());
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  value.fail(fmt::format("expected true or false, but found '{:.60}'", value.spelling()));
}

std::string read_choice(const Schema& schema, const Value& value) {
  for (const std::string& word : schema.choices) {
    if (lower_case(word) == lower_case(value.spelling())) return word;
  }
  value.fail(fmt::format("unknown choice '{:.60}'{}{}{}", value.spelling(),
                         suggestion(value.spelling(), schema.choices),
                         schema.advice.empty() ? "" : "; ", schema.advice));
}

void check_range(double number, const Schema& schema, const Value& value) {
  if (!std::isfinite(number)) {
    value.fail(
        fmt::format("'{:.60}' is not finite; look for a division by zero, an overflow or "
                    "a function outside its domain",
                    value.spelling()));
  }
  const auto outside = [](const std::optional<schema::Bound>& bound, double excess) {
    return excess > 0 || (excess == 0 && bound && !bound->inclusive);
  };
  if ((schema.lower && outside(schema.lower, schema.lower->value - number)) ||
      (schema.upper && outside(schema.upper, number - schema.upper->value))) {
    value.fail(fmt::format("must be {}, but is {}", schema::range_text(schema), number));
  }
}

/// Rounds to an integer a number that is one to within round-off, as 0.3 / 0.1 is, or fails.
double whole_number(double number, const Schema& schema, const Value& value) {
  const double whole = std::round(number);
  if (std::abs(number - whole) > 1e-14 * std::abs(whole)) {
    value.fail(fmt::format("must be a whole number, but is {}", number));
  }
  // A key with no upper bound is read as an int. One with a bound may go up to 2^53, beyond which a
  // double no longer holds every integer.
  const double largest = schema.upper ? 0x1p53 : INT_MAX;
  if (std::abs(whole) > largest) {
    value.fail(fmt::format("{:g} is too large; the limit is {:.0f}", whole,
                           schema.upper ? std::min(schema.upper->value, largest) : largest));
  }
  return whole;
}

/// Converts an expression from the units in which it was written, `shared_units.written`, to
/// `units`: each coordinate, time and input is scaled as it is loaded, and the result is scaled
/// back.
Expression converted(const Expression& written, const Dimension& dimension,
                     const SharedUnits& shared_units, const UnitSystem& units) {
  const auto to_written = [&](const Dimension& of) {
    return shared_units.written.convert({1, of}) / units.convert({1, of});
  };
  Expression result = written;
  const auto scale = [&](const Expression& load, const Dimension& of) {
    result = result.substituted(load, load.times(to_written(of)));
  };
  for (const Variable axis : {Variable::x, Variable::y, Variable::z})
    scale(Expression::variable(axis), dimensions::length);
  scale(Expression::variable(Variable::t), dimensions::time);
  for (int i = 0; i < std::ssize(written.inputs()); ++i) {
    const auto found = shared_units.inputs.find(written.inputs()[i]);
    if (found != shared_units.inputs.end()) scale(Expression::input(i), found->second);
  }
  return result.times(1 / to_written(dimension));
}

}  // namespace

Expression Checker::compile(const Schema& schema, Value& value) const {
  const std::string section = value.path_.substr(0, value.path_.find('.'));
  // In a coupled deck, some sections are written in the other package's units. Even there, nothing
  // is converted for a key with a fixed unit, or for a formula with no stated dimension.
  if (std::ranges::count(shared_units_->sections, section) == 0 || !schema.unit.empty() ||
      (schema.has_inputs && schema.dimension == dimensions::none)) {
    return compile_in(units_, schema, value);
  }
  return converted(compile_in(shared_units_->written, schema, value), schema.dimension,
                   *shared_units_, units_);
}

Expression Checker::compile_in(const UnitSystem& system, const Schema& schema, Value& value) const {
  const UnitSystem units = schema.unit.empty() ? system : UnitSystem::of(parse_unit(schema.unit));
  CompiledExpression compiled = compile_expression(value.text_, value.where_, *definitions_,
                                                   {units, value.path_, schema.has_inputs});
  used_.insert(compiled.definitions.begin(), compiled.definitions.end());
  value.uses_ = compiled.definitions;
  if (schema.has_inputs) {
    value.definitions_ = definitions_;
    value.formula_units_ =
        std::make_shared<Value::FormulaUnits>(Value::FormulaUnits{units, schema.dimension});
  }
  Expression& expression = compiled.expression;
  const Dimension& dimension = compiled.dimension;
  // A temperature may be given as the energy k_B T.
  if (schema.dimension == dimensions::temperature) {
    if (dimension == dimensions::none) value.fail("a temperature needs a unit, such as K or eV");
    if (dimension == dimensions::energy) {
      return expression.times(compile_expression("1 / k_B", {}, {}, {units}).expression());
    }
  }
  // In a deck of thermal radiation, a bare energy is in keV even for a key whose unit is eV.
  if (units_.is_thermal && schema.unit.ends_with("eV") && dimension == dimensions::none) {
    if (schema.unit == "eV") return expression.times(1e3);
    if (schema.unit == "1/eV") return expression.times(1e-3);
  }
  // A formula whose schema specifies no dimension may have any.
  if (schema.has_inputs && schema.dimension == dimensions::none) return std::move(expression);
  if (dimension != dimensions::none && dimension != schema.dimension) {
    value.fail(fmt::format(
        "'{:.60}' has dimension {}, but this needs {}{}", value.text_, dimension.text(),
        schema.dimension == dimensions::none ? "a number with no unit" : schema.dimension.text(),
        expression.inputs().empty()
            ? ""
            : "; T and E are in keV, so write E / T or T / 1 keV, with no k_B"));
  }
  return std::move(expression);
}

void Checker::check_number(const Schema& schema, Value& value) const {
  Expression expression = compile(schema, value);
  if (expression.is_constant()) {
    value.number_ = expression();
    if (schema.kind == Kind::integer) value.number_ = whole_number(value.number_, schema, value);
    check_range(value.number_, schema, value);
  } else if (schema.kind != Kind::field) {
    value.fail("must be a constant; x, y, z, t and random() belong only in fields");
  }
  value.kind_ = schema.kind == Kind::field ? Value::Kind::field : Value::Kind::number;
  if (schema.kind == Kind::field) value.field_ = std::move(expression);
}

void Checker::check_scalar(const Node& node, const Schema& schema, Value& value) const {
  value.text_ = node.text;
  value.kind_ = Value::Kind::text;
  if (schema.kind == Kind::boolean) {
    value.kind_ = Value::Kind::boolean;
    value.number_ = read_boolean(value) ? 1 : 0;
    value.text_ = value.boolean() ? "true" : "false";
  } else if (schema.kind == Kind::choice) {
    value.text_ = read_choice(schema, value);
  } else if (schema.kind == Kind::file) {
    value.kind_ = Value::Kind::file;
    try {
      value.text_ = absolute_name(resolve_file(node, *definitions_)).string();
    } catch (const InputError& error) {
      if (schema.advice.empty()) throw;
      throw InputError(fmt::format("{}. {}", error.what(), schema.advice));
    }
  } else if (schema.kind != Kind::text) {
    check_number(schema, value);
  }
}

}  // namespace quintet::deck
