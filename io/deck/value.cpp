#include "io/deck/value.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace quintet::deck {

void Value::expect(Kind kind) const {
  if (kind_ != kind)
    throw Error(fmt::format("internal error: '{}' is read as another type", path_));
}

bool Value::boolean() const {
  expect(Kind::boolean);
  return number_ != 0;
}

int Value::integer() const {
  return static_cast<int>(number());
}

std::int64_t Value::long_integer() const {
  return static_cast<std::int64_t>(number());
}

double Value::number() const {
  if (field_ && !field_->inputs().empty()) {
    fail(fmt::format("unknown name '{}'; write a number, or add the name to `define`",
                     field_->inputs().front()));
  }
  if (field_ && !field_->is_constant())
    fail("must be a constant here; remove x, y, z, t and random()");
  if (!field_) expect(Kind::number);
  return number_;
}

const Expression& Value::field() const {
  if (!field_) throw Error(fmt::format("internal error: '{}' is read as a field", path_));
  return *field_;
}

CompiledExpression Value::compile_formula(const UnitSystem& system,
                                          std::span<const FormulaInput> inputs) const {
  const Dimension& wanted = formula_units_->wanted;
  CompiledExpression compiled = compile_expression(
      text_, where_, *definitions_, {system, path_, /*is_formula=*/true, inputs, wanted});
  if (wanted != dimensions::none && compiled.dimension != dimensions::none &&
      compiled.dimension != wanted) {
    fail(fmt::format("'{:.60}' has dimension {}, but this needs {}", text_,
                     compiled.dimension.text(), wanted.text()));
  }
  return compiled;
}

const std::string& Value::text() const {
  expect(Kind::text);
  return text_;
}

std::filesystem::path Value::file() const {
  expect(Kind::file);
  return text_;
}

std::vector<double> Value::numbers() const {
  expect(Kind::list);
  std::vector<double> values(items_.size());
  std::ranges::transform(items_, values.begin(), &Value::number);
  return values;
}

const Value& Value::as_written() const {
  // The Checker gives such an item the path of its list, with no index.
  const bool lone = is_list() && size() == 1 && at(0).path() == path();
  return lone ? at(0).as_written() : *this;
}

const Value* Value::find(std::string_view name) const {
  const auto found = std::ranges::find(items_, name, &Value::key_);
  return found == items_.end() ? nullptr : &*found;
}

const Value& Value::operator[](std::string_view name) const {
  if (const Value* entry = find(name)) return *entry;
  throw Error(fmt::format("internal error: '{}' has no key '{}'", path_, name));
}

void Value::fail(const std::string& message) const {
  throw InputError(where_, path_.empty() ? message : fmt::format("{}: {}", path_, message));
}

}  // namespace quintet::deck
